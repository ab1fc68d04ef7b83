"""Effects in the making, for a Python rule in which several things happen to the same people."""

from collections.abc import Iterable

from rules.actions.requests import ClearCondition, Effect, Outcome, SetCondition, SetText, SetValue
from rules.numbers import Number
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet
from rules.systems.toolkit import number


class Ledger:
    """A list of effects in the making, and the sheets as those effects leave them."""

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self.sheets = {sheet.who.id: sheet for sheet in sheets}
        self._effects: list[Effect] = []

    def now(self, sheet: Sheet) -> Sheet:
        """Return a sheet as the effects so far have left it."""
        return self.sheets[sheet.who.id]

    def set(self, sheet: Sheet, **values: Number | str) -> None:
        """Set fields of a sheet. One that has the value already gets no effect."""
        for key, value in values.items():
            if self.now(sheet).value(key) == value:
                continue
            if isinstance(value, str):
                self._record(SetText(sheet.who.id, key, value))
            else:
                self._record(SetValue(sheet.who.id, key, value))

    def add(self, sheet: Sheet, key: str, amount: Number) -> None:
        self.set(sheet, **{key: number(self.now(sheet), key) + amount})

    def put_on(self, sheet: Sheet, condition: str, rounds: int | None = None) -> None:
        self._record(SetCondition(sheet.who.id, Applied(condition, rounds)))

    def put_on_by(self, sheet: Sheet, condition: str, cause: Sheet) -> None:
        """Put on a condition that another causes, beside any who cause it already."""
        self._record(SetCondition(sheet.who.id, Applied(condition, by=(cause.who.id,))))

    def take_off_by(self, sheet: Sheet, condition: str, cause: Sheet) -> None:
        """End another's part in a condition. It stays for as long as anyone else has one."""
        if cause.who.id in self.now(sheet).causes(condition):
            self._record(ClearCondition(sheet.who.id, condition, cause.who.id))

    def take_off(self, sheet: Sheet, *conditions: str) -> None:
        for held in self.now(sheet).applied:
            if held.name in conditions:
                self._record(ClearCondition(sheet.who.id, held.name))

    def outcome(self, success: object = True, damage: Number = 0) -> Outcome:
        return Outcome(bool(success), damage, tuple(self._effects))

    def _record(self, effect: Effect) -> None:
        self._effects.append(effect)
        self.sheets[effect.who] = effect.apply(self.sheets[effect.who])
