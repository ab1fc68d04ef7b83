"""The backdrop as last drawn. A pan scrolls it, and a change redraws only where it shows."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPixmap, QRegion, QTransform

from ui.render.backdrop import Backdrop

_MOST_PARTS = 12


class BackdropCache:
    """In device pixels."""

    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop = backdrop
        self._pixmap = QPixmap()
        self.to_screen: QTransform | None = None
        self._stale: list[QRect] = []

    def discard(self) -> None:
        self.to_screen = None

    def invalidate(self, parts: Iterable[QRect]) -> list[QRect]:
        """Gives all that is now out of date, with parts that overlap joined."""
        for part in parts:
            part = part.intersected(self._pixmap.rect())
            while touching := [each for each in self._stale if each.intersects(part)]:
                for each in touching:
                    self._stale.remove(each)
                    part = part.united(each)
            self._stale += [part] * (not part.isEmpty())
            if len(self._stale) > _MOST_PARTS:
                self._stale = [self._pixmap.rect()]
                break
        return self._stale

    def fresh(self, size: QSize, to_screen: QTransform) -> QPixmap:
        if self._pixmap.size() != size:
            self._pixmap = QPixmap(size)
            self.to_screen = None
        if to_screen != self.to_screen:
            self._stale = self._moved(to_screen)
            self.to_screen = to_screen
            self._backdrop.look_ahead(self._pixmap.rect(), to_screen)
        self._pixmap.setDevicePixelRatio(self._backdrop.ratio)
        for part in self._stale:
            self._backdrop.paint(self._pixmap, part, to_screen)
        self._stale = []
        return self._pixmap

    def _moved(self, to_screen: QTransform) -> list[QRect]:
        whole = self._pixmap.rect()
        was = self.to_screen
        if was is None or was.m11() != to_screen.m11():
            return [whole]
        across, down = round(to_screen.dx() - was.dx()), round(to_screen.dy() - was.dy())
        if (across, down) != (to_screen.dx() - was.dx(), to_screen.dy() - was.dy()):
            return [whole]
        self._pixmap.scroll(across, down, whole)
        exposed = QRegion(whole).subtracted(QRegion(whole.translated(across, down)))
        return [*exposed, *(part.translated(across, down) & whole for part in self._stale)]  # type: ignore[misc]
