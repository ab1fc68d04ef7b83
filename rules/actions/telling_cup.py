"""The driver that plays one of the lab's fights again, this time with a log."""

from dataclasses import replace
from random import Random
from typing import Any

from rules.actions.cup import Cup
from rules.actions.requests import Choose, Offer, Roll
from rules.actions.sampler import Decide, total_drawer
from rules.dice.nodes import Node
from rules.dice.roll import Rolled, Roller, random_faces, roll
from rules.dice.write import write
from rules.numbers import Number, show_number

_MOST_TRIES = 20_000  # at faces that come to a total


class TellingCup(Cup):
    """A cup that draws from `rng` exactly as a `SamplingCup` would, and writes the log's lines.

    Where that draws only a total, faces that come to it are found with the dice in `faces`.
    """

    def __init__(self, rng: Random, faces: Random, decide: Decide) -> None:
        super().__init__(random_faces(faces))
        self._rng = rng
        self._decide = decide
        self._answers: list[Any] = []

    def _throw(self, key: str, request: Roll) -> Rolled:
        draw = None if request.with_faces else total_drawer(request.dice)
        if draw is None:
            rolled = roll(request.dice, random_faces(self._rng))
        else:
            rolled = self._coming_to(request.dice, draw(self._rng))
        self._answers.append((rolled.total, rolled.faces) if request.with_faces else rolled.total)
        return rolled

    def _coming_to(self, dice: Node, total: Number) -> Rolled:
        """Return a throw with that total, or the bare total if it is too rare to be found."""
        for _ in range(_MOST_TRIES):
            rolled = Roller(self._source).rolled(dice)
            if rolled.total == total:
                return rolled
        return Rolled(total, (), f"{write(dice)} = {show_number(total)}", f"={show_number(total)}")

    def _choose(self, request: Choose) -> str:
        return super()._choose(replace(request, advice=self._decided(request)))

    def _offer(self, request: Offer) -> str | None:
        return super()._offer(replace(request, advice=self._decided(request)))

    def _decided(self, request: Choose | Offer) -> str | None:
        option = self._decide(request, tuple(self._answers))
        self._answers.append(option)
        return option
