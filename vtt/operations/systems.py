"""Changing the game that a campaign plays. No value is ever removed from a character."""

from msgspec.structs import replace

from rules.combat.order_kinds import order_kind
from rules.errors import Refusal
from rules.loading.system_files import outline_of, read_system, to_carry
from rules.sheets.renaming import Renaming
from vtt.campaign.campaign import Campaign
from vtt.campaign.game_versions import carried, keep_outline, news_of, saved_outline
from vtt.operations.scenes import follow_cell_length
from vtt.operations.token_looks import fit_token
from vtt.records.characters import Character, Fight


def change_system(campaign: Campaign, text: str) -> str:
    """Play by another system file. Return, in words, what could not be carried over as it was."""
    system = read_system(text)
    with campaign.step("Change the game’s rules") as edit:
        old = saved_outline(campaign)
        new = outline_of(text)
        order_differs = order_kind(old.turns) is not order_kind(new.turns)
        if not system.has_turns and campaign.find(Fight):
            raise Refusal("End the fight first: the new rules have no turns.")
        if old.fields and order_differs and campaign.find(Fight):
            raise Refusal("End the fight first: its turn order is of another kind.")
        follow_cell_length(campaign, campaign.game.system.cell_length, system.cell_length)
        sheets = [campaign.sheet(each.id) for each in campaign.find(Character)]
        renaming = Renaming(old, new)
        settings = replace(campaign.settings, system=system.id, system_text=to_carry(text))
        edit.put(*(carried(each, renaming) for each in (settings, *campaign.find(Character))))
        keep_outline(campaign)
        for before in sheets:
            fit_token(campaign, before.who.id, before)
    return news_of(renaming)
