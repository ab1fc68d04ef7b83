"""A cup for answers that are all given beforehand, as on the command line."""

from rules.actions.cup import Cup
from rules.actions.requests import Roll
from rules.actions.typed_answers import read_answer
from rules.dice.real_dice import MoreDice, TypedFaces
from rules.dice.roll import Rolled, roll


class ListedCup(Cup):
    """A cup that takes its faces from a list, in order.

    Where a roll begins, a total such as =17 answers all of it.
    """

    def __init__(self, answers: TypedFaces) -> None:
        super().__init__(answers)
        self._answers = answers

    def _throw(self, key: str, request: Roll) -> Rolled:
        if not self._answers.total_is_next:
            return super()._throw(key, request)
        try:
            return roll(request.dice, TypedFaces(""))  # a roll without dice takes no answer
        except MoreDice:
            return read_answer(request, self._answers.left.popleft())
