"""Conditions whose time has run out. Nothing comes of one until the GM applies it."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from vtt.campaign import Campaign
from vtt.operations.actions import attempt_of, run_automatic
from vtt.operations.settings import advance_clock
from vtt.operations.sheets import run_down, save_sheet
from vtt.records import Character, Deed, Token
from vtt.surroundings import near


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
            attempt = attempt_of(campaign, Deed(timer.then, character.id))
            radius = float(timer.near.number(attempt.actor)) if timer.near else None
            tokens = campaign.find(Token, character_id=character.id) if radius is not None else ()
            ready = (
                radius is None
                or held.roused
                or any(near(campaign, token, radius) for token in tokens)
            )
            if ready and (condition.when or not attempt.actor.out):
                found.append((held.due, Due(character.id, held.name, timer.then, attempt.title)))
    once = {
        (due.character_id, due.action): due for _, due in sorted(found, key=lambda pair: pair[0])
    }
    return list(once.values())


def move_clock(campaign: Campaign, scene_id: int | None, seconds: int, cup: Cup) -> None:
    """By hand. Whole rounds that pass this way count for all who are in play."""
    turns = campaign.game.system.turns
    with campaign.step("Move the clock"):
        advance_clock(campaign, seconds)
        if (rounds := seconds // turns.round_seconds) > 0:
            for each in campaign.find(Character):
                if each.role != "monster" and not campaign.sheet(each.id).out:
                    run_down(campaign, each.id, rounds)
                    run_automatic(
                        campaign, scene_id, turns.time_passes, each.id, cup, rounds=rounds
                    )


def apply_due(campaign: Campaign, scene_id: int | None, dues: Iterable[Due], cup: Cup) -> None:
    with campaign.step("Apply what fell due"):
        for due in dues:
            save_sheet(campaign, campaign.sheet(due.character_id).without_condition(due.condition))
            run_automatic(campaign, scene_id, due.action, due.character_id, cup)


def postpone(campaign: Campaign, due: Due, seconds: int) -> None:
    if seconds <= 0:
        raise Refusal("Postpone it by more than nothing.")
    later = campaign.settings.clock + seconds
    sheet = campaign.sheet(due.character_id)
    held = (
        replace(each, due=later) if each.name == due.condition else each for each in sheet.applied
    )
    with campaign.step(f"Postpone “{due.title}”"):
        save_sheet(campaign, sheet.with_conditions(held))
