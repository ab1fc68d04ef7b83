"""Moving the clock, and the timers that then fall due. None acts until the GM applies it."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.timers import DueTimer
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.settings import advance_clock
from vtt.operations.sheets import save_sheet
from vtt.operations.turns import play_steps, turn_cycle
from vtt.queries.characters import in_play
from vtt.queries.timers import Due
from vtt.secrecy.sheets import is_secret_condition


def move_clock(campaign: Campaign, scene_id: int | None, seconds: int, cup: Cup) -> None:
    """Move the clock by hand. Whole rounds that pass this way count for all who are in play."""
    rounds = seconds // campaign.game.system.turns.round_seconds
    cycle = turn_cycle(campaign)
    with campaign.step("Move the clock"):
        advance_clock(campaign, seconds)
        if rounds > 0:
            for character in in_play(campaign):
                play_steps(campaign, scene_id, cycle.pass_rounds(character.key, rounds), cup)


def apply_due(campaign: Campaign, scene_id: int | None, dues: Iterable[Due], cup: Cup) -> None:
    """Play the actions of timers that have run out."""
    cycle = turn_cycle(campaign)
    with campaign.step("Apply what fell due"):
        for due in dues:
            timer = DueTimer(str(due.character_id), due.condition, due.action)
            play_steps(campaign, scene_id, cycle.run_timer(timer, is_secret_condition), cup)


def postpone(campaign: Campaign, due: Due, seconds: int) -> None:
    """Make a timer that has run out fall due again that long from now."""
    if seconds <= 0:
        raise Refusal("Postpone it by more than nothing.")
    later = campaign.settings.clock + seconds
    sheet = campaign.sheet(due.character_id)
    conditions = (
        replace(held, due=later) if held.name == due.condition else held for held in sheet.applied
    )
    with campaign.step(f"Postpone “{due.title}”"):
        save_sheet(campaign, sheet.with_conditions(conditions))
