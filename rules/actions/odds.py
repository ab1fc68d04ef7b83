"""The driver that walks every branch of an action, so its odds cannot disagree with its rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Any, TypeVar

import numpy as np

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.requests import (
    Action,
    Choose,
    Lookup,
    Outcome,
    Repeat,
    Request,
    Retry,
    Roll,
    Ruling,
    after,
)
from rules.dice.nodes import Node
from rules.dice.odds import Distribution, exact_distribution
from rules.dice.roll import random_faces
from rules.dice.spread import TooLarge, Work
from rules.errors import Refusal
from rules.numbers import Number

T = TypeVar("T", bound=Hashable)
_REPLAY_COST = 100
_SAMPLES = 2000


@dataclass(frozen=True)
class ActionOdds:
    success: float
    kill: float  # the target ends dead
    down: float  # the target ends unable to act
    damage: Distribution
    exact: bool
    bands: Mapping[str, float]


def action_odds(attempt: Attempt, cancelled: Callable[[], bool] = lambda: False) -> ActionOdds:
    """For the target. Others in an area fare independently, and `odds_in_area` has theirs."""
    attempt = replace(attempt, others=()) if attempt.others else attempt
    outcomes: dict[Outcome, float]
    try:
        outcomes = branches(attempt.play, Work(cancelled=cancelled))
        exact = True
    except TooLarge:
        source = random_faces(Random(0))
        seen = Counter(Cup(source).play(attempt.play()) for _ in range(_SAMPLES))
        outcomes = {outcome: times / _SAMPLES for outcome, times in seen.items()}
        exact = False
    success = kill = down = 0.0
    damage: dict[Number, float] = defaultdict(float)
    bands = dict.fromkeys(attempt.bands, 0.0)
    for outcome, chance in outcomes.items():
        if outcome.band in bands:
            bands[outcome.band] += chance
        success += chance * outcome.success
        damage[outcome.damage] += chance
        if target := attempt.cast.get("target"):
            target = after(attempt.cast.values(), outcome.effects)[target.who.key]
            kill += chance * target.out
            down += chance * bool(target.stopped_by)
    spread = Distribution.of(damage, exact)
    return ActionOdds(min(success, 1.0), min(kill, 1.0), min(down, 1.0), spread, exact, bands)


def odds_in_area(
    attempt: Attempt, cancelled: Callable[[], bool] = lambda: False
) -> list[ActionOdds]:
    """The target's, then those of each of the others."""
    others = attempt.others if attempt.strikes_area else ()
    parts = [attempt, *(replace(attempt, target=each, others=()) for each in others)]
    return [action_odds(part, cancelled) for part in parts]


def branches(start: Callable[[], Action[T]], work: Work) -> dict[T, float]:
    """Each result's chance. A generator cannot be copied, so each branch replays from the start."""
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
                (first, share), *others = _answers(request, work)
                waiting += [((*answers, answer), chance * other) for answer, other in others]
                answers = (*answers, first)
                chance = chance * share
                request = action.send(first)
        except StopIteration as done:
            results[done.value] += chance
    return results


def _answers(request: Request, work: Work) -> list[tuple[Any, float]]:
    if isinstance(request, Roll):
        return _totals(request.dice)
    if isinstance(request, Lookup):
        return _merged((request.row(total), chance) for total, chance in _totals(request.roll.dice))
    if isinstance(request, Choose):
        return [(request.options[0], 1.0)]
    if isinstance(request, Repeat):
        return _repeated(request, work)
    if isinstance(request, Retry):
        attempts = branches(request.attempt, work)
        decided = [(result, chance) for result, chance in attempts.items() if result is not None]
        if not (total := sum(chance for _, chance in decided)):
            raise Refusal("This roll could never be decided.")
        return [(result, chance / total) for result, chance in decided]
    return [(request.value if isinstance(request, Ruling) else None, 1.0)]


def _merged(chances: Iterable[tuple[Any, float]]) -> list[tuple[Any, float]]:
    merged: dict[Any, float] = defaultdict(float)
    for answer, chance in chances:
        merged[answer] += chance
    return list(merged.items())


def _repeated(request: Repeat[Any, Any], work: Work) -> list[tuple[Any, float]]:
    """States get numbers as they turn up, so that each step is one weighted count."""
    results = branches(lambda: request.step(1), work).items()
    states = [request.start]
    places = {request.start: 0}
    sources: list[int] = []
    targets: list[int] = []
    shares: list[float] = []
    chances = np.ones(1)
    followed = 0
    for _ in range(request.times):
        fresh = range(followed, len(states))
        followed = len(states)
        work.spend(len(fresh) * len(results) * 2 + len(sources) / 10)
        for source in fresh:
            state = states[source]
            onward = (
                [(state, 1.0)]
                if request.done(state)
                else [(request.fold(state, result), p) for result, p in results]
            )
            for new, share in onward:
                if places.setdefault(new, len(states)) == len(states):
                    states.append(new)
                sources.append(source)
                targets.append(places[new])
                shares.append(share)
        chances = np.bincount(targets, chances[sources] * shares, len(states)).astype(float)
    return [
        (state, chance) for state, chance in zip(states, chances.tolist(), strict=True) if chance
    ]


@lru_cache(maxsize=64)
def _totals(dice: Node) -> list[tuple[Any, float]]:
    return list(exact_distribution(dice, Work(100_000)).items())
