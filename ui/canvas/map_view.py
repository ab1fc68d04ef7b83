"""A map with tokens and a camera. Both windows are one of these; neither is given a campaign."""

from PySide6.QtCore import QEvent, QMargins, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from ui.canvas.art import MapArt
from ui.canvas.backdrop import Backdrop
from ui.canvas.pieces import Pieces, Sizing
from vtt.grid import Point
from vtt.view import Cover, Ground

_ROOM = 500_000  # the camera may go this far past the picture, in the scene's pixels
_LARGEST_CELL = 600


class MapView(QGraphicsView):
    camera_moved = Signal()
    steered = Signal()  # by a person

    def __init__(self, art: MapArt, opaque_fog: bool, name_size: int) -> None:
        super().__init__()
        self._scene = QGraphicsScene(-_ROOM, -_ROOM, 2 * _ROOM, 2 * _ROOM, self)
        self._scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setScene(self._scene)
        self.setInteractive(False)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.pieces = Pieces(self._scene, name_size)
        self.backdrop = Backdrop(art, opaque_fog)
        self.zoom = 1.0
        self._centre = QPointF()
        self._framed: QRectF | None = (
            None  # kept in view through resizes, until the camera is moved
        )
        self._image: tuple[QTransform, QImage] | None = None
        self._grip: QPointF | None = None
        self._panned = False
        art.ready.connect(self.redraw)

    def show_ground(self, ground: Ground | None, cover: Cover | None) -> None:
        """Picture and fog change together, so no frame has one without the other."""
        if (ground, cover) != (self.backdrop.ground, self.backdrop.cover):
            self.backdrop.ground, self.backdrop.cover = ground, cover
            self._size_pieces()
            self.redraw()

    @property
    def in_view(self) -> QRectF:
        return self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    @property
    def camera(self) -> QRectF:
        """What to frame to get this view back, in a window of any shape."""
        return self._framed or self.in_view

    def frame(self, box: QRectF | None = None) -> None:
        """Fits that part of the scene, or all of it."""
        if ground := self.backdrop.ground:
            box = box or QRectF(0, 0, ground.width, ground.height)
            room = self.viewport().size()
            self._look(box.center(), min(room.width() / box.width(), room.height() / box.height()))
            self._framed = box

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """What is under `at` stays under it."""
        middle = QRectF(self.viewport().rect()).center()
        away = QPointF() if at is None else at - middle
        zoom = self._bounded(self.zoom * factor)
        self._look(self._centre + away / self.zoom - away / zoom, zoom)
        self.steered.emit()

    def bring_into_view(self, point: Point) -> None:
        if not self.viewport().rect().adjusted(20, 20, -20, -20).contains(self.on_screen(point)):
            self._look(QPointF(*point), self.zoom)

    def in_scene(self, position: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(position)

    def on_screen(self, point: Point) -> QPoint:
        return self.mapFromScene(QPointF(*point))

    def starts_pan(self, event: QMouseEvent) -> bool:
        return True

    def clicked_without_panning(self, event: QMouseEvent) -> None:
        pass

    @property
    def panning(self) -> bool:
        return self._grip is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.starts_pan(event):
            self._grip, self._panned = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        moved = event.position() - self._grip
        if self._panned or moved.manhattanLength() >= QApplication.startDragDistance():
            self._grip, self._panned = event.position(), True
            self._look(self._centre - moved / self.zoom, self.zoom)
            self.steered.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._grip is not None and not self._panned
        self._grip = None
        if clicked:
            self.clicked_without_panning(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.2 ** (event.angleDelta().y() / 120), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._framed:
            self.frame(self._framed)
        else:
            self._look(self._centre, self.zoom)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        ratio = self.devicePixelRatioF()
        to_screen = self.viewportTransform() * QTransform.fromScale(ratio, ratio)
        if self._image is None or self._image[0] != to_screen:
            size = (self.viewport().size().toSizeF() * ratio).toSize().grownBy(QMargins(0, 0, 1, 1))
            image = self.backdrop.render(size, to_screen)
            image.setDevicePixelRatio(ratio)
            self._image = to_screen, image
        painter.save()
        painter.resetTransform()
        painter.drawImage(0, 0, self._image[1])
        painter.restore()

    def _bounded(self, zoom: float) -> float:
        if (ground := self.backdrop.ground) is None:
            return 1.0
        return min(
            max(zoom, 100 / max(ground.width, ground.height)), _LARGEST_CELL / ground.grid.cell
        )

    def _look(self, centre: QPointF, zoom: float) -> None:
        if ground := self.backdrop.ground:  # the map can never be panned out of sight
            x, y = min(max(centre.x(), 0), ground.width), min(max(centre.y(), 0), ground.height)
            centre = QPointF(x, y)
        self._centre, self.zoom, self._framed = centre, self._bounded(zoom), None
        self.setTransform(QTransform.fromScale(self.zoom, self.zoom))
        self.centerOn(centre)
        self._size_pieces()
        self.redraw()
        self.camera_moved.emit()

    def _size_pieces(self) -> None:
        if ground := self.backdrop.ground:
            self.pieces.restyle(Sizing(ground.grid.cell, self.zoom, self.devicePixelRatioF()))

    def redraw(self) -> None:
        self._image = None
        self.viewport().update()
