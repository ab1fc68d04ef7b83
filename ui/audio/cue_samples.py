"""The default sounds of dice, blows and doors, made from struck resonances and filtered noise."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ui.audio.samples import RATE
from vtt.drawables.cues import CueSound
from vtt.geometry.rasters import Floats

# Each is a frequency in hertz, the seconds in which it falls to 1/e, and its strength.
Modes = Sequence[tuple[float, float, float]]

_TABLE: Modes = (
    (185, 0.030, 0.35),
    (320, 0.024, 0.5),
    (540, 0.016, 0.6),
    (910, 0.011, 0.6),
    (1480, 0.007, 0.5),
)
_DIE: Modes = ((2350, 0.005, 0.7), (3400, 0.004, 0.55), (4900, 0.0025, 0.35))
_BODY: Modes = ((140, 0.05, 0.7), (215, 0.035, 0.6), (350, 0.022, 0.45), (560, 0.012, 0.25))
_DOOR: Modes = (
    (88, 0.08, 0.7),
    (142, 0.07, 0.8),
    (231, 0.05, 0.7),
    (374, 0.035, 0.55),
    (610, 0.02, 0.35),
    (980, 0.012, 0.2),
)
_LATCH: Modes = ((1150, 0.008, 0.6), (1930, 0.016, 0.7), (3080, 0.012, 0.5), (4470, 0.007, 0.25))
_HINGE: Modes = ((430, 0.007, 0.8), (760, 0.006, 0.7), (1240, 0.004, 0.4), (2050, 0.002, 0.15))
_SWING = 0.3  # seconds until a door on the screen has all but shut


class _Take:
    """One sound in the making."""

    def __init__(self, seconds: float, chance: np.random.Generator) -> None:
        self.chance = chance
        self.times = np.arange(round(seconds * RATE)) / RATE
        self.samples = np.zeros(len(self.times))
        self._rings: dict[tuple[float, float], Floats] = {}

    def strike(self, modes: Modes, at: float, strength: float, pitch: float = 1) -> None:
        """Add a blow on something that rings. Where it is struck varies the mix of its modes."""
        for hertz, decay, share in modes:
            ring = self._ring(hertz * pitch, decay)
            self._add(ring * (share * strength * self.chance.uniform(0.6, 1.2)), at)

    def tick(self, at: float, strength: float) -> None:
        """Add the rough instant of contact, without which a blow would be a chime."""
        fading = np.exp(-self.times[: RATE // 100] / 0.0012)
        noise = np.convolve(self.chance.normal(size=len(fading)), np.hanning(7) / 2, "same")
        self._add(noise * fading * strength, at)

    def _ring(self, hertz: float, decay: float) -> Floats:
        if (hertz, decay) not in self._rings:
            times = self.times[: round(7 * decay * RATE)]
            self._rings[hertz, decay] = np.sin(2 * np.pi * hertz * times) * np.exp(-times / decay)
        return self._rings[hertz, decay]

    def _add(self, sound: Floats, at: float) -> None:
        part = self.samples[round(at * RATE) :][: len(sound)]
        part += sound[: len(part)]

    def noise(self, hertz: float, octaves: float) -> Floats:
        """Return noise of strength 1 in a band about a frequency."""
        size = len(self.times)
        away = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / RATE), 1) / hertz) / octaves
        band = np.fft.irfft(np.fft.rfft(self.chance.normal(size=size)) * np.exp(-(away**2)), size)
        return np.asarray(band / band.std())

    def swell(self, peak: float, width: float) -> Floats:
        return np.exp(-(((self.times - peak) / width) ** 2))

    def puff(self, at: float, decay: float) -> Floats:
        """Return an envelope that rises within a millisecond or two, and dies away."""
        since = np.maximum(self.times - at, 0)
        return np.asarray((1 - np.exp(-since / 0.001)) * np.exp(-since / decay))


def _dice(take: _Take, count: int) -> None:
    """Each die bounces ever lower and sooner, tumbles over a few edges, and rocks to rest."""
    uniform = take.chance.uniform
    for number in range(count):
        at = number * uniform(0.015, 0.04)
        pitch = uniform(0.88, 1.15)
        gap = uniform(0.09, 0.13)
        strength = uniform(0.75, 1)
        blows = []
        while gap > 0.04:
            blows.append((at, strength))
            at += gap * uniform(0.85, 1.15)
            gap *= uniform(0.62, 0.76)
            strength *= uniform(0.6, 0.8)
        for _ in range(take.chance.integers(2, 5)):
            blows.append((at, strength * uniform(0.6, 1.1)))
            at += uniform(0.035, 0.06)
        for gap in (0.03, 0.02, 0.013, 0.008):
            strength *= 0.65
            blows.append((at, strength))
            at += gap
        for at, strength in blows:
            take.strike(_TABLE, at, strength)
            take.strike(_DIE, at, strength, pitch)
            take.tick(at, 0.7 * strength)


def _hit(take: _Take, count: int) -> None:
    """A slap, and under it a thud that sinks in pitch."""
    pitch = take.chance.uniform(0.88, 1.12)
    hertz = pitch * (68 + 110 * np.exp(-take.times / 0.03))
    take.samples += np.sin(2 * np.pi * hertz.cumsum() / RATE) * take.puff(0, 0.055)
    take.samples += 0.45 * take.noise(450 * pitch, 1.3) * take.puff(0, 0.03)
    take.samples += 0.22 * take.noise(1900 * pitch, 1) * take.puff(0, 0.009)
    take.strike(_BODY, 0.002, 0.8, pitch)


def _miss(take: _Take, count: int) -> None:
    """A rush of air that falls in pitch as it passes."""
    pitch = take.chance.uniform(0.85, 1.2)
    for hertz, peak, strength in ((1500, 0.07, 0.5), (950, 0.1, 1), (560, 0.135, 0.7)):
        take.samples += strength * take.noise(hertz * pitch, 0.5) * take.swell(peak, 0.04)


def _door_opens(take: _Take, count: int) -> None:
    """The latch lifts, and the hinge sticks and slips a little faster as the door gets going."""
    uniform = take.chance.uniform
    pitch = uniform(0.9, 1.1)
    take.strike(_LATCH, 0, 0.6, pitch)
    lifted = uniform(0.05, 0.08)
    take.strike(_LATCH, lifted, 1, pitch * 0.86)
    take.strike(_DOOR, lifted, 0.25, pitch)
    start, lasts = 0.15, uniform(0.34, 0.44)
    at = start
    while (share := (at - start) / lasts) < 1:
        take.strike(_HINGE, at, 0.22 * np.sin(np.pi * share), pitch * (1 + 0.12 * share))
        at += uniform(0.93, 1.07) / (38 + 50 * share)
    take.samples += 0.02 * take.noise(260, 1.2) * take.swell(0.35, 0.12)


def _door_shuts(take: _Take, count: int) -> None:
    """Air is pushed aside, the door meets its frame, and the latch drops."""
    pitch = take.chance.uniform(0.9, 1.1)
    take.samples += 0.04 * take.noise(260, 1.2) * take.swell(_SWING - 0.07, 0.08)
    take.strike(_DOOR, _SWING, 1, pitch)
    take.samples += 0.25 * take.noise(600, 1.4) * take.puff(_SWING, 0.015)
    take.strike(_LATCH, _SWING + take.chance.uniform(0.04, 0.06), 0.55, pitch)


# What makes each, how many seconds it has, and its greatest sample.
_RECIPES: dict[CueSound, tuple[Callable[[_Take, int], None], float, float]] = {
    "dice": (_dice, 0.9, 0.3),
    "hit": (_hit, 0.4, 0.35),
    "miss": (_miss, 0.3, 0.11),
    "door opens": (_door_opens, 0.7, 0.2),
    "door shuts": (_door_shuts, 0.85, 0.3),
}
_MOST_DICE = 5  # more sound no different


@lru_cache(maxsize=64)
def cue_samples(sound: CueSound, seed: int, count: int = 1) -> NDArray[np.float32]:
    """Return one channel of a default sound. Each seed gives another take; `count` is of dice."""
    make, seconds, peak = _RECIPES[sound]
    take = _Take(seconds, np.random.default_rng(seed))
    make(take, min(count, _MOST_DICE))
    ends = np.minimum(take.times / 0.0005, take.times[::-1] / 0.03)
    samples = take.samples * np.minimum(ends, 1)
    return np.asarray(samples * peak / np.abs(samples).max(), np.float32)
