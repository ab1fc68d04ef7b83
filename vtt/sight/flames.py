"""Which lights flicker."""

from vtt.records.characters import Lamp
from vtt.records.scenes import Light

_LEAST_WARMTH = 40  # more red than blue, of 255


def flickers(light: Lamp | Light) -> bool:
    """Return whether a light flickers. Unless the GM has said, one that looks like a flame does."""
    if light.flicker is not None:
        return light.flicker
    red, green, blue = bytes.fromhex(light.color[1:7])
    return light.cone >= 360 and red >= green >= blue and red - blue >= _LEAST_WARMTH
