"""Thumbnails of the pictures on the GM's disk, made as they come into view."""

from collections import OrderedDict

from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPixmap

from rules.errors import Refusal
from ui.kit import theme
from ui.kit.fetcher import Fetcher

_MOST_KEPT = 1000


class Thumbnails(QObject):
    """Draws a file's thumbnail if it has it, and else has that made in the background."""

    ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._fetcher = Fetcher(self, _read, self._take)
        self._kept: OrderedDict[str, QPixmap] = OrderedDict()
        self.problems: dict[str, str] = {}  # by path, why a file has none

    def pixmap(self, path: str) -> QPixmap | None:
        if path in self._kept:
            self._kept.move_to_end(path)
        elif path not in self.problems:
            self._fetcher.want(path)
        return self._kept.get(path)

    def paint(self, painter: QPainter, room: QRect, path: str) -> None:
        """Draw a thumbnail as large as fits, or a sign that the file cannot be read."""
        if pixmap := self.pixmap(path):
            place = QRect(room)
            place.setSize(pixmap.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
            place.moveCenter(room.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(place, pixmap)
        elif path in self.problems:
            place = QRect(room)
            place.setSize(QSize(24, 24))
            place.moveCenter(room.center())
            theme.icon("image-broken-variant", theme.FAINT).paint(painter, place)

    def forget_wanted(self) -> None:
        """Make none of those that were asked for, since they have gone out of view."""
        self._fetcher.forget_wanted()

    def clear(self) -> None:
        """Forget all, since the files may have changed."""
        self._kept.clear()
        self.problems.clear()

    def close(self) -> None:
        self._fetcher.close()

    def _take(self, done: dict[str, QImage | Refusal]) -> None:
        for path, result in done.items():
            if isinstance(result, QImage):
                self._kept[path] = QPixmap.fromImage(result)
            else:
                self.problems[path] = str(result)
        while len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        self.ready.emit()


def _read(path: str) -> QImage:
    from vtt.importers.art_thumbnails import thumbnail_of

    return QImage.fromData(thumbnail_of(path))
