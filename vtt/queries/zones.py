"""The zones of a campaign: as the zone cycle reads them, and in words."""

import math

from rules.combat.order import Order
from rules.numbers import plural
from rules.sheets.applied import Tie
from rules.sheets.sheet import Sheet
from vtt.board.board import Board
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character
from vtt.records.log import ActionCall
from vtt.records.zones import Zone
from vtt.text.durations import show_span

_MOST_ROUNDS_TOLD = 20


class SceneZones:
    """The `ZoneState` of one scene of an open campaign, always as it is now."""

    def __init__(self, campaign: Campaign, scene_id: int) -> None:
        self._campaign = campaign
        self._scene_id = scene_id

    @property
    def board(self) -> Board:
        return self._campaign.board(self._scene_id)

    @property
    def order(self) -> Order | None:
        fight = self._campaign.fight(self._scene_id)
        return fight.turns if fight else None

    def sheet(self, character_id: int) -> Sheet:
        return self._campaign.sheet(character_id)


def has_acting_zones(campaign: Campaign, scene_id: int | None) -> bool:
    """Return whether any zone of a scene runs an action."""
    return any(each.trigger for each in campaign.find(Zone, scene_id=scene_id))


def board_if_zones_act(campaign: Campaign, scene_id: int | None) -> Board | None:
    """Return a scene's board, to compare a later one with, unless no zone could care."""
    if scene_id is None or not has_acting_zones(campaign, scene_id):
        return None
    return campaign.board(scene_id)


def caster_of(campaign: Campaign, zone_id: int | None) -> Sheet | None:
    """Return the sheet of whoever made a zone, if both are still there."""
    zone = campaign.maybe(Zone, zone_id)
    caster = zone and campaign.maybe(Character, zone.caster)
    return campaign.sheet(caster.id) if caster else None


def withheld_params(campaign: Campaign, call: ActionCall) -> tuple[str, ...]:
    """Return the parameters that a zone gives a call, unless its caster's sheet is open."""
    if call.zone is None:
        return ()
    caster = caster_of(campaign, call.zone)
    return () if caster and caster.who.open else tuple(call.params)


def time_left(campaign: Campaign, zone: Zone) -> str:
    """Return how long a zone will last, such as "3 rounds" or "10 min", or "" if it has no end."""
    if zone.until is None:
        return ""
    seconds = max(1, zone.until - campaign.settings.clock)
    system = campaign.game.system
    rounds = math.ceil(seconds / system.turns.round_seconds)
    in_rounds = system.has_turns and rounds <= _MOST_ROUNDS_TOLD
    return plural(rounds, "round") if in_rounds else show_span(seconds)


def kept_up_by(campaign: Campaign, character_id: int, condition: str) -> list[str]:
    """Return the names of all that a character's condition keeps up: zones, then conditions."""
    tie = Tie(condition, character_id)
    names = [each.name for each in campaign.find(Zone) if each.tie == tie]
    for bearer in campaign.find(Character):
        for held in bearer.conditions:
            if tie in held.ties:
                label = campaign.game.system.condition(held.name).label
                names.append(f"{label} on {bearer.name}")
    return names


def zone_in_words(campaign: Campaign, zone: Zone) -> str:
    """Return a sentence or two on whose a zone is and what it runs, or "" for one that is drawn."""
    system = campaign.game.system
    sentences = []
    if caster := caster_of(campaign, zone.id):
        whose = f"Goes with {caster.name}" if zone.aura else f"Made by {caster.name}"
        kept = f", while {system.condition(zone.tie.condition).label.lower()}" if zone.tie else ""
        sentences.append(f"{whose}{kept}.")
    if trigger := zone.trigger:
        times = {"enter it": trigger.on_enter, "start a turn in it": trigger.on_turn}
        when = " or ".join(words for words, holds in times.items() if holds)
        sentences.append(f"Acts on {'opponents' if zone.spared else 'those'} who {when}.")
    return " ".join(sentences)
