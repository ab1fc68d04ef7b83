"""The players' window: their picture, through the display's lens."""

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from ui.players.corners import CornerHandles
from ui.players.full_screen import fill_screen, fills_screen, give_back_space, leave_full_screen
from ui.players.gestures import Gestures, is_from_touch_screen
from ui.players.lens import SQUARE, Lens
from ui.players.patterns import draw_pattern
from ui.players.screen import PlayersScreen
from ui.render.map_pictures import MapArt

_WORTH_ENLARGING = 1.2  # times; for less, the window would lose more than a screen gained


class PlayersWindow(QWidget):
    """Shows the players' picture or the test pattern: turned, squared up and dimmed."""

    closed = Signal()
    _allows_touch = False
    _takes_touch = False  # it is allowed, and no test pattern is up

    def __init__(self, art: MapArt) -> None:
        super().__init__()
        self.lens = Lens()
        self._to_window = QTransform()  # from the picture
        self.picture = PlayersScreen(art, self)
        self.gestures = Gestures(self, self.picture)
        self.handles = CornerHandles(self)
        self.handles.hide()
        self._pattern: QImage | None = None
        self._fine_size: QSize | None = None
        self._enlargement = 1.0  # of the picture, against the window's own pixels
        self.setWindowTitle("Players · Lantern Table")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setPalette(QColor("black"))
        self.resize(960, 540)
        self.picture.spoiled.connect(self._repaint_part)

    @property
    def pixels(self) -> QSize:
        """Its size in device pixels."""
        return (self.size().toSizeF() * self.devicePixelRatioF()).toSize()

    @property
    def true_cell(self) -> float:
        """A cell's width in the picture at true scale, or 0 until the display is calibrated."""
        return self.lens.cell * self._enlargement

    def draw_finely_for(self, size: QSize | None) -> None:
        """Have the picture drawn sharp enough for a screen of that size, if the window is less."""
        if size != self._fine_size:
            self._fine_size = size
            self.set_lens(self.lens, self._pattern is not None)

    def set_lens(self, lens: Lens, pattern: bool) -> None:
        """Apply a lens, and show the test pattern or the picture."""
        self.lens = lens
        shrink = 1 / self.devicePixelRatioF()
        own_size = lens.picture_size(self.pixels).expandedTo(QSize(1, 1))
        size = own_size if pattern else _enlarged(own_size, self._fine_size)
        self._enlargement = size.width() / own_size.width()
        self._to_window = (
            QTransform.fromScale(1 / self._enlargement, own_size.height() / size.height())
            * lens.transform(self.pixels)
            * QTransform.fromScale(shrink, shrink)
        )
        self.gestures.set_lens(self._to_window, lens.pixels_a_mm)
        if size != self.picture.size:
            self.gestures.abandon_all()
        self.picture.resize(size, self.true_cell)
        self._pattern = draw_pattern(size, lens) if pattern else None
        self.handles.setGeometry(self.rect())
        self.handles.display(lens)
        self.handles.setVisible(pattern)
        hidden = fills_screen(self) and not pattern
        self.setCursor(Qt.CursorShape.BlankCursor if hidden else Qt.CursorShape.ArrowCursor)
        self.allow_touch(self._allows_touch)
        self.update()

    def allow_touch(self, allowed: bool) -> None:
        """Report gestures or not. While it does, no touch takes the keyboard from the GM."""
        self._allows_touch = allowed
        takes_touch = allowed and self._pattern is None
        if takes_touch == self._takes_touch:
            return
        self._takes_touch = takes_touch
        self.gestures.abandon_all()
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents, takes_touch)
        was_visible = self.isVisible()
        place = self.geometry()
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus, takes_touch)  # which hides it
        if was_visible and self.windowState() == Qt.WindowState.WindowNoState:
            self.setGeometry(place)  # or it can come back higher, its title bar off the screen
        self.setVisible(was_visible)

    def image(self) -> QImage:
        return self._pattern or self.picture.image()

    def paintEvent(self, event: QPaintEvent) -> None:
        to_window = self._to_window
        keystone = self.lens.corners != SQUARE
        back = to_window.inverted()[0]
        image = self.image()
        with QPainter(self) as painter:
            if keystone or self.devicePixelRatioF() % 1:
                painter.fillRect(event.rect(), Qt.GlobalColor.black)
            painter.setTransform(to_window)
            is_resampled = keystone or self._enlargement != 1
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_resampled)
            # Past the horizon of a strong keystone, a part's corners would map to nonsense.
            whole = keystone and event.rect().width() > self.width() // 2
            part = back.mapRect(QRectF(event.rect())).toAlignedRect().adjusted(-2, -2, 2, 2)
            part = image.rect() if whole else part & image.rect()
            painter.drawImage(part, image, part)
            if self.lens.brightness < 100:
                painter.resetTransform()
                painter.fillRect(
                    event.rect(), QColor(0, 0, 0, round(255 - 2.55 * self.lens.brightness))
                )

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.set_lens(self.lens, self._pattern is not None)
        return (self._takes_touch and self.gestures.take(event)) or super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_lens(self.lens, self._pattern is not None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if is_from_touch_screen(event):
            return
        if fills_screen(self):
            leave_full_screen(self)
        else:
            fill_screen(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            leave_full_screen(self)

    def closeEvent(self, event: QCloseEvent) -> None:
        give_back_space(self)
        super().closeEvent(event)
        self.closed.emit()

    def _repaint_part(self, part: QRect) -> None:
        self.update(self._to_window.mapRect(QRectF(part)).toAlignedRect().adjusted(-2, -2, 2, 2))


def _enlarged(size: QSize, wanted: QSize | None) -> QSize:
    """Return a size of the same shape that fits the wanted one, if that is much larger."""
    fitted = size.scaled(wanted or size, Qt.AspectRatioMode.KeepAspectRatio)
    return fitted if fitted.width() >= _WORTH_ENLARGING * size.width() else size
