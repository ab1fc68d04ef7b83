"""Placing, moving and aiming the map's lights."""

import math
from collections.abc import Callable
from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.lamp_form import LAMPS, LampForm
from ui.features.tools.map_tool import MapTool
from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.keys import DELETE
from ui.kit.widgets import row
from ui.render.wall_art import badge
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations import lights
from vtt.queries.lights import lamp_of
from vtt.records.scenes import Ambient, Light
from vtt.text.key_names import native_keys

_BADGE_RADIUS = 12  # screen pixels


class LightsTool(MapTool):
    """The tool that adds lights and edits the selected one."""

    hint = native_keys(
        "Click adds a light · Drag moves it · Shift+drag aims it · Double-click puts it out"
    )
    cursor = Qt.CursorShape.CrossCursor
    shows_walls = True
    shows_light = True
    takes_delete = True
    fog = 0.8

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        commands: Commands,
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._selected: int | None = None
        self._dragged: Light | None = None
        self._grip = 0.0, 0.0  # from the pointer to the light that it drags
        self._just_added = False
        self._aiming = False
        self.options = QWidget()
        self.form = LampForm(self.options)
        self.form.display(LAMPS["Torch"])
        times = (commands.button(each, each.capitalize(), "option") for each in get_args(Ambient))
        self.options.setLayout(row(*times, *self.form.parts, self.form.flicker, spacing=5))
        self.form.changed.connect(lambda: live.do(self._apply_form))
        for entry in (self.form.bright, self.form.dim, self.form.cone):
            entry.returnPressed.connect(focus.map_wanted)
        live.lights_changed.connect(self._show_selected)

    @property
    def selected(self) -> Light | None:
        light = self._live.campaign.maybe(Light, self._selected)
        return light if light and light.scene_id == self._focus.scene_id else None

    @property
    def busy(self) -> bool:
        return self.selected is not None

    def press(self, pointer: Pointer) -> None:
        """Take hold of the light under the pointer, or add one. Shift aims the selected one."""
        light = self.selected if pointer.shift else self._light_at(pointer)
        self._just_added = light is None
        self._aiming = pointer.shift
        if light is None and self.scene_sight.scene.holds(pointer.at):
            scene_id = self.scene_sight.scene.id
            light = self._live.do(
                lambda campaign: lights.add_light(campaign, scene_id, pointer.at, self.form.lamp())
            )
        self._selected = light.id if light else None
        self._dragged = light
        if light:
            self._grip = light.x - pointer.at[0], light.y - pointer.at[1]
        self._show_selected()

    def move(self, pointer: Pointer) -> None:
        """Preview the held light in its new place or direction."""
        if (light := self._dragged) is None:
            return
        x, y = pointer.at
        at = x + self._grip[0], y + self._grip[1]
        if self._aiming:
            self._dragged = replace(
                light, direction=math.degrees(math.atan2(y - light.y, x - light.x))
            )
        elif self.scene_sight.scene.holds(at) and math.dist(at, light.at) > 1e-6:
            self._dragged = replace(light, x=at[0], y=at[1])
        self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        if light := self._dragged:
            self._dragged = None
            self._live.do(lights.move_light, light.id, light.at, light.direction)

    def double_click(self, pointer: Pointer) -> None:
        if not self._just_added and (light := self._light_at(pointer)):
            self._live.do(lights.switch_light, light.id)

    def key(self, key: Qt.Key) -> bool:
        if key in DELETE and self.selected:
            self._live.do(lights.delete_light, self.selected.id)
            return True
        return super().key(key)

    def cancel(self) -> None:
        self._selected = None
        self._dragged = None
        self._view.viewport().update()

    def paint(self, painter: QPainter) -> None:
        """Draw a badge on each light, and the reach of the selected one."""
        chosen = self._dragged or self.selected
        if chosen:
            _paint_reach(painter, chosen)
        to_screen = self._view.viewportTransform()
        ratio = self._view.devicePixelRatioF()
        painter.save()
        painter.resetTransform()
        for light in self._lights():
            light = chosen if chosen and chosen.id == light.id else light
            radius = _BADGE_RADIUS + 3 if light is chosen else _BADGE_RADIUS
            if light.on:
                pixmap = badge("lightbulb-on", light.color, round(radius * ratio))
            else:
                pixmap = badge("lightbulb-off", theme.FAINT, round(radius * ratio))
            corner = to_screen.map(QPointF(*light.at)) - QPointF(radius, radius)
            painter.drawPixmap(
                QRectF(corner.x(), corner.y(), 2 * radius, 2 * radius).toRect(), pixmap
            )
        painter.restore()

    def _lights(self) -> tuple[Light, ...]:
        return self._live.campaign.find(Light, scene_id=self._focus.scene_id)

    def _light_at(self, pointer: Pointer) -> Light | None:
        light = min(self._lights(), key=lambda each: math.dist(each.at, pointer.at), default=None)
        if light and math.dist(light.at, pointer.at) * self._view.zoom <= _BADGE_RADIUS:
            return light
        return None

    def _apply_form(self, campaign: Campaign) -> None:
        if light := self.selected:
            lights.change_light(campaign, light.id, self.form.lamp())

    def _show_selected(self) -> None:
        if light := self.selected:
            self.form.display(lamp_of(self._live.campaign, light))
        if self._view.tool is self:
            self._view.viewport().update()


def _paint_reach(painter: QPainter, light: Light) -> None:
    """Outline how far a light is bright, and how far it reaches at all."""
    outline(painter, theme.ACCENT)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    start = round(-16 * (light.direction + light.cone / 2))  # Qt counts sixteenths of a degree
    span = round(16 * light.cone)
    draw = painter.drawPie if light.cone < 360 else painter.drawArc
    for reach in (light.bright, light.reach):
        draw(QRectF(light.x - reach, light.y - reach, 2 * reach, 2 * reach), start, span)
