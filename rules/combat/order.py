"""The turn order as it is saved: a list of slots, each held by one or more combatants."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from rules.combat.opportunity import Opportunity
from rules.numbers import Number
from rules.sheets.fields import read_stored_number
from rules.sheets.lazy import lazy

_ROUNDS_REMEMBERED = 20  # of an order that is set anew each round


class Used(msgspec.Struct, frozen=True):
    """What one combatant has used of a turn."""

    round: int
    spent: dict[str, int] = {}  # of the turn's allowance, such as {"action": 1}
    moved: int = 0  # cells
    moves: float = 0  # how many whole moves its actions have added, or under 0 have used
    # The legs of its move, in cells across and down. An action that costs something empties
    # this, so that the next step starts a new move.
    way: tuple[tuple[int, int], ...] = ()
    lost: bool = False  # it sits this turn out, though others in its slot do not
    early: bool = False  # that is because its turn has begun and ended already, in an exchange

    def paid(self, costs: Mapping[str, int]) -> Used:
        """Return what is used once these costs are paid as well."""
        spent = self.spent | {name: self.spent.get(name, 0) + cost for name, cost in costs.items()}
        return replace(self, spent=spent, way=() if costs else self.way)

    def left(self, allowance: Mapping[str, int]) -> dict[str, int]:
        """Return what remains of each part of a turn's allowance."""
        if self.lost:
            return dict.fromkeys(allowance, 0)
        return {name: max(0, most - self.spent.get(name, 0)) for name, most in allowance.items()}

    def lacks(self, costs: Mapping[str, int], allowance: Mapping[str, int]) -> list[str]:
        """Return the parts of the allowance of which too little remains to pay these costs."""
        return [name for name, left in self.left(allowance).items() if costs.get(name, 0) > left]


class Slot(msgspec.Struct, frozen=True):
    """One turn of each round, and the combatants who take it together."""

    id: int
    members: tuple[int, ...]  # character ids
    score: str  # its initiative, its phase or its card's row, as an exact number
    # The last rounds in which its turn began and ended: going back, or being dragged further
    # down, may give a slot its turn again, but never a second round of bleeding.
    begun: int = 0
    ended: int = 0
    shared: int = 0  # the last round in which it took its turn early, in a melee exchange
    lost: str = ""  # the condition that took its last turn away
    used: dict[int, Used] = {}

    @property
    def number(self) -> Number:
        return read_stored_number(self.score)

    def used_by(self, character_id: int, round: int) -> Used:
        used = self.used.get(character_id)
        return used if used and used.round == round else Used(round)

    def with_used(self, character_id: int, used: Used) -> Slot:
        return replace(self, used=self.used | {character_id: used})


class Order(msgspec.Struct, frozen=True, dict=True):
    """A fight's slots in the order in which they act, and how far the fight has got."""

    slots: tuple[Slot, ...] = ()
    round: int = 1
    acting: int | None = None  # a slot's id
    counted: int = 0  # with phases, the last round whose end ran conditions down
    started: int = 0  # the last round whose start was played
    # By character, what it has spent since its turn began of the parts that any turn allows.
    spent_any_time: dict[int, dict[str, int]] = {}
    opportunities: tuple[Opportunity, ...] = ()
    # By round, the slots' ids and scores as they stood, if each round has an order of its own.
    arrangements: dict[int, tuple[tuple[int, str], ...]] = {}

    @property
    def current(self) -> Slot | None:
        """The slot whose turn it is."""
        place = self.current_place
        return self.slots[place] if place >= 0 else None

    @property
    def turn(self) -> tuple[int, int] | None:
        """What tells this turn from any other: the round and the slot's id, once one has begun."""
        return None if self.acting is None else (self.round, self.acting)

    @lazy
    def current_place(self) -> int:
        """The index of the slot whose turn it is, or -1 before the first turn."""
        for place, slot in enumerate(self.slots):
            if slot.id == self.acting:
                return place
        return -1

    @lazy
    def members(self) -> list[int]:
        """The ids of all its combatants, in order. The list is shared, and must not be changed."""
        return list(dict.fromkeys(member for slot in self.slots for member in slot.members))

    @property
    def is_fresh(self) -> bool:
        """Whether no turn of this round has ended, and nobody has moved or spent anything."""
        for slot in self.slots:
            used = (slot.used_by(member, self.round) for member in slot.members)
            if slot.ended >= self.round or any(each.spent or each.moved for each in used):
                return False
        return True

    def acts(self, character_id: int) -> bool:
        """Return whether it is this combatant's turn."""
        slot = self.current
        return slot is not None and character_id in slot.members

    def used_by(self, character_id: int) -> Used | None:
        """Return what a combatant has used of its turn, or None if it is not its turn."""
        slot = self.current
        return (
            slot.used_by(character_id, self.round)
            if slot and character_id in slot.members
            else None
        )

    def with_used(self, character_id: int, used: Used) -> Order:
        assert self.current is not None
        return self.with_slot(self.current.with_used(character_id, used))

    def refilled(self, character_ids: Collection[int]) -> Order:
        """Return the order in which these have again all that they can spend in anyone's turn."""
        if self.spent_any_time.keys().isdisjoint(character_ids):
            return self
        spent = self.spent_any_time.items()
        return replace(self, spent_any_time={k: v for k, v in spent if k not in character_ids})

    def slot_of(self, character_id: int) -> Slot | None:
        """Return a combatant's first slot, or None if it is not in the fight."""
        return next((slot for slot in self.slots if character_id in slot.members), None)

    def in_round(self, round: int) -> Order:
        """Return the order before a round's first turn, arranged as it was if that was played.

        This round's arrangement is remembered in turn. Any who have joined since keep their score.
        """
        kept = {k: v for k, v in self.arrangements.items() if k > round - _ROUNDS_REMEMBERED}
        kept[self.round] = tuple((slot.id, slot.score) for slot in self.slots)
        others = {slot.id: slot for slot in self.slots}
        slots = [
            replace(others.pop(slot_id), score=score)
            for slot_id, score in kept.get(round, kept[self.round])
            if slot_id in others
        ]
        for slot in others.values():
            slots.insert(place_for_score(slots, slot.number), slot)
        return replace(self, slots=tuple(slots), round=round, acting=None, arrangements=kept)

    def with_followers(self, followers: Mapping[int, Sequence[int]]) -> Order:
        """Return the order with more combatants in the slots of their leaders, by leader."""
        slots = []
        for slot in self.slots:
            joining = (member for leader in slot.members for member in followers.get(leader, ()))
            slots.append(replace(slot, members=(*slot.members, *joining)))
        return replace(self, slots=tuple(slots))

    def stepped(self, direction: int, takes_turns: Callable[[Slot], bool]) -> Order | None:
        """Return the order one turn on (1) or back (-1), or None if there is no such turn."""
        size = len(self.slots)
        start = self.current_place
        for distance in range(1, 2 * size + 1):
            rounds_on, place = divmod(start + direction * distance, size)
            slot = self.slots[place]
            round = self.round + rounds_on
            taken_early = direction > 0 and slot.shared == round
            if round >= 1 and not taken_early and takes_turns(slot):
                return replace(self, round=round, acting=slot.id)
        return None

    def with_slot(self, changed: Slot) -> Order:
        slots = [changed if slot.id == changed.id else slot for slot in self.slots]
        return replace(self, slots=tuple(slots))

    def placed(self, slot: Slot, place: int) -> Order:
        """Return the order with a slot, new or not, at a place among the others."""
        others = [each for each in self.slots if each.id != slot.id]
        return replace(self, slots=(*others[:place], slot, *others[place:]))

    def rescored(self, slot: Slot, score: Number) -> Order:
        """Return the order with a slot given another score, and moved to where that belongs."""
        others = [each for each in self.slots if each.id != slot.id]
        return self.placed(replace(slot, score=str(score)), place_for_score(others, score))

    def without(self, character_ids: Iterable[int]) -> Order:
        """Return the order less some combatants, and less the slots that they leave empty."""
        gone = set(character_ids)
        slots = []
        for slot in self.slots:
            if members := tuple(member for member in slot.members if member not in gone):
                slots.append(replace(slot, members=members))
        order = replace(self, slots=tuple(slots))
        return order if order.current else replace(order, acting=None)


def place_for_score(slots: Sequence[Slot], score: Number) -> int:
    """Return the index of the first slot with a lower score, or the end."""
    return next((place for place, slot in enumerate(slots) if slot.number < score), len(slots))


def followers_by_leader(
    present: Iterable[int], joining: Iterable[int], group_of: Callable[[int], Hashable]
) -> dict[int, list[int]]:
    """Return, for each who has or needs a slot, the newcomers who will share it.

    A group has one turn, which is that of its first member. `group_of` gives None for a loner.
    """
    leaders: dict[Hashable, int] = {}
    for character_id in present:
        leaders.setdefault(group_of(character_id) or (character_id,), character_id)
    followers: dict[int, list[int]] = {member: [] for member in leaders.values()}
    for character_id in joining:
        leader = leaders.setdefault(group_of(character_id) or (character_id,), character_id)
        if leader == character_id:
            followers[character_id] = []
        else:
            followers[leader].append(character_id)
    return followers
