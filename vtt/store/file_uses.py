"""Which stored files a campaign's records and undo steps use, and how to tell of lost ones."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from rules.numbers import listed
from vtt.records.base import FileKind, file_fields
from vtt.store import schema
from vtt.store.database import Database, Write

_MOST_NAMED = 5
_COLUMNS = sa.text(
    "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c"
    " WHERE t.type = 'table'"
)


class FileUse(NamedTuple):
    """A record's use of a stored file."""

    key: str
    kind: FileKind
    name: str  # the record's


def file_uses(database: Database) -> Iterator[FileUse]:
    """Yield each use of a file by a record. The tables may be an older format's, in a backup."""
    present = set(map(tuple, database.rows(_COLUMNS)))
    for record, table in schema.RECORDS.items():
        for field, kind in file_fields(record).items():
            if (table.name, field) in present:
                rows = database.rows(sa.select(table.c[field], table.c.name))
                yield from (FileUse(row[0], kind, row.name) for row in rows if row[0])


def used_files(database: Database) -> set[str]:
    """Return the keys of the files that records use."""
    return {use.key for use in file_uses(database)}


def used_pictures(database: Database) -> set[str]:
    return {use.key for use in file_uses(database) if use.kind == "picture"}


def needed_files(database: Database) -> set[str]:
    """Return the keys of the files that records use, or would after an undo or a redo."""
    steps = database.rows(sa.select(schema.steps.c.pictures))
    return used_files(database).union(*(row.pictures for row in steps))


def files_in_steps(writes: Sequence[Write]) -> set[str]:
    """Return the keys of the files that the undo steps among some writes use."""
    steps = (each.rows for each in writes if each.table is schema.steps and not each.gone)
    return {key for rows in steps for row in rows for key in row["pictures"]}


def uses_of(database: Database, keys: Collection[str]) -> list[FileUse]:
    return [use for use in file_uses(database) if use.key in keys]


def describe_missing(uses: Sequence[FileUse]) -> str:
    """Say whose pictures, videos and sounds are lost, and what to do."""
    sentences = []
    for kind in dict.fromkeys(use.kind for use in uses):
        names = list(dict.fromkeys(use.name for use in uses if use.kind == kind))
        named = names[:_MOST_NAMED]
        if len(names) > _MOST_NAMED:
            named.append(f"{len(names) - _MOST_NAMED} more")
        whose = listed(named) if kind == "sound" else f"of {listed(named)}"
        several = len(names) > 1
        sentences.append(f"The {kind}s {whose} are" if several else f"The {kind} {whose} is")
    is_one = len({(use.kind, use.name) for use in uses}) == 1
    remedy = "file again to mend it" if is_one else "files again to mend them"
    return "".join(f"{each} damaged. " for each in sentences) + f"Import the same {remedy}."
