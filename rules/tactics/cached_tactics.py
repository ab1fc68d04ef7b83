"""Plain tactics for thousands of fights."""

from collections.abc import Callable, Hashable, Iterator

from rules.actions.attempt import Attempt
from rules.combat.attack_choice import ActionChoice, Attack, Readying, Tactics, Turn
from rules.numbers import Number
from rules.sheets.sheet import Game, Sheet
from rules.sheets.values import applies
from rules.tactics.fight_reads import fight_reads
from rules.tactics.profiles import Figure, Profiles


class CachedTactics(Tactics):
    """Tactics that choose once for each kit of the attacker, against the target as it began."""

    def __init__(
        self, game: Game, span: Number, clock: int, stand_in: Callable[[Sheet], Sheet]
    ) -> None:
        super().__init__(span, clock, stand_in)
        reads = fight_reads(game.system)
        exacting = (reads.actions[key] for key in reads.need_real_sheets)
        self._need_real_sheets = [each for each in exacting if each.target == "required"]
        self._profiles = Profiles(game, stand_in)
        self._alike: dict[Sheet, Sheet] = {}
        self._of_kits: dict[tuple[Sheet, Figure], Sheet] = {}
        self._attacks: dict[Hashable, Attack | None] = {}
        self._choices_of: dict[tuple[Sheet, Sheet | None], list[ActionChoice]] = {}
        self._is_spent: dict[tuple[Sheet, Turn], bool] = {}
        self._readyings: dict[Sheet, list[Readying]] = {}

    def forget_sheets(self) -> None:
        self._profiles.forget_sheets()
        self._alike.clear()
        self._attacks.clear()
        self._choices_of.clear()
        self._is_spent.clear()
        self._readyings.clear()

    def best_attack(
        self, actor: Sheet, target: Sheet, distance: int, engaged: int, turn: Turn
    ) -> Attack | None:
        like = self._alike.get(actor) or self._like(actor)
        situation = like, self._stand_in(target), distance, engaged, turn
        try:
            return self._attacks[situation]
        except KeyError:
            attack = self._attacks[situation] = super().best_attack(*situation)
            return attack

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

    def _attack_choices(self, situation: Attempt) -> Iterator[ActionChoice]:
        owners = situation.actor, situation.shared
        if owners not in self._choices_of:
            self._choices_of[owners] = list(super()._attack_choices(situation))
        return iter(self._choices_of[owners])

    def _like(self, actor: Sheet) -> Sheet:
        """Return the one sheet for all of a kind who have the same things to fight with."""
        like = self._alike.get(actor)
        if like is None:
            like = actor
            if not any(applies(each.when, actor) for each in self._need_real_sheets):
                first = self._stand_in(actor)
                kit = self._profiles.of(actor).kit
                if (first, kit) not in self._of_kits:
                    self._of_kits[first, kit] = kit.sheet(first.who)
                like = self._of_kits[first, kit]
            self._alike[actor] = like
        return like
