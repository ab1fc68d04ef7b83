"""Shows one page or picture of a PDF, and lets the GM drag a box round text on a page."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from ui.kit import theme
from vtt.geometry.rasters import Box
from vtt.importers.pdf_words import PageWords

_MARGIN = 12
_LEAST_DRAG = 4  # pixels


class PageView(QWidget):
    """A page as large as fits, on which the words in a dragged box are marked."""

    selected = Signal(object)  # a box in the page's points, or None
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.words: PageWords | None = None  # None for a picture
        self._image = QImage()
        self._message = ""
        self._start: QPointF | None = None  # of a drag, on the screen
        self._box: Box | None = None
        self.setAccessibleName("Page")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(260, 260)

    def show_image(self, image: QImage, words: PageWords | None) -> None:
        self._image = image
        self.words = words
        self.setCursor(Qt.CursorShape.CrossCursor if words else Qt.CursorShape.ArrowCursor)
        self.update()

    def show_message(self, message: str) -> None:
        self._message = message
        self.show_image(QImage(), None)

    def select(self, box: Box | None) -> None:
        self._start = None
        self._box = box
        self.update()
        self.selected.emit(box)

    def on_screen(self, x: float, y: float) -> QPointF:
        """Return where a point of the page is in this widget."""
        return self._place.topLeft() + QPointF(x, y) * self._scale

    @property
    def _place(self) -> QRectF:
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        shape = QSizeF(self.words.width, self.words.height) if self.words else self._image.size()
        place = QRectF()
        place.setSize(QSizeF(shape).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        return place

    @property
    def _scale(self) -> float:
        return self._place.width() / self.words.width if self.words else 1

    def _box_on_screen(self, box: Box) -> QRectF:
        return QRectF(self.on_screen(box[0], box[1]), self.on_screen(box[2], box[3]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.words and event.button() == Qt.MouseButton.LeftButton:
            self._start = event.position()
            self._box = None
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._start is None or (event.position() - self._start).manhattanLength() < _LEAST_DRAG:
            return
        dragged = QRectF(self._start, event.position()).normalized()
        first = (dragged.topLeft() - self._place.topLeft()) / self._scale
        last = (dragged.bottomRight() - self._place.topLeft()) / self._scale
        # A drag along one line has no height, and is meant to take that line.
        grown = max(0, 10 - (last.y() - first.y())) / 2
        self._box = first.x(), first.y() - grown, last.x(), last.y() + grown
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._start is not None:
            self.select(self._box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.words and event.matches(QKeySequence.StandardKey.SelectAll):
            self.select((0, 0, self.words.width, self.words.height))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.INK))
            painter.drawRoundedRect(self.rect(), 8, 8)
            if self._image.isNull():
                painter.setPen(QColor(theme.MUTED))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self._message)
                return
            painter.drawImage(self._place, self._image)
            if self.words and self._box:
                self._paint_selection(painter, self.words, self._box)

    def _paint_selection(self, painter: QPainter, words: PageWords, box: Box) -> None:
        marker = QColor(theme.ACCENT)
        marker.setAlpha(95)
        for word in words.within(box):
            painter.fillRect(self._box_on_screen(word.box), marker)
        painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(self._box_on_screen(box), 3, 3)
