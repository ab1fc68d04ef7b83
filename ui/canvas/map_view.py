"""A map with tokens and a camera. It is not given a campaign."""

from PySide6.QtCore import QEvent, QMargins, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsScene, QGraphicsView, QWidget

from ui.kit.pan_and_zoom import PanAndZoom
from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.layers import MapContent
from ui.render.map_layers import GM_LAYERS
from ui.render.map_pictures import MapArt
from ui.render.overhead import Overhead
from ui.render.shown_tokens import ShownTokens
from ui.render.token_sprite import Sizing
from ui.render.weather.backdrop import WeatherBackdrop
from vtt.drawables.gm import GmTokenView
from vtt.geometry.grid import Point

_ROOM = 500_000  # the camera may go this far past the picture, in the scene's pixels
_LARGEST_CELL = 600
_CORNER = 10  # pixels; no rounded corner of a floating panel is larger


class MapView(QGraphicsView):
    """The GM's map as a widget that pans and zooms."""

    camera_moved = Signal()

    def __init__(self, art: MapArt) -> None:
        self._gestures: PanAndZoom | None = None  # Qt sends events before it can be made
        super().__init__()
        self._scene = QGraphicsScene(-_ROOM, -_ROOM, 2 * _ROOM, 2 * _ROOM, self)  # it stays empty
        self.setScene(self._scene)
        self.setInteractive(False)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontSavePainterState)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.pieces = ShownTokens[GmTokenView](self._repaint_tokens)
        self.backdrop = Backdrop(art, GM_LAYERS)
        self._cache = WeatherBackdrop(self.backdrop, self, self._repaint_part, for_players=False)
        self._overhead = Overhead(art, self._blit)
        self.zoom = 1.0
        self._centre = QPointF()
        # Kept in view through resizes, until the camera is moved.
        self._framed: QRectF | None = None
        # A touchpad zooms in many small steps, so tokens are stretched until it stops.
        self._zoom_timer = QTimer(self, interval=120, singleShot=True)
        self._zoom_timer.timeout.connect(self._size_pieces)
        self._grip: QPointF | None = None
        self._panned = False
        self._being_painted = QRegion()
        # Dashes that a pan has painted in strips may not meet, so all is painted once it rests.
        self._rest_timer = QTimer(self, interval=120, singleShot=True)
        self._rest_timer.timeout.connect(self.viewport().update)
        self._is_sliding = False
        self._gestures = PanAndZoom(self.viewport())
        self._gestures.panned.connect(self._slide)
        self._gestures.zoomed.connect(self._zoom_step)
        self._gestures.interrupted.connect(self.drop_press)
        art.ready.connect(self.redraw)

    def show_content(self, content: MapContent) -> None:
        """Show that under the tokens, and repaint only where it differs."""
        for part in (*self._cache.show(content), *self._overhead.show_content(content)):
            self._repaint_part(part)
        self._size_pieces()

    def play_videos(self, plays: bool) -> None:
        """Let a moving map move, or hold its still, as it does at first."""
        self._cache.set_playing(plays)

    def update_around(self, part: QRectF | None, pixels: int = 1) -> None:
        """Repaint a part of the scene and so many pixels around it, or with None all of it."""
        if part is None:
            self.viewport().update()
            return
        box = self.viewportTransform().mapRect(part).toAlignedRect()
        self.viewport().update(box.adjusted(-pixels, -pixels, pixels, pixels))

    def _repaint_tokens(self, part: QRectF | None) -> None:
        self.update_around(part)

    def _repaint_part(self, part: QRect) -> None:
        """Repaint a part that is given in device pixels."""
        shrink = QTransform.fromScale(1 / self.backdrop.ratio, 1 / self.backdrop.ratio)
        self.viewport().update(shrink.mapRect(part).adjusted(-1, -1, 1, 1))

    @property
    def _to_screen(self) -> QTransform:
        """The transform from the scene to device pixels."""
        ratio = self.devicePixelRatioF()
        return self.viewportTransform() * QTransform.fromScale(ratio, ratio)

    @property
    def in_view(self) -> QRectF:
        return self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    @property
    def camera(self) -> QRectF:
        """What to frame to get this view back, in a window of any shape."""
        return self._framed or self.in_view

    def frame(self, box: QRectF | None = None) -> None:
        """Fit that part of the scene in the view, or all of it."""
        if ground := self.backdrop.ground:
            box = box or self.whole_view(QRectF(0, 0, ground.width, ground.height))
            room = self.viewport().size()
            self._look_at(
                box.center(), min(room.width() / box.width(), room.height() / box.height())
            )
            self._framed = box

    def whole_view(self, scene: QRectF) -> QRectF:
        """Return what to frame so that all of a scene is seen."""
        return scene

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """Zoom, keeping what is under `at` under it."""
        middle = QRectF(self.viewport().rect()).center()
        away = QPointF() if at is None else at - middle
        zoom = self._bounded_zoom(self.zoom * factor)
        self._look_at(self._centre + away / self.zoom - away / zoom, zoom)

    def bring_into_view(self, point: Point) -> None:
        if not self.viewport().rect().adjusted(20, 20, -20, -20).contains(self.on_screen(point)):
            self._look_at(QPointF(*point), self.zoom)

    def in_scene(self, position: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(position)

    def on_screen(self, point: Point) -> QPoint:
        return self.mapFromScene(QPointF(*point))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Repaint all when Qt scrolls, as for an arrow key. A pan sees to its own pixels."""
        super().scrollContentsBy(dx, dy)
        if not self._is_sliding:
            self.viewport().update()

    def pinned_parts(self) -> list[QRect]:
        """Return the parts of the viewport that may show something that does not pan with the map.

        All else is moved along by a pan, and is not painted again.
        """
        return [self.viewport().rect()]

    def starts_pan(self, event: QMouseEvent) -> bool:
        """Return whether that press begins a pan."""
        return True

    def clicked_without_panning(self, event: QMouseEvent) -> None:
        pass

    @property
    def panning(self) -> bool:
        return self._grip is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.starts_pan(event):
            self._grip = event.position()
            self._panned = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        moved = event.position() - self._grip
        if self._panned or moved.manhattanLength() >= QApplication.startDragDistance():
            self._grip = event.position()
            self._panned = True
            self._pan_to(self._centre - moved / self.zoom)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        self._grip = None
        if self._panned:
            self.viewport().update()  # dashes that were painted in strips may not meet
        else:
            self.clicked_without_panning(event)

    def drop_press(self) -> None:
        """Give up what a press began, since a second finger has made it a pan."""
        self._grip = None

    def viewportEvent(self, event: QEvent) -> bool:
        return bool(self._gestures and self._gestures.take(event)) or super().viewportEvent(event)

    def _slide(self, pixels: QPointF) -> None:
        self._pan_to(self._centre - pixels / self.zoom)
        self._rest_timer.start()

    def _zoom_step(self, factor: float, at: QPointF, goes_on: bool) -> None:
        if goes_on:
            self._zoom_timer.start()
        self.zoom_by(factor, at)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._framed:
            self.frame(self._framed)
        else:
            self._look_at(self._centre, self.zoom)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._being_painted = event.region()
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        painter.resetTransform()
        self._blit(painter, self._cache)
        painter.restore()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        self.pieces.paint(
            painter, self._being_painted, self.viewportTransform(), self._overhead.paint
        )

    def _blit(self, painter: QPainter, cache: BackdropCache) -> None:
        ratio = self.devicePixelRatioF()
        self.backdrop.ratio = self._overhead.backdrop.ratio = ratio
        size = (self.viewport().size().toSizeF() * ratio).toSize().grownBy(QMargins(0, 0, 1, 1))
        cache.paint(painter, size, self._to_screen)

    def _bounded_zoom(self, zoom: float) -> float:
        ground = self.backdrop.ground
        if ground is None:
            return 1.0
        return min(
            max(zoom, 100 / max(ground.width, ground.height)), _LARGEST_CELL / ground.grid.cell
        )

    def _look_at(self, centre: QPointF, zoom: float) -> None:
        self.zoom = self._bounded_zoom(zoom)
        self.setTransform(QTransform.fromScale(self.zoom, self.zoom))
        self._set_centre(centre)
        self._size_pieces()
        self.viewport().update()
        self.camera_moved.emit()

    def _pan_to(self, centre: QPointF) -> None:
        """Move the camera and the painted pixels with it, so that only what is new is painted."""
        viewport = self.viewport()
        before = self.viewportTransform()
        pinned = self.pinned_parts()
        self._is_sliding = True
        self._set_centre(centre)
        self._is_sliding = False
        now = self.viewportTransform()
        across = round(now.dx() - before.dx())
        down = round(now.dy() - before.dy())
        if viewport.rect() in pinned or self.devicePixelRatioF() % 1:
            viewport.update()
        else:
            uncovered = QRegion(viewport.rect())
            for overlay in self._overlays():
                uncovered -= QRegion(overlay.geometry().translated(-self.pos()))
                viewport.update(_showing_through(overlay).translated(overlay.pos() - self.pos()))
            # Qt moves no pixel of a part that another widget overlaps.
            for part in uncovered:  # type: ignore[attr-defined]
                viewport.scroll(across, down, part)
            for part in (*(each.translated(across, down) for each in pinned), *self.pinned_parts()):
                viewport.update(part)
        self.camera_moved.emit()

    def _overlays(self) -> list[QWidget]:
        """Return the widgets that may float over it."""
        parent = self.parentWidget()
        others = (each for each in parent.children() if each is not self) if parent else ()
        return [each for each in others if isinstance(each, QWidget) and each.isVisible()]

    def _set_centre(self, centre: QPointF) -> None:
        if ground := self.backdrop.ground:  # the map can never be panned out of sight
            x, y = min(max(centre.x(), 0), ground.width), min(max(centre.y(), 0), ground.height)
            centre = QPointF(x, y)
        self._centre = centre
        self._framed = None
        self.centerOn(centre)

    def _size_pieces(self) -> None:
        ground = self.backdrop.ground
        if ground and not self._zoom_timer.isActive():
            self.pieces.resize(Sizing(ground.grid.cell, self.zoom, self.devicePixelRatioF()))

    def redraw(self) -> None:
        self._cache.discard()
        self._overhead.cache.discard()
        self.viewport().update()


def _showing_through(overlay: QWidget) -> QRegion:
    """Return the part of an overlay where the map may be seen: of a panel, only its corners."""
    whole = overlay.rect()
    if not (isinstance(overlay, QFrame) and overlay.property("role") == "floating"):
        return QRegion(whole)
    level = QRegion(whole.adjusted(0, _CORNER, 0, -_CORNER))
    upright = QRegion(whole.adjusted(_CORNER, 0, -_CORNER, 0))
    return QRegion(whole) - level - upright
