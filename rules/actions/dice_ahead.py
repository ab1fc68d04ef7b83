"""Real dice that were typed before their roll was asked for."""

import re

import msgspec

from rules.actions.requests import Roll
from rules.actions.typed_answers import length_of_answer
from rules.dice import nodes
from rules.dice.nodes import DiceError
from rules.dice.write import write

_NUMBERING = re.compile(r"^\w+ \d+, | \d+$")  # as in "bullet 2, to hit" and "damage 2"


class Purpose(msgspec.Struct, frozen=True):
    """What a die was thrown for. It answers no roll with another roller, label or kind of die."""

    roller: int | None
    label: str  # without the number of a repeated roll
    dice: tuple[str, ...]  # each kind once, such as ("d6",)


def purpose_of(roll: Roll) -> Purpose:
    terms = (each for each in nodes.walk(roll.dice) if isinstance(each, nodes.Dice))
    kinds = (f"d{write(each.sides)}" if each.sides else "dF" for each in terms)
    return Purpose(
        roller=roll.who.id if roll.who else None,
        label=_NUMBERING.sub("", roll.label),
        dice=tuple(dict.fromkeys(kinds)),
    )


class DiceAhead:
    """Typed dice that wait for their rolls, in order for each purpose. True while any are left."""

    def __init__(self) -> None:
        self._words: dict[Purpose, list[str]] = {}

    def __bool__(self) -> bool:
        return any(self._words.values())

    def __str__(self) -> str:
        """Say what they are for, as in "location 45; damage 3 4"."""
        waiting = self._words.items()
        return "; ".join(f"{each.label} {' '.join(words)}" for each, words in waiting if words)

    def add(self, purpose: Purpose, words: list[str]) -> None:
        self._words[purpose] = [*self._words.get(purpose, []), *words]

    def extend(self, more: "DiceAhead") -> None:
        for purpose, words in more._words.items():
            self.add(purpose, words)

    def typed_for(self, roll: Roll) -> str:
        """Return all that waits for a roll, whether or not it makes an answer."""
        return " ".join(self._words.get(purpose_of(roll), []))

    def drop(self, roll: Roll) -> None:
        self._words.pop(purpose_of(roll), None)

    def take_answer(self, roll: Roll) -> str:
        """Remove and return a whole answer to a roll, or "" if what waits does not make one."""
        words = self._words.get(purpose_of(roll), [])
        try:
            length = length_of_answer(roll, words) if words else 0
        except DiceError:
            return ""
        answer = " ".join(words[:length])
        del words[:length]
        return answer
