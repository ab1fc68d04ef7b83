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
    sheets_after,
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
    """The chances of what an attempt may do to one target."""

    success: float
    kill: float  # the target ends dead
    down: float  # the target ends unable to act
    damage: Distribution
    exact: bool  # or else they come from a sample
    bands: Mapping[str, float]  # the chance of each degree of success


def action_odds(attempt: Attempt, cancelled: Callable[[], bool] = lambda: False) -> ActionOdds:
    """Return an attempt's odds against its target: exact, or sampled if that is too much work.

    Others whom it strikes fare independently, and `odds_in_area` has theirs.
    """
    if attempt.others and attempt.strikes_area:
        attempt = replace(attempt, others=())
    try:
        outcomes = result_chances(attempt.play, Work(cancelled=cancelled))
        exact = True
    except TooLarge:
        outcomes = _sampled_outcomes(attempt)
        exact = False
    success = 0.0
    kill = 0.0
    down = 0.0
    damage: dict[Number, float] = defaultdict(float)
    bands = dict.fromkeys(attempt.bands, 0.0)
    for outcome, chance in outcomes.items():
        if outcome.band in bands:
            bands[outcome.band] += chance
        if outcome.success:
            success += chance
        damage[outcome.damage] += chance
        if target := attempt.cast.get("target"):
            target = sheets_after(attempt.cast.values(), outcome.effects)[target.who.id]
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


def _sampled_outcomes(attempt: Attempt) -> dict[Outcome, float]:
    """Return each outcome's share of many plays. The seed is fixed, so the odds hold still."""
    source = random_faces(Random(0))
    seen = Counter(Cup(source).play(attempt.play()) for _ in range(_SAMPLES))
    return {outcome: times / _SAMPLES for outcome, times in seen.items()}


def odds_in_area(
    attempt: Attempt, cancelled: Callable[[], bool] = lambda: False
) -> list[ActionOdds]:
    """Return the odds against the target, then against each of the others in the area."""
    others = attempt.others if attempt.strikes_area else ()
    parts = [attempt, *(replace(attempt, target=each, others=()) for each in others)]
    return [action_odds(part, cancelled) for part in parts]


def result_chances(start: Callable[[], Action[T]], work: Work) -> dict[T, float]:
    """Return the chance of each result of an action.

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
    if isinstance(request, Roll):
        return _total_chances(request.dice)
    if isinstance(request, Lookup):
        return _merged(
            (request.row(total), chance) for total, chance in _total_chances(request.roll.dice)
        )
    if isinstance(request, Choose):
        return [(request.options[0], 1.0)]
    if isinstance(request, Repeat):
        return _final_states(request, work)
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


def _final_states(request: Repeat[Any, Any], work: Work) -> list[tuple[Any, float]]:
    """Return the chance of each state in which a `Repeat` can end.

    States get numbers as they turn up, so that each step is one weighted count.
    """
    results = result_chances(lambda: request.step(1), work).items()
    states = [request.start]
    places = {request.start: 0}
    # Each move from one state to another: from which, to which, and with what chance.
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
            if request.done(state):
                onward = [(state, 1.0)]
            else:
                onward = [(request.fold(state, result), share) for result, share in results]
            for new, share in onward:
                place = places.setdefault(new, len(states))
                if place == len(states):
                    states.append(new)
                sources.append(source)
                targets.append(place)
                shares.append(share)
        chances = np.bincount(targets, chances[sources] * shares, len(states)).astype(float)
    return [
        (state, chance) for state, chance in zip(states, chances.tolist(), strict=True) if chance
    ]


@lru_cache(maxsize=64)
def _total_chances(dice: Node) -> list[tuple[Any, float]]:
    return list(exact_distribution(dice, Work(100_000)).items())
