"""How zombies find their prey and each other by scent."""

import math
from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome, Rule, Say
from rules.numbers import plural, show_steps
from rules.sheets.sheet import Sheet
from rules.systems.audnd.fighter import can, has_fought

_GROUP = 3  # cells; those this near to one of them are a group


class Scent(Rule):
    """The rule of Scent Trail and Scent Death. They change nothing, and say where others are."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._others = [each for each in attempt.others if each.who.id in attempt.offsets]

    def notes(self) -> list[str]:
        lines = []
        if can(self._attempt.actor, "scent_trail"):
            lines += self._trails() or ["No trail"]
        if can(self._attempt.actor, "scent_death"):
            lines += self._largest_group()
            reviving = (each for each in self._others if each.value("reviving"))
            lines += [f"{each.name} is reviving: {self._where(each)}" for each in reviving]
        return lines

    def play(self) -> Action[Outcome]:
        for line in self.notes():
            yield Say(partial(str, line))
        return Outcome()

    def _trails(self) -> list[str]:
        actor = self._attempt.actor
        fought = (each for each in self._others if has_fought(actor, each, self._attempt.clock))
        return [f"{each.name}: {self._where(each)}" for each in fought]

    def _largest_group(self) -> list[str]:
        offsets = self._attempt.offsets
        dead = [each for each in self._others if each.value("zombie") or each.value("dead")]

        def size_around(middle: Sheet) -> int:
            apart = (math.dist(offsets[middle.who.id], offsets[each.who.id]) for each in dead)
            return sum(cells <= _GROUP for cells in apart)

        if not dead:
            return ["No other zombie, and no corpse"]
        middle = max(dead, key=size_around)
        return [
            f"Largest group of zombies and corpses, {size_around(middle)}: {self._where(middle)}"
        ]

    def _where(self, other: Sheet) -> str:
        across, down = self._attempt.offsets[other.who.id]
        return show_steps(across, down, lambda cells: plural(cells, "cell")) or "right here"
