"""A scene's weather and tint, and the ground that they do not reach."""

from typing import Literal, get_args

from vtt.records.base import OnScene

WeatherKind = Literal["rain", "snow", "mist", "embers", "lightning"]
WEATHER_KINDS: tuple[WeatherKind, ...] = get_args(WeatherKind)
# The sky's colour follows the clock or is held at one hour. A colour of the GM's lies on all.
TintKind = Literal["none", "clock", "dawn", "dusk", "night", "color"]


class Mood(OnScene, frozen=True):
    """The weather and tint of a scene, which has at most one. Strengths are from 0 to 1."""

    affects_sight = False

    rain: float = 0
    snow: float = 0
    mist: float = 0
    embers: float = 0
    lightning: float = 0
    wind: float = 0.2
    wind_direction: float = 0  # to which it blows: degrees, clockwise from the right
    tint: TintKind = "none"
    tint_color: str = "#5cff8a"
    tint_strength: float = 0.7

    @property
    def strengths(self) -> dict[WeatherKind, float]:
        """The strength of each kind of weather that it has."""
        return {kind: getattr(self, kind) for kind in WEATHER_KINDS if getattr(self, kind)}


class Indoors(OnScene, frozen=True):
    """All the ground of a scene that is under cover. A scene has at most one."""

    affects_sight = False

    ground: bytes  # a mask of the fog's raster, packed by `vtt.geometry.blocks`
