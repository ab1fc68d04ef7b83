"""The driver that walks every branch of an action, so its odds cannot disagree with its rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple, TypeVar

import msgspec

from rules.actions.attempt import Attempt
from rules.actions.merged_odds import merged_branches
from rules.actions.requests import (
    Action,
    Choose,
    Lookup,
    Outcome,
    Request,
    Retry,
    Roll,
    Ruling,
    sheets_after,
)
from rules.actions.sampler import SamplingCup
from rules.dice.face_odds import FaceReading, face_odds
from rules.dice.odds import Distribution, total_chances
from rules.dice.work import TooLarge, Work
from rules.errors import Cancelled, Refusal
from rules.numbers import Number, show_chance
from rules.sheets.sheet import Sheet

T = TypeVar("T", bound=Hashable)
_REPLAY_COST = 100
_BUDGET_OF_BLOWS = 1e7  # each is weighed at all the hit points that those before it can leave
_SAMPLES = 2000
_MOST_SAMPLED_ROLLS = 200_000  # an action with hundreds of rolls gets fewer samples


class ActionOdds(msgspec.Struct, frozen=True):
    """The chances of what an attempt may do to one target."""

    success: float
    kill: float  # the target ends dead
    down: float  # the target ends unable to act
    damage: Distribution
    exact: bool  # or else they come from a sample
    bands: Mapping[str, float]  # the chance of each degree of success

    @property
    def success_text(self) -> str:
        return show_chance(self.success, self.exact)


class _Ending(NamedTuple):
    """One way in which an attempt can end."""

    outcome: Outcome
    sheets: Mapping[int, Sheet]
    chance: float


def action_odds(attempt: Attempt, cancelled: Callable[[], bool] = lambda: False) -> ActionOdds:
    """Return an attempt's odds against its target: exact, or sampled if that is too much work.

    Others whom it strikes fare independently, and `odds_in_area` has theirs.
    """
    if attempt.others and attempt.strikes_area:
        attempt = replace(attempt, others=())
    if attempt.target and attempt.blows:
        attempt = attempt.blows_at(attempt.target)
    try:
        work = Work(_BUDGET_OF_BLOWS, cancelled) if attempt.blows else Work(cancelled=cancelled)
        endings = _all_endings(attempt, work)
        exact = True
    except TooLarge:
        endings = _with_sheets(attempt, _sampled_outcomes(attempt, cancelled))
        exact = False
    success = 0.0
    kill = 0.0
    down = 0.0
    damage: dict[Number, float] = defaultdict(float)
    bands = dict.fromkeys(attempt.bands, 0.0)
    for outcome, sheets, chance in endings:
        if outcome.band in bands:
            bands[outcome.band] += chance
        if outcome.success:
            success += chance
        damage[outcome.damage] += chance
        if target := attempt.cast.get("target"):
            target = sheets[target.who.id]
            if target.out:
                kill += chance
            if target.stopped_by:
                down += chance
    return ActionOdds(
        success=min(success, 1.0),
        kill=min(kill, 1.0),
        down=min(down, 1.0),
        damage=Distribution.of(damage, exact),
        exact=exact,
        bands=bands,
    )


def _all_endings(attempt: Attempt, work: Work) -> list[_Ending]:
    frame = attempt.frame
    if frame is None:
        return _with_sheets(attempt, result_chances(attempt.play, work))
    return [
        _Ending(frame.outcome(played), played.scope.sheets, chance)
        for played, chance in merged_branches(frame, work)
    ]


def _with_sheets(attempt: Attempt, chances: Mapping[Outcome, float]) -> list[_Ending]:
    return [
        _Ending(outcome, sheets_after(attempt.cast.values(), outcome.effects), chance)
        for outcome, chance in chances.items()
    ]


def _sampled_outcomes(attempt: Attempt, cancelled: Callable[[], bool]) -> dict[Outcome, float]:
    """Return each outcome's share of many plays. The seed is fixed, so the odds hold still."""
    rng = Random(0)
    seen = Counter[Outcome]()
    rolls = 0
    while seen.total() < _SAMPLES and rolls < _MOST_SAMPLED_ROLLS:
        if cancelled():
            raise Cancelled
        cup = SamplingCup(rng)
        seen[cup.play(attempt.play())] += 1
        rolls += len(cup.throws)
    samples = seen.total()
    return {outcome: times / samples for outcome, times in seen.items()}


def odds_in_area(
    attempt: Attempt, cancelled: Callable[[], bool] = lambda: False
) -> list[ActionOdds]:
    """Return the odds against the target, then against each of the others in the area."""
    others = attempt.others if attempt.strikes_area else ()
    parts = [attempt, *map(attempt.on_one, others)]
    return [action_odds(part, cancelled) for part in parts]


def result_chances(start: Callable[[], Action[T]], work: Work) -> dict[T, float]:
    """Return the chance of each result of any action, such as one in Python.

    A generator cannot be copied, so each branch is replayed from the start.
    """
    results: dict[T, float] = defaultdict(float)
    waiting: list[tuple[tuple[Any, ...], float]] = [((), 1.0)]
    while waiting:
        answers, chance = waiting.pop()
        work.spend(_REPLAY_COST)
        action = start()
        try:
            request = next(action)
            for answer in answers:
                request = action.send(answer)
            while True:
                (first, share), *others = _possible_answers(request, work)
                waiting += [((*answers, answer), chance * other) for answer, other in others]
                answers = (*answers, first)
                chance = chance * share
                request = action.send(first)
        except StopIteration as done:
            results[done.value] += chance
    return results


def _possible_answers(request: Request, work: Work) -> list[tuple[Any, float]]:
    """Return every answer that a request can get, each with its chance."""
    if isinstance(request, Roll) and request.with_faces:
        throws = face_odds(request.dice, [FaceReading("all")], work)
        return [((each.total, each.faces), each.chance) for each in throws]
    if isinstance(request, Roll):
        return total_chances(request.dice)
    if isinstance(request, Lookup):
        return _merged(
            (request.row(total), chance) for total, chance in total_chances(request.roll.dice)
        )
    if isinstance(request, Choose):
        return [(request.options[0], 1.0)]
    if isinstance(request, Retry):
        attempts = result_chances(request.attempt, work)
        decided = [(result, chance) for result, chance in attempts.items() if result is not None]
        total = sum(chance for _, chance in decided)
        if not total:
            raise Refusal("This roll could never be decided.")
        return [(result, chance / total) for result, chance in decided]
    return [(request.value if isinstance(request, Ruling) else None, 1.0)]


def _merged(chances: Iterable[tuple[Any, float]]) -> list[tuple[Any, float]]:
    """Add up the chances of equal answers."""
    merged: dict[Any, float] = defaultdict(float)
    for answer, chance in chances:
        merged[answer] += chance
    return list(merged.items())
