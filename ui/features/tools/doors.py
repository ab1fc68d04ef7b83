"""Doors under the pointer, and their menu."""

from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from ui.kit.widgets import passing_menu
from ui.render.wall_art import button_radius
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations import walls
from vtt.records.scenes import Wall
from vtt.sight.scene_sight import SceneSight
from vtt.sight.walls import DOORS


def door_at(scene_sight: SceneSight, at: Point, zoom: float) -> Wall | None:
    """Return the door whose button is at a point of the map."""
    reach = button_radius(scene_sight.scene.grid.cell * zoom) / zoom
    return scene_sight.walls.nearest(at, reach, scene_sight.walls.of_kind(*DOORS))


def open_door_menu(live: LiveCampaign, door: Wall, parent: QWidget) -> None:
    """Open a menu at the pointer to open, lock or hide a door, or let it be seen through."""
    menu = passing_menu(parent)
    swing = menu.addAction(
        "Close" if door.open else "Open", partial(live.do, walls.swing_door, door.id)
    )
    swing.setEnabled(not (door.locked or door.barricade))
    if door.barricade:
        clear = partial(live.do, walls.set_barricade, door.id, 0)
        menu.addAction(f"Clear the barricade (strength {door.barricade})", clear)
    lock = partial(live.do, walls.lock_door, door.id, not door.locked)
    menu.addAction("Unlock" if door.locked else "Lock", lock)
    if door.kind == "door":
        menu.addAction(
            "Make it secret", partial(live.do, walls.retype_walls, [door.id], "secret_door")
        )
    else:
        menu.addAction("It has been found", partial(live.do, walls.retype_walls, [door.id], "door"))
    clear_view = partial(live.do, walls.set_see_through, [door.id], not door.see_through)
    menu.addAction("Make it solid" if door.see_through else "Make it see-through", clear_view)
    menu.popup(QCursor.pos())
