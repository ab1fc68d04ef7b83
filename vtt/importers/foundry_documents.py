"""The documents in one of Foundry's files or packs: JSON, a line of JSON for each, or LevelDB."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rules.errors import Refusal
from vtt.importers.foundry_leveldb import is_leveldb, read_leveldb
from vtt.importers.reading import read_bytes

Document = dict[str, Any]
# What LevelDB packs keep under keys of their own, and of which we have need.
_PARTS = {
    "scenes": ("walls", "lights", "tiles", "notes", "levels", "regions", "drawings", "sounds"),
    "playlists": ("sounds",),
    "scenes.regions": ("behaviors",),
    "journal": ("pages",),
}


def documents_of_pack(pack: Path, *collections: str) -> list[Document | Refusal]:
    """Return a pack's documents. Only LevelDB can pick out collections, such as "scenes"."""
    if is_leveldb(pack):
        return [each for name in collections for each in _from_leveldb(pack, name)]
    return documents_in(text_of(read_bytes(pack)))


def text_of(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Refusal("it is not saved as UTF-8") from None


def documents_in(text: str) -> list[Document | Refusal]:
    """Return the documents in a text: one, a list of them, or one on each line.

    A refusal stands for a damaged line.
    """
    whole = parsed(text)
    if whole is None:
        return _from_lines(text)
    listed = whole if isinstance(whole, list) else [whole]
    return [each for each in listed if isinstance(each, dict)]


def parsed(text: str | bytes) -> Any:
    """Return what some JSON holds, or None if it is damaged."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _from_lines(text: str) -> list[Document | Refusal]:
    """Read a `.db` file, in which a later line replaces or deletes an earlier one of its id."""
    documents: dict[str | int, Document | Refusal] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        document = parsed(line)
        if not isinstance(document, dict):
            if line.strip() in ("{", "["):  # it is one document, laid out on many lines
                return []
            documents[number] = Refusal(f"line {number} is cut short or damaged")
        elif document.get("$$deleted"):
            documents.pop(str(document.get("_id")), None)
        else:
            documents[str(document["_id"]) if document.get("_id") else number] = document
    return list(documents.values())


def _from_leveldb(pack: Path, collection: str) -> Iterator[Document | Refusal]:
    """Yield a collection's documents, with their parts in place of the ids of those."""
    values = read_leveldb(pack, f"!{collection}".encode())
    for key, value in values.items():
        if not key.startswith(f"!{collection}!".encode()):
            continue
        document = parsed(value)
        own_id = key.rpartition(b"!")[2].decode(errors="replace")
        if not isinstance(document, dict):
            yield Refusal(f"its entry {own_id} is damaged")
            continue
        _fill_in(document, values, collection, own_id)
        yield document


def _fill_in(document: Document, values: dict[bytes, bytes], collection: str, path: str) -> None:
    """Put a document's parts in the place of their ids, and the parts of those."""
    for field in _PARTS.get(collection, ()):
        if isinstance(ids := document.get(field), list):
            inner = f"{collection}.{field}"
            parts = [(each, _part(values, f"!{inner}!{path}.", each)) for each in ids]
            document[field] = [part for _, part in parts if part is not None]
            for own_id, part in parts:
                if isinstance(part, dict) and inner in _PARTS:
                    _fill_in(part, values, inner, f"{path}.{own_id}")


def _part(values: dict[bytes, bytes], start: str, part: Any) -> Any:
    """Return the part that an id stands for. Foundry too passes over an id that has none."""
    if not isinstance(part, str):
        return part
    stored = values.get((start + part).encode(errors="replace"))
    if stored is None:
        return None
    return parsed(stored) or part  # the bare id of a damaged one gets its scene refused
