"""A system's tables as formulas see them: lists of rows."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from rules.dice.evaluate import LARGEST, Scope, Value
from rules.numbers import exact
from rules.schema.system import Table


class Named(Scope):
    def __init__(self, values: Mapping[str, Value]) -> None:
        self._values = values
        self.name = str(values.get("name", ""))

    def find(self, key: str) -> Value | None:
        return self._values.get(key)

    def keys(self) -> Iterable[str]:
        return self._values


def rows_of(table: Table) -> tuple[Named, ...]:
    """What only other rows have is 0 or empty in this one."""
    blank = {k: "" if isinstance(v, str) else 0 for row in table.rows for k, v in row.items()}
    rows = [{key: _value(value) for key, value in (blank | row).items()} for row in table.rows]
    rows[-1]["upto"] = LARGEST
    return tuple(map(Named, rows))


def _value(written: object) -> Value:
    if isinstance(written, float):
        return exact(Fraction(str(written)))
    return int(written) if isinstance(written, int) else str(written)
