"""The driver for thousands of fights: random dice, first options, and no log."""

from random import Random
from typing import Any

from rules.actions.cup import Cup
from rules.actions.requests import Choose, Offer, Request, Roll, Ruling, Say
from rules.dice.roll import Roller, random_faces
from rules.numbers import Number


class QuickCup(Cup):
    def __init__(self, rng: Random) -> None:
        super().__init__(random_faces(rng))

    def _answer(self, request: Request) -> Any:
        if isinstance(request, Say | Offer):
            return None
        if isinstance(request, Ruling):
            return request.value
        return request.options[0] if isinstance(request, Choose) else super()._answer(request)

    def _roll(self, request: Roll) -> Number:
        return Roller(self._source).number(request.dice)
