"""The chances of the states that a process can be in after some like steps: a Markov chain."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import numpy as np

from rules.dice.work import Work

S = TypeVar("S")
# To one state: its key, what makes it, and the chance. Most lead to a state that is made already.
Move = tuple[Hashable, Callable[[], S], float]


def final_states(
    start: Iterable[tuple[S, float]],
    onward: Callable[[S], Iterable[Move[S]]],
    key: Callable[[S], Hashable],
    steps: int,
    work: Work,
) -> list[tuple[S, float]]:
    """Return each state that can be reached in that many steps, with its chance.

    States with the same key are one. They get numbers as they turn up, so that `onward` is asked
    once of each, and a step is one weighted count.
    """
    states: list[S] = []
    places: dict[Hashable, int] = {}

    def place_of(state: S) -> int:
        place = places.setdefault(key(state), len(states))
        if place == len(states):
            states.append(state)
        return place

    first = [(place_of(state), chance) for state, chance in start]
    chances = np.bincount([place for place, _ in first], [chance for _, chance in first])
    # Each move from one state to another: from which, to which, and with what chance.
    sources: list[int] = []
    targets: list[int] = []
    shares: list[float] = []
    followed = 0
    for _ in range(steps):
        fresh = range(followed, len(states))
        followed = len(states)
        for source in fresh:
            for its_key, make, share in onward(states[source]):
                target = places.setdefault(its_key, len(states))
                if target == len(states):
                    states.append(make())
                sources.append(source)
                targets.append(target)
                shares.append(share)
        work.spend(len(sources) / 10)
        chances = np.bincount(targets, chances[sources] * shares, len(states))
    return [
        (state, chance) for state, chance in zip(states, chances.tolist(), strict=True) if chance
    ]
