"""What the GM's hand is showing on the map: a ruler, a path, a ping. None of it is saved."""

from dataclasses import replace

from PySide6.QtCore import QObject, QVariantAnimation, Signal

from vtt.drawables.values import Mark

_PING_TIME = 1400  # ms


def ping_animation(parent: QObject) -> QVariantAnimation:
    """Return an animation of a ping's age."""
    animation = QVariantAnimation(parent, duration=_PING_TIME)
    animation.setStartValue(0.0)
    animation.setEndValue(1.0)
    return animation


class Marks(QObject):
    """The marks on the GM's map, each in a named slot."""

    changed = Signal(object, object)  # the mark as it was, and as it is; either may be None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: dict[str, Mark] = {}
        self._ping = ping_animation(self)
        self._ping.valueChanged.connect(self._spread)
        self._ping.finished.connect(lambda: self.put("ping", None))

    def put(self, slot: str, mark: Mark | None) -> None:
        """Put a mark in a slot, in place of the one that was there. None empties it."""
        before = self.shown.pop(slot, None)
        if mark:
            self.shown[slot] = mark
        if before != mark:
            self.changed.emit(before, mark)

    def ping(self, mark: Mark) -> None:
        """Show a ping, which spreads and then goes."""
        self._ping.stop()
        self.put("ping", mark)
        self._ping.start()

    def clear(self) -> None:
        for slot in list(self.shown):
            self.put(slot, None)

    def _spread(self, age: float) -> None:
        if ping := self.shown.get("ping"):
            self.put("ping", replace(ping, age=age))
