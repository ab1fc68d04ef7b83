"""Tactics for thousands of fights."""

from collections.abc import Callable, Hashable

from rules.combat.attack_choice import Attack, Readying, Tactics, Turn
from rules.numbers import Number
from rules.sheets.sheet import Sheet


class CachedTactics(Tactics):
    """Tactics that choose once for each state of the attacker, against the target as it began."""

    def __init__(self, span: Number, clock: int, stand_in: Callable[[Sheet], Sheet]) -> None:
        super().__init__(span, clock, stand_in)
        self._attacks: dict[Hashable, Attack | None] = {}
        self._is_spent: dict[tuple[Sheet, Turn], bool] = {}
        self._readyings: dict[Sheet, list[Readying]] = {}

    def forget_sheets(self) -> None:
        self._attacks.clear()
        self._is_spent.clear()
        self._readyings.clear()

    def best_attack(
        self, actor: Sheet, target: Sheet, distance: int, engaged: int, turn: Turn
    ) -> Attack | None:
        situation = actor, self._stand_in(target), distance, engaged, turn
        if situation not in self._attacks:
            self._attacks[situation] = super().best_attack(*situation)
        return self._attacks[situation]

    def is_spent(self, actor: Sheet, turn: Turn) -> bool:
        if (actor, turn) not in self._is_spent:
            self._is_spent[actor, turn] = super().is_spent(actor, turn)
        return self._is_spent[actor, turn]

    def readyings(self, actor: Sheet) -> list[Readying]:
        if actor not in self._readyings:
            self._readyings[actor] = super().readyings(actor)
        return self._readyings[actor]
