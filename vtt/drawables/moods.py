"""A scene's weather, tint and flickering lights, as a window draws them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vtt.drawables.fog import FogMask
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Levels, box_of


@dataclass(frozen=True)
class WeatherView:
    """Each kind of weather's strength, from 0 to 1, and the ground on which it is seen."""

    open_air: FogMask  # as bright as the fog leaves it, and covered where unseen or indoors
    rain: float = 0
    snow: float = 0
    mist: float = 0
    embers: float = 0
    lightning: float = 0
    wind: Point = (0, 0)  # at most 1 long
    daylight: float = 1  # less at night, when clouds darken little and mist is not white

    @property
    def moves(self) -> bool:
        """Whether it does so between two flashes."""
        return bool(self.rain or self.snow or self.mist or self.embers)


@dataclass(frozen=True)
class TintView:
    """A colour that lies on the map, under the fog and the tokens."""

    color: str
    opacity: float
    lifted: FogMask | None = None  # how far, by a roof or a lamp; with the colour of lamps by day


@dataclass(frozen=True, eq=False)
class Flame:
    """A flickering light that is seen."""

    at: Point
    reach: float
    sway: Levels  # how much each place flickers, on a coarse lattice over the square of its reach

    @cached_property
    def swaying(self) -> Box:
        """The box around all that flickers, in points of the lattice."""
        return box_of(self.sway > 0) or (0, 0, 0, 0)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Flame)
            and (self.at, self.reach) == (other.at, other.reach)
            and np.array_equal(self.sway, other.sway)
        )


@dataclass(frozen=True)
class MoodView:
    """All of a scene's mood. It says nothing of ground that is not seen now."""

    weather: WeatherView | None = None
    tint: TintView | None = None
    flames: tuple[Flame, ...] = ()

    @property
    def still(self) -> "MoodView":
        """What is left of it while motion is reduced."""
        return MoodView(tint=self.tint)
