"""The cross-fade from one of the players' pictures to the next."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal
from PySide6.QtGui import QImage, QPainter

from vtt.drawables.players import PlayersView

_SCENE_TIME = 700  # ms
_CAST_TIME = 250


def fade_time(before: PlayersView, now: PlayersView, is_new_scene: bool) -> int:
    """Return for how many milliseconds one view fades into the next, or 0 for a cut."""
    if not (before.ground and now.ground):
        return 0
    if is_new_scene:
        return _SCENE_TIME
    if not (before.stage and now.stage) or takes_back(before, now):
        return 0
    if before.ground.picture != now.ground.picture:
        return _SCENE_TIME
    return _CAST_TIME if before.stage != now.stage else 0


def takes_back(before: PlayersView, now: PlayersView) -> bool:
    """Return whether the screen or someone on it has been hidden, which no fade may draw out."""
    remaining = {piece.id for piece in now.pieces}
    return now.ground is None or any(piece.id not in remaining for piece in before.pieces)


class CrossFade(QObject):
    """Blends a picture that the players have already seen into the present one.

    It has only those two finished pictures, so no frame can show what neither does.
    """

    stepped = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._old: QImage | None = None
        self._blend: QImage | None = None
        self._share = QVariantAnimation(self, easingCurve=QEasingCurve(QEasingCurve.Type.InOutSine))
        self._share.setStartValue(0.0)
        self._share.setEndValue(1.0)
        self._share.valueChanged.connect(self.stepped)
        self._share.finished.connect(self.stop)

    @property
    def running(self) -> bool:
        return self._old is not None

    def start(self, shown: QImage, milliseconds: int) -> None:
        """Fade from the picture that was last drawn, or from the blend if one is on the screen."""
        self._share.stop()
        self._old = (self._blend or shown).copy()
        self._share.setDuration(milliseconds)
        self._share.start()

    def stop(self) -> None:
        if self.running:
            self._share.stop()
            self._old = None
            self._blend = None
            self.stepped.emit()

    def over(self, new: QImage) -> QImage:
        """Return what is on the screen now, on the way to a new picture."""
        if self._old is None:
            return new
        if self._blend is None:
            self._blend = QImage(new.size(), new.format())
        with QPainter(self._blend) as painter:
            painter.drawImage(0, 0, self._old)
            painter.setOpacity(self._share.currentValue())
            painter.drawImage(0, 0, new)
        return self._blend
