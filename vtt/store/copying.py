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

# Gives the writes that the campaign has had since some moment before its copy began.
Meanwhile = Callable[[], Sequence[Write]]

_FLUSH_EVERY = 1_000_000  # bytes
_ROWS_A_READ = 400
_HEAVY_ROWS_A_READ = {schema.chunks.name: 2, schema.steps.name: 20}  # a row can be a megabyte


def copy_tables(
    source: Path,
    target: Path,
    meanwhile: Meanwhile,
    watch: Watch,
    *,
    files: bool,
    beside_play: bool = True,
) -> None:
    """Copy a campaign's tables into an empty file, with or without its stored files.

    It takes the tables as it finds them, so it serves any format. A copy that is made
    `beside_play` goes to the drive bit by bit, so that no move has to wait for all of it.
    """
    with closing(Database(target)) as copy:
        copy.pragmas(
            *schema.NEW_FILE_PRAGMAS, "journal_mode=MEMORY", "synchronous=OFF", "busy_timeout=60000"
        )
        try:
            with copy.plain_errors():
                size = source.stat().st_size
                flushed = 0
                for _ in _copy_in_batches(copy, source, files):
                    done = target.stat().st_size
                    if beside_play and done - flushed > _FLUSH_EVERY:
                        hand_to_drive(target)
                        flushed = done
                    if not watch(min(1, done / (size or 1))):
                        raise Cancelled
        except Refusal as refusal:
            # The tables are the same, so a row that does not fit has been altered.
            if isinstance(refusal, Damaged) or code_of(refusal) == "SQLITE_CONSTRAINT":
                raise Damaged(source) from None
            raise
        copy.write(each for each in meanwhile() if files or each.table is not schema.chunks)


def _copy_in_batches(copy: Database, source: Path, files: bool) -> Iterator[None]:
    """Copy the source's schema and rows, and yield after each batch of rows."""
    run = copy.driver.execute
    run("ATTACH ? AS source", [address(source, "ro")])
    parts = run("SELECT type, name, sql FROM source.sqlite_master WHERE sql NOTNULL").fetchall()
    for kind, name, definition in parts:
        run(definition)
        if kind == "table" and (files or name != schema.chunks.name):
            yield from _copy_rows(copy, name)
    run("DETACH source")


def _copy_rows(copy: Database, name: str) -> Iterator[None]:
    """Copy one table of the attached source, and yield after each batch of rows."""
    run = copy.driver.execute
    table = '"{}"'.format(name.replace('"', '""'))
    limit = _HEAVY_ROWS_A_READ.get(name, _ROWS_A_READ)
    next_ids = f"SELECT rowid AS n FROM source.{table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
    batch = f"SELECT * FROM source.{table} WHERE rowid > ? AND rowid <= ?"
    last = -1
    while True:
        ((end,),) = run(f"SELECT max(n) FROM ({next_ids})", [last, limit]).fetchall()
        if end is None:
            return
        run(f"INSERT OR REPLACE INTO main.{table} {batch}", [last, end])
        last = end
        yield
