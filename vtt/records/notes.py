"""What the GM has written or keeps to show: notes, their pins, tables and handouts."""

from __future__ import annotations

from vtt.records.base import FileKey, OnScene, Record


class Handout(Record, frozen=True):
    """A picture to show the players."""

    name: str
    picture: FileKey


class Note(Record, frozen=True):
    """A page of the GM's notes, in the markup of `vtt.text.note_markup`."""

    name: str
    text: str = ""
    folder: str = ""  # such as "Places/Harbour"


class Pin(OnScene, frozen=True):
    """The place on a map where a note belongs. The players never see one."""

    affects_sight = False

    note_id: int
    x: float
    y: float


class RollTable(Record, frozen=True):
    """A random table, or a saved encounter."""

    name: str
    text: str  # as it was typed or pasted
    encounter: bool = False  # all of its rows come at once
