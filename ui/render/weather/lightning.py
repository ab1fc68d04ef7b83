"""When lightning strikes, and how bright it is."""

import math
from random import Random

import numpy as np

_LEAST_GAP = 2.5  # seconds from one strike to the next
# A strike is two flashes, and no more: by the seconds since it began, how bright it is.
_TIMES = 0, 0.07, 0.2, 0.36, 0.43, 0.62, 1.0
_BRIGHTNESS = 0.7, 0.7, 0.12, 0.08, 1, 0.3, 0


class Lightning:
    """Strikes now and then, and never flashes more than twice in a second.

    A strike begins only `_LEAST_GAP` after the last, and one that is cut short stays dark. So no
    change of strength, scene or setting can make the flashes come faster.
    """

    def __init__(self) -> None:
        self._strikes = 0
        self._struck_at = -_LEAST_GAP
        self._power = 0.0
        self._waiting_since: float | None = None

    def brightness(self, now: float, strength: float) -> float:
        """Return how bright it is, from 0 to 1. The time must never go back."""
        if not strength:
            self.cut_short()
            self._waiting_since = None
            return 0
        lot = Random(self._strikes).random()
        if self._waiting_since is None:  # the first comes soon, for the GM to see
            self._waiting_since = now - self._gap(strength, lot) + 1
        is_due = now - self._waiting_since >= self._gap(strength, lot)
        if is_due and now - self._struck_at >= _LEAST_GAP:
            self._strikes += 1
            self._struck_at = self._waiting_since = now
            self._power = (0.55 + 0.45 * strength) * (1 - 0.35 * (lot * 7 % 1))
        return self._power * float(np.interp(now - self._struck_at, _TIMES, _BRIGHTNESS))

    def cut_short(self) -> None:
        self._power = 0

    def _gap(self, strength: float, lot: float) -> float:
        return _LEAST_GAP + (0.2 + lot) * (4 + 30 * math.pow(1 - strength, 1.5))
