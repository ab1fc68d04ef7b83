"""All the ways in which an attempt can end, each with the sheets afterwards.

The odds of an action's card leave out what does not bear on death. Tactics need more.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any, NamedTuple

from rules.actions.attempt import Attempt
from rules.actions.happenings import Happening, SetSide
from rules.actions.merged_odds import merged_branches
from rules.actions.odds import result_chances
from rules.actions.report import apply_outcome
from rules.actions.requests import Action, Effect, Emit, Outcome
from rules.actions.sampler import SamplingCup
from rules.dice.work import TooLarge, Work
from rules.sheets.sheet import Sheet

_BUDGET = 60_000  # units of work; a fight needs many of these odds
_SAMPLES = 150


class Ending(NamedTuple):
    """One way in which an attempt can end."""

    chance: float
    outcome: Outcome
    sheets: Mapping[int, Sheet]
    turned: frozenset[int] = frozenset()  # the ids of those who change sides


@dataclass(frozen=True)
class _Result:
    """An outcome with what was emitted on the way. A list has no hash, so its text stands in."""

    outcome: Outcome
    text: Hashable
    emitted: list[Effect | Happening] = field(compare=False)


def endings_of(attempt: Attempt, keys: frozenset[str]) -> list[Ending]:
    """Return how an attempt can end: by its odds, or from a fixed sample if that is too much work.

    Changes to other keys than those may be left out.
    """
    frame = attempt.frame
    if frame is None:
        return endings_from(attempt, attempt.play)
    try:
        branches = merged_branches(frame, Work(_BUDGET), keys=keys, roughly=True)
    except TooLarge:
        return _endings(attempt, _sampled(attempt.play_quietly))
    return [
        Ending(chance, frame.outcome(played), played.scope.sheets) for played, chance in branches
    ]


def endings_from(attempt: Attempt, start: Callable[[], Action[Outcome]]) -> list[Ending]:
    """Return how a playing of an attempt can end, such as one whose first answers are settled."""
    try:
        chances = result_chances(partial(_with_emitted, start), Work(_BUDGET))
    except TooLarge:
        return _endings(attempt, _sampled(start))
    return _endings(attempt, chances.items())


def _sampled(start: Callable[[], Action[Outcome]]) -> list[tuple[_Result, float]]:
    rng = Random(0)
    seen = Counter(SamplingCup(rng).play(_with_emitted(start)) for _ in range(_SAMPLES))
    return [(result, times / _SAMPLES) for result, times in seen.items()]


def _with_emitted(start: Callable[[], Action[Outcome]]) -> Action[_Result]:
    action = start()
    emitted: list[Effect | Happening] = []
    answer: Any = None
    while True:
        try:
            request = action.send(answer)
        except StopIteration as done:
            return _Result(done.value, repr(emitted), emitted)
        if isinstance(request, Emit):
            emitted.append(request.effect)
        answer = yield request


def _endings(attempt: Attempt, results: Iterable[tuple[_Result, float]]) -> list[Ending]:
    endings = []
    for result, chance in results:
        sheets, happenings = apply_outcome(attempt, result.outcome, result.emitted)
        turned = frozenset(each.who for each in happenings if isinstance(each, SetSide))
        endings.append(Ending(chance, result.outcome, sheets, turned))
    return endings
