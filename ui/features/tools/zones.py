"""Picking up an area that stays on the map, and moving, turning and stretching it."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygon
from PySide6.QtWidgets import QApplication

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool
from ui.features.tools.doors import door_at
from ui.features.tools.map_tool import MapTool
from ui.features.tools.select import SelectTool
from ui.features.tools.zone_bar import TURN, ZoneBar
from ui.kit import theme
from ui.kit.keys import ARROWS, DELETE
from ui.render.zone_art import is_on_rim, label_boxes, labelled, paint_label, paint_zones
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.zones import footprint_among, footprint_of
from vtt.drawables.gm import GmZoneView
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.geometry.reshaping import handle_of, pulled_to, turned
from vtt.operations import zones
from vtt.records.zones import Zone
from vtt.views.zones import gm_zone

_RIM_REACH = 4  # screen pixels
_HANDLE = 6  # its radius, in screen pixels
_TURN_KEYS = {Qt.Key.Key_Comma: -TURN, Qt.Key.Key_Period: TURN}


def zone_at(view: GmCanvas, at: Point) -> GmZoneView | None:
    """Return the zone whose label is at a point, or else whose edge is, but for under a token."""
    content = view.backdrop.content
    drawn = labelled(reversed(content.lines.zones))
    if not (drawn and content.ground) or view.pieces.at(QPointF(*at)):
        return None
    to_screen = view.viewportTransform()
    cell = content.ground.grid.cell * view.zoom
    point = QPointF(*at)
    labels = label_boxes(drawn, to_screen, cell)
    named = (each for each, box in labels if box.contains(to_screen.map(point)))
    edged = (each for each in drawn if is_on_rim(each, point, _RIM_REACH / view.zoom))
    return next(named, None) or next(edged, None)


class ZoneTool(MapTool):
    """The tool that is in use while a zone is selected. A press on anything else puts it down."""

    hint = "Drag the area, or its handle · Arrows move it, comma and full stop turn it · H hides it"
    takes_delete = True
    takes_arrows = True

    def __init__(
        self, live: LiveCampaign, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._selected: int | None = None
        self._grip: Point | None = None  # where the press was
        self._by_handle = False
        self._preview: AreaTemplate | None = None
        self.options = self.bar = ZoneBar(live, focus)
        self.bar.reshaped.connect(self._reshape)
        self.bar.turned.connect(self._turn)
        self.bar.dismissed.connect(leave)
        for signal in (live.changed, focus.selection_changed, focus.scene_changed):
            signal.connect(self._follow)

    @property
    def selected(self) -> Zone | None:
        zone = self._live.campaign.maybe(Zone, self._selected)
        return zone if zone and zone.scene_id == self._focus.scene_id else None

    def box_in_hand(self) -> QRect:
        """Return where on the screen the selected zone is, with its handle, if this is in use."""
        zone = self.selected if self._view.tool is self else None
        if zone is None:
            return QRect()
        corners = [self._view.on_screen(each) for each in self._shape_of(zone).corners.tolist()]
        return QPolygon(corners).boundingRect().adjusted(-_HANDLE, -_HANDLE, _HANDLE, _HANDLE)

    def select(self, zone_id: int) -> None:
        self._focus.select([])
        self._selected = zone_id
        self._follow()

    def _follow(self) -> None:
        """Show the selected zone as it is, or put the tool down if that is gone or a token is."""
        if self._view.tool is not self:
            return
        if self._focus.selected or not self.selected:
            self._leave()
        else:
            self.bar.display(self.selected)
            self._view.viewport().update()

    def _shape_of(self, zone: Zone) -> AreaTemplate:
        return footprint_of(self._live.campaign.board(zone.scene_id), zone).shape

    def press(self, pointer: Pointer) -> None:
        """Take hold of the handle or of a zone. Any other press is the select tool's."""
        zone = self.selected
        shape = zone and self._shape_of(zone)
        away = math.dist(handle_of(shape), pointer.at) * self._view.zoom if shape else math.inf
        self._by_handle = away <= _HANDLE + 3
        if self._by_handle:
            self._grip = pointer.at
        elif other := zone_at(self._view, pointer.at):
            self.select(other.id)
            self._grip = pointer.at
        elif zone and self._is_on_its_ground(zone, pointer.at):
            self._grip = pointer.at
        else:
            self._leave()
            self._view.tool.press(pointer)

    def _is_on_its_ground(self, zone: Zone, at: Point) -> bool:
        footprint = footprint_of(self._live.campaign.board(zone.scene_id), zone)
        return footprint.has(at) and not self._view.pieces.at(QPointF(*at))

    def move(self, pointer: Pointer) -> None:
        """Preview the held zone where it would lie. With Alt, it does not keep to the grid."""
        zone = self.selected
        if self._grip is None or zone is None:
            return
        travelled = math.dist(self._grip, pointer.at) * self._view.zoom
        if not self._preview and travelled < QApplication.startDragDistance() / 2:
            return
        grid = self.scene_sight.scene.grid
        shape = self._shape_of(zone)
        across, down = pointer.at[0] - self._grip[0], pointer.at[1] - self._grip[1]
        if self._by_handle:
            is_free = pointer.alt or grid.kind == "none"
            self._preview = pulled_to(shape, pointer.at, 0 if is_free else grid.cell)
        elif pointer.alt:
            self._preview = shape.moved(across, down)
        else:
            x, y = grid.centre((0, 0))
            to_x, to_y = grid.snap((x + across, y + down))
            self._preview = shape.moved(to_x - x, to_y - y)
        self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        shape = self._preview
        self._drop_preview()
        if shape:
            self._reshape(shape, moves=not self._by_handle)

    def right_click(self, pointer: Pointer) -> None:
        self._leave()
        self._view.tool.right_click(pointer)

    def key(self, key: Qt.Key) -> bool:
        """Act on Del, H, the arrows, the keys that turn, or Esc. Return whether it was used."""
        zone = self.selected
        if zone is None or self._grip:
            return super().key(key)
        if key in DELETE:
            self._live.do(zones.delete_zone, zone.id)
        elif key == Qt.Key.Key_H:
            self._live.do(zones.change_zone, zone.id, hidden=not zone.hidden)
        elif key in _TURN_KEYS:
            self._turn(_TURN_KEYS[key])
        elif key in ARROWS:
            grid = self.scene_sight.scene.grid
            shape = self._shape_of(zone)
            x, y = grid.snap(shape.origin)
            to_x, to_y = grid.step((x, y), *ARROWS[key])
            self._reshape(shape.moved(to_x - x, to_y - y), moves=True)
        else:
            return super().key(key)
        return True

    @property
    def busy(self) -> bool:
        return self._grip is not None

    def cancel(self) -> None:
        """Drop the drag that is under way, or else the selection."""
        if self._grip is None:
            self.bar.display(None)
        self._drop_preview()

    def _drop_preview(self) -> None:
        self._grip = None
        self._preview = None
        self._view.viewport().update()

    def _turn(self, degrees: float) -> None:
        if (zone := self.selected) and zone.shape.kind != "circle":
            shape = self._shape_of(zone)
            self._reshape(turned(shape, degrees, shape.origin))

    def _reshape(self, shape: AreaTemplate, moves: bool = False) -> None:
        zone = self.selected
        if zone is None or shape == self._shape_of(zone):
            return
        if moves and zone.aura:
            self._live.refused.emit(f"{zone.name} goes with its caster, so move their token.")
        else:
            self.run_among_zones(partial(zones.reshape_zone, self._live.campaign, zone.id, shape))

    def paint(self, painter: QPainter) -> None:
        """Draw the selected zone's handle, and where a drag would leave the zone."""
        if (zone := self.selected) is None:
            return
        sight = self.scene_sight
        shape = self._preview or self._shape_of(zone)
        to_screen = self._view.viewportTransform()
        cell = sight.scene.grid.cell * self._view.zoom
        painter.save()
        painter.resetTransform()
        if self._preview:
            moved = gm_zone(sight.scene, zone, footprint_among(sight.scene, sight.walls, shape))
            paint_zones(painter, [moved], to_screen, cell, 1)
        painter.setPen(QPen(QColor(theme.ACCENT), 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon([to_screen.map(QPointF(*each)) for each in shape.corners.tolist()])
        for drawn, box in label_boxes(self._view.backdrop.content.lines.zones, to_screen, cell):
            if drawn.id == zone.id:  # again, over the dashes
                paint_label(painter, drawn, box, cell, 1)
        painter.setPen(QPen(QColor(theme.INK), 2))
        painter.setBrush(QColor(theme.ACCENT))
        painter.drawEllipse(to_screen.map(QPointF(*handle_of(shape))), _HANDLE, _HANDLE)
        painter.restore()


class ZonePicker(Tool):
    """The layer over the select tool that takes a press on a zone's label or edge."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, view: GmCanvas, pick: Callable[[int], None]
    ) -> None:
        self._live = live
        self._focus = focus
        self._view = view
        self._pick = pick
        view.over_tools.append(self)

    def grabs(self, pointer: Pointer) -> bool:
        """Return whether a press here is for a zone. A door on its edge comes first."""
        scene = self._focus.map
        if not (scene and isinstance(self._view.tool, SelectTool)) or pointer.shift:
            return False
        if zone_at(self._view, pointer.at) is None:
            return False
        return not door_at(self._live.campaign.sight(scene.id), pointer.at, self._view.zoom)

    def press(self, pointer: Pointer) -> None:
        if zone := zone_at(self._view, pointer.at):
            self._pick(zone.id)
            self._view.tool.press(pointer)

    def move(self, pointer: Pointer) -> None:
        self._view.tool.move(pointer)

    def release(self, pointer: Pointer) -> None:
        self._view.tool.release(pointer)

    def right_click(self, pointer: Pointer) -> None:
        if zone := zone_at(self._view, pointer.at):
            self._pick(zone.id)
