"""What all records have in common."""

from __future__ import annotations

from functools import cache
from typing import Annotated, ClassVar, get_type_hints

import msgspec

# The key of a file that is stored in the campaign, such as a picture. A record's own field of this
# type, or of `FileKey | None`, is what keeps the file from being swept away.
FileKey = Annotated[str, msgspec.Meta(title="stored file")]


class Record(msgspec.Struct, frozen=True):
    """One thing that a campaign stores, as a row of its kind's table."""

    id: int  # unique across the campaign, and never used again


class OnScene(Record, frozen=True):
    """A record that lies on one scene, and is copied and deleted with it."""

    affects_sight: ClassVar[bool] = True  # a change to it can alter what the players see

    scene_id: int


@cache
def file_fields(kind: type[Record]) -> tuple[str, ...]:
    """Return the names of the fields in which a kind of record holds the key of a stored file."""
    hints = get_type_hints(kind, include_extras=True)
    return tuple(name for name, hint in hints.items() if hint in (FileKey, FileKey | None))


def files_of(record: Record) -> list[str]:
    """Return the keys of the stored files that a record uses."""
    keys = (getattr(record, name) for name in file_fields(type(record)))
    return [key for key in keys if key]
