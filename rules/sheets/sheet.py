"""A character as the rules see it: stored inputs, and all that follows from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from rules.dice.evaluate import Value, as_number, show_value
from rules.dice.nodes import DiceError
from rules.errors import Refusal
from rules.numbers import Number, listed, show_number
from rules.schema.formulas import holds
from rules.schema.system import ActionSpec, Condition, System
from rules.sheets import fields
from rules.sheets.tables import Named, rows_of
from rules.sheets.values import Problem, Values, applies
from rules.words import plain_signs

MAX_ROUNDS = 9999  # that a condition can last


class Applied(msgspec.Struct, frozen=True):
    """A condition that was put on someone: one of the game's, or any text."""

    name: str
    rounds: int | None = None
    fresh: bool = False  # put on during the bearer's own turn, which then does not count
    secret: bool = False
    due: int | None = None  # when its timer runs out, on the campaign clock
    roused: bool = False  # its timer waited for someone to come near, and someone has passed


# By action: what makes its `Rule` from an `Attempt`. Both belong to a layer above this one.
PythonRules = Mapping[str, Callable[[Any], Any]]


@dataclass(frozen=True, eq=False)
class Game:
    """A system as one table plays it."""

    system: System
    house_rules: Mapping[str, Any] = field(default_factory=dict)
    python_rules: PythonRules = field(default_factory=dict)

    @cached_property
    def rules(self) -> Values:
        return Values(self.system.house_rules, self.house_rules, {})

    @cached_property
    def tables(self) -> Named:
        return Named({key: rows_of(table) for key, table in self.system.tables.items()})


@dataclass(frozen=True)
class Identity:
    key: str  # names the character in requests and effects
    name: str
    hero: bool = True  # only heroes are held to the point budget
    open: bool = False  # the players know its numbers
    prop: Condition | None = None  # it is a thing, whatever its values


class Sheet(Values):
    """Immutable: a change gives a new sheet."""

    def __init__(
        self,
        game: Game,
        who: Identity,
        stored: Mapping[str, Any],
        applied: tuple[Applied, ...] = (),
        as_written: bool = False,  # without what conditions do to values
    ) -> None:
        outer: dict[str, Value] = {"rule": game.rules, "id": who.key, "hero": int(who.hero)}
        super().__init__(game.system.fields, stored, outer | {"table": game.tables})
        self.game = game
        self.who = who
        self.name = who.name
        self.applied = applied
        self._as_written = as_written

    def keys(self) -> Iterable[str]:
        return [*super().keys(), *self.game.system.conditions]

    def _work_out(self, key: str) -> Value | None:
        if key in self.game.system.budgets and key not in self.specs:
            spent, limit = self.budget(key)
            return limit - spent
        if key in self.specs or (condition := self.game.system.conditions.get(key)) is None:
            value = super()._work_out(key)
            for changing in self._changing(key) if value is not None else ():
                value = changing.changes[key].value(
                    Values({}, {}, {"value": value or 0, "owner": self})
                )
            return value
        if any(each.name == key for each in self.applied):
            return 1
        return int(condition.when is not None and holds(condition.when, self))

    def _changing(self, key: str) -> list[Condition]:
        known = {} if self._as_written else self.game.system.conditions
        return [each for name, each in known.items() if key in each.changes and self.find(name)]

    def altered(self, key: str) -> str:
        """In words, if conditions make a value other than it is written."""
        if self.value(key) is None or not (changing := self._changing(key)):
            return ""
        causes = listed([each.label.lower() for each in changing])
        return f"{show_value(super()._work_out(key) or 0)} but for: {causes}"

    @cached_property
    def conditions(self) -> list[Applied]:
        """Those that follow from the values and those that were put on, the gravest first."""
        put_on = {each.name for each in self.applied}
        known = self.game.system.conditions
        following = [Applied(key) for key in known if key not in put_on and self.value(key)]
        held = following + list(self.applied)
        kinds = {each.name: self.game.system.condition(each.name) for each in held}

        def gravity(kind: Condition) -> tuple[bool, ...]:
            return not kind.out, kind.acts, not kind.takes_turns

        return sorted(held, key=lambda each: gravity(kinds[each.name]))

    @cached_property
    def out(self) -> bool:
        known = self.game.system.conditions.items()
        return bool(self.who.prop) or any(each.out and self.value(key) for key, each in known)

    @cached_property
    def prop(self) -> Condition | None:
        known = self.game.system.conditions.items()
        return self.who.prop or next(
            (each for key, each in known if each.prop and self.value(key)), None
        )

    @property
    def blocks(self) -> bool:
        """Whether it fills its cell."""
        return not self.out or (self.prop is not None and self.prop.blocks)

    @property
    def taking_turns(self) -> list[Applied]:
        """The conditions that will take its next turns, in the order in which they will."""
        known = self.game.system.conditions.items()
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
        condition = self.game.system.condition
        return next((held.name for held in self.applied if condition(held.name).free_action), "")

    def is_held_to(self, budget: str) -> bool:
        return self.who.hero and applies(self.game.system.budgets[budget].when, self)

    @property
    def stopped_by(self) -> str:
        """The label of a condition that keeps the character from acting, if there is one."""
        known = self.game.system.conditions.items()
        stopping = (each for key, each in known if (each.out or not each.acts) and self.value(key))
        return next((each.label for each in stopping), self.who.prop.label if self.who.prop else "")

    @cached_property
    def health(self) -> float:
        """The share of hit points left, from 0 to 1."""
        hp = self.value("hp")
        most = self.value("max_hp")
        if hp is None or not most or self.out:
            return 0.0
        return min(1.0, max(0.0, float(as_number(hp) / as_number(most))))

    def actions(self, group: str = "") -> dict[str, ActionSpec]:
        """Those that are offered to this character."""
        known = self.game.system.actions.items()
        return {k: a for k, a in known if a.offered and a.group == group and applies(a.when, self)}

    @cached_property
    def as_written(self) -> Sheet:
        return Sheet(self.game, self.who, self.stored, self.applied, as_written=True)

    def budget(self, key: str) -> tuple[Number, Number]:
        budget = self.game.system.budgets[key]
        if self._as_written:  # only through a formula that reads its own budget
            raise DiceError(f"The budget {key} depends on itself.")
        return budget.spent.number(self.as_written), budget.limit.number(self.as_written)

    def problems(self) -> list[Problem]:
        found = self.field_problems()
        for key, budget in self.game.system.budgets.items():
            if not self.is_held_to(key):
                continue
            try:
                spent, limit = self.budget(key)
            except Refusal as error:
                found.append(Problem(key, f"{budget.label}: {error}"))
                continue
            if spent > limit:
                over = f"{show_number(spent)} spent, {show_number(spent - limit)} over"
                found.append(
                    Problem(key, f"{budget.label}: {over} the {show_number(limit)} allowed.")
                )
        return found

    def with_value(self, key: str, stored: Any) -> Sheet:
        """None removes the input. So does the value that a `start` formula gives anyway."""
        values = {name: value for name, value in self.stored.items() if name != key}
        spec = self.specs[key]
        if stored is not None and not (spec.start and spec.start.value(self) == stored):
            values[key] = stored
        return self._like(values, self.applied)

    def with_typed(self, key: str, text: str) -> Sheet:
        """+3 adjusts a number. So does -7, where that is unlikely as a value; =-7 sets it."""
        spec = self.specs[key]
        plain = plain_signs(text)
        if spec.type not in fields.NUMERIC:
            return self.with_value(key, fields.read_field(spec, text))
        if not plain:
            return self.with_value(key, None)
        value = fields.read_number(plain.removeprefix("="), spec.label, spec.type == "integer")
        never_negative = spec.min is not None and spec.min.number(self) >= 0
        if plain[0] == "+" or (plain[0] == "-" and (spec.start or never_negative)):
            now = as_number(self.as_written.value(key) or 0)
            value += now
            if spec.start and spec.max and value > now:
                value = min(value, max(now, spec.max.number(self)))
        return self.with_value(key, fields.stored_number(value))

    def with_item(self, key: str, place: int, **changes: Any) -> Sheet:
        items = [dict(item.stored) for item in self.items(key)]
        items[place] |= changes
        return self.with_value(key, items)

    def with_conditions(self, applied: Iterable[Applied]) -> Sheet:
        return self._like(self.stored, tuple(applied))

    def _like(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> Sheet:
        return Sheet(self.game, self.who, stored, applied)

    def run_down(self, rounds: int = 1) -> Sheet:
        """A condition that was put on in its bearer's own turn lasts one more."""
        left = []
        for each in self.applied:
            if not each.rounds or each in self.taking_turns:
                left.append(each)
            elif (lasts := each.rounds + each.fresh - rounds) > 0:
                left.append(msgspec.structs.replace(each, rounds=lasts, fresh=False))
        return self.with_conditions(left)

    def with_turn_lost(self) -> tuple[Sheet, str]:
        """To the first condition that takes one. Also the action that its last one starts."""
        held = self.taking_turns[0]
        if (left := (held.rounds or 1) - 1) > 0:
            return self.with_condition(msgspec.structs.replace(held, rounds=left)), ""
        return self.without_condition(held.name), self.game.system.condition(held.name).then

    def with_condition(self, condition: Applied) -> Sheet:
        """Putting a condition on again restarts it."""
        name = self.game.system.condition_name(condition.name)
        others = [each for each in self.applied if each.name.casefold() != name.casefold()]
        return self.with_conditions([*others, msgspec.structs.replace(condition, name=name)])

    def with_timers(self) -> Sheet:
        """A timed condition that follows from the values is written down, to keep its time."""
        sheet = self
        for key, each in self.game.system.conditions.items():
            if each.timer and each.when:
                written = any(held.name == key for held in self.applied)
                if holds(each.when, self) != written:
                    sheet = (
                        sheet.without_condition(key)
                        if written
                        else sheet.with_condition(Applied(key))
                    )
        return sheet

    def without_condition(self, name: str) -> Sheet:
        name = self.game.system.condition_name(name)
        return self.with_conditions(each for each in self.applied if each.name != name)
