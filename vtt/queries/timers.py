"""Conditions whose time is running, or has run out."""

from dataclasses import dataclass

from rules.combat.timers import due_timers
from vtt.campaign.campaign import Campaign
from vtt.queries.combat_state import CampaignCombatState
from vtt.queries.situations import attempt_of
from vtt.records import ActionCall, Character
from vtt.text.durations import show_span


@dataclass(frozen=True)
class Due:
    """A timer that has run out, and waits for the GM to apply it."""

    character_id: int
    condition: str
    action: str
    title: str


def fallen_due(campaign: Campaign) -> list[Due]:
    """Return the timers that have run out, the earliest first."""
    state = CampaignCombatState(campaign)
    sheets = (campaign.sheet(character.id) for character in _with_timers(campaign))
    found = []
    for timer in due_timers(sheets, state.clock, state.is_anyone_within):
        character_id = int(timer.key)
        title = attempt_of(campaign, ActionCall(timer.action, character_id)).title
        found.append(Due(character_id, timer.condition, timer.action, title))
    return found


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
