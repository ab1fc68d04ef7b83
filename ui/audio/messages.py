"""What the window's process orders of the sound process, and what that reports back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ui.audio.samples import Samples, stereo
from vtt.drawables.sounds import Voice, VoiceKind


@dataclass(frozen=True)
class Device:
    """Something that sound comes out of, such as a TV."""

    id: str
    name: str


@dataclass(frozen=True)
class Progress:
    """How far through its file a voice is, in seconds. The length is 0 until it is known."""

    position: float
    length: float


@dataclass(frozen=True)
class Play:
    """Have these voices sound, and no others."""

    voices: tuple[Voice, ...]


@dataclass(frozen=True)
class PlayOnce:
    """Play a one-shot: the voice's file, or else the samples."""

    voice: Voice
    samples: Samples | None = None


@dataclass(frozen=True)
class MakeAndPlay:
    """Make the samples of a one-shot, and play it. They take too long to make in the window."""

    voice: Voice
    make: Callable[[], NDArray[np.floating]]
    rate: int


@dataclass(frozen=True)
class StopOnce:
    """Stop the one-shots with this id, or all of them."""

    id: str | None


@dataclass(frozen=True)
class SetLevels:
    """Put the slider of each kind at a level from 0 to 1, and mute all or not."""

    levels: dict[VoiceKind, float]
    muted: bool


@dataclass(frozen=True)
class UseDevice:
    """Play through this device whenever it is there. None is the system's own choice."""

    device: Device | None


@dataclass(frozen=True)
class Ending:
    """A voice that does not loop is as near its end as its fade is long."""

    id: str


@dataclass(frozen=True)
class Failed:
    """A voice's file cannot be played."""

    voice: Voice
    reason: str


@dataclass(frozen=True)
class Positions:
    """How far each voice of the set has come, by its id."""

    progress: dict[str, Progress]


@dataclass(frozen=True)
class Devices:
    """The devices that there are, and the one that sound goes to."""

    present: tuple[Device, ...]
    used: Device | None


@dataclass(frozen=True)
class News:
    """Something that the GM should be told."""

    text: str


@dataclass(frozen=True)
class Stopped:
    """The sound process has ended, though it was not asked to."""

    reason: str = ""  # if it knows that it can never run on this computer


MixerOrder = Play | PlayOnce | StopOnce | SetLevels
OutputOrder = MixerOrder | UseDevice
Order = OutputOrder | MakeAndPlay
Report = Ending | Failed | Positions | Devices | News | Stopped


def prepared(order: Order) -> OutputOrder:
    """Return an order with any samples made, so that the mixer need not wait for them."""
    if isinstance(order, MakeAndPlay):
        return PlayOnce(order.voice, stereo(order.make(), order.rate))
    return order
