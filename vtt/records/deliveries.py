"""What the players hold on their phones. It is in no undo step: what was read stays read."""

from __future__ import annotations

from vtt.records.base import FileKey, Record


class Delivery(Record, frozen=True):
    """A handout, a portrait, a note or a typed line, as it was when it went to the phones."""

    hero_id: int | None  # None if it was shown to the whole table
    number: int  # counts only what went to that hero or to the table, so it tells of no other
    name: str  # for the GM alone
    picture: FileKey | None = None
    caption: str = ""
    words: str = ""  # Markdown, with no secrets in it
    letters: int | None = None  # how many of a note's the table has been shown, unless all


class DeliveredPicture(Record, frozen=True):
    """A picture among a delivery's words."""

    delivery_id: int
    name: str  # its address in those words
    picture: FileKey
