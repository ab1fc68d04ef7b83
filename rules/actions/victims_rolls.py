"""The rolls that several of an area's victims make at once, and call out in any order."""

from random import Random

from rules.actions.cup import Cup
from rules.actions.requests import Roll
from rules.dice.totals import TYPED_NUMBER
from rules.errors import Refusal
from rules.words import plain_signs


def is_called_out(roll: Roll) -> bool:
    """Return whether a roll is a hero's own against an area, and a total can answer it."""
    is_own = roll.who is not None and roll.who.hero and roll.who.id == roll.about
    return is_own and not roll.with_faces and (roll.called or roll.later_bonus().known)


def rolls_alongside(cup: Cup, asked: Roll) -> list[Roll]:
    """Return the roll that a cup waits for, and the same roll of each hero who is still to come."""
    try:
        tried = cup.try_out(Random(0).choice)
    except Refusal:
        tried = None
    rolls = {asked.who: asked}
    for roll in tried[1] if tried else ():
        if roll.label == asked.label and is_called_out(roll) and cup.asks_for(roll):
            rolls.setdefault(roll.who, roll)
    return list(rolls.values())


def as_total(text: str) -> str:
    """Return what was typed as the answer that it is, where a bare number is a total."""
    word = "".join(plain_signs(text).split()).lstrip("+")
    return f"={word}" if TYPED_NUMBER.fullmatch(word) else word
