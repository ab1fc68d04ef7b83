"""The SQL that reads, puts and deletes whole rows."""

from functools import cache

from vtt.store.tables import Table


def quoted(name: str) -> str:
    """Return any name as SQL has it, such as that of a table which was found in a file."""
    return '"{}"'.format(name.replace('"', '""'))


def column(table: Table, name: str) -> str:
    """Return a column's name with its table's. Without that, SQLite takes a missing one as text."""
    return f'"{table.name}"."{name}"'


@cache
def selecting(table: Table) -> str:
    """Return the query for whole rows, to which a clause may be added."""
    names = ", ".join(column(table, name) for name in table.names)
    return f'SELECT {names} FROM "{table.name}"'


@cache
def matching(table: Table, names: tuple[str, ...]) -> str:
    """Return the test that those columns have the values which are given under their names."""
    return " AND ".join(f"{column(table, name)} IS :{name}" for name in names) or "1"


def deleting(table: str, key: str) -> str:
    """Return the statement that deletes the row which has the value `gone` in that column."""
    return f"DELETE FROM {quoted(table)} WHERE {quoted(key)} = :gone"


def replacing(table: str, names: tuple[str, ...]) -> str:
    """Return a statement like `putting`, for a file whose foreign keys are off."""
    values = ", ".join(f":{name}" for name in names)
    return f"REPLACE INTO {quoted(table)} ({', '.join(map(quoted, names))}) VALUES ({values})"


@cache
def putting(table: Table) -> str:
    """Return the statement that inserts a row, in the place of any with the same key."""
    names = ", ".join(f'"{name}"' for name in table.names)
    values = ", ".join(f":{name}" for name in table.names)
    key = ", ".join(f'"{each.name}"' for each in table.columns if each.is_key)
    others = (f'"{each.name}"' for each in table.columns if not each.is_key)
    updates = ", ".join(f"{each} = excluded.{each}" for each in others)
    return (
        f'INSERT INTO "{table.name}" ({names}) VALUES ({values})'
        f" ON CONFLICT ({key}) DO UPDATE SET {updates}"
    )
