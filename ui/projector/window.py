"""The players' window. It is handed a players' view and nothing else, so it knows no secret."""

from PySide6.QtCore import QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from ui.canvas.art import MapArt
from ui.canvas.map_view import MapView
from ui.projector.overlays import paint_roll, paint_turns, turns_width
from vtt.view import PlayersView, PublicRoll


class PlayersWindow(MapView):
    closed = Signal()

    def __init__(self, art: MapArt) -> None:
        super().__init__(art, opaque_fog=True, name_size=14)
        self.view = PlayersView()
        self._moved_by_hand = False
        self._fitted: object = None
        self._roll: PublicRoll | None = None
        self._roll_shown = QTimer(self, interval=45_000, singleShot=True)
        self._roll_shown.timeout.connect(self.viewport().update)
        self.setWindowTitle("Players · Lantern Table")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        # Overlays stay put while the map scrolls, so Qt must not move their pixels along.
        self.setViewportUpdateMode(MapView.ViewportUpdateMode.FullViewportUpdate)
        self.resize(960, 540)
        self.steered.connect(self._leave_camera)

    def display(self, view: PlayersView) -> None:
        if view.roll and view.roll != self._roll:
            self._roll = view.roll
            self._roll_shown.start()
        self.view = view
        self.show_ground(view.ground, view.cover)
        self.pieces.show_only(view.pieces)
        if view.ground and view.ground != self._fitted:
            self._fitted, self._moved_by_hand = view.ground, False
        self._fit()
        self.viewport().update()

    def _fit(self) -> None:
        """Frames what is revealed, clear of the turn order, unless someone has moved the view."""
        if self._moved_by_hand or self.view.ground is None or self.view.cover is None:
            return
        cell = self.view.ground.grid.cell
        box = QRectF(
            *self.view.cover.open_box or (0, 0, self.view.ground.width, self.view.ground.height)
        )
        wider, taller = (
            max(cell, (16 * cell - box.width()) / 2),
            max(cell, (9 * cell - box.height()) / 2),
        )
        box.adjust(-wider, -taller, wider, taller)
        side = turns_width(self.view, self.viewport().rect())
        box.setLeft(box.left() - box.width() * side / max(1, self.viewport().width() - side))
        if box != self.camera:
            self.frame(box)

    def hold_on(self, box: QRectF | None) -> None:
        """None goes back to framing what is revealed."""
        self._moved_by_hand = box is not None
        if box is None:
            self._fit()
        else:
            self.frame(box)

    def _leave_camera(self) -> None:
        self._moved_by_hand = True

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.view.turns:
            paint_turns(painter, self.view, self.viewport().rect())
        if self.view.roll and self._roll_shown.isActive():
            paint_roll(painter, self.view.roll, self.viewport().rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Home:
            self.hold_on(None)
        elif event.key() == Qt.Key.Key_Escape:
            self.showNormal()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()
