"""The map on which a fight of the lab is watched."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QVariantAnimation
from PySide6.QtGui import QHelpEvent, QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QToolTip

from ui.canvas.map_view import MapView
from ui.kit.widgets import tip
from ui.render.layers import MapContent, rect_of
from ui.render.map_pictures import MapArt
from ui.render.mark_art import paint_mark
from vtt.drawables.values import Mark
from vtt.views.replay import ReplayViews

_MARK_TEXT = 13  # pixels high


class ReplayMap(MapView):
    """Shows one moment of a fight, without fog. It pans and zooms as the GM's map does."""

    def __init__(self, art: MapArt) -> None:
        super().__init__(art)
        self.setAccessibleName("The fight’s map")
        self.moves: dict[int, Mark] = {}
        self.aims: list[Mark] = []
        self._floor: int | None = None  # the id of the scene in view
        self._walking = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._walking.valueChanged.connect(self._walk)

    def display(self, views: ReplayViews, place: int, walk_for: int = 0) -> None:
        """Show a moment. Those who have moved walk there in so many milliseconds."""
        self._walking.stop()
        self._walk(1)
        scene_id = views.moments[place].board.scene.id
        is_new_floor = scene_id != self._floor
        self._floor = scene_id
        self.show_content(MapContent(views.ground(place), lines=views.lines(place)))
        self.pieces.show_only(views.pieces(place))
        if is_new_floor:
            self.frame(rect_of(views.field(place)))
        self.moves = views.moves(place)
        self.aims = views.aims(place)
        if walk_for and self.moves:
            self._walk(0)
            self._walking.setDuration(walk_for)
            self._walking.start()
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        """Name the token under the pointer and its conditions, which a crowd has no room for."""
        if isinstance(event, QHelpEvent):
            piece = self.pieces.at(self.in_scene(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), tip(piece.look.caption) if piece else "", self)
            return True
        return super().viewportEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """Draw the map, and on it, under the tokens, who has just gone where or aimed at whom."""
        super().drawBackground(painter, rect)
        painter.save()
        painter.resetTransform()
        for mark in (*self.moves.values(), *self.aims):
            paint_mark(painter, mark, self.viewportTransform(), _MARK_TEXT, self.viewport().size())
        painter.restore()

    def _walk(self, share: float) -> None:
        """Put each who has moved that share of the way along its path."""
        places = {}
        for token_id, mark in self.moves.items():
            path = QPainterPath()
            path.addPolygon(QPolygonF([QPointF(*at) for at in (mark.start, *mark.via, mark.end)]))
            point = path.pointAtPercent(share)
            places[token_id] = point.x(), point.y()
        self.pieces.preview(places if share < 1 else {})
