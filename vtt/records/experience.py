"""The experience that a fight gave, kept so that it can be put right and is given only once."""

from __future__ import annotations

import msgspec

from vtt.records.base import Record


class Foe(msgspec.Struct, frozen=True):
    """One whom the heroes fought, as it was when it left the map or the fight ended."""

    id: int  # of its character, which may be gone
    name: str
    worth: int
    beaten: bool


class Award(Record, frozen=True):
    """The experience of one fight, and who shares it."""

    foes: tuple[Foe, ...]
    counted: tuple[int, ...] = ()  # the ids of the foes whose worth is given
    heroes: tuple[int, ...] = ()  # the ids of those who share it, who may be gone
    extra: int = 0  # what the GM has added to the whole

    @property
    def total(self) -> int:
        return sum(foe.worth for foe in self.foes if foe.id in self.counted) + self.extra

    @property
    def share(self) -> int:
        """What each of the heroes gets, rounded down."""
        return self.total // len(self.heroes) if self.heroes else 0

    def share_of(self, character_id: int) -> int:
        return self.share if character_id in self.heroes else 0
