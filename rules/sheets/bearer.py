"""The part of a sheet that has conditions: which hold, and how they go on, run down and end."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Generic, TypeVar, cast

import msgspec

from rules.errors import Refusal
from rules.schema.formulas import holds
from rules.schema.system import System
from rules.sheets.applied import Applied
from rules.sheets.lazy import lazy
from rules.sheets.values import Values

S = TypeVar("S", bound="Bearer[Any]")


class Bearer(Values, Generic[S]):
    """Values with conditions on them. Each change gives a new sheet, of the type `S`."""

    _system: System
    applied: tuple[Applied, ...]

    def with_conditions(self, applied: Iterable[Applied]) -> S:
        """Return the sheet with just these conditions put on."""
        raise NotImplementedError

    @lazy
    def conditions(self) -> list[Applied]:
        """All its conditions, put on or following from the values, the gravest first."""
        system = self._system
        put_on = {each.name for each in self.applied}
        following = [
            Applied(key) for key in system.conditions if key not in put_on and self.value(key)
        ]

        def mildness(applied: Applied) -> tuple[bool, ...]:
            condition = system.condition(applied.name)
            return not condition.out, condition.acts, not condition.takes_turns

        return sorted([*following, *self.applied], key=mildness)

    @property
    def taking_turns(self) -> list[Applied]:
        """The conditions that will take its next turns, in the order in which they will."""
        known = self._system.conditions.items()
        return [
            held
            for key, each in known
            if each.takes_turns
            for held in self.applied
            if held.name == key
        ]

    @property
    def free_action(self) -> str:
        """The condition that pays for its next action, if there is one."""
        condition = self._system.condition
        return next((held.name for held in self.applied if condition(held.name).free_action), "")

    @lazy
    def holds(self) -> list[Applied]:
        """The conditions by which others hold it in place."""
        known = self._system.conditions
        return [held for held in self.applied if held.name in known and known[held.name].hold]

    @lazy
    def disengaged(self) -> bool:
        """Whether it has broken off from melee."""
        known = self._system.conditions.items()
        return any(each.disengages and self.value(key) for key, each in known)

    def is_immune_to(self, name: str) -> bool:
        """Return whether a condition cannot be put on it. A broken formula gives no immunity."""
        system = self._system
        immune = system.condition(system.condition_name(name)).immune
        try:
            return immune is not None and holds(immune, self)
        except Refusal:
            return False

    def causes(self, name: str) -> tuple[int, ...]:
        """Return the ids of those who cause one of its conditions."""
        return next((held.by for held in self.applied if held.name == name), ())

    def run_down(self, rounds: int = 1) -> S:
        """Return the sheet with rounds taken off its conditions, and those that end removed.

        One that was put on in its bearer's own turn lasts a round more. One that takes turns
        away is counted by `with_turn_lost` instead.
        """
        remaining = []
        for each in self.applied:
            if not each.rounds or each in self.taking_turns:
                remaining.append(each)
                continue
            rounds_left = each.rounds - rounds
            if each.fresh:
                rounds_left += 1
            if rounds_left > 0:
                remaining.append(msgspec.structs.replace(each, rounds=rounds_left, fresh=False))
        return self.with_conditions(remaining)

    def with_turn_lost(self) -> tuple[S, str]:
        """Return the sheet after a turn is lost to the first condition that takes one.

        With it comes the action that the condition starts if that was its last turn, or else "".
        """
        held = self.taking_turns[0]
        left = (held.rounds or 1) - 1
        if left > 0:
            return self.with_condition(msgspec.structs.replace(held, rounds=left)), ""
        return self.without_condition(held.name), self._system.condition(held.name).then

    def with_condition(self, condition: Applied) -> S:
        """Return the sheet with a condition put on, unless it is immune to that.

        One that it already has starts again, and keeps its earlier causes beside any new one. So it
        does its ties, and one that was to last for good is not tied at all.
        """
        name = self._system.condition_name(condition.name)
        if self.is_immune_to(name):
            return cast(S, self)
        by = tuple(dict.fromkeys((*self.causes(name), *condition.by)))
        if condition.ties and (held := next((e for e in self.applied if e.name == name), None)):
            ties = tuple(dict.fromkeys((*held.ties, *condition.ties)))
            is_for_good = not (held.ties or held.rounds or held.due)
            condition = held if is_for_good else msgspec.structs.replace(condition, ties=ties)
        others = [each for each in self.applied if each.name.casefold() != name.casefold()]
        return self.with_conditions([*others, msgspec.structs.replace(condition, name=name, by=by)])

    def with_timers(self) -> S:
        """Return the sheet with each timed condition put on or taken off as its `when` says.

        A condition that only follows from the values has nowhere to keep the time it falls due.
        """
        sheet = cast(S, self)
        for key, condition in self._system.conditions.items():
            if not (condition.timer and condition.when):
                continue
            is_on = any(held.name == key for held in self.applied)
            should_be_on = holds(condition.when, self)
            if should_be_on and not is_on:
                sheet = sheet.with_condition(Applied(key))
            elif is_on and not should_be_on:
                sheet = sheet.without_condition(key)
        return sheet

    def without_cause(self, name: str, character_id: int) -> S:
        """Return the sheet with one cause of a condition gone. It ends with its last."""
        remaining = []
        for held in self.applied:
            if held.name != name or character_id not in held.by:
                remaining.append(held)
            elif by := tuple(each for each in held.by if each != character_id):
                remaining.append(msgspec.structs.replace(held, by=by))
        return self.with_conditions(remaining)

    def without_condition(self, name: str) -> S:
        name = self._system.condition_name(name)
        return self.with_conditions(each for each in self.applied if each.name != name)
