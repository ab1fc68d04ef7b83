"""Reads the text of an answer: real dice, a total from paper, a choice, or the GM’s ruling."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rules.actions.answers import Answer
from rules.actions.requests import Roll, Ruling
from rules.dice.called import called_words, read_called
from rules.dice.nodes import DiceError
from rules.dice.real_dice import MoreDice, answer_length, read_faces, read_typed, words_of
from rules.dice.roll import Rolled
from rules.dice.write import write
from rules.errors import Refusal
from rules.numbers import Number, show_number
from rules.sheets import fields

_DICE_TERM = re.compile(r"[0-9]*d[0-9F]+")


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


def matching_option(options: tuple[str, ...], typed: str) -> str | None:
    """Return the option that was typed in full, or else the first that starts so."""
    wanted = typed.casefold()
    starting = [option for option in options if option.casefold().startswith(wanted)]
    for option in starting:
        if option.casefold() == wanted:
            return option
    return starting[0] if starting else None


def asks_same_dice(known: Answer, request: Roll) -> bool:
    """Return whether a roll has the dice that an earlier answer was given to."""
    dice_now = _DICE_TERM.findall(write(request.dice))
    return not known.asked or _DICE_TERM.findall(known.asked) == dice_now


def read_known(known: Answer, request: Roll, label: str) -> Rolled | None:
    """Read an earlier answer again. Return None if it no longer answers this roll.

    That happens when a correction further up changes the dice that are asked for here.
    """
    same_dice = asks_same_dice(known, request)
    corrected = known.by == "corrected"
    if known.by == "program" and not known.text.startswith("="):
        request = replace(request, called=False)  # these are the faces that it threw
    try:
        rolled = read_answer(request, known.text)
    except DiceError as error:
        if corrected and same_dice:
            raise Refusal(f"{label}: {error}") from None
        return None
    if rolled.called and not same_dice and not corrected:
        return None
    return rolled


def show_ruling(request: Ruling, value: Number) -> str:
    if request.flag:
        return "yes" if value else "no"
    return show_number(value)


def read_ruling(request: Ruling, text: str) -> Number:
    if request.flag:
        return int(fields.read_flag(text, request.label))
    return fields.read_total(text, request.label)
