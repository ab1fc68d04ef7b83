"""A sheet as its own player reads it, in print or on a phone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec.structs import replace as replace_struct

from rules.schema.fields import Field
from rules.sheets.sheet import Sheet
from rules.sheets.stored_values import with_each_changed
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character
from vtt.secrecy.public_names import players_wording, public_name
from vtt.secrecy.sheets import apparent_sheet, naming_only, without_marked_text
from vtt.secrecy.visibility import may_name


def own_sheet(
    campaign: Campaign, character_id: int, reword: Callable[[str], str] | None = None
) -> Sheet:
    """Return a sheet without its secrets. A player's names others only as the players know them.

    `reword` is the `players_wording`, if the caller has it already.
    """
    sheet = without_marked_text(apparent_sheet(campaign.sheet(character_id)))
    if not sheet.who.open:
        return sheet
    sheet = naming_only(sheet, partial(may_name, campaign))
    game = sheet.game
    if named := sheet.named_characters:
        known = (campaign.get(Character, each) for each in named if may_name(campaign, each))
        game = replace(game, character_names={str(each.id): public_name(each) for each in known})
    who = replace_struct(sheet.who, name=public_name(campaign.get(Character, character_id)))
    change = partial(_reworded, reword or players_wording(campaign))
    stored = with_each_changed(sheet.specs, sheet.stored, change)
    return Sheet(game, who, stored, sheet.applied)


def _reworded(reword: Callable[[str], str], spec: Field, value: Any) -> Any:
    return reword(str(value)) if spec.type in ("text", "notes") and value else value
