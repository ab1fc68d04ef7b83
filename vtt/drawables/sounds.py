"""What the table is asked to hear. None of it links back to a campaign."""

import math
from dataclasses import dataclass
from typing import Literal

VoiceKind = Literal["music", "ambience", "effect"]
VOICE_KINDS: tuple[VoiceKind, ...] = ("music", "ambience", "effect")
_CURVE = 5 / 3  # 10 dB less, or half as loud, at each halving of a volume


def gain_of(volume: float) -> float:
    """Return what a slider's volume multiplies samples by, be it a record's or the computer's."""
    return math.pow(volume, _CURVE)


def volume_of(gain: float) -> float:
    """Return the volume that multiplies samples by so much."""
    return math.pow(gain, 1 / _CURVE)


@dataclass(frozen=True)
class Voice:
    """One stored file as it is to be heard.

    It plays on unbroken for as long as its id and its file stay the same.
    """

    id: str
    file: str  # the key of a stored file
    kind: VoiceKind
    volume: float = 1.0  # what its samples are multiplied by, from 0 to 1
    muffling: float = 0.0  # 0 is clear, and 1 is as through a thick wall; it takes only the treble
    loops: bool = True
    fade: float = 2.0  # the seconds in which it comes, and goes
    paused: bool = False  # it is silent, and keeps its place
    waits: bool = False  # other music has its turn: it fades out, and then keeps its place
