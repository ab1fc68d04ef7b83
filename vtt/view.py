"""What a map window draws. These values hold no link to the campaign, and cannot be changed."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vtt.grid import Grid, Point
from vtt.masks import Mask


@dataclass(frozen=True)
class Badge:
    label: str
    icon: str
    rounds: int | None = None
    secret: bool = False


@dataclass(frozen=True)
class Look:
    """A character's appearance."""

    name: str
    side: str
    portrait: bytes | None = field(default=None, repr=False)
    health: float | None = None  # 0 to 1; None draws no bar
    badges: tuple[Badge, ...] = ()
    out: bool = False
    icon: str = ""  # of a thing that is no creature

    @property
    def caption(self) -> str:
        return ", ".join([self.name, *(badge.label.lower() for badge in self.badges)])


@dataclass(frozen=True)
class Piece:
    """A token as it is drawn."""

    id: int
    at: Point
    size: float
    look: Look
    acting: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class Ground:
    width: float
    height: float
    grid: Grid
    picture: str | None


@dataclass(frozen=True, eq=False)
class Cover:
    mask: Mask  # read-only
    step: int  # pixels to one point of the mask

    @cached_property
    def open_box(self) -> tuple[int, int, int, int] | None:
        """Left, top, width and height of all that is revealed."""
        columns, rows = (np.flatnonzero(~self.mask.all(axis=axis)) for axis in (0, 1))
        if not len(rows):
            return None
        left, top, right, bottom = (
            int(at) * self.step for at in (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)
        )
        return left, top, right - left, bottom - top


@dataclass(frozen=True)
class TurnRow:
    look: Look
    acting: bool


@dataclass(frozen=True)
class PublicRoll:
    title: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class PlayersView:
    """All that the players' window is told. The default is a black screen."""

    ground: Ground | None = None
    cover: Cover | None = None
    pieces: tuple[Piece, ...] = ()
    round: int = 0
    turns: tuple[TurnRow, ...] = ()
    roll: PublicRoll | None = None
