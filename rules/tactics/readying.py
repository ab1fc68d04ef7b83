"""Actions that do no harm but make an attack possible, such as reloading."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rules.actions.sheet_reads import sheet_reads
from rules.combat.attack_choice import Turn
from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from rules.tactics.endings import endings_of
from rules.tactics.profiles import Figure, Profiles
from rules.tactics.repertoire import Option, Place, Repertoire

_MOST_USES = 6  # that are counted of a readied attack
_MOST_TURNS = 20  # that a readying can take
_LIKELIEST = 3  # endings of a readying that are looked at


class Readied(NamedTuple):
    """What a fighter could have after an action with no target."""

    option: Option
    kit: Figure
    chance: float
    turns: int  # that it takes after this one


class Readyings:
    """Finds what would change a figure's kit, and how many attacks that would be good for."""

    def __init__(self, repertoire: Repertoire, profiles: Profiles) -> None:
        self._repertoire = repertoire
        self._profiles = profiles
        self.of = cache(self._find)
        self.uses = cache(self._count_uses)

    def _find(self, kit: Figure, form: Figure) -> tuple[Readied, ...]:
        actions = kit.game.system.actions
        return tuple(
            readied
            for option in self._repertoire.options(form)
            if actions[option.choice.action].target == "none" and not option.is_burst
            if self._repertoire.price(option, kit, None, Place(0, 0, Turn()))
            for readied in self._readied(option, kit)
        )

    def _readied(self, option: Option, kit: Figure) -> Iterator[Readied]:
        attempt = self._repertoire.attempt(option.choice, kit.as_actor, None)
        try:
            endings = endings_of(attempt, sheet_reads(kit.game.system).all_keys)
        except Refusal:
            return
        for ending in sorted(endings, key=lambda each: -each.chance)[:_LIKELIEST]:
            sheet, turns = self._waited_out(ending.sheets[kit.as_actor.who.id])
            ready = self._profiles.after(kit, sheet).kit
            if ready is not kit:
                yield Readied(option, ready, ending.chance, turns)

    def _waited_out(self, sheet: Sheet) -> tuple[Sheet, int]:
        """Return a sheet once the turns that its conditions take are over, and their number."""
        turns = 0
        while sheet.taking_turns and turns < _MOST_TURNS:
            sheet, last_action = sheet.with_turn_lost()
            sheet = self._repertoire.after_own(last_action, sheet)
            turns += 1
        return sheet, turns

    def _count_uses(self, option: Option, kit: Figure, target: Figure, distance: int) -> int:
        """Return how many turns running a figure could make an attack, up to a few."""
        place = Place(distance, 0, Turn())
        for uses in range(_MOST_USES):
            if not self._repertoire.price(option, kit, target, place):
                return uses
            kit = self._repertoire.left_after(option, kit, target)
        return _MOST_USES
