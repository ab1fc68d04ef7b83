"""A character as the rules see it: stored inputs, and all that follows from them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from rules.dice.nodes import DiceError
from rules.dice.values import Named, Value, as_number, show_value
from rules.errors import Refusal
from rules.numbers import Number, listed, show_number
from rules.schema.actions import ActionSpec
from rules.schema.conditions import Condition
from rules.schema.formulas import holds
from rules.schema.system import Section, System
from rules.sheets import fields
from rules.sheets.applied import Applied
from rules.sheets.bearer import Bearer
from rules.sheets.lazy import lazy
from rules.sheets.tables import rows_of
from rules.sheets.values import Problem, Values, applies
from rules.words import mid_sentence, plain_signs

SHARED_ID = -1  # stands for the campaign's own sheet, where a character's id would


# By action: what makes its `Rule` from an `Attempt`. Both belong to a layer above this one.
PythonRules = Mapping[str, Callable[[Any], Any]]


@dataclass(frozen=True, eq=False)
class Game:
    """A system as one table plays it: with its house rules, and any rules written in Python."""

    system: System
    house_rules: Mapping[str, Any] = field(default_factory=dict)
    python_rules: PythonRules = field(default_factory=dict)
    # By id, the names of those whom a field can name. A campaign keeps this up to date.
    character_names: dict[str, str] = field(default_factory=dict)

    @lazy
    def rules(self) -> Values:
        """The house rules, as formulas read them through @rule."""
        return Values(self.system.house_rules, self.house_rules, {})

    @lazy
    def tables(self) -> Named:
        """The system's tables, as formulas read them through @table."""
        return Named({key: rows_of(table) for key, table in self.system.tables.items()})

    def shared_sheet(self, stored: Mapping[str, Any]) -> Sheet:
        """Return the campaign's own sheet with these values."""
        shared = self.system.shared
        who = Identity(SHARED_ID, shared.name, hero=False, open=not shared.secret)
        return Sheet(self._of_shared_sheet, who, stored)

    @lazy
    def _of_shared_sheet(self) -> Game:
        """The game as the shared sheet sees it: with its fields, and no conditions or actions."""
        system = self.system
        tab = system.shared.name
        specs = system.shared.fields
        numbers = [key for key, spec in specs.items() if spec.type in fields.NUMERIC]
        others = [key for key in specs if key not in numbers]
        notes = [key for key in others if specs[key].type == "notes"]
        own = System(
            id=system.id,
            name=system.name,
            fields=specs,
            sheet=[
                Section(tab=tab, style="tiles", fields=numbers),
                Section(tab=tab, fields=[key for key in others if key not in notes]),
                Section(tab=tab, fields=notes),
            ],
            house_rules=system.house_rules,
            tables=system.tables,
        )
        return Game(own, self.house_rules, character_names=self.character_names)

    @lazy
    def conditions_by_change(self) -> dict[str, dict[str, Condition]]:
        """By field, the conditions that change its value while they hold."""
        found: dict[str, dict[str, Condition]] = {}
        for name, condition in self.system.conditions.items():
            for key in condition.changes:
                found.setdefault(key, {})[name] = condition
        return found

    @lazy
    def conditions_with_consequences(self) -> dict[str, Condition]:
        """The conditions that change a sheet as they begin or end."""
        conditions = self.system.conditions.items()
        return {key: each for key, each in conditions if each.sets or each.ends or each.resets}


class Identity(msgspec.Struct, frozen=True):
    """Whose sheet it is: what the rules know of a character apart from its values."""

    id: int  # names the character in requests and effects
    name: str
    hero: bool = True  # only heroes are held to the point budget
    open: bool = False  # the players know its numbers
    prop: Condition | None = None  # it is a thing, whatever its values


class Sheet(Bearer["Sheet"]):
    """A character's values and conditions, read through the rules of a game.

    It is immutable: each `with_…` method returns a new sheet.
    """

    def __init__(
        self,
        game: Game,
        who: Identity,
        stored: Mapping[str, Any],
        applied: tuple[Applied, ...] = (),
        as_written: bool = False,  # without what conditions do to values
    ) -> None:
        outer: dict[str, Value] = {
            "rule": game.rules,
            "id": str(who.id),
            "hero": int(who.hero),
            "table": game.tables,
        }
        super().__init__(game.system.fields, stored, outer)
        self.game = game
        self._system = game.system
        self.character_names = game.character_names
        self.who = who
        self.name = who.name
        self.applied = applied
        self._as_written = as_written

    def keys(self) -> Iterable[str]:
        return [*super().keys(), *self.game.system.conditions]

    def choice_words(self, choice: str) -> str:
        named = self.specs.get(choice) or self.game.system.conditions.get(choice)
        return mid_sentence(named.label) if named else super().choice_words(choice)

    def _work_out(self, key: str) -> Value | None:
        """Return a field's value, what is left of a budget, or whether a condition holds."""
        system = self.game.system
        if key not in self.specs:
            if key in system.budgets:
                spent, limit = self.budget(key)
                return limit - spent
            if key in system.conditions:
                if any(each.name == key for each in self.applied):
                    return 1
                when = system.conditions[key].when
                return int(when is not None and holds(when, self))
            if key == "conditions":
                return tuple(held.name for held in self.conditions)
            if key == "causes":
                return Named(
                    {name: tuple(map(str, self.causes(name))) for name in system.conditions}
                )
            if key == "due":
                times = {held.name: held.due for held in self.applied if held.due}
                return Named({name: times.get(name, 0) for name in system.conditions})
        value = super()._work_out(key)
        if value is None:
            return None
        for condition in self._conditions_changing(key):
            scope = Values({}, {}, {"value": value or 0, "owner": self})
            value = condition.changes[key].value(scope)
        return value

    @lazy
    def state(self) -> Hashable:
        """A value that is equal for any two versions of a character that nothing tells apart."""
        return self.who.id, self.applied, repr(sorted(self.stored.items()))

    @lazy
    def named_characters(self) -> tuple[int, ...]:
        """The ids of those whom its fields, and those of its items, name."""
        holders = [
            self,
            *(item for key in self.specs if self.specs[key].fields for item in self.items(key)),
        ]
        named = (
            holder.value(key)
            for holder in holders
            for key, spec in holder.specs.items()
            if spec.type == "character"
        )
        return tuple(int(each) for each in named if isinstance(each, str) and each.isdecimal())

    def _conditions_changing(self, key: str) -> list[Condition]:
        changing = None if self._as_written else self.game.conditions_by_change.get(key)
        return [each for name, each in changing.items() if self.find(name)] if changing else []

    def altered(self, key: str) -> str:
        """Return what a value would be but for the conditions that change it, in words, or ""."""
        if self.value(key) is None:
            return ""
        changing = self._conditions_changing(key)
        if not changing:
            return ""
        causes = listed([each.label.lower() for each in changing])
        return f"{show_value(super()._work_out(key) or 0)} but for: {causes}"

    @lazy
    def out(self) -> bool:
        """Whether it takes no turns, being dead or a thing."""
        known = self.game.system.conditions.items()
        return bool(self.who.prop) or any(each.out and self.value(key) for key, each in known)

    @lazy
    def prop(self) -> Condition | None:
        """The condition that makes it a thing and no creature, if there is one."""
        if self.who.prop:
            return self.who.prop
        known = self.game.system.conditions.items()
        return next((each for key, each in known if each.prop and self.value(key)), None)

    @lazy
    def blocks(self) -> bool:
        """Whether it fills its cell."""
        return not self.out or (self.prop is not None and self.prop.blocks)

    @lazy
    def is_helpless(self) -> bool:
        """Whether it can do nothing with a turn: not even fill in what its sheet is waiting for."""
        known = self.game.system.conditions.items()
        return bool(self.stopped_by) and (
            self.out or any(not (c.acts or c.paperwork) and self.value(key) for key, c in known)
        )

    @property
    def has_fallen(self) -> bool:
        """Whether a condition has laid it low, as being down or dying does."""
        return any(self.game.system.condition(held.name).fells for held in self.conditions)

    def is_held_to(self, budget: str) -> bool:
        """Return whether a budget binds this character."""
        return self.who.hero and applies(self.game.system.budgets[budget].when, self)

    @lazy
    def stopped_by(self) -> str:
        """The label of a condition that keeps the character from acting, if there is one."""
        for key, condition in self.game.system.conditions.items():
            if (condition.out or not condition.acts) and self.value(key):
                return condition.label
        return self.who.prop.label if self.who.prop else ""

    @lazy
    def health(self) -> float | None:
        """The share of hit points left, from 0 to 1, or None in a game that has none."""
        if not self.game.system.has_hit_points:
            return None
        hp = self.value("hp")
        most = self.value("max_hp")
        if hp is None or not most or self.out:
            return 0.0
        return min(1.0, max(0.0, float(as_number(hp) / as_number(most))))

    def actions(self, group: str = "") -> dict[str, ActionSpec]:
        """Return the actions of a group that are offered to this character, by key."""
        return {
            key: action
            for key, action in self.game.system.actions.items()
            if action.offered and action.group == group and applies(action.when, self)
        }

    @lazy
    def as_written(self) -> Sheet:
        """The same sheet without what its conditions do to its values."""
        return Sheet(self.game, self.who, self.stored, self.applied, as_written=True)

    def budget(self, key: str) -> tuple[Number, Number]:
        """Return how much of a budget is spent, and its limit."""
        budget = self.game.system.budgets[key]
        if self._as_written:  # only through a formula that reads its own budget
            raise DiceError(f"The budget {key} depends on itself.")
        return budget.spent.number(self.as_written), budget.limit.number(self.as_written)

    def problems(self) -> list[Problem]:
        """Return all that is wrong with the sheet: in its fields, and budgets overspent."""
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
                message = f"{budget.label}: {over} the {show_number(limit)} allowed."
                found.append(Problem(key, message))
        return found

    def with_value(self, key: str, stored: Any) -> Sheet:
        """Return the sheet with a value stored in a field.

        None removes what was stored. So does the value that a `start` formula gives anyway.
        """
        values = {name: value for name, value in self.stored.items() if name != key}
        spec = self.specs[key]
        if stored is not None and not (spec.start and spec.start.value(self) == stored):
            values[key] = stored
        return self._like(values, self.applied)

    def runs_down(self, key: str) -> bool:
        """Return whether a field is one that play uses up and gives back, as hit points are."""
        return key == "hp" or self.specs[key].start is not None

    def with_typed(self, key: str, text: str) -> Sheet:
        """Return the sheet after text is typed into a field.

        +3 adjusts a number. So does -7, where that is unlikely as a value; =-7 sets it.
        """
        spec = self.specs[key]
        plain = plain_signs(text)
        if spec.type not in fields.NUMERIC:
            return self.with_value(key, fields.read_field(spec, text))
        if not plain:
            return self.with_value(key, None)
        whole = spec.type == "integer"
        value = fields.read_number(plain.removeprefix("="), spec.label, whole)
        never_negative = spec.min is not None and spec.min.number(self) >= 0
        runs_down = self.runs_down(key)
        subtracts = plain[0] == "-" and (runs_down or never_negative)
        if plain[0] == "+" or subtracts:
            now = as_number(self.as_written.value(key) or 0)
            value += now
            if runs_down and spec.max and value > now:  # as healing stops at the maximum
                value = min(value, max(now, spec.max.number(self)))
            if runs_down and spec.min and value < now:  # and damage at the minimum
                value = max(value, min(now, spec.min.number(self)))
        return self.with_value(key, fields.stored_number(value))

    def with_item(self, key: str, place: int, **changes: Any) -> Sheet:
        """Return the sheet with some values changed in the item at `place` of a list."""
        items = [dict(item.stored) for item in self.items(key)]
        items[place] |= changes
        return self.with_value(key, items)

    def with_conditions(self, applied: Iterable[Applied]) -> Sheet:
        return self._like(self.stored, tuple(applied))

    def _like(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> Sheet:
        """Return this character's sheet in another state. Every change goes through here."""
        return Sheet(self.game, self.who, stored, applied)
