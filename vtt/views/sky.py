"""The sky's colour at each time of day."""

from typing import NamedTuple

import numpy as np

from vtt.records.moods import Mood

HOURS = {"dawn": 6.0, "day": 12.0, "dusk": 19.0, "night": 23.0}
_STEP = 300  # seconds; a fight's rounds must not redraw the map, nor be counted from its colour
_NIGHT = (4, 18, 84, 0.8)
# By the hour: red, green, blue and opacity. Dark colours keep the map's contrast.
_SKY = {
    0: _NIGHT,
    4.5: _NIGHT,
    5.25: (52, 26, 104, 0.62),
    6: (226, 116, 104, 0.36),
    7: (255, 176, 96, 0.22),
    8.5: (255, 214, 150, 0),
    16.5: (255, 200, 110, 0),
    18: (232, 128, 24, 0.3),
    19: (150, 48, 44, 0.5),
    19.75: (62, 20, 84, 0.66),
    20.75: _NIGHT,
    24: _NIGHT,
}
_OWN_OPACITY = 0.5  # at full strength
_OWN_BRIGHTNESS = 0.6  # a pale colour would lie on the map like milk


class Shade(NamedTuple):
    """A colour, and how thickly it lies."""

    color: str
    opacity: float


def shade_of(mood: Mood, clock: int) -> Shade:
    """Return a mood's tint at a time on the campaign's clock."""
    if mood.tint == "none":
        return Shade("#000000", 0)
    if mood.tint == "color":
        channels = (round(each * _OWN_BRIGHTNESS) for each in bytes.fromhex(mood.tint_color[1:]))
        return Shade(f"#{bytes(channels).hex()}", _OWN_OPACITY * mood.tint_strength)
    hour = clock // _STEP * _STEP / 3600 % 24 if mood.tint == "clock" else HOURS[mood.tint]
    *color, opacity = (
        float(np.interp(hour, list(_SKY), each)) for each in zip(*_SKY.values(), strict=True)
    )
    return Shade(f"#{bytes(map(round, color)).hex()}", opacity * mood.tint_strength)
