"""The SQL that puts and deletes whole rows, ready for the driver.

Every step runs several of these, and SQLAlchemy would take ten times as long as SQLite does.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
import sqlalchemy as sa


@cache
def deleting(table: sa.Table) -> str:
    """Return the statement that deletes the row with the key `gone` in its first column."""
    return f'DELETE FROM "{table.name}" WHERE "{table.c[0].name}" = :gone'


@cache
def putting(table: sa.Table) -> str:
    """Return the statement that inserts a row, in the place of any with the same key."""
    names = ", ".join(f'"{each.name}"' for each in table.c)
    values = ", ".join(f":{each.name}" for each in table.c)
    key = ", ".join(f'"{each.name}"' for each in table.primary_key)
    others = (f'"{each.name}"' for each in table.c if not each.primary_key)
    updates = ", ".join(f"{each} = excluded.{each}" for each in others)
    return (
        f'INSERT INTO "{table.name}" ({names}) VALUES ({values})'
        f" ON CONFLICT ({key}) DO UPDATE SET {updates}"
    )


def for_driver(table: sa.Table, rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return rows with the values of their JSON columns as text."""
    names = _json_columns(table)
    return [row | {name: _as_json(row[name]) for name in names} for row in rows]


@cache
def _json_columns(table: sa.Table) -> tuple[str, ...]:
    return tuple(each.name for each in table.c if isinstance(each.type, sa.JSON))


def _as_json(value: Any) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()
