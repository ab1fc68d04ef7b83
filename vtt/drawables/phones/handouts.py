"""Handouts, as a phone is told them. No type here has a field for a secret or a file's name."""

from dataclasses import dataclass

from vtt.drawables.served import ServedFile


@dataclass(frozen=True)
class NoteNode:
    """A part of a note: a paragraph, a list, bold words, a picture, and so on."""

    kind: str
    children: tuple["NoteNode | str", ...] = ()
    picture: ServedFile | None = None
    start: int = 1  # of a numbered list


@dataclass(frozen=True)
class PhoneHandout:
    """A picture, or a note or a line, in a phone's list."""

    key: str  # it differs each time that something is sent, so a phone can tell what is news
    title: str  # a portrait's caption, or a note's first words
    thumbnail: ServedFile | None = None
    picture: ServedFile | None = None
    note: tuple[NoteNode | str, ...] = ()
