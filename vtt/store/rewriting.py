"""Rewriting what is stored as JSON, for a migration.

A migration cannot use the record classes, which describe only the newest format. So it works on
plain data, and must reach every copy of it: in the tables, and in the undo steps.
"""

import json
import zlib
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

Fields = dict[str, Any]


def rewrite(table_name: str, columns: tuple[str, ...], change: Callable[[Fields], None]) -> None:
    """Let `change` alter, in place, some JSON columns of each row and of each undo step's copy."""
    _rewrite_rows(table_name, columns, change)
    _rewrite_steps(table_name, change)


def _rewrite_rows(
    table_name: str, columns: tuple[str, ...], change: Callable[[Fields], None]
) -> None:
    connection = op.get_bind()
    typed = (sa.column(name, sa.JSON(none_as_null=True)) for name in columns)
    table = sa.table(table_name, sa.column("id"), *typed)
    for row in connection.execute(sa.select(table)).all():
        fields = row._asdict()
        before = json.dumps(fields)
        change(fields)
        if json.dumps(fields) != before:
            connection.execute(sa.update(table).filter_by(id=row.id).values(fields))


def _rewrite_steps(table_name: str, change: Callable[[Fields], None]) -> None:
    connection = op.get_bind()
    steps = sa.table("steps", sa.column("id"), sa.column("changes", sa.LargeBinary))
    for step in connection.execute(sa.select(steps)).all():
        try:
            changes = json.loads(zlib.decompress(step.changes))
        except (zlib.error, ValueError):
            continue  # a damaged history is dropped once the migration is done
        records = [side for name, *sides in changes if name == table_name for side in sides if side]
        for fields in records:
            change(fields)
        if records:
            packed = zlib.compress(json.dumps(changes).encode(), 1)
            connection.execute(sa.update(steps).filter_by(id=step.id).values(changes=packed))
