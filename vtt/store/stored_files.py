"""The files stored in a campaign, pictures and media alike: immutable chunks, keyed by a hash."""

import hashlib
import math
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from io import BufferedReader
from itertools import count

import sqlalchemy as sa

from rules.errors import Cancelled, Refusal
from vtt.media.files import CHUNK, IncomingFile, Unreadable, chunks_of
from vtt.media.pictures import Watch, key_of, unwatched
from vtt.store.database import Database
from vtt.store.file_reader import FileReader
from vtt.store.file_uses import describe_missing, needed_files, uses_of
from vtt.store.schema import chunks

_CHUNKS_A_COMMIT = 2  # few, since the window waits for each commit
_OF_KEY = chunks.c.picture == sa.bindparam("key")
_CHUNK_AT = sa.select(chunks.c.data).where(_OF_KEY, chunks.c.place == sa.bindparam("at"))
_COUNT = sa.select(sa.func.count()).select_from(chunks).where(_OF_KEY)
_LAST_CHUNK = (
    sa.select(chunks.c.place, sa.func.length(chunks.c.data).label("length"))
    .where(_OF_KEY)
    .order_by(chunks.c.place.desc())
    .limit(1)
)
_SIZES = sa.text(
    "SELECT picture, count(*) AS places, (SELECT length(data) FROM picture_chunks"
    " WHERE picture = file.picture ORDER BY place DESC LIMIT 1) AS last"
    " FROM picture_chunks AS file GROUP BY picture"
)
_PUT = sa.insert(chunks).prefix_with("OR REPLACE")
_CUT = sa.delete(chunks).where(_OF_KEY, chunks.c.place >= sa.bindparam("at"))


class StoredFiles:
    """The files of one campaign. A record uses one through a field of type `FileKey`.

    Adding takes short transactions of its own, so do it ahead of the step that will use the file.
    Work whose name ends in "ing" is done a piece at a time, as it is iterated.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._just_added: set[str] = set()  # whole, and not yet claimed by `add_file`
        self._ever_added: set[str] = set()  # since the campaign was opened
        self.revision = 0  # rises with each file that is written, which may have mended it

    def add(self, data: bytes, key: str = "") -> str:
        """Store a picture, and return its key."""
        return self.add_file(IncomingFile.of_bytes(data, key))

    def adding(self, key: str, data: bytes) -> Iterator[float]:
        return self.adding_file(IncomingFile.of_bytes(data, key))

    def add_file(self, file: IncomingFile) -> str:
        """Store a file of any size, and return its key. After `adding_file` it takes no time."""
        if file.key not in self._just_added:
            for _ in self.adding_file(file):
                pass
        self._just_added.discard(file.key)
        return file.key

    def adding_file(self, file: IncomingFile) -> Iterator[float]:
        """Store a file or mend its damaged chunks, and yield the share that is done.

        Raise `Unreadable` if its content cannot be had, or is not what its key says.
        """
        self._ever_added.add(file.key)
        self._database.guard.hold(file)
        # The hash alone decides, or a source that is cut short would cut the whole one here.
        if not (yield from self._checking(file.key)):
            yield from self._writing(file)
            if self.size_of(file.key) != file.size:  # the campaign was rescued meanwhile
                yield from self._writing(file)
            self.revision += 1
        self._just_added.add(file.key)

    def _writing(self, file: IncomingFile) -> Iterator[float]:
        """Write the chunks that are missing or differ. The last waits for the hash to be right."""
        key = file.key
        places = math.ceil(file.size / CHUNK)
        if self._database.rows(_LAST_CHUNK, key=key):  # more would be read as part of the file
            self._database.change(chunks, _CUT, [{"key": key, "at": places}])
        digest = hashlib.sha256()
        rows = []
        for place, chunk in enumerate(chunks_of(file.open)):
            digest.update(chunk)
            if place >= places:
                break
            if self._chunk(key, place) != chunk:
                rows.append({"picture": key, "place": place, "data": chunk})
            if (place + 1) % _CHUNKS_A_COMMIT == 0 and place + 1 < places:
                self._database.change(chunks, _PUT, rows)
                rows = []
                yield (place + 1) / places
        if digest.hexdigest() != key:
            raise Unreadable("it changed while it was being read. Try again once it is whole")
        self._database.change(chunks, _PUT, rows)
        yield 1

    def keys(self) -> list[str]:
        return [row[0] for row in self._database.rows(sa.select(chunks.c.picture).distinct())]

    def size_of(self, key: str) -> int:
        """Return how many bytes are stored under a key, without reading them."""
        last = self._database.rows(_LAST_CHUNK, key=key)
        if not last:
            return 0
        return int((self._database.rows(_COUNT, key=key)[0][0] - 1) * CHUNK + last[0].length)

    def sizes(self) -> dict[str, int]:
        """Return the same for every key at once."""
        rows = self._database.rows(_SIZES)
        return {row.picture: (row.places - 1) * CHUNK + row.last for row in rows}

    def chunks(self, key: str) -> Iterator[bytes]:
        """Yield a file's chunks, read one at a time so that no read holds up a write."""
        for place in count():
            chunk = self._chunk(key, place)
            if chunk is None:
                return
            yield chunk

    def is_whole(self, key: str, watch: Watch = unwatched) -> bool:
        """Return whether what is stored under a key still has that hash."""
        checking = self._checking(key)
        try:
            while watch(next(checking)):
                pass
        except StopIteration as done:
            return bool(done.value)
        raise Cancelled

    def _checking(self, key: str) -> Generator[float, None, bool]:
        digest = hashlib.sha256()
        size = self.size_of(key)
        for done, chunk in enumerate(self.chunks(key), 1):
            digest.update(chunk)
            if done % _CHUNKS_A_COMMIT == 0:
                yield min(1, done * CHUNK / (size or 1))
        return digest.hexdigest() == key

    def read(self, key: str) -> bytes:
        """Return a picture's bytes, or refuse if it is missing or damaged."""
        data = b"".join(self.chunks(key))
        if key_of(data) != key:
            raise self.damaged(key)
        return data

    def read_apart(self, key: str) -> bytes:
        """Read a picture on a connection of its own, as another thread must."""
        with closing(Database(self._database.path)) as database:
            return StoredFiles(database).read(key)

    def reader(self, key: str) -> FileReader:
        """Open a stored file to read and seek in, on any thread. Close it when done."""
        return self._reader(key, self._size_apart(key))

    def to_copy(self, key: str) -> IncomingFile:
        """Return a stored file as one that another campaign can add, on any thread."""
        size = self._size_apart(key)
        reader = partial(self._reader, key, size)
        return IncomingFile(key, size, lambda: BufferedReader(reader()))

    def _reader(self, key: str, size: int) -> FileReader:
        database = self._database
        return FileReader(key, size, lambda: database.path, database.guard.spares)

    def _size_apart(self, key: str) -> int:
        """Return a file's size, also of one that has yet to come back after a rescue."""
        size = max((spare.size for spare in self._database.guard.spares(key)), default=0)
        try:
            with closing(Database(self._database.path)) as database:
                apart = StoredFiles(database)
                size = max(size, apart.size_of(key))
                if not size:
                    raise apart.damaged(key)
        except Refusal:
            if not size:
                raise
        return size

    def damaged(self, key: str) -> Refusal:
        """Return the refusal for a file that is missing or damaged, which names what uses it."""
        if uses := uses_of(self._database, [key]):
            return Refusal(describe_missing(uses[:1]))
        return Refusal(f"A file in {self._database.path} is damaged.")

    def sweep(self, most_pieces: float = math.inf) -> None:
        """Remove the files that nothing needs. What that many pieces leave waits for next time."""
        self._just_added.clear()
        self._ever_added.clear()
        for done, _ in enumerate(self.sweeping(), 1):
            if done >= most_pieces:
                return

    def sweeping(self) -> Iterator[None]:
        """Remove the files that nothing needs, and give their room back to the disk.

        It spares those added since the campaign was opened, whose step may be yet to come.
        """
        database = self._database
        version = database.version()
        for key in set(self.keys()) - needed_files(database):
            while key not in self._ever_added and (last := database.rows(_LAST_CHUNK, key=key)):
                with database.transaction():
                    if database.version() != version:  # another program may have found it a use
                        return
                    cut = {"key": key, "at": last[0][0] + 1 - _CHUNKS_A_COMMIT}
                    database.change(chunks, _CUT, [cut])
                database.shrink(_CHUNKS_A_COMMIT * CHUNK)
                yield

    def _chunk(self, key: str, place: int) -> bytes | None:
        rows = self._database.rows(_CHUNK_AT, key=key, at=place)
        return rows[0][0] if rows else None
