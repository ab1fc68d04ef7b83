"""The SQL that puts and deletes whole rows, ready for the driver.

Every step runs several of these, and SQLAlchemy would take ten times as long as SQLite does.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
import sqlalchemy as sa


def _quoted(name: str) -> str:
    """Return any name as SQL has it, such as one that was read from a backup."""
    return '"{}"'.format(name.replace('"', '""'))


def deleting(table: str, key: str) -> str:
    """Return the statement that deletes the row which has the value `gone` in that column."""
    return f"DELETE FROM {_quoted(table)} WHERE {_quoted(key)} = :gone"


def replacing(table: str, names: tuple[str, ...]) -> str:
    """Return a statement like `putting`, for a file whose foreign keys are off."""
    values = ", ".join(f":{name}" for name in names)
    return f"REPLACE INTO {_quoted(table)} ({', '.join(map(_quoted, names))}) VALUES ({values})"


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
