"""What the store knows of a table: its columns, and how their values are saved and read.

SQLAlchemy could say this too, but importing it would be a sixth of the start. Only migrations do.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

import msgspec

ColumnType = Literal["INTEGER", "FLOAT", "BOOLEAN", "TEXT", "JSON", "BLOB"]
Fields = dict[str, Any]  # a row, by the names of its columns


class Column(NamedTuple):
    name: str
    type: ColumnType
    required: bool = False
    is_key: bool = False
    indexed: bool = False
    refers_to: str = ""  # the table whose ids it holds


def _from_json(saved: str | float) -> Any:
    # SQLite turns the text of a bare number into that number.
    return saved if isinstance(saved, int | float) else json.loads(saved)


_READERS: dict[ColumnType, Callable[[Any], Any]] = {"JSON": _from_json, "BOOLEAN": bool}


class Table:
    """A table's name and columns. None is NULL in a column of any type."""

    def __init__(self, name: str, *columns: Column) -> None:
        self.name = name
        self.columns = columns
        self.names = tuple(each.name for each in columns)
        self._json_names = [each.name for each in columns if each.type == "JSON"]
        self._readers = {
            each.name: _READERS[each.type] for each in columns if each.type in _READERS
        }

    def as_saved(self, rows: Iterable[Fields]) -> list[Fields]:
        """Return rows with the values of their JSON columns as text."""
        return [row | {name: _as_json(row[name]) for name in self._json_names} for row in rows]

    def as_read(self, rows: Iterable[Sequence[Any]]) -> list[Fields]:
        """Return the fields of whole rows, as SQLite gave them."""
        found = [dict(zip(self.names, row, strict=True)) for row in rows]
        for name, read in self._readers.items():
            for fields in found:
                if fields[name] is not None:
                    fields[name] = read(fields[name])
        return found


def _as_json(value: Any) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()
