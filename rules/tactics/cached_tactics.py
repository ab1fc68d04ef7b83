"""Plain tactics for thousands of fights."""

from collections.abc import Callable, Hashable

from rules.combat.attack_choice import Attack, Readying, Tactics, Turn
from rules.numbers import Number
from rules.sheets.sheet import Game, Sheet
from rules.tactics.fight_reads import fight_reads
from rules.tactics.profiles import Figure, Profiles


class CachedTactics(Tactics):
    """Tactics that choose once for each kit of the attacker, against the target as it began."""

    def __init__(
        self, game: Game, span: Number, clock: int, stand_in: Callable[[Sheet], Sheet]
    ) -> None:
        super().__init__(span, clock, stand_in)
        reads = fight_reads(game.system)
        aimed = {key for key, each in reads.actions.items() if each.target == "required"}
        self._needs_real_sheets = bool(aimed & reads.need_real_sheets)
        self._profiles = Profiles(game, stand_in)
        self._alike: dict[Sheet, Sheet] = {}
        self._of_kits: dict[tuple[Sheet, Figure], Sheet] = {}
        self._attacks: dict[Hashable, Attack | None] = {}
        self._is_spent: dict[tuple[Sheet, Turn], bool] = {}
        self._readyings: dict[Sheet, list[Readying]] = {}

    def forget_sheets(self) -> None:
        self._profiles.forget_sheets()
        self._alike.clear()
        self._attacks.clear()
        self._is_spent.clear()
        self._readyings.clear()

    def best_attack(
        self, actor: Sheet, target: Sheet, distance: int, engaged: int, turn: Turn
    ) -> Attack | None:
        situation = self._like(actor), self._stand_in(target), distance, engaged, turn
        if situation not in self._attacks:
            self._attacks[situation] = super().best_attack(*situation)
        return self._attacks[situation]

    def is_spent(self, actor: Sheet, turn: Turn) -> bool:
        if not turn.last_attack:
            return False
        situation = self._like(actor), turn
        if situation not in self._is_spent:
            self._is_spent[situation] = super().is_spent(*situation)
        return self._is_spent[situation]

    def readyings(self, actor: Sheet) -> list[Readying]:
        actor = self._like(actor)
        if actor not in self._readyings:
            self._readyings[actor] = super().readyings(actor)
        return self._readyings[actor]

    def _like(self, actor: Sheet) -> Sheet:
        """Return the one sheet for all of a kind who have the same things to fight with."""
        like = self._alike.get(actor)
        if like is None:
            like = actor
            if not self._needs_real_sheets:
                first = self._stand_in(actor)
                kit = self._profiles.of(actor).kit
                if (first, kit) not in self._of_kits:
                    self._of_kits[first, kit] = kit.sheet(first.who)
                like = self._of_kits[first, kit]
            self._alike[actor] = like
        return like
