"""What the players are showing on their scene: pings, ways and a few words. None of it is saved."""

from dataclasses import replace
from functools import partial
from itertools import cycle

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

from ui.media.pace import is_dragging
from ui.state.focus import Focus
from ui.state.marks import ping_animation
from vtt.drawables.values import Mark
from vtt.session.players_presenter import Presenter

_MOST_PINGS = 6  # at once, of those that have no name
_PING_STEPS_IN_A_DRAG = 8  # so that a ping takes few frames from the GM's hand
_BRIEF_TIME = 2500  # ms


class PlayersMarks(QObject):
    """The players' marks, each in a named slot. They are on the GM's map too, on their scene."""

    changed = Signal()

    def __init__(self, presenter: Presenter, focus: Focus, parent: QObject) -> None:
        super().__init__(parent)
        self._presenter = presenter
        self._focus = focus
        self.shown: dict[str, Mark] = {}
        self._ping_slots = cycle(f"player's ping {number}" for number in range(_MOST_PINGS))
        self._pings: dict[str, QVariantAnimation] = {}  # by slot

    @property
    def are_before_gm(self) -> bool:
        """Whether the players' scene is the one that the GM has in view."""
        return self._presenter.settings.scene_id == self._focus.scene_id

    def put(self, slot: str, mark: Mark | None) -> None:
        """Put a mark in a slot, in place of the one that was there. None empties it."""
        if mark == self.shown.get(slot):
            return
        if mark:
            self.shown[slot] = mark
        else:
            del self.shown[slot]
        self._focus.marks.put(slot, mark if self.are_before_gm else None)
        self.changed.emit()

    def put_briefly(self, slot: str, mark: Mark) -> None:
        """Put a mark in a slot for as long as a few words take to read."""
        self.put(slot, mark)
        QTimer.singleShot(_BRIEF_TIME, self, partial(self._take_back, slot, mark))

    def ping(self, mark: Mark) -> None:
        """Show a ping, which spreads and then goes.

        One with a name replaces that player's last, or one phone could slow the table with many.
        """
        slot = f"ping of {mark.label}" if mark.label else next(self._ping_slots)
        if slot not in self._pings:
            self._pings[slot] = ping_animation(self)
            self._pings[slot].valueChanged.connect(partial(self._spread, slot))
            self._pings[slot].finished.connect(partial(self.put, slot, None))
        self._pings[slot].stop()
        self.put(slot, mark)
        self._pings[slot].start()

    def clear(self) -> None:
        for animation in self._pings.values():
            animation.stop()
        for slot in list(self.shown):
            self.put(slot, None)

    def _spread(self, slot: str, age: float) -> None:
        if is_dragging():
            age = int(age * _PING_STEPS_IN_A_DRAG) / _PING_STEPS_IN_A_DRAG
        if ping := self.shown.get(slot):
            self.put(slot, replace(ping, age=age))

    def _take_back(self, slot: str, mark: Mark) -> None:
        if self.shown.get(slot) is mark:
            self.put(slot, None)
