"""Going up and down a building, and making scenes its floors."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import ask_text
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.buildings import shift_floor, stack_floors
from vtt.queries.floors import floor_beside
from vtt.records.scenes import Scene

_FLOORS = menus.Menu("Floors", inside=menus.SCENE_OPEN)


class FloorCommands(QObject):
    """The commands that show the floor above or below, and that arrange a building."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        for rise, way, key in ((1, "up", "Ctrl+PgUp"), (-1, "down", "Ctrl+PgDown")):
            has_floor = partial(self._beside, rise)
            commands.add(
                Command(
                    f"floor_{way}",
                    f"Go {way} a floor",
                    partial(self._show, rise),
                    (key,),
                    enabled=has_floor,
                    words="level storey building",
                    menu=_FLOORS.group(1),
                ),
                Command(
                    f"shift_floor_{way}",
                    f"Move this floor {way}",
                    partial(self._shift, rise),
                    enabled=has_floor,
                    menu=_FLOORS.group(2),
                ),
            )
        commands.add(
            Command(
                "building",
                "Make it a floor of a building…",
                lambda: ask_building(canvas, live, list(filter(None, [focus.map]))),
                enabled=lambda: focus.map,
                menu=_FLOORS.group(2),
            )
        )

    def _beside(self, rise: int) -> Scene | None:
        scene = self._focus.scene
        return floor_beside(self._live.campaign, scene, rise) if scene else None

    def _show(self, rise: int) -> None:
        """Show another floor. If the two maps are of one size, show the same part of it."""
        here, there = self._focus.scene, self._beside(rise)
        if here and there:
            camera = self._canvas.camera
            self._focus.show_scene(there.id)
            if (here.width, here.height) == (there.width, there.height):
                self._canvas.frame(camera)

    def _shift(self, rise: int) -> None:
        self._live.do(shift_floor, self._focus.scene_id or 0, rise)


def ask_building(over: QWidget, live: LiveCampaign, scenes: Sequence[Scene]) -> None:
    """Open a popup that makes scenes the floors of a building, the oldest lowest."""
    scene_ids = sorted(each.id for each in scenes)
    storeys = [each.storey for each in (*scenes, *live.campaign.find(Scene)[::-1]) if each.storey]
    name = storeys[0].building if storeys else ""
    stack = partial(stack_floors, live.campaign, scene_ids)
    ask_text(over, "Building, or nothing for none", name, "Set", stack)
