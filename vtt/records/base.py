"""What all records have in common."""

from __future__ import annotations

from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_type_hints

import msgspec

# The key of a file that is stored in the campaign, such as a picture. A record's own field of this
# type, or of `FileKey | None`, is what keeps the file from being swept away.
FileKey = Annotated[str, msgspec.Meta(title="stored file")]
# The same for media, which are never read whole.
SoundKey = Annotated[str, msgspec.Meta(title="stored file", description="sound")]
VideoKey = Annotated[str, msgspec.Meta(title="stored file", description="video")]
FileKind = Literal["picture", "sound", "video"]
_FILE_KINDS: dict[Any, FileKind] = {FileKey: "picture", SoundKey: "sound", VideoKey: "video"}


class Record(msgspec.Struct, frozen=True):
    """One thing that a campaign stores, as a row of its kind's table."""

    id: int  # unique across the campaign, and never used again


class OnScene(Record, frozen=True):
    """A record that lies on one scene, and is copied and deleted with it."""

    affects_sight: ClassVar[bool] = True  # a change to it can alter what the players see

    scene_id: int


@cache
def file_fields(kind: type[Record]) -> dict[str, FileKind]:
    """Return the fields in which a kind of record holds a stored file's key, with what each is."""
    hints = get_type_hints(kind, include_extras=True)
    return {
        name: file_kind
        for name, hint in hints.items()
        for key, file_kind in _FILE_KINDS.items()
        if hint in (key, key | None)
    }


def files_of(record: Record) -> list[str]:
    """Return the keys of the stored files that a record uses."""
    keys = (getattr(record, name) for name in file_fields(type(record)))
    return [key for key in keys if key]
