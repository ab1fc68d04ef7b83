"""A question as a phone shows it, and the reading of the answer that comes back.

An answer is checked against the question as the players expect it, so that no complaint about it
tells of a secret. It is then fitted to the true roll, and the program throws any dice besides.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from rules.actions.requests import Choose, Roll
from rules.actions.typed_answers import read_answer
from rules.dice import nodes
from rules.dice.roll import CHANCE, FaceSource, random_faces, roll
from rules.errors import Refusal
from vtt.drawables.phones.rolls import PhoneQuestion
from vtt.secrecy.prompts import PublicQuestion
from vtt.server.limits import MOST_DICE
from vtt.session.players_requests import Declined

Face = tuple[int, int]  # a die's sides, 0 for a Fudge die, and what it shows


class DieWanted(Exception):
    """The faces are good so far, but call for one more die, as when one explodes."""

    def __init__(self, sides: int) -> None:
        super().__init__(sides)
        self.sides = sides


def question_view(
    question: PublicQuestion, number: int, can_drop: bool, reword: Callable[[str], str]
) -> PhoneQuestion:
    expected = question.expected
    title = reword(question.title)
    if isinstance(expected, Choose):
        options = tuple(map(reword, expected.options))
        label = reword(expected.label[:1].upper() + expected.label[1:])
        return PhoneQuestion(number, title, label, "option", options=options, can_drop=can_drop)
    words = reword(question.words)
    dice = _first_dice(expected)
    if not expected.called:
        return PhoneQuestion(number, title, words, "faces", dice, can_drop=can_drop)
    has_naturals = len(set(dice)) == 1 and not expected.aside and _reads(expected, "n1")
    naturals = (1, dice[0]) if has_naturals else ()
    return PhoneQuestion(number, title, words, "total", naturals=naturals, can_drop=can_drop)


def faces_answer(expected: Roll, true: Roll, faces: Sequence[Face]) -> str:
    """Return a player's faces as the answer to the true roll, or raise `DieWanted`."""

    def want(die: range) -> int:
        raise DieWanted(_sides_of(die))

    _thrown(expected, faces, want)
    return " ".join(map(str, _thrown(true, faces, random_faces(CHANCE))))


def total_answer(total: int | None, natural: int | None) -> str:
    """Return what a player calls from paper, as it would be typed."""
    return f"={'' if total is None else total}{'' if natural is None else f'n{natural}'}"


def _thrown(request: Roll, faces: Sequence[Face], otherwise: FaceSource) -> list[int]:
    """Return the faces that a roll takes: for each die, the next of its size that is given."""
    left = list(faces)
    taken = []

    def next_face(die: range) -> int:
        given = next((each for each in left if each[0] == _sides_of(die)), None)
        if given and given[1] not in die:
            raise Declined(f"That die cannot show {given[1]}")
        if given:
            left.remove(given)
        taken.append(given[1] if given else otherwise(die))
        return taken[-1]

    roll(request.dice, next_face)
    return taken


def _sides_of(die: range) -> int:
    return 0 if die is nodes.FUDGE else len(die)


def _first_dice(request: Roll) -> tuple[int, ...]:
    """Return the sides of the dice that are thrown whatever they show."""
    picks: list[FaceSource] = [lambda die: die[0], lambda die: die[len(die) // 2]]
    tries = (_sides_thrown(request, pick) for pick in picks)
    return tuple(min(tries, key=len)[:MOST_DICE])


def _sides_thrown(request: Roll, pick: FaceSource) -> list[int]:
    sides = []

    def next_face(die: range) -> int:
        sides.append(_sides_of(die))
        if len(sides) > MOST_DICE:
            raise Refusal("It would never end.")
        return pick(die)

    with suppress(Refusal):
        roll(request.dice, next_face)
    return sides


def _reads(request: Roll, text: str) -> bool:
    try:
        read_answer(request, text)
    except Refusal:
        return False
    return True
