"""A system's tables as formulas see them: lists of rows."""

from fractions import Fraction

from rules.dice.meanings import LARGEST
from rules.dice.values import Named, Value
from rules.numbers import exact
from rules.schema.system import Table


def rows_of(table: Table) -> tuple[Named, ...]:
    """Return a table's rows as scopes. A column that only other rows have is 0 or empty."""
    blank = _blank_row(table)
    rows = [{key: _cell_value(cell) for key, cell in (blank | row).items()} for row in table.rows]
    rows[-1]["upto"] = LARGEST
    return tuple(map(Named, rows))


def row_at(table: Table, number: int) -> Named:
    """Return a table's row, counted from 1. If it has no such row, all is 0 or empty."""
    row = table.rows[number - 1] if 1 <= number <= len(table.rows) else {}
    return Named({key: _cell_value(cell) for key, cell in (_blank_row(table) | row).items()})


def _blank_row(table: Table) -> dict[str, bool | int | float | str]:
    return {
        column: "" if isinstance(cell, str) else 0
        for row in table.rows
        for column, cell in row.items()
    }


def _cell_value(written: object) -> Value:
    if isinstance(written, float):
        return exact(Fraction(str(written)))
    return int(written) if isinstance(written, int) else str(written)
