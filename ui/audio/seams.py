"""Joins the end of a loop to its start, with no gap and no click."""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ui.audio.samples import Samples

# What a format does to the ends of a sound: nothing, blur them, or add silence to them too.
Ends = Literal["exact", "blurred", "padded"]

# All in seconds.
SIDE = 0.25  # how much of each end is looked at
_LEAST_PADDING = 0.002
_MOST_PADDING = 0.15
_BLUR = 0.003
_OVERLAP = 0.005
_MOST_SHIFT = 0.02


def ends_of(first_bytes: bytes) -> Ends:
    """Return what becomes of the ends of a sound whose file starts so."""
    if first_bytes.startswith((b"RIFF", b"RF64", b"fLaC")):
        return "exact"
    return "blurred" if first_bytes.startswith(b"OggS") else "padded"


def joined(tail: Samples, head: Samples, rate: int, ends: Ends) -> Samples:
    """Return a loop's tail followed by its head.

    Ends that meet are left as they are, so a loop that was made with care keeps its beat exactly.
    """
    if ends == "padded":
        tail = tail[: len(tail) - _padding(tail[::-1], rate)]
        head = head[_padding(head, rate) :]
    overlap = min(round(_OVERLAP * rate), len(tail) // 2, len(head))
    if overlap < 8 or _meet(tail, head, rate, ends):
        return np.concatenate((tail, head))
    shift, likeness = _best_shift(tail, head[:overlap], round(_MOST_SHIFT * rate))
    tail = tail[: len(tail) - shift]
    rising = np.sin(np.linspace(0, np.pi / 2, overlap, dtype=np.float32))[:, None] ** 2
    falling = 1 - rising
    power = rising**2 + falling**2 + 2 * rising * falling * max(likeness, 0)
    blend = (tail[-overlap:] * falling + head[:overlap] * rising) / np.sqrt(power)
    return np.concatenate((tail[:-overlap], blend, head[overlap:]))


def _strength(samples: Samples) -> float:
    return float(np.sqrt(np.mean(samples**2))) if len(samples) else 0.0


def _padding(sound: Samples, rate: int) -> int:
    """Return how many frames an encoder has put before a sound.

    MP3 and AAC add some, and not every file says how many. It is a short hush that ends at
    once, where a rest is longer and a swell is gradual.
    """
    strength = _strength(sound)
    loud = np.flatnonzero(np.abs(sound).max(axis=1) > strength / 2)
    if not len(loud) or not _LEAST_PADDING * rate <= loud[0] <= _MOST_PADDING * rate:
        return 0
    start = int(loud[0])
    is_hush = _strength(sound[: start * 3 // 4]) < strength / 20
    is_sudden = _strength(sound[start : start + rate // 100]) > strength / 2
    return start if is_hush and is_sudden else 0


def _meet(tail: Samples, head: Samples, rate: int, ends: Ends) -> bool:
    """Return whether the wave bends no more sharply at the seam than it does around it."""
    near = round(_BLUR * rate)
    if _strength(tail[-near:]) < _strength(head[:near]) / 10:
        return True  # it starts with a stroke, out of silence
    bends = np.abs(np.diff(np.concatenate((tail, head)), 2, axis=0)).max(axis=1)
    seam = len(tail) - 1
    reach = 1 if ends == "exact" else min(near, seam // 2)
    before = bends[max(seam - reach - 4 * near, 0) : seam - reach]
    after = bends[seam + reach : seam + reach + 4 * near]
    around = np.concatenate((before, after)).max()
    return bool(bends[seam - reach : seam + reach].max() <= 1.2 * around + 1e-4)


def _best_shift(tail: Samples, start: Samples, most: int) -> tuple[int, float]:
    """Return how many frames to cut from a tail for it to end most like `start`, and how like.

    A tone then goes on in phase. A longer cut must be better by more, since it hurries the beat.
    """
    wanted = start.sum(axis=1)
    endings = sliding_window_view(tail.sum(axis=1), len(wanted))[::-1][: most + 1]
    powers = ((endings**2).sum(axis=1) + (wanted**2).sum()) / 2
    likeness = endings @ wanted / (powers + 1e-12)
    shift = int(np.argmax(likeness - 0.3 * np.arange(len(likeness)) / most))
    return shift, float(likeness[shift])
