"""Writes small LevelDB folders, as Foundry's packs are."""

import json
import struct

from vtt.importers.foundry_leveldb import TABLE_MAGIC, checksum


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def string(data):
    return varint(len(data)) + data


def snappy(data):
    """Plain bytes only, sixty at a time."""
    runs = (data[at : at + 60] for at in range(0, len(data), 60))
    return varint(len(data)) + b"".join(bytes([(len(run) - 1) * 4]) + run for run in runs)


def block(pairs):
    entries = (b"\0" + varint(len(key)) + varint(len(value)) + key + value for key, value in pairs)
    return b"".join(entries) + struct.pack("<II", 0, 1)


def table(entries, first, pack=snappy):
    """One block for each entry. None is a deletion."""
    data, index = b"", []

    def add(content, packing):
        nonlocal data
        handle = varint(len(data)) + varint(len(content))
        data += content + packing + struct.pack("<I", checksum(content + packing))
        return handle

    for written, (key, value) in enumerate(sorted(entries.items()), first):
        inner = key.encode() + struct.pack("<Q", written * 256 + (value is not None))
        index.append((inner, add(pack(block([(inner, json.dumps(value).encode())])), b"\1")))
    handles = add(block([]), b"\0") + add(block(index), b"\0")
    return data + handles.ljust(40, b"\0") + TABLE_MAGIC


def log(record):
    """One record, in as many blocks as it needs."""
    parts = [record[at : at + 32_761] for at in range(0, len(record), 32_761)]
    kinds = [1] if len(parts) == 1 else [2, *[3] * (len(parts) - 2), 4]
    return b"".join(
        struct.pack("<IHB", checksum(bytes([kind]) + part), len(part), kind) + part
        for kind, part in zip(kinds, parts, strict=True)
    )


def write_pack(folder, older, newer=None):
    """`older` goes into table 5, and `newer` into log 6."""
    folder.mkdir(parents=True)
    (folder / "000005.ldb").write_bytes(table(older, 1))
    batch = struct.pack("<QI", 1000, len(newer or {}))
    for key, value in (newer or {}).items():
        stored = b"" if value is None else string(json.dumps(value).encode())
        batch += bytes([value is not None]) + string(key.encode()) + stored
    (folder / "000006.log").write_bytes(log(batch))
    (folder / "MANIFEST-000004").write_bytes(log(b"\2\6\7\0\5\0" + string(b"a") + string(b"z")))
    (folder / "CURRENT").write_text("MANIFEST-000004\n")
    return folder
