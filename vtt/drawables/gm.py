"""The GM's drawables: the players' types, extended with what only the GM may know."""

from dataclasses import dataclass

from vtt.drawables.values import CutoutView, Sketch, TokenDecor, TokenView, ZoneView
from vtt.geometry.grid import Point


@dataclass(frozen=True)
class GmTokenDecor(TokenDecor):
    """A token's decor on the GM's map."""

    locked: bool = False
    secret_aura: bool = False


@dataclass(frozen=True)
class GmTokenView(TokenView):
    """A token on the GM's map."""

    trim: GmTokenDecor = GmTokenDecor()
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class PrivateSketch(Sketch):
    """A drawing that is for the GM alone."""


@dataclass(frozen=True)
class GmZoneView(ZoneView):
    """A zone on the GM's map: all of it, with a label."""

    id: int
    label: str
    label_at: Point
    hidden: bool


@dataclass(frozen=True)
class GmCutoutView(CutoutView):
    """A picture on the GM's map."""

    id: int = 0
    hidden: bool = False
    lifted: bool = False  # a roof with a hero under it
