"""Plays effects on the players' picture, one action after another. Nothing ever waits for it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, QRect, QTimer, Signal
from PySide6.QtGui import QPainter

from ui.render.effect_art import IMPACT, PARTS, Part, Placed, Surface
from vtt.drawables.cues import Beat, Cue, CueSound, Vitals, sound_of
from vtt.drawables.values import Lines

_FRAME = 33  # milliseconds
_BETWEEN_BEATS = 0.6  # seconds, while few are waiting
_LONGEST_QUEUE = 3.5  # seconds until the last beat begins, however many are waiting
_STILL_TIME = 1.5  # seconds that each part stays, at least, with motion reduced
_DOORS = ("door opens", "door shuts")


class EffectClock(QObject):
    """The effects' time, in seconds. Once it is held, it moves only by `step`."""

    ticked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._held_at: float | None = None
        self._timer = QTimer(self, interval=_FRAME)
        self._timer.timeout.connect(self.ticked)

    @property
    def now(self) -> float:
        return time.monotonic() if self._held_at is None else self._held_at

    @property
    def is_held(self) -> bool:
        return self._held_at is not None

    def hold(self) -> None:
        """Stop following real time, and start again from 0."""
        self._held_at = 0
        self._timer.stop()

    def step(self, seconds: float) -> None:
        self._held_at = self.now + seconds
        self.ticked.emit()

    def keep_ticking(self, wanted: bool) -> None:
        if not wanted:
            self._timer.stop()
        elif not (self.is_held or self._timer.isActive()):
            self._timer.start()


@dataclass(frozen=True, eq=False)
class _Track:
    """One part of a cue that has begun."""

    cue: Cue
    part: Part
    start: float
    end: float
    still: float | None  # the share that it shows all the while, with motion reduced

    def share(self, now: float) -> float:
        return (now - self.start) / (self.end - self.start) if self.still is None else self.still


class Effects(QObject):
    """The effects that are playing or waiting. With none, its clock does not tick."""

    spoiled = Signal(QRect)  # that part of the picture is out of date
    doors_changed = Signal()  # one has begun or ended its swing
    vitals_changed = Signal()  # a blow has been queued, or has landed
    sounded = Signal(str)  # a `CueSound` is due

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.clock = EffectClock(self)
        self.clock.ticked.connect(self._advance)
        self.reduced_motion = False
        self._surface: Surface | None = None
        self._waiting: list[Beat] = []
        self._next_at = 0.0  # when the first of those begins
        self._between = _BETWEEN_BEATS
        self._tracks: list[_Track] = []
        self._landing: list[tuple[float, Cue]] = []  # those that have begun, with when they land
        self._sounds: list[tuple[float, CueSound]] = []  # of those too, with when they are due
        self.vitals: dict[str, Vitals] = {}  # by name, of those for whom a blow has yet to land
        self.blows_to_come = False  # whether any action has yet to land, be it a miss
        self._last_lands_at = 0.0
        self._frame: dict[_Track, float] = {}  # those that show, with their shares
        self._boxes: dict[_Track, QRect] = {}

    @property
    def playing(self) -> bool:
        return bool(self._waiting or self._tracks or self._landing or self._sounds)

    @property
    def showing(self) -> list[Cue]:
        """The cues in the present frame."""
        return list(dict.fromkeys(track.cue for track in self._frame))

    def play(self, beats: Sequence[Beat], after: float = 0) -> None:
        """Queue beats, to begin no sooner than so many seconds from now. Doors swing at once.

        The longer the queue, the faster it goes. A banner takes the place of any earlier one.
        """
        if not beats:
            return
        now = self.clock.now
        if any(map(_is_banner, beats)):
            self._waiting = [beat for beat in self._waiting if not _is_banner(beat)]
            self._tracks = [track for track in self._tracks if track.cue.kind != "banner"]
        earliest = self._next_at if self._tracks or self._waiting else now
        self._next_at = max(earliest, now + after)
        for beat in beats:
            if beat[0].kind in _DOORS:
                self._begin(beat, now)
            else:
                self._waiting.append(beat)
        self._between = min(_BETWEEN_BEATS, _LONGEST_QUEUE / max(1, len(self._waiting)))
        self._advance()

    def play_now(self, beat: Beat) -> None:
        """Begin a beat ahead of the queue."""
        self._begin(beat, self.clock.now)
        self._advance()

    def stop(self) -> None:
        """Drop all that is playing or waiting."""
        if self.playing:
            self._waiting = []
            self._tracks = []
            self._landing = []
            self._sounds = []
            self._last_lands_at = 0
            self._advance()

    def place_on(self, surface: Surface) -> None:
        if surface != self._surface:
            self._spoil(list(self._frame))
            self._surface = surface
            self._boxes = {}
            self._spoil(list(self._frame))

    def without_swinging_doors(self, lines: Lines) -> Lines:
        """Return the walls less the doors that an effect is drawing in their place."""
        swinging = np.zeros(len(lines.rows), bool)
        for cue in self._doors():
            swinging |= (lines.rows[:, :4] == (*cue.source, *cue.at)).all(axis=1)
        return replace(lines, rows=lines.rows[~swinging]) if swinging.any() else lines

    def paint(self, painter: QPainter, part: QRect, under_tokens: bool) -> None:
        """Draw what lies under the tokens, or over them, in a part of the picture."""
        for track, share in self._frame.items():
            wanted = track.part.under_tokens == under_tokens and self._box(track).intersects(part)
            if wanted and self._surface:
                painter.save()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                track.part.paint(painter, Placed(track.cue, self._surface), share)
                painter.restore()

    def _begin(self, beat: Beat, at: float) -> None:
        self._tracks = [
            track for track in self._tracks if not any(_replaces(cue, track.cue) for cue in beat)
        ]
        self._landing += [(at + IMPACT, cue) for cue in beat if cue.earlier]
        if sound := sound_of(beat):
            self._sounds.append((at + (IMPACT if sound == "hit" else 0), sound))
        for cue in sorted(beat, key=lambda each: bool(each.text)):  # words lie on top
            for part in PARTS[cue.kind]:
                start = at + part.delay
                if not self.reduced_motion:
                    self._tracks.append(_Track(cue, part, start, start + part.lasts, None))
                elif part.still is not None:
                    end = start + max(part.lasts, _STILL_TIME)
                    self._tracks.append(_Track(cue, part, start, end, part.still))

    def _advance(self) -> None:
        """Bring the frame up to the clock, and spoil the parts of the picture that change."""
        now = self.clock.now
        doors = self._doors()
        while self._waiting and self._next_at <= now:
            beat = self._waiting.pop(0)
            self._begin(beat, self._next_at)
            if not _is_banner(beat):
                self._last_lands_at = self._next_at + IMPACT
                self._next_at += self._between
        self._tracks = [track for track in self._tracks if track.end > now]
        before = self._frame
        self._frame = {track: track.share(now) for track in self._tracks if track.start <= now}
        self._spoil(
            [each for each in before | self._frame if before.get(each) != self._frame.get(each)]
        )
        self._boxes = {track: box for track, box in self._boxes.items() if track in self._frame}
        self._land(now)
        self._sound(now)
        self.clock.keep_ticking(self.playing)
        if doors != self._doors():
            self.doors_changed.emit()

    def _land(self, now: float) -> None:
        """Bring `vitals` up to the clock: each one's are those before the next blow at them."""
        self._landing = [(when, cue) for when, cue in self._landing if when > now]
        coming = [cue for _, cue in self._landing] + [cue for beat in self._waiting for cue in beat]
        vitals = {each.look.name: each for cue in reversed(coming) for each in cue.earlier}
        is_under_way = bool(self._tracks) and now < self._last_lands_at
        blows_to_come = is_under_way or not all(map(_is_banner, self._waiting))
        if (vitals, blows_to_come) != (self.vitals, self.blows_to_come):
            self.vitals = vitals
            self.blows_to_come = blows_to_come
            self.vitals_changed.emit()

    def _sound(self, now: float) -> None:
        due = [sound for when, sound in self._sounds if when <= now]
        self._sounds = [(when, sound) for when, sound in self._sounds if when > now]
        for sound in due:
            self.sounded.emit(sound)

    def _doors(self) -> list[Cue]:
        return [track.cue for track in self._frame if track.cue.kind in _DOORS]

    def _spoil(self, tracks: Sequence[_Track]) -> None:
        for track in tracks:
            self.spoiled.emit(self._box(track))

    def _box(self, track: _Track) -> QRect:
        if self._surface is None:
            return QRect()
        if track not in self._boxes:
            box = track.part.box(Placed(track.cue, self._surface))
            self._boxes[track] = box.toAlignedRect().adjusted(-2, -2, 2, 2)
        return self._boxes[track]


def _is_banner(beat: Beat) -> bool:
    return beat[0].kind == "banner"


def _replaces(new: Cue, old: Cue) -> bool:
    """Return whether a cue ends an earlier one: that door's swing, or words on that token."""
    if (new.source, new.at) != (old.source, old.at):
        return False
    return new.kind in _DOORS if old.kind in _DOORS else bool(new.text and old.text)
