"""When the players hear dice, and how many of one default sound may follow each other."""

from dataclasses import dataclass

from vtt.drawables.cues import CueSound
from vtt.drawables.players import PublicRoll
from vtt.records.log import LogEntry
from vtt.secrecy.log import public_lines
from vtt.store.editing import Notice

_LEAST_GAP = 0.3  # seconds between two of one sound
_RUN_GAP = 1.0  # seconds; one that follows sooner is part of a run, and is softer than the last
_SOFTER = 0.8
_SOFTEST = 0.45


def is_correction(notice: Notice) -> bool:
    return any(entry.corrected for entry in notice.touched(LogEntry))


def dice_thrown(roll: PublicRoll | None, notice: Notice) -> int:
    """Return how many dice are on the players' card, if this step has just rolled them.

    If each roll was typed, that is none: real dice have rattled on the table already.
    """
    if roll is None or notice.replayed or is_correction(notice):
        return 0
    # Before its step, a new entry counts as undone.
    new = (
        change.before
        for change in notice.changes
        if isinstance(change.before, LogEntry) and change.before.undone
    )
    if any(entry.time == roll.time and _shows_programs_dice(entry) for entry in new):
        return sum(len(throw.dice) for throw in roll.throws)
    return 0


def _shows_programs_dice(entry: LogEntry) -> bool:
    """Say whether the program threw all of some roll that the players see.

    A roll that it only finished is silent, since the die that it added may be a secret's.
    """
    thrown = (line.public_throw for line in public_lines(entry) if line.by == "program")
    return any(throw and throw.dice for throw in thrown)


@dataclass(frozen=True)
class _Played:
    time: float
    volume: float


class Pacing:
    """Thins out and softens a run of one sound, so that a horde's blows are no din."""

    def __init__(self) -> None:
        self._last: dict[CueSound, _Played] = {}

    def volume_for(self, sound: CueSound, now: float) -> float:
        """Return how loud to play a sound that is due at this time, or 0 to leave it out."""
        volume = 1.0
        if (last := self._last.get(sound)) and 0 <= now - last.time < _RUN_GAP:
            if now - last.time < _LEAST_GAP:
                return 0
            volume = max(_SOFTEST, last.volume * _SOFTER)
        self._last[sound] = _Played(now, volume)
        return volume
