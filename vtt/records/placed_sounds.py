"""Sounds that lie on a map, and the GM's choices for the sounds of dice, blows and doors."""

from __future__ import annotations

from vtt.geometry.grid import Point
from vtt.records.base import OnScene, Record


class PlacedSound(OnScene, frozen=True):
    """A loop that comes from one point of a map, and grows as the party nears it."""

    affects_sight = False

    sound_id: int
    x: float
    y: float
    reach: float  # pixels
    volume: float = 1  # where its slider stands, from 0 to 1
    on: bool = True
    muffled: bool = True  # by walls and doors

    @property
    def at(self) -> Point:
        return self.x, self.y


class CueChoice(Record, frozen=True):
    """What is played in the place of one default sound. With no such record, the default is."""

    cue: str  # a `CueSound`
    sound_id: int | None  # None is silence
