"""Ending, in the step that causes it, all that is no longer kept up or has run out."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.actions.log_lines import Line
from rules.actions.report import describe
from rules.sheets.sheet import Sheet
from vtt.board.passages import aura_taken
from vtt.board.upkeep import has_ties, is_over, upkeep
from vtt.campaign.campaign import Campaign
from vtt.operations.log import write_log
from vtt.operations.sheets import save_sheet
from vtt.queries.corrections import snapshots
from vtt.records.characters import Character, Token
from vtt.records.log import Snapshot
from vtt.records.scenes import Scene
from vtt.records.zones import Zone
from vtt.store.history import Change


class KeptUp(NamedTuple):
    """What `keep_up` has done."""

    before: dict[int, Snapshot]  # of the characters that it changed
    lines: list[Line]  # for the GM alone: the players see what they can of it


def keep_up(campaign: Campaign, caster: int | None = None, ending: Collection[int] = ()) -> KeptUp:
    """Carry out the `upkeep` of every scene, until nothing more follows."""

    def sheet_of(character_id: int) -> Sheet | None:
        return campaign.sheet(character_id) if campaign.maybe(Character, character_id) else None

    done = KeptUp({}, [])
    while True:
        zones = campaign.find(Zone)
        bearers = (each for each in campaign.find(Character) if each.conditions)
        tied = [campaign.sheet(each.id) for each in bearers if has_ties(each.conditions)]
        if not (zones or tied):
            return done
        over = {each.id for each in zones if each.id in ending or _is_over(campaign, each)}
        changes = upkeep(tied, zones, sheet_of, caster, over)
        if not any(changes):
            return done
        with campaign.step("A condition ends") as edit:
            edit.put(*changes.zones)
            edit.delete(*changes.ended)
            done.lines.extend(Line(f"{each.name} ends", "result") for each in changes.ended)
            for sheet in changes.sheets:
                who = sheet.who.id
                done.before.setdefault(who, snapshots(campaign, [who])[who])
                told = describe(campaign.sheet(who), sheet)
                done.lines.extend(replace(line, public="") for line in told)
                save_sheet(campaign, sheet)


def _is_over(campaign: Campaign, zone: Zone) -> bool:
    fight = campaign.fight(zone.scene_id)
    round_seconds = campaign.game.system.turns.round_seconds
    tokens = campaign.tokens(zone.scene_id)
    order = fight.turns if fight else None
    return is_over(zone, tokens, campaign.settings.clock, round_seconds, order)


def keep_up_and_log(campaign: Campaign, ending: Collection[int] = ()) -> None:
    """Carry out the upkeep, and give whatever ends an entry of its own."""
    if lines := keep_up(campaign, ending=ending).lines:
        first, *rest = lines
        write_log(campaign, first.text, rest)


def end_what_is_over(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Carry out the upkeep as a step ends, whatever kind of step it was."""
    if changes:
        bring_auras(campaign)
        keep_up_and_log(campaign)


def bring_auras(campaign: Campaign) -> None:
    """Take each aura to the map on which this step has put its caster."""
    with campaign.step("Move an aura") as edit:
        for aura in (each for each in campaign.find(Zone) if each.aura):
            source = campaign.get(Scene, aura.scene_id)
            for token in _arrivals(campaign, aura, edit.changes):
                edit.put(aura_taken(aura, source, campaign.get(Scene, token.scene_id)))


def _arrivals(campaign: Campaign, aura: Zone, changes: Sequence[Change]) -> Iterator[Token]:
    """Yield an aura's caster where a step has put it on another map, unless it fights on here."""
    fight = campaign.fight(aura.scene_id)
    is_here = campaign.token_of(aura.caster, aura.scene_id) is not None
    if fight and is_here and aura.caster in fight.turns.members:
        return
    made = {change.record.id for change in changes if change.before is None}
    for token in (change.after for change in changes):
        if isinstance(token, Token) and token.character_id == aura.caster:
            scene = campaign.get(Scene, token.scene_id)
            if not (scene.id == aura.scene_id or scene.id in made or scene.stage):
                yield token
