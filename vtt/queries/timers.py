"""Conditions whose time is running, or has run out."""

from dataclasses import dataclass

from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of
from vtt.records import ActionCall, Character, Token
from vtt.text.durations import show_span


@dataclass(frozen=True)
class Due:
    character_id: int
    condition: str
    action: str
    title: str


def fallen_due(campaign: Campaign) -> list[Due]:
    """The earliest first. The dead have only those timers that death itself starts."""
    found = []
    for character in campaign.find(Character):
        for held in character.conditions if character.role != "monster" else ():
            condition = campaign.game.system.condition(held.name)
            if (
                (timer := condition.timer) is None
                or held.due is None
                or held.due > campaign.settings.clock
            ):
                continue
            attempt = attempt_of(campaign, ActionCall(timer.then, character.id))
            radius = float(timer.near.number(attempt.actor)) if timer.near else None
            tokens = campaign.find(Token, character_id=character.id) if radius is not None else ()
            ready = (
                radius is None
                or held.roused
                or any(
                    campaign.board(token.scene_id).creatures_within(token, radius)
                    for token in tokens
                )
            )
            if ready and (condition.when or not attempt.actor.out):
                found.append((held.due, Due(character.id, held.name, timer.then, attempt.title)))
    once = {
        (due.character_id, due.action): due for _, due in sorted(found, key=lambda pair: pair[0])
    }
    return list(once.values())


def running_timers(campaign: Campaign) -> list[str]:
    """In words, the nearest first."""
    clock = campaign.settings.clock
    system = campaign.game.system
    timers = sorted(
        (held.due - clock, each.name, system.condition(held.name).label.lower())
        for each in campaign.find(Character)
        for held in each.conditions
        if held.due is not None and each.role != "monster"
    )
    return [
        f"{name}, {what}: {f'{show_span(left)} left' if left > 0 else 'due'}"
        for left, name, what in timers
    ]
