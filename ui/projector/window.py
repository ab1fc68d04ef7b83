"""The players' window. It is handed a players' view and nothing else, so it knows no secret."""

from PySide6.QtCore import QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from ui.canvas.art import MapArt
from ui.canvas.backdrop import rect_of
from ui.canvas.map_view import MapView
from ui.projector.overlays import paint_roll, paint_turns, turns_width
from vtt.view import PlayersView, PublicRoll


class PlayersWindow(MapView):
    closed = Signal()

    def __init__(self, art: MapArt) -> None:
        super().__init__(art, for_gm=False, name_size=14)
        self.view = PlayersView()
        self._moved_by_hand = False
        self._fitted: object = None
        self._framing: QRectF | None = None
        self._roll: PublicRoll | None = None
        self._roll_shown = QTimer(self, interval=45_000, singleShot=True)
        self._roll_shown.timeout.connect(self.viewport().update)
        self.setWindowTitle("Players · Lantern Table")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.resize(960, 540)
        self.steered.connect(self._leave_camera)

    def display(self, view: PlayersView) -> None:
        if view.roll and view.roll != self._roll:
            self._roll = view.roll
            self._roll_shown.start()
        before, self.view = self.view, view
        self.show_ground(view.ground, view.cover, view.lines)
        self.pieces.show_only(view.pieces)
        if view.ground and view.ground != self._fitted:
            self._fitted, self._moved_by_hand, self._framing = view.ground, False, None
        self._fit()
        if (before.round, before.turns, before.roll) != (view.round, view.turns, view.roll):
            self.viewport().update()

    def _fit(self, afresh: bool = False) -> None:
        """Frames what shows, clear of the turn order, unless someone has moved the view.

        It holds still while that stays in the frame, or the map would jump at every step.
        """
        ground, cover = self.view.ground, self.view.cover
        if self._moved_by_hand or ground is None or cover is None:
            return
        cell, whole = ground.grid.cell, QRectF(0, 0, ground.width, ground.height)
        shown = rect_of(cover.open_box).intersected(whole) if cover.open_box else whole
        wider = max(cell, (16 * cell - shown.width()) / 2)
        taller = max(cell, (9 * cell - shown.height()) / 2)
        box, was = shown.adjusted(-wider, -taller, wider, taller), self._framing
        side = turns_width(self.view, self.viewport().rect())
        clear = self.in_view.adjusted(side / self.zoom, 0, 0, 0)
        roomy = was and was.width() * was.height() > 1.5 * box.width() * box.height()
        if afresh or was is None or roomy or not clear.contains(shown):
            self._framing = QRectF(box)
            box.setLeft(box.left() - box.width() * side / max(1, self.viewport().width() - side))
            self.frame(box)

    def hold_on(self, box: QRectF | None) -> None:
        """None goes back to framing what is revealed."""
        self._moved_by_hand = box is not None
        if box is None:
            self._fit(afresh=True)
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
        self._fit(afresh=True)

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
