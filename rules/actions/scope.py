"""What an action's formulas can read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rules.actions.requests import Effect, RemoveItem
from rules.dice.values import NOTHING, CharacterId, Scope, Value, show_value
from rules.errors import Refusal
from rules.schema.fields import Field
from rules.schema.formulas import Formula
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item, Values

Sheets = Mapping[int, Sheet]  # by character id

# Names that the engine keeps among an action's own. No formula can spell one.
BAND = "its band"  # the degree of success
AIMED = "whom it is aimed at"  # that character's id
DEALT = "dealt so far"  # to that character, by the actions that it has run
_PLAIN = frozenset([int, str, type(NOTHING)])  # most names hold these, which are quick to tell
_MAY_FOLLOW_CHANGES = (Values, tuple)


class Params(Values):
    """An action's parameters, and the values that it works out before its steps."""

    def __init__(
        self,
        specs: Mapping[str, Field],
        stored: Mapping[str, Any],
        outer: Mapping[str, Value],
        sheets: Sheets,
        step_labels: Mapping[str, str],
    ) -> None:
        super().__init__(specs, stored, outer)
        self._sheets = sheets
        self._step_labels = step_labels

    def find(self, key: str) -> Value | None:
        if (known := self._known.get(key)) is not None:
            return known
        return super().find(key) if key in self.specs else self._outer.get(key)

    def label(self, key: str) -> str:
        return self._step_labels.get(key, super().label(key))

    def character(self, named: CharacterId) -> Value:
        return _sheet_named(named, self._sheets)


class ActionScope(Scope):
    """The names that an action's formulas can read, and the sheets of all who take part.

    It is immutable. What the steps have named so far hides a parameter of the same name.
    """

    def __init__(
        self, names: Mapping[str, Value], params: Values, sheets: Sheets | None = None
    ) -> None:
        self.names = names
        self.params = params
        self.sheets = sheets or {}

    def find(self, key: str) -> Value | None:
        found = self.names.get(key)
        return self.params.find(key) if found is None else found

    def keys(self) -> Iterable[str]:
        return [key for key in (*self.names, *self.params.keys()) if " " not in key]

    def label(self, key: str) -> str:
        return self.params.label(key)

    def worded(self, key: str, value: Value) -> str:
        return show_value(value) if key in self.names else self.params.worded(key, value)

    def character(self, named: CharacterId) -> Value:
        return _sheet_named(named, self.sheets)

    def holder(self, who: str) -> Value:
        """Return what a step's `who` names: a sheet, an item, or nothing."""
        if "." in who:
            return Formula.of_name(who).value(self)
        found = self.find(who)
        if found is None:
            raise Refusal(f"This action has no {who}.")
        return self.character(found) if type(found) is CharacterId else found

    def someone(self, who: str) -> Sheet | None:
        """Return the sheet that a step's `who` names, or None if that is nobody just now."""
        found = self.holder(who)
        if isinstance(found, Sheet):
            return found
        if found is NOTHING:
            return None
        raise Refusal(f"“{who}” is {show_value(found)[:40] or 'empty'}, which is no character.")

    def sheet(self, who: str) -> Sheet:
        """Return the sheet that a step's `who` names, which must be somebody's."""
        found = self.someone(who)
        if found is None:
            raise Refusal(f"This action has no {who}.")
        return found

    def with_names(self, more: Mapping[str, Value]) -> ActionScope:
        return ActionScope({**self.names, **more}, self.params, self.sheets)

    def with_effect(self, effect: Effect) -> ActionScope:
        """Return the scope with an effect applied to the sheet that it is for."""
        changed = effect.apply(self.sheets[effect.who])
        return self.after([effect], {**self.sheets, effect.who: changed})

    def after(self, effects: Sequence[Effect], sheets: Sheets) -> ActionScope:
        """Return the scope once these effects have led to these sheets.

        Each name that holds a character or an item then holds it as it has become.
        """
        removals = [each for each in effects if type(each) is RemoveItem]
        names = dict(self.names)
        for name, value in self.names.items():
            if type(value) not in _PLAIN and isinstance(value, _MAY_FOLLOW_CHANGES):
                names[name] = _as_it_is_now(value, removals, sheets)
        return ActionScope(names, self.params, sheets)


def owner_of(value: Value) -> Sheet | None:
    """Return the sheet that a value is, or that it is an item on."""
    holder = value.owner if isinstance(value, Item) else value
    return holder if isinstance(holder, Sheet) else None


def _sheet_named(named: CharacterId, sheets: Sheets) -> Value:
    return sheets.get(int(named), NOTHING) if named.isdecimal() else NOTHING


def _as_it_is_now(value: Value, removals: Sequence[RemoveItem], sheets: Sheets) -> Value:
    """Return a character or an item after some changes. A removed item keeps its last values."""
    if isinstance(value, tuple):
        return tuple([_as_it_is_now(each, removals, sheets) for each in value]) if value else value
    if isinstance(value, Sheet):
        return sheets[value.who.id]
    if not isinstance(value, Item):
        return value
    owner = value.owner
    if not isinstance(owner, Sheet) or (now := sheets[owner.who.id]) is owner:
        return value
    place = value.place
    for removal in removals:
        if (removal.who, removal.field) == (owner.who.id, value.list_key):
            if removal.place == place:
                return value.taken_off()
            if removal.place < place:
                place -= 1
    return now.items(value.list_key)[place]
