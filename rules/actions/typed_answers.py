"""Reads what a person typed for a roll: as real dice, or as the total that a paper sheet gives."""

from collections.abc import Sequence

from rules.actions.requests import Roll
from rules.dice.called import called_words, read_called
from rules.dice.real_dice import MoreDice, answer_length, read_faces, read_typed, words_of
from rules.dice.roll import Rolled


def read_answer(request: Roll, text: str) -> Rolled:
    """Read what a person typed as the answer to a roll."""
    if request.with_faces:
        return read_faces(request.dice, text)
    if request.called:
        return read_called(request.dice, text, request.later_bonus())
    return read_typed(request.dice, text, request.later_bonus())


def words_for(request: Roll, text: str) -> list[str]:
    """Split a line that starts with the answer to a roll."""
    return called_words(text) if request.called else words_of(text)


def length_of_answer(request: Roll, words: Sequence[str]) -> int:
    """Return how many of the words, from the first, answer a roll."""
    if not request.called:
        return answer_length(request.dice, words, request.later_bonus())
    if not words:
        raise MoreDice("A total is still needed.")
    read_answer(request, words[0])
    return 1
