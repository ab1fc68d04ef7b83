"""How zombies find their prey and each other: by scent, and by a groan."""

import math
from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Lure, Outcome, Rule, Say
from rules.numbers import plural, show_steps
from rules.sheets.sheet import Sheet
from rules.systems.audnd.fighter import can, has_fought
from rules.systems.ledger import Ledger

_GROUP = 3  # cells; those this near to one of them are a group
_DRAWN_FOR = 20  # rounds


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


def groan(attempt: Attempt) -> Action[Outcome]:
    """Let out a Feeding Groan: each zombie in earshot comes a move nearer, and stops wandering.

    Those of the party are not moved, since they have minds of their own.
    """
    ledger = Ledger(attempt.cast.values())
    hearers = [each for each in attempt.others if not each.who.hero or each.value("feral")]
    for hearer in hearers:
        if hearer.value("feral"):
            ledger.put_on(hearer, "drawn", _DRAWN_FOR)
    yield Emit(Lure(attempt.actor.who.id, tuple(each.who.id for each in hearers)))
    yield Say(lambda: f"Heard by {plural(len(hearers), 'zombie')}", secret=True)
    return ledger.outcome()
