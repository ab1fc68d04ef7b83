"""The turn order in which each combatant has one turn a round, the highest initiative first."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from rules.actions.requests import Action, Roll, Say
from rules.combat.order import Order, Slot, place_for_score
from rules.combat.order_kind import OrderKind
from rules.dice.nodes import has_dice
from rules.dice.prepare import prepare
from rules.numbers import Number, listed
from rules.sheets.paper import is_on_paper
from rules.sheets.sheet import Sheet

_MOST_REROLLS = 20  # of one tie


class InitiativeOrder(OrderKind):
    """Initiative is rolled once. Conditions run down at the end of their bearer's turn."""

    def join(
        self,
        order: Order,
        newcomers: Mapping[int, Sheet],
        told: Mapping[int, Number],
        present: Mapping[int, Sheet],
    ) -> Action[Order]:
        """Roll for each newcomer whose total was not told, and place it by that total."""
        scores = yield from self._scores(order, newcomers, told)
        for score, slot_ids in _highest_first(scores):
            joining = {slot_id: newcomers[slot_id] for slot_id in slot_ids}
            rivals = [slot for slot in order.slots if slot.number == score]
            tied = {slot.id: present[slot.members[0]] for slot in rivals} | joining
            ranked = list(tied) if self.is_dealt else (yield from _break_tie(tied))
            start = order.slots.index(rivals[0]) if rivals else place_for_score(order.slots, score)
            # Those already in the fight keep their order. A newcomer goes behind all who beat it.
            for place, slot_id in enumerate(ranked, start):
                if slot_id in joining:
                    slot = Slot(slot_id, members=(joining[slot_id].who.id,), score=str(score))
                    order = order.placed(slot, place)
        return order

    def _scores(
        self, order: Order, newcomers: Mapping[int, Sheet], told: Mapping[int, Number]
    ) -> Action[dict[int, Number]]:
        """Return each newcomer's score, by the id of its slot."""
        scores = {}
        for slot_id, sheet in newcomers.items():
            character_id = sheet.who.id
            scores[slot_id] = (
                told[character_id] if character_id in told else (yield _initiative_roll(sheet))
            )
        return scores

    def takes_turns(self, sheet: Sheet) -> bool:
        """All but the dead do: the dying bleed in their turn."""
        return not sheet.out

    def is_mid_turn(self, order: Order, character_id: int) -> bool:
        slot = order.current
        used = order.used_by(character_id)
        return slot is not None and used is not None and slot.ended < order.round and not used.early

    def run_down_after_turn(self, slot: Slot) -> Sequence[int]:
        return slot.members

    def run_down_after_round(self, order: Order) -> Sequence[int]:
        return ()

    def for_next_round(
        self, order: Order, sheet_of: Callable[[int], Sheet], side_of: Callable[[int], str]
    ) -> Action[Order]:
        yield from ()
        return order

    def phase_of(self, slot: Slot) -> int | None:
        return None


@lru_cache(maxsize=256)
def _initiative_roll(sheet: Sheet, label: str = "initiative") -> Roll:
    dice = prepare(sheet.game.system.turns.initiative.tree, sheet)
    return Roll(label, dice, sheet.who, called=is_on_paper(sheet))


def _highest_first(totals: Mapping[int, Number]) -> list[tuple[Number, list[int]]]:
    """Return each total with the slot ids that have it."""
    slot_ids = sorted(totals, key=lambda slot_id: -totals[slot_id])
    return [(total, list(group)) for total, group in groupby(slot_ids, key=totals.__getitem__)]


def _break_tie(tied: Mapping[int, Sheet], rerolls: int = _MOST_REROLLS) -> Action[list[int]]:
    """Return the slot ids in the order in which they act, rolling again if the game does."""
    turns = next(iter(tied.values())).game.system.turns
    if len(tied) == 1 or not (rerolls and turns.reroll_ties and has_dice(turns.initiative.tree)):
        return list(tied)
    yield Say(lambda: f"{listed([sheet.name for sheet in tied.values()])} tie, and roll again")
    totals = {}
    for slot_id, sheet in tied.items():
        totals[slot_id] = yield _initiative_roll(sheet, "tie in initiative")
    ranked: list[int] = []
    for _, slot_ids in _highest_first(totals):
        ranked += yield from _break_tie({each: tied[each] for each in slot_ids}, rerolls - 1)
    return ranked
