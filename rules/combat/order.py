"""The turn order: a list of slots, each held by one or more combatants."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

import msgspec
from msgspec.structs import replace

from rules.actions.requests import Action, Roll, Say
from rules.actions.scope import ActionScope
from rules.dice.nodes import has_dice
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import Number, listed
from rules.schema.formulas import Formula
from rules.sheets.fields import read_stored_number
from rules.sheets.sheet import Sheet

_MAX_TIES = 20


class Used(msgspec.Struct, frozen=True):
    """What one combatant has used of a turn."""

    round: int
    spent: dict[str, int] = {}
    moved: int = 0  # cells
    way: tuple[tuple[int, int], ...] = ()  # the legs of a move, while that was its last deed
    lost: bool = False  # it sits this turn out, though others in its slot do not

    def paid(self, costs: Mapping[str, int]) -> Used:
        spent = self.spent | {name: self.spent.get(name, 0) + cost for name, cost in costs.items()}
        return replace(self, spent=spent, way=() if costs else self.way)

    def left(self, allowance: Mapping[str, int]) -> dict[str, int]:
        return {
            name: 0 if self.lost else max(0, most - self.spent.get(name, 0))
            for name, most in allowance.items()
        }

    def lacks(self, costs: Mapping[str, int], allowance: Mapping[str, int]) -> list[str]:
        return [name for name, left in self.left(allowance).items() if costs.get(name, 0) > left]


class Slot(msgspec.Struct, frozen=True):
    id: int
    members: tuple[str, ...]
    score: str  # an exact number
    # The last rounds in which its turn began and ended: going back, or being dragged further
    # down, may give a slot its turn again, but never a second round of bleeding.
    begun: int = 0
    ended: int = 0
    shared: int = 0  # the last round whose turn it took early, along with others
    lost: str = ""  # the condition that took its last turn away
    used: dict[str, Used] = {}

    def used_by(self, key: str, round: int) -> Used:
        used = self.used.get(key)
        return used if used and used.round == round else Used(round)

    def with_used(self, key: str, used: Used) -> Slot:
        return replace(self, used=self.used | {key: used})

    @property
    def number(self) -> Number:
        return read_stored_number(self.score)


class Order(msgspec.Struct, frozen=True):
    slots: tuple[Slot, ...] = ()
    round: int = 1
    acting: int | None = None  # a slot's id
    counted: int = 0  # with phases, the last round whose end ran conditions down

    @property
    def current(self) -> Slot | None:
        return next((slot for slot in self.slots if slot.id == self.acting), None)

    @property
    def members(self) -> list[str]:
        return list(dict.fromkeys(key for slot in self.slots for key in slot.members))

    def acts(self, key: str) -> bool:
        return self.current is not None and key in self.current.members

    def used_by(self, key: str) -> Used | None:
        """None unless it is acting."""
        return self.current.used_by(key, self.round) if self.current and self.acts(key) else None

    def with_used(self, key: str, used: Used) -> Order:
        assert self.current is not None
        return self.with_slot(self.current.with_used(key, used))

    def with_followers(self, leader: str, keys: Iterable[str]) -> Order:
        """They share the leader's turns."""
        more = tuple(keys)
        slots = (replace(s, members=s.members + more * (leader in s.members)) for s in self.slots)
        return replace(self, slots=tuple(slots))

    def in_turn(self, key: str) -> bool:
        """Acting, and the end of that turn is still to come."""
        return self.acts(key) and self.current is not None and self.current.ended < self.round

    def stepped(self, direction: int, takes_turns: Callable[[Slot], bool]) -> Order | None:
        """The order one turn on (1) or back (-1), or None if there is no such turn."""
        size = len(self.slots)
        start = self.slots.index(self.current) if self.current else -1
        for distance in range(1, 2 * size + 1):
            rounds, place = divmod(start + direction * distance, size)
            spent = direction > 0 and self.slots[place].shared == self.round + rounds
            if self.round + rounds >= 1 and not spent and takes_turns(self.slots[place]):
                return replace(self, round=self.round + rounds, acting=self.slots[place].id)
        return None

    def with_slot(self, changed: Slot) -> Order:
        return replace(self, slots=tuple(changed if s.id == changed.id else s for s in self.slots))

    def placed(self, slot: Slot, place: int) -> Order:
        """Puts a slot, new or not, at a place among the others."""
        others = [each for each in self.slots if each.id != slot.id]
        return replace(self, slots=(*others[:place], slot, *others[place:]))

    def rescored(self, slot: Slot, score: Number) -> Order:
        others = [each for each in self.slots if each.id != slot.id]
        return self.placed(replace(slot, score=str(score)), _after_scores(others, score))

    def without(self, keys: Iterable[str]) -> Order:
        gone = set(keys)
        slots = (
            replace(s, members=tuple(m for m in s.members if m not in gone)) for s in self.slots
        )
        order = replace(self, slots=tuple(slot for slot in slots if slot.members))
        return order if order.current else replace(order, acting=None)


def move_allowance(sheet: Sheet, engaged: int = 0) -> Number:
    """In the game's unit. It is 0 in a game that sets none, and for those who cannot act."""
    return _length(sheet.game.system.turns.move, sheet, engaged)


def free_move(sheet: Sheet, engaged: int = 0) -> Number:
    return _length(sheet.game.system.turns.free_move, sheet, engaged)


def _length(formula: Formula | None, sheet: Sheet, engaged: int) -> Number:
    if formula is None or sheet.stopped_by:
        return 0
    try:
        return max(0, formula.number(ActionScope({"engaged": engaged}, sheet)))
    except Refusal:
        return 0  # the sheet shows what is wrong with its formula


def join(
    order: Order,
    newcomers: Mapping[int, Sheet],
    told: Mapping[str, Number],
    present: Mapping[str, Sheet],
) -> Action[Order]:
    """Gives each newcomer, by slot id, a place. `told` has the totals that need no roll."""
    scores = {}
    for slot_id, sheet in newcomers.items():
        key = sheet.who.key
        scores[slot_id] = told[key] if key in told else (yield _initiative(sheet))
    for score, group in groupby(sorted(scores, key=lambda i: -scores[i]), key=scores.__getitem__):
        new = {i: Slot(i, (newcomers[i].who.key,), str(score)) for i in group}
        rivals = [slot for slot in order.slots if slot.number == score]
        sheets = {slot.id: present[slot.members[0]] for slot in rivals}
        ranked = yield from _rank({**sheets, **{i: newcomers[i] for i in new}})
        start = order.slots.index(rivals[0]) if rivals else _after_scores(order.slots, score)
        # Those already in the fight keep their order; a newcomer goes behind as many as beat it.
        for place, slot_id in enumerate(ranked):
            if slot_id in new:
                order = order.placed(new[slot_id], start + place)
    return order


def _after_scores(slots: Sequence[Slot], score: Number) -> int:
    return next((place for place, slot in enumerate(slots) if slot.number < score), len(slots))


def _initiative(sheet: Sheet, label: str = "initiative") -> Roll:
    return Roll(label, prepare(sheet.game.system.turns.initiative.tree, sheet), sheet.who)


def _rank(tied: Mapping[int, Sheet], tries: int = _MAX_TIES) -> Action[list[int]]:
    turns = next(iter(tied.values())).game.system.turns
    if len(tied) == 1 or not tries or not (turns.reroll_ties and has_dice(turns.initiative.tree)):
        return list(tied)
    yield Say(lambda: f"{listed([sheet.name for sheet in tied.values()])} tie, and roll again")
    totals = {}
    for slot_id, sheet in tied.items():
        totals[slot_id] = yield _initiative(sheet, "tie in initiative")
    ranked: list[int] = []
    for _, group in groupby(sorted(tied, key=lambda i: -totals[i]), key=totals.__getitem__):
        ranked += yield from _rank({slot_id: tied[slot_id] for slot_id in group}, tries - 1)
    return ranked
