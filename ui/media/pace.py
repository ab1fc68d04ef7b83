"""Which frames of a moving map or of weather are shown, and when this computer is given fewer."""

import math
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication


class Gear(NamedTuple):
    """One way of playing, of which each asks less than the one before."""

    most_frames: float  # a second
    speed: float  # every frame must be decoded, so only slow motion makes that cheaper


GEARS = (Gear(30, 1), Gear(15, 1), Gear(15, 0.5), Gear(8, 0.25))
_SPELL = 1.5  # seconds
_ENOUGH = 0.75  # of the frames that were due in a spell
_BAD_SPELLS = 3  # in a row; fewer may be the doing of other work
_GOOD_SPELLS = 40  # in a row, before the first try of a higher gear
_SHARE_IN_A_DRAG = 0.2  # of the window's thread, at the most
_LONGEST_REST = 0.25  # seconds
LONGEST_HOLD = 40  # milliseconds that a frame waits for a gap in a drag


def is_dragging() -> bool:
    return QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton


def rest_after(cost: float) -> float:
    """Return for how many seconds no frame may follow one that took so long. A drag comes first."""
    return min(cost * (1 / _SHARE_IN_A_DRAG - 1), _LONGEST_REST) if is_dragging() else 0


class Pace:
    """Picks frames at even steps, and changes down a gear when too few of those get shown.

    After a good while it tries the gear above again, since the cause may have been other work.
    """

    def __init__(self) -> None:
        self.gear = GEARS[0]
        self._to_skip = 0
        self._spell_began: float | None = None
        self._shown_seconds = 0.0
        self._bad_spells = 0
        self._good_spells = 0
        self._spells_to_prove = _GOOD_SPELLS
        self._has_changed_up = False

    def pick(self, seconds: float) -> float:
        """Return how long to show a frame that lasts so long in its file, or 0 to skip it."""
        if self._to_skip:
            self._to_skip -= 1
            return 0
        seconds /= self.gear.speed
        stride = max(1, math.ceil(1 / (seconds * self.gear.most_frames) - 0.1))
        self._to_skip = stride - 1
        return stride * seconds

    def note_shown(self, seconds: float, now: float) -> bool:
        """Count a frame that was picked for so long. Return whether the gear has changed."""
        gear = self.gear
        if self._spell_began is not None and now - self._spell_began >= _SPELL:
            self._judge(self._shown_seconds / (now - self._spell_began))
            self._spell_began = None
        if self._spell_began is None:
            self._spell_began = now
            self._shown_seconds = 0
        self._shown_seconds += seconds
        return self.gear != gear

    def excuse(self) -> None:
        """Forget the spell under way, in which frames were left out on purpose."""
        self._spell_began = None

    def _judge(self, share: float) -> None:
        is_bad = share < _ENOUGH
        self._bad_spells = self._bad_spells + 1 if is_bad else 0
        self._good_spells = 0 if is_bad else self._good_spells + 1
        place = GEARS.index(self.gear)
        if self._bad_spells == _BAD_SPELLS and self.gear != GEARS[-1]:
            self.gear = GEARS[place + 1]
            self._bad_spells = 0
            if self._has_changed_up:
                self._spells_to_prove *= 4  # each try that fails is a stutter
            self._has_changed_up = False
        elif self._good_spells >= self._spells_to_prove and place:
            self.gear = GEARS[place - 1]
            self._good_spells = 0
            self._has_changed_up = True
