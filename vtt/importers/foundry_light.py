"""The light of a Foundry scene. A key that is missing has Foundry's own default.

Foundry's darkness is only a tint. Its global light decides whether tokens see what no lamp lights.
"""

import re

import msgspec

from rules.numbers import plural
from vtt.geometry.grid import Point
from vtt.importers.draft import Draft, DraftLight, Finite, ambient_for
from vtt.importers.foundry_format import Placed
from vtt.media.pictures import MAX_SIDE
from vtt.records.scenes import Ambient


class DarknessRange(msgspec.Struct):
    """The levels of darkness in which a light shines, or a sound plays."""

    min: Finite | None = None
    max: Finite | None = None

    def holds(self, darkness: float) -> bool:
        if self.min is not None and darkness < self.min:
            return False
        return self.max is None or darkness <= self.max


class _Glow(Placed):
    dim: Finite | None = 0
    bright: Finite | None = 0
    angle: Finite | None = 360
    color: str | int | None = None
    tint_color: str | None = None  # until version 9
    darkness: DarknessRange | None = None
    darkness_threshold: Finite | None = None  # in version 0.7
    luminosity: Finite | None = None
    negative: bool | None = None  # from version 12


class FoundryLight(_Glow, kw_only=True):
    """A light, or a source of darkness. From version 9 its glow is under `config`."""

    x: Finite
    y: Finite
    config: _Glow | None = None
    rotation: Finite | None = 0
    hidden: bool = False

    @property
    def glow(self) -> _Glow:
        return self.config or self

    @property
    def sheds_darkness(self) -> bool:
        """Whether it darkens: by negative radii, later by luminosity, and since then by a flag."""
        glow = self.glow
        if glow.negative:
            return True
        return any((each or 0) < 0 for each in (glow.dim, glow.bright, glow.luminosity))

    def shines_in(self, darkness: float) -> bool:
        glow = self.glow
        if darkness < (glow.darkness_threshold or 0):
            return False
        return glow.darkness is None or glow.darkness.holds(darkness)


class _GlobalLight(msgspec.Struct):
    enabled: bool | None = False
    darkness: DarknessRange | None = None


class _Environment(msgspec.Struct, rename="camel"):
    darkness_level: Finite | None = None
    global_light: _GlobalLight | None = None


class FoundryLighting(msgspec.Struct, rename="camel"):
    """The keys of a scene that are about light. Version 12 moved most into `environment`."""

    token_vision: bool | None = True
    lights: list[FoundryLight] | None = None
    darkness: Finite | None = 0
    global_light: bool | None = False
    global_light_threshold: Finite | None = None
    environment: _Environment | None = None

    @property
    def darkness_level(self) -> float:
        if self.environment and self.environment.darkness_level is not None:
            return self.environment.darkness_level
        return self.darkness or 0

    @property
    def is_lit_everywhere(self) -> bool:
        """Whether its global light is on at its present darkness."""
        if self.environment and self.environment.global_light:
            light = self.environment.global_light
        else:
            light = _GlobalLight(self.global_light, DarknessRange(max=self.global_light_threshold))
        if not light.enabled:
            return False
        return light.darkness is None or light.darkness.holds(self.darkness_level)

    @property
    def ambient(self) -> Ambient:
        if self.token_vision is not False and not self.is_lit_everywhere:
            return "dark"
        if ambient_for(self.darkness_level) == "day":
            return "day"
        return "dusk"

    @property
    def sight(self) -> bool | None:
        """Whether line of sight is on. None leaves that to whether there are walls."""
        if self.token_vision is False:
            return False
        if self.ambient == "dark":
            return True
        return None

    @property
    def lamps(self) -> list[FoundryLight]:
        """Its lights, less its sources of darkness."""
        return [each for each in self.lights or [] if not each.sheds_darkness]


def draft_light(light: FoundryLight, at: Point, unit_length: float, darkness: float) -> DraftLight:
    """Return a light as it is at this darkness. `unit_length` is a unit's pixels."""
    glow = light.glow

    def in_pixels(radius: float | None) -> float:
        return min(radius * unit_length, MAX_SIDE) if radius else 0.0

    bright = in_pixels(glow.bright)
    dim = in_pixels(glow.dim)
    return DraftLight(
        at,
        reach=max(bright, dim),
        color=hex_color(glow.color) or hex_color(glow.tint_color) or "#ffffff",
        intensity=1,
        bright=bright,
        cone=glow.angle if glow.angle and 0 < glow.angle < 360 else 360,
        direction=((light.rotation or 0) + 90) % 360,  # Foundry's point down
        on=not light.hidden and light.shines_in(darkness),
    )


def remark_on_light(draft: Draft, lighting: FoundryLighting) -> None:
    """Add to a draft's remarks what was not taken as Foundry has it."""
    dark_sources = sum(each.sheds_darkness for each in lighting.lights or [])
    draft.remark_left_out(
        {"darkness source": dark_sources}, "so hide by hand what should stay dark"
    )
    waiting = sum(not each.shines_in(lighting.darkness_level) for each in lighting.lamps)
    if waiting:
        draft.remarks.append(f"{plural(waiting, 'light')} put out, being for another time of day")
    if lighting.sight is False and draft.walls:
        draft.remarks.append("line of sight is off, as it was in Foundry")


def hex_color(color: str | int | None) -> str | None:
    """Return one of Foundry's colours as #rrggbb, or None if it cannot be read."""
    text = f"#{color:06x}" if isinstance(color, int) else (color or "").strip().lower()
    return text if re.fullmatch("#[0-9a-f]{6}", text) else None
