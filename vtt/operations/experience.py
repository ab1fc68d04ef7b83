"""The experience of a fight: shared as it ends, and put right afterwards."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.log_lines import Line
from rules.actions.report import describe
from rules.dice.values import as_number
from rules.errors import Refusal
from rules.sheets.experience import gives_experience, what_is_due, worth_of
from rules.sheets.fields import stored_number
from vtt.campaign.campaign import Campaign
from vtt.operations.log import write_log
from vtt.operations.sheets import save_sheet
from vtt.queries.characters import may_fight
from vtt.queries.experience import award_summary
from vtt.queries.party import party_heroes
from vtt.records.characters import Character, Fight
from vtt.records.experience import Award, Foe


def remember_removed(campaign: Campaign, scene_id: int, character_ids: Iterable[int]) -> None:
    """Note, for a fight's end, what those were worth whose tokens are about to be deleted."""
    fight = campaign.fight(scene_id)
    if fight and campaign.game.system.experience:
        foes = _foes(campaign, (each for each in character_ids if each in fight.fought))
        with campaign.step("Leave the fight") as edit:
            edit.put(replace(fight, removed=(*fight.removed, *foes)))


def foes_of(campaign: Campaign, fight: Fight) -> tuple[Foe, ...]:
    """Return those of a fight who could give experience. Nobody does who was counted before."""
    if not gives_experience(campaign.game):
        return ()
    earlier = {each for award in campaign.find(Award) for each in award.counted}
    by_id = {foe.id: foe for foe in (*fight.removed, *_foes(campaign, fight.fought))}
    return tuple(foe for foe in by_id.values() if foe.id not in earlier)


def award_for(campaign: Campaign, fight: Fight, foes: tuple[Foe, ...]) -> None:
    """Share the worth of the foes who were beaten among the heroes who fought."""
    heroes = tuple(each for each in party_heroes(campaign) if each in fight.fought)
    if foes and heroes:
        with campaign.step("Share experience") as edit:
            nothing = Award(edit.new_id(), foes)
            beaten = tuple(foe.id for foe in foes if foe.beaten)
            _settle(
                campaign, nothing, replace(nothing, counted=beaten, heroes=heroes), "Experience"
            )


def adjust_award(campaign: Campaign, award: Award) -> None:
    """Put another version in the place of an award. Each hero gains or loses the difference."""
    if award.total < 0:
        raise Refusal("That would come to less than nothing.")
    with campaign.step("Adjust the experience"):
        before = campaign.get(Award, award.id)
        if before != award:
            _settle(campaign, before, award, "Experience, adjusted")


def _foes(campaign: Campaign, character_ids: Iterable[int]) -> list[Foe]:
    """Return those of some characters who are worth anything, and are not on the party's side."""
    foes = []
    for character in filter(None, (campaign.maybe(Character, each) for each in character_ids)):
        sheet = campaign.sheet(character.id)
        if character.side != "party" and not character.thing and (worth := worth_of(sheet)):
            is_down = not may_fight(sheet) or sheet.health == 0
            beaten = is_down and character.side == "enemy"
            foes.append(Foe(character.id, character.name, worth, beaten))
    return foes


def _settle(campaign: Campaign, before: Award, award: Award, title: str) -> None:
    """Save an award, and change the heroes' sheets by as much as it differs from the one before.

    It is logged for the GM alone: even a share would tell what an enemy was, or that there was one.
    """
    experience = campaign.game.system.experience
    if experience is None:
        raise Refusal(f"{campaign.game.system.name} gives no experience for fights.")
    key = experience.field
    lines = []
    with campaign.step(title) as edit:
        edit.put(award)
        for hero in filter(campaign.has_sheet, dict.fromkeys([*award.heroes, *before.heroes])):
            if gain := award.share_of(hero) - before.share_of(hero):
                old = campaign.sheet(hero)
                had = as_number(old.as_written.value(key) or 0)
                new = old.with_value(key, stored_number(max(min(0, had), had + gain)))
                lines += describe(old, new)
                if (due := what_is_due(new)) and due != what_is_due(old):
                    lines.append(Line(f"{new.name}: {due}", "result", f"{new.name}: {due}"))
                save_sheet(campaign, new)
        if lines:
            write_log(campaign, title, [Line(award_summary(award), "summary"), *lines])
