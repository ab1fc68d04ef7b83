"""The sounds that a campaign keeps."""

from __future__ import annotations

from typing import Literal

from vtt.records.base import Record, SoundKey


class Sound(Record, frozen=True):
    """A recording in the campaign's library. No two have the same file."""

    name: str
    file: SoundKey
    seconds: float
    kind: Literal["music", "ambience", "effect"] = "music"
    folder: str = ""  # such as "Music/Taverns"
