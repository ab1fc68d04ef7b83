"""Asking the GM where tokens arrive."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.records.scenes import Scene


class LandingTool(Tool):
    """Takes one click on the map, and then hands back to the tool that was in use.

    A hero who was put down by guesswork could land in a room that the players must not see.
    """

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, canvas: GmCanvas, whom: str, put_down: Callable[[Point], object]) -> None:
        self.hint = self.banner = f"Click where to put {whom} · Esc cancels"
        self._canvas = canvas
        self._put_down = put_down
        self._earlier_tool = canvas.tool
        self._scene_id = canvas.scene_id
        self._pressed = False

    def press(self, pointer: Pointer) -> None:
        self._pressed = True

    def release(self, pointer: Pointer) -> None:
        if self._pressed:
            self._canvas.use(self._earlier_tool)
            if self._canvas.scene_id == self._scene_id:
                self._put_down(pointer.at)

    def key(self, key: Qt.Key) -> bool:
        if key == Qt.Key.Key_Escape:
            self._canvas.use(self._earlier_tool)
        return key == Qt.Key.Key_Escape


def ask_where(canvas: GmCanvas, whom: str, put_down: Callable[[Point], object]) -> None:
    """Have the GM click a place on the scene in view, and call `put_down` with it."""
    canvas.use(LandingTool(canvas, whom, put_down))
    canvas.setFocus()


def place_heroes(
    canvas: GmCanvas,
    campaign: Campaign,
    whom: str,
    put_down: Callable[[Point], object],
    pointer: QPointF | None = None,
) -> None:
    """Land heroes at the pointer, or else in the middle of the view.

    The middle is a guess, so the GM is asked instead if the players would see from there at once.
    """
    scene = campaign.maybe(Scene, canvas.scene_id)
    if pointer is None and scene and scene.sight and campaign.audience.watches(scene.id):
        ask_where(canvas, whom, put_down)
    else:
        put_down(canvas.spot(pointer))
