"""Placing, moving and sizing the sounds on a map."""

import math
from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from rules.errors import Refusal
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer
from ui.features.tools import sound_art
from ui.features.tools.map_tool import MapTool
from ui.features.tools.sound_bar import SoundBar
from ui.kit.keys import DELETE
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations import placed_sounds
from vtt.operations.placed_sounds import LONGEST_RANGE, SHORTEST_RANGE
from vtt.records.placed_sounds import PlacedSound
from vtt.records.sounds import Sound
from vtt.views.hearing import Heard

_RIM = 7  # screen pixels to either side of a ring, within which it can be taken hold of
_MOST_CAPTIONS = 12  # with more sounds, only the selected one and those that are heard have one


class SoundsTool(MapTool):
    """The tool that places sounds and edits the selected one. Only it shows them."""

    hint = "Click places a sound · Drag moves it · Drag its ring sizes it · Double-click: off or on"
    cursor = Qt.CursorShape.CrossCursor
    shows_walls = True
    takes_delete = True

    def __init__(
        self, live: LiveCampaign, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._selected: int | None = None
        self._dragged: PlacedSound | None = None
        self._grip = 0.0, 0.0  # from the pointer to the sound that it drags
        self._sizing = False
        self._just_added = False
        self._heard: dict[int, Heard] = {}
        self.options = self.bar = bar = SoundBar()
        bar.sound_chosen.connect(lambda: self._change(placed_sounds.swap_sound, bar.sound_id))
        bar.range_typed.connect(lambda: live.do(self._apply_range))
        bar.range.returnPressed.connect(focus.map_wanted)
        bar.volume_set.connect(lambda: self._change(placed_sounds.set_volume, bar.volume))
        bar.muffled.clicked.connect(lambda on: self._change(placed_sounds.set_muffled, on))
        bar.on.clicked.connect(lambda: self._change(placed_sounds.switch_sound))
        live.changed.connect(self._refresh)
        focus.scene_changed.connect(self._refresh)
        view.tool_changed.connect(self._refresh)

    @property
    def selected(self) -> PlacedSound | None:
        placed = self._live.campaign.maybe(PlacedSound, self._selected)
        return placed if placed and placed.scene_id == self._focus.scene_id else None

    @property
    def busy(self) -> bool:
        return self.selected is not None

    def select(self, placed_id: int | None) -> None:
        self._selected = placed_id
        self._refresh()

    def caption(self, placed: PlacedSound) -> str:
        """Return the words under a sound's badge on how the party hears it."""
        return sound_art.how_heard(placed, self._heard.get(placed.id))

    def press(self, pointer: Pointer) -> None:
        """Take hold of the sound under the pointer or of the selected one's ring, or place one."""
        placed = self._sound_at(pointer)
        self._sizing = placed is None and self._is_on_ring(pointer)
        self._just_added = placed is None and not self._sizing
        if self._sizing:
            placed = self.selected
        elif placed is None and self.scene_sight.scene.holds(pointer.at):
            placed = self._live.do(self._place, pointer.at)
        self._dragged = placed
        if placed:
            self._grip = placed.x - pointer.at[0], placed.y - pointer.at[1]
        self.select(placed.id if placed else None)

    def move(self, pointer: Pointer) -> None:
        """Preview the held sound in its new place or size."""
        if (placed := self._dragged) is None:
            self._show_cursor(pointer)
            return
        scene = self.scene_sight.scene
        at = pointer.at[0] + self._grip[0], pointer.at[1] + self._grip[1]
        if math.dist(at, placed.at) < 1e-6:
            return
        if self._sizing:
            cells = round(2 * math.dist(placed.at, pointer.at) / scene.grid.cell) / 2
            cells = min(max(cells, SHORTEST_RANGE), LONGEST_RANGE)
            self._dragged = replace(placed, reach=cells * scene.grid.cell)
            self.bar.display(self._dragged, scene.grid.cell)
        elif scene.holds(at):
            self._dragged = replace(placed, x=at[0], y=at[1])
        self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        placed = self._dragged
        self._dragged = None
        if placed and self._sizing:
            self._change(placed_sounds.set_range, placed.reach / self.scene_sight.scene.grid.cell)
        elif placed:
            self._change(placed_sounds.move_sound, placed.at)

    def double_click(self, pointer: Pointer) -> None:
        if not self._just_added and (placed := self._sound_at(pointer)):
            self._live.do(placed_sounds.switch_sound, placed.id)

    def key(self, key: Qt.Key) -> bool:
        if key in DELETE and self.selected:
            self._dragged = None
            self._change(placed_sounds.remove_sound)
            return True
        return super().key(key)

    def cancel(self) -> None:
        self._dragged = None
        self._selected = None
        self.bar.display(None, 1)
        self._view.viewport().update()

    def paint(self, painter: QPainter) -> None:
        """Draw each sound's range, and over those its badge and caption."""
        chosen = self._dragged or self.selected
        sounds = [each for each in self._sounds() if not (chosen and each.id == chosen.id)]
        sounds += [chosen] if chosen else []
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for placed in sounds:
            sound_art.paint_range(painter, placed, placed is chosen)
        painter.resetTransform()
        for placed in sounds:
            middle = self._view.viewportTransform().map(QPointF(*placed.at))
            heard = self._heard.get(placed.id)
            sound_art.paint_badge(painter, middle, placed, heard, self._view.devicePixelRatioF())
            sound = self._live.campaign.maybe(Sound, placed.sound_id)
            is_notable = placed is chosen or (heard and heard.share)
            if sound and (is_notable or len(sounds) <= _MOST_CAPTIONS):
                sound_art.paint_caption(painter, middle, sound.name, self.caption(placed))
        painter.restore()

    def _sounds(self) -> tuple[PlacedSound, ...]:
        return self._live.campaign.find(PlacedSound, scene_id=self._focus.scene_id)

    def _sound_at(self, pointer: Pointer) -> PlacedSound | None:
        placed = min(self._sounds(), key=lambda each: math.dist(each.at, pointer.at), default=None)
        if placed and math.dist(placed.at, pointer.at) * self._view.zoom <= sound_art.BADGE_RADIUS:
            return placed
        return None

    def _is_on_ring(self, pointer: Pointer) -> bool:
        """Return whether a press would size the selected sound, as one with Shift does anywhere."""
        if (placed := self.selected) is None:
            return False
        off_ring = abs(math.dist(placed.at, pointer.at) - placed.reach) * self._view.zoom
        return pointer.shift or off_ring <= _RIM

    def _show_cursor(self, pointer: Pointer) -> None:
        cursor = self.cursor
        if self._sound_at(pointer):
            cursor = Qt.CursorShape.OpenHandCursor
        elif self._is_on_ring(pointer):
            cursor = Qt.CursorShape.SizeAllCursor
        self._view.viewport().setCursor(cursor)

    def _place(self, campaign: Campaign, at: Point) -> PlacedSound:
        bar = self.bar
        if bar.sound_id is None:
            raise Refusal("This campaign has no sounds yet. Drop a sound file on the map.")
        scene_id = self.scene_sight.scene.id
        return placed_sounds.place_sound(
            campaign, scene_id, bar.sound_id, at, bar.cells, bar.volume, bar.muffled.isChecked()
        )

    def _change(self, operation: Callable[..., None], *values: object) -> None:
        if placed := self.selected:
            self._live.do(operation, placed.id, *values)

    def _apply_range(self, campaign: Campaign) -> None:
        if placed := self.selected:
            placed_sounds.set_range(campaign, placed.id, self.bar.cells)

    def _refresh(self) -> None:
        """Bring the options and the captions up to date, while the tool is in use."""
        if self._view.tool is not self or (scene := self._focus.map) is None:
            return
        self._heard = self._live.players_views.hearing.forecast(scene)
        self.bar.list_sounds(self._live.campaign.find(Sound))
        self.bar.display(self.selected, scene.grid.cell)
        self._view.viewport().update()
