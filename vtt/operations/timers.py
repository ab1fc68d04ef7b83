"""Conditions whose time has run out. Nothing comes of one until the GM applies it."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import run_automatic
from vtt.operations.settings import advance_clock
from vtt.operations.sheets import run_down, save_sheet
from vtt.operations.turns import serve_out
from vtt.queries.characters import in_play
from vtt.queries.timers import Due, fallen_due
from vtt.secrecy.sheets import is_secret_condition

_MOST_REPEATS = 100


def move_clock(campaign: Campaign, scene_id: int | None, seconds: int, cup: Cup) -> None:
    """By hand. Whole rounds that pass this way count for all who are in play."""
    turns = campaign.game.system.turns
    with campaign.step("Move the clock"):
        advance_clock(campaign, seconds)
        if (rounds := seconds // turns.round_seconds) > 0:
            for each in in_play(campaign):
                if not campaign.sheet(each.id).out:
                    serve_out(campaign, scene_id, each.id, cup)
                    run_down(campaign, each.id, rounds)
                    passed = {"rounds": rounds}
                    run_automatic(
                        campaign, scene_id, turns.time_passes, each.id, cup, params=passed
                    )


def apply_due(campaign: Campaign, scene_id: int | None, dues: Iterable[Due], cup: Cup) -> None:
    with campaign.step("Apply what fell due"):
        for due in dues:
            for _ in range(_MOST_REPEATS):
                secret = is_secret_condition(campaign.sheet(due.character_id), due.condition)
                _restart(campaign, due)
                run_automatic(campaign, scene_id, due.action, due.character_id, cup, secret)
                timer = campaign.game.system.condition(due.condition).timer
                if not (timer and timer.repeats and due in fallen_due(campaign)):
                    break


def _restart(campaign: Campaign, due: Due) -> None:
    """One that repeats counts on from when it fell due, so a long wait misses none."""
    sheet = campaign.sheet(due.character_id)
    timer = sheet.game.system.condition(due.condition).timer
    held = next((each for each in sheet.applied if each.name == due.condition), None)
    if timer and timer.repeats and held and held.due is not None:
        again = held.due + max(1, int(timer.seconds.number(sheet)))
        save_sheet(campaign, sheet.with_condition(replace(held, due=again)))
    else:
        save_sheet(campaign, sheet.without_condition(due.condition))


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
