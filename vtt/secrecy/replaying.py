"""Playing an action a second time with the dice of the first, and with no new ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from rules.actions.answers import Answer
from rules.actions.cup import Cup, Thrown
from rules.actions.requests import Roll
from rules.actions.typed_answers import asks_same_dice
from rules.dice.nodes import FUDGE, Node
from rules.dice.real_dice import MoreDice
from rules.dice.roll import Die, Rolled, roll


def answers_since(cup: Cup, start: int) -> tuple[Answer, ...]:
    """Return the cup's answers from that place on, keyed as if they were its first.

    One cup serves a whole step, which may be several actions, and each is replayed alone.
    """
    times = Counter[str]()
    answers = []
    for answer in cup.transcript[start:]:
        question = answer.key.rpartition("/")[0]
        times[question] += 1
        answers.append(replace(answer, key=f"{question}/{times[question]}"))
    return tuple(answers)


def replay_cup(answers: Iterable[Answer], thrown: Thrown) -> Cup:
    """Return a cup that gives these answers, and raises `Waiting` for any other."""
    cup = _ReplayCup(real=lambda who: True, known=answers, asks_choices=True)
    cup.thrown |= thrown
    return cup


def improvising_cup(answers: Iterable[Answer], thrown: Thrown) -> Cup:
    """Return a cup that gives these answers, and makes up any other. Its dice are never told."""
    cup = _ReplayCup(Random(0).choice, known=answers)
    cup.thrown |= thrown
    return cup


class _ReplayCup(Cup):
    """A cup that answers a roll with some of the dice of a larger one.

    So the die that a secret adds, for advantage or a blessing, is left out of the second play.
    """

    def _answer_roll(self, key: str, request: Roll) -> Rolled:
        known = self._known.get(key)
        if known and not asks_same_dice(known, request):
            with suppress(MoreDice):
                self._known[key] = _fitted(known, self.thrown[known.asked, known.text], request)
        return super()._answer_roll(key, request)


def _fitted(answer: Answer, thrown: Sequence[Die], request: Roll) -> Answer:
    """Return an answer with just the dice that a request needs: those that were kept, if enough."""
    if not thrown:
        return replace(answer, asked="")  # a total serves for any dice that can come to it
    try:
        used = _thrown_from(request.dice, [die for die in thrown if die.kept])
    except MoreDice:
        used = _thrown_from(request.dice, thrown)
    return replace(answer, text=" ".join(str(die.face) for die in used), asked="")


def _thrown_from(dice: Node, thrown: Sequence[Die]) -> tuple[Die, ...]:
    """Return a roll's dice, each with the face of the next of its size among those thrown."""
    left = list(thrown)

    def next_face(faces: range) -> int:
        sides = 0 if faces is FUDGE else len(faces)
        for place, die in enumerate(left):
            if die.sides == sides:
                return left.pop(place).face
        raise MoreDice("No such die was thrown.")

    return roll(dice, next_face).dice
