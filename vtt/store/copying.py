"""Copies a campaign while it is played.

One long read would hold up a move, and SQLite's backup starts again at each one. So this makes
many short reads, and then plays over them whatever was written meanwhile.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from rules.errors import Cancelled, Refusal
from vtt.media.pictures import Watch
from vtt.store import schema
from vtt.store.database import Damaged, Database, Write, address, code_of
from vtt.store.flushing import hand_to_drive

Meanwhile = Callable[[], Sequence[Write]]

_FLUSH_EVERY = 1_000_000  # bytes
_ROWS_A_READ = 400
_HEAVY = {schema.chunks.name: 2, schema.steps.name: 20}  # a row of these can be a megabyte


def copy_tables(
    source: Path, target: Path, pictures: bool, meanwhile: Meanwhile, watch: Watch
) -> None:
    """Into an empty file. It takes the tables as it finds them, so it serves any format."""
    with closing(Database(target)) as copy:
        copy.pragmas(
            *schema.AT_BIRTH, "journal_mode=MEMORY", "synchronous=OFF", "busy_timeout=60000"
        )
        try:
            with copy.plain_errors():
                size = source.stat().st_size
                flushed = 0
                for _ in _reads(copy, source, pictures):
                    if (done := target.stat().st_size) - flushed > _FLUSH_EVERY:
                        hand_to_drive(target)
                        flushed = done
                    if not watch(min(1, done / (size or 1))):
                        raise Cancelled
        except Refusal as refusal:
            # The tables are the same, so a row that does not fit has been altered.
            if isinstance(refusal, Damaged) or code_of(refusal) == "SQLITE_CONSTRAINT":
                raise Damaged(source) from None
            raise
        copy.write(each for each in meanwhile() if pictures or each.table is not schema.chunks)


def _reads(copy: Database, source: Path, pictures: bool) -> Iterator[None]:
    run = copy.driver.execute
    run("ATTACH ? AS source", [address(source, "ro")])
    parts = run("SELECT type, name, sql FROM source.sqlite_master WHERE sql NOTNULL").fetchall()
    for kind, name, definition in parts:
        run(definition)
        if kind != "table" or (name == schema.chunks.name and not pictures):
            continue
        table = '"{}"'.format(name.replace('"', '""'))
        last = -1
        ahead = f"SELECT rowid AS n FROM source.{table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
        while True:
            limit = _HEAVY.get(name, _ROWS_A_READ)
            ((end,),) = run(f"SELECT max(n) FROM ({ahead})", [last, limit]).fetchall()
            if end is None:
                break
            rows = f"SELECT * FROM source.{table} WHERE rowid > ? AND rowid <= ?"
            run(f"INSERT OR REPLACE INTO main.{table} {rows}", [last, last := end])
            yield
    run("DETACH source")
