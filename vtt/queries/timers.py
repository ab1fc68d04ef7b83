"""Conditions whose time is running, or has run out."""

import sys
from dataclasses import dataclass

from rules.combat.order import Used
from rules.combat.timers import DueTimer, due_timers
from rules.dice.values import Named
from vtt.campaign.campaign import Campaign
from vtt.queries.combat_state import CampaignCombatState
from vtt.queries.situations import attempt_of
from vtt.records.characters import Character
from vtt.records.log import ActionCall
from vtt.text.durations import show_span

# A game whose `turn_start` action has this parameter can play many turns as one action.
TURNS_PARAM = "turns"
_DAY = 86_400  # seconds


@dataclass(frozen=True)
class Due:
    """A timer that has run out, and waits for the GM to apply it."""

    character_id: int
    condition: str
    action: str
    title: str


def fallen_due(campaign: Campaign) -> list[Due]:
    """Return the timers that have run out, with their titles, the earliest first."""
    found = []
    for timer in due_now(campaign):
        title = attempt_of(campaign, ActionCall(timer.action, timer.character_id)).title
        found.append(Due(timer.character_id, timer.condition, timer.action, title))
    return found


def due_now(campaign: Campaign) -> list[DueTimer]:
    """Return the timers that have run out, the earliest first."""
    state = CampaignCombatState(campaign)
    sheets = (campaign.sheet(character.id) for character in _with_timers(campaign))
    return due_timers(sheets, state.clock, state.is_anyone_within)


def next_due_time(campaign: Campaign) -> int | None:
    """Return when the next timer runs out, if any is running."""
    clock = campaign.settings.clock
    times = (held.due for each in _with_timers(campaign) for held in each.conditions)
    return min((due for due in times if due is not None and due > clock), default=None)


def seconds_until(campaign: Campaign, time_of_day: int) -> int:
    """Return how long it is until the clock is next so many seconds past midnight."""
    return (time_of_day - campaign.settings.clock) % _DAY


def idle_turn_seconds(campaign: Campaign) -> int | None:
    """Return how long a turn lasts outside a fight, in a game whose turns go on by the clock."""
    formula = campaign.game.system.turns.idle_seconds
    if formula is None:
        return None
    return max(1, int(formula.number(Named({"rule": campaign.game.rules}))))


def idle_turn_start(campaign: Campaign) -> int:
    """Return when the present turn outside a fight began. In most games, that is now."""
    settings = campaign.settings
    length = idle_turn_seconds(campaign) or 1
    return settings.clock - (settings.clock - settings.turns_from) % length


def idle_turn_end(campaign: Campaign) -> int | None:
    """Return when the next turn outside a fight begins, if the clock brings one."""
    length = idle_turn_seconds(campaign)
    return None if length is None else idle_turn_start(campaign) + length


def idle_turn_starts(campaign: Campaign, until: int) -> range:
    """Return the times at which turns outside a fight begin, after now and up to a time."""
    length = idle_turn_seconds(campaign)
    if length is None:
        return range(0)
    return range(idle_turn_start(campaign) + length, until + 1, length)


def turns_at_once(campaign: Campaign, character_id: int) -> int:
    """Return how many of a character's next turns outside a fight can be played as one action.

    That is one, unless the action takes a number of turns. Then it is that parameter's `max`.
    """
    system = campaign.game.system
    action = system.actions.get(system.turns.turn_start)
    if action is None or campaign.sheet(character_id).out:
        return sys.maxsize
    param = action.params.get(TURNS_PARAM)
    if param is None:
        return 1
    if param.max is None:
        return sys.maxsize
    attempt = attempt_of(campaign, ActionCall(system.turns.turn_start, character_id))
    return max(1, int(param.max.number(attempt.scope)))


def used_of_idle_turn(campaign: Campaign, character_id: int) -> Used | None:
    """Return what a character has used of the present turn outside a fight, if anything."""
    used = campaign.get(Character, character_id).idle_turn
    return used if used and used.round == idle_turn_start(campaign) else None


def running_timers(campaign: Campaign) -> list[str]:
    """Return a line for each timer, the nearest to its end first."""
    clock = campaign.settings.clock
    system = campaign.game.system
    timers = sorted(
        (held.due - clock, character.name, system.condition(held.name).label.lower())
        for character in _with_timers(campaign)
        for held in character.conditions
        if held.due is not None
    )
    lines = []
    for seconds, name, label in timers:
        left = f"{show_span(seconds)} left" if seconds > 0 else "due"
        lines.append(f"{name}, {label}: {left}")
    return lines


def _with_timers(campaign: Campaign) -> list[Character]:
    """Return those who have a timer. No time passes for a monster in the library."""
    return [
        character
        for character in campaign.find(Character)
        if character.conditions
        and character.role != "monster"
        and any(held.due is not None for held in character.conditions)
    ]
