"""Reads a line of real dice: the answer to one roll, and then dice for the rolls that follow."""

from collections.abc import Sequence

import msgspec

from rules.actions.dice_ahead import DiceAhead
from rules.actions.outlook import LaterRolls
from rules.actions.requests import Roll
from rules.actions.typed_answers import length_of_answer, read_answer, words_for
from rules.dice import nodes
from rules.dice.nodes import DiceError
from rules.dice.real_dice import MoreDice, answer_length
from rules.dice.write import write
from rules.numbers import listed


class DiceLine(msgspec.Struct, frozen=True):
    """A line as it was understood."""

    answer: str
    ahead: DiceAhead = msgspec.field(default_factory=DiceAhead)


def read_line(asked: Roll, later: Sequence[LaterRolls], text: str) -> DiceLine:
    """Share a line out between the roll that is asked for and the `later` ones, in their order.

    Each die gets its purpose from its place in the line alone, whatever the dice before it show.
    A line that can be read as one answer is one.
    """
    words = words_for(asked, text)
    try:
        if words:
            read_answer(asked, text)
        return DiceLine(text)
    except DiceError as error:
        if isinstance(error, MoreDice) or not later or len(words) == 1:
            raise
    length = length_of_answer(asked, words)
    line = DiceLine(" ".join(words[:length]))
    left = words[length:]
    for group in later:
        length = _length_for(group, left)
        line.ahead.add(group.purpose, left[:length])
        left = left[length:]
    if left:
        raise DiceError(f"Too many dice: nothing is left to roll for {' '.join(left)[:40]}.")
    return line


def describe_later(later: Sequence[LaterRolls]) -> str:
    """Say which dice may follow in the line, as in "d100 (location), then d6s (damage)"."""
    parts = []
    for group in later:
        if group.rolls[0].called:
            parts.append(group.purpose.label)
            continue
        if group.varies:
            dice = listed([f"{kind}s" for kind in group.purpose.dice])
        else:
            terms = nodes.walk(group.rolls[0].dice)
            dice = listed([write(each) for each in terms if isinstance(each, nodes.Dice)])
            if len(group.rolls) > 1:
                dice = f"{len(group.rolls)} × {dice}"
        parts.append(f"{dice} ({group.purpose.label})")
    return ", then ".join(parts)


def _length_for(group: LaterRolls, words: list[str]) -> int:
    """Return how many words, from the first, are for these rolls. Refuse an impossible one."""
    try:
        if group.varies:
            _check_each_word(group, words)
            return len(words)
        length = 0
        for roll in group.rolls:
            _check_percentile(group, words[length:])
            length += length_of_answer(roll, words[length:])
        return length
    except MoreDice:
        return len(words)
    except DiceError as error:
        raise DiceError(f"{group.purpose.label.capitalize()}: {error}") from None


def _check_each_word(group: LaterRolls, words: list[str]) -> None:
    """Check faces whose number is not known yet. Dice of mixed kinds are checked at their roll."""
    terms = [each for each in nodes.walk(group.rolls[0].dice) if isinstance(each, nodes.Dice)]
    if len(group.purpose.dice) > 1:
        return
    die = nodes.Dice(nodes.Literal(1), terms[0].sides)
    faces = [word for word in words if word[-1].isdigit() and not word.startswith("=")]
    while faces:
        _check_percentile(group, faces)
        faces = faces[answer_length(die, faces) :]


def _check_percentile(group: LaterRolls, words: list[str]) -> None:
    """Refuse one digit for a d100: it is more likely one small die too many."""
    is_percentile = group.purpose.dice == ("d100",) and not group.rolls[0].called
    if is_percentile and words and len(words[0]) == 1 and words[0].isdigit():
        raise DiceError(f"If {words[0]} is the d100, type 0{words[0]}.")
