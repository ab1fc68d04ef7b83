"""Reads a LevelDB folder, in which Foundry has kept each pack since version 11. It never writes.

LevelDB's own library cannot open a folder without changing it, so its files are read directly: a
manifest names the tables that count, and a log holds what is newer. Every part has a checksum.
"""

import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rules.errors import Refusal
from vtt.disk.windows import read_patiently

MAX_BYTES = 200_000_000  # of one pack, on the disk and unpacked
TABLE_MAGIC = bytes.fromhex("57fb808b247547db")  # a table's last bytes
_FOOTER = 48
_LONGEST_KEY = 1000
_LOG_BLOCK = 32_768
_LOG_HEADER = struct.Struct("<IHB")
_TOO_LARGE = f"it holds over {MAX_BYTES // 10**6} MB"
_Entry = tuple[bytes, int, bytes | None]  # a key, when it was written, and None for a deletion


class _Damage(Exception):
    """The bytes are not as LevelDB writes them."""


class _Cursor:
    """Reads numbers and strings from bytes, one after another."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def take(self, count: int) -> bytes:
        taken = self._data[self._at : self._at + count]
        if len(taken) < count:
            raise _Damage
        self._at += count
        return taken

    def fixed(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def varint(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            byte = self.fixed(1)
            number |= (byte & 127) << shift
            if byte < 128:
                return number
        raise _Damage

    def string(self) -> bytes:
        return self.take(self.varint())


def is_leveldb(folder: Path) -> bool:
    try:
        return (folder / "CURRENT").is_file()
    except OSError:
        return False


def read_leveldb(folder: Path, prefix: bytes) -> dict[bytes, bytes]:
    """Return the present value of each key that starts with a prefix, or refuse the folder."""
    newest: dict[bytes, tuple[int, bytes | None]] = {}
    try:
        for key, written, value in _Reader(folder, prefix).entries():
            if key.startswith(prefix) and written >= newest.get(key, (0, None))[0]:
                newest[key] = written, value
    except _Damage:
        raise Refusal("it is damaged") from None
    except OSError as error:
        raise Refusal(str(error.strerror).lower()) from None
    return {key: value for key, (_, value) in sorted(newest.items()) if value is not None}


class _Reader:
    """One pass through a folder's tables and logs, within the limit."""

    def __init__(self, folder: Path, prefix: bytes) -> None:
        self._files = {
            each.name: each for each in folder.iterdir() if each.is_file() and not each.is_symlink()
        }
        self._prefix = prefix
        self._room = MAX_BYTES
        if sum(each.stat().st_size for each in self._files.values()) > MAX_BYTES:
            raise Refusal(_TOO_LARGE)

    def entries(self) -> Iterator[_Entry]:
        tables = self._numbered(".ldb", ".sst")
        live, first_log = self._manifest() or (set(tables), 0)
        if not live <= tables.keys():
            raise Refusal(f"its file {min(live - tables.keys()):06}.ldb is missing")
        for number in sorted(live):
            yield from self._table(read_patiently(tables[number]))
        for number, log in sorted(self._numbered(".log").items()):
            if number >= first_log:
                for batch in _log_records(read_patiently(log)):
                    yield from _batch(_Cursor(batch))

    def _numbered(self, *endings: str) -> dict[int, Path]:
        files = (each for each in self._files.values() if each.suffix in endings)
        return {int(each.stem): each for each in files if each.stem.isdecimal()}

    def _manifest(self) -> tuple[set[int], int] | None:
        """Return the numbers of the tables that count, and of the first log that does.

        Modules are often shared without a manifest. Then all count, as in LevelDB's own repair.
        """
        current = self._files.get("CURRENT")
        name = read_patiently(current).decode("ascii", "replace").strip() if current else ""
        if name not in self._files:
            return None
        tables: set[tuple[int, int]] = set()  # each by its level and number
        first_log = None
        for record in _log_records(read_patiently(self._files[name])):
            edit = _Cursor(record)
            while edit:
                match edit.varint():
                    case 1:  # how keys are compared
                        edit.string()
                    case 2:
                        first_log = edit.varint()
                    case 3 | 4 | 9:  # counters
                        edit.varint()
                    case 5:  # where tidying goes on
                        edit.varint()
                        edit.string()
                    case 6:
                        tables.discard((edit.varint(), edit.varint()))
                    case 7:
                        tables.add((edit.varint(), edit.varint()))
                        edit.varint()  # its size, and its first and last keys
                        edit.string()
                        edit.string()
                    case _:
                        raise _Damage
        if first_log is None:
            raise _Damage
        return {number for _, number in tables}, first_log

    def _table(self, data: bytes) -> Iterator[_Entry]:
        """Yield the entries of those blocks of a table that can hold keys with our prefix."""
        if not data.endswith(TABLE_MAGIC):
            raise _Damage
        footer = _Cursor(data[-_FOOTER:])
        footer.varint()  # the place and size of its filters
        footer.varint()
        for last_key, handle in _pairs(self._block(data, footer)):
            if last_key[:-8] < self._prefix:
                continue
            for key, value in _pairs(self._block(data, _Cursor(handle))):
                written, is_value = divmod(int.from_bytes(key[-8:], "little"), 256)
                yield key[:-8], written, value if is_value else None
            if not last_key.startswith(self._prefix):
                return

    def _block(self, table: bytes, handle: _Cursor) -> bytes:
        start = handle.varint()
        size = handle.varint()
        stored = _Cursor(table[start : start + size + 5])
        block = stored.take(size)
        packing = stored.take(1)
        if stored.fixed(4) != checksum(block + packing) or packing not in (b"\0", b"\1"):
            raise _Damage
        is_packed = packing == b"\1"
        self._room -= _Cursor(block).varint() if is_packed else size
        if self._room < 0:
            raise Refusal(_TOO_LARGE)
        return _unsnap(_Cursor(block)) if is_packed else block


def _pairs(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield a block's keys and values. Each key is stored as its difference from the last."""
    restarts = int.from_bytes(block[-4:], "little")
    entries = _Cursor(block[: -4 * (restarts + 1)])
    key = b""
    while entries:
        shared = entries.varint()
        own = entries.varint()
        size = entries.varint()
        key = key[:shared] + entries.take(own)
        if len(key) > _LONGEST_KEY:
            raise _Damage
        yield key, entries.take(size)


def _log_records(data: bytes) -> Iterator[bytes]:
    """Yield a log's records. One that is cut short at its end was never written, as in LevelDB."""
    parts: list[bytes] = []
    for start in range(0, len(data), _LOG_BLOCK):
        block = data[start : start + _LOG_BLOCK]
        at = 0
        while at + _LOG_HEADER.size <= len(block):
            stored, size, kind = _LOG_HEADER.unpack_from(block, at)
            at += _LOG_HEADER.size + size
            if (kind, size) == (0, 0):  # room that was set aside
                break
            if at > len(block) and len(block) < _LOG_BLOCK:
                return
            part = block[at - size : at]
            if stored != checksum(bytes([kind]) + part):
                raise _Damage
            # A part is the whole (1), or the first (2), a middle one (3) or the last (4).
            if kind in (1, 2):
                parts = []
            parts.append(part)
            if kind in (1, 4):
                yield b"".join(parts)


def _batch(batch: _Cursor) -> Iterator[_Entry]:
    first = batch.fixed(8)
    for written in range(first, first + batch.fixed(4)):
        is_value = batch.fixed(1)
        key = batch.string()
        yield key, written, batch.string() if is_value else None


def _unsnap(packed: _Cursor) -> bytes:
    """Unpack Snappy, which is a series of plain bytes and of copies of earlier ones."""
    size = packed.varint()
    out = bytearray()
    while packed and len(out) <= size:
        rest, kind = divmod(packed.fixed(1), 4)
        if kind == 0:
            out += packed.take(1 + (rest if rest < 60 else packed.fixed(rest - 59)))
            continue
        if kind == 1:
            length = 4 + rest % 8
            back = rest // 8 * 256 + packed.fixed(1)
        else:
            length = 1 + rest
            back = packed.fixed(2 if kind == 2 else 4)
        if not 0 < back <= len(out):
            raise _Damage
        start = len(out) - back
        copied = out[start : start + length]
        out += (copied * (length // back + 1))[:length]  # a copy may overlap itself
    if len(out) != size:
        raise _Damage
    return bytes(out)


def checksum(data: bytes) -> int:
    """Return the CRC-32C of some bytes, scrambled as LevelDB stores it."""
    table = _crc_table()
    crc = 0xFFFFFFFF
    for byte in data:
        crc = table[(crc ^ byte) & 255] ^ (crc >> 8)
    crc ^= 0xFFFFFFFF
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


@cache
def _crc_table() -> list[int]:
    table = []
    for value in range(256):
        for _ in range(8):
            value = value >> 1 ^ (0x82F63B78 if value & 1 else 0)
        table.append(value)
    return table
