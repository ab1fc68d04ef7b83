"""vtt export."""

import math
import os
from argparse import Namespace
from contextlib import closing

from rules.errors import Refusal, suggest
from rules.fields import read_number
from rules.numbers import listed
from ui.cli.reply import Reply
from ui.system_libraries import check_system_libraries
from vtt.campaign import Campaign
from vtt.grid import Point
from vtt.records import Scene
from vtt.telling import Teller
from vtt.viewing import Viewer


def run_export(options: Namespace) -> Reply:
    if options.out.suffix.lower() != ".png":
        raise Refusal(f"{options.out} should end in .png.")
    if options.cell is not None and not (options.cell >= 1 and math.isfinite(options.cell)):
        raise Refusal("--cell must be at least 1 pixel.")
    with Campaign.open(options.campaign) as campaign:
        scene, viewer = _scene(campaign, options.scene), Viewer(campaign)
        if options.origin:
            view = Teller(viewer).line_of_sight(scene, _point(scene, options.origin))
        else:
            view = Teller(viewer).view(scene.id) if options.players else viewer.whole(scene)
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        check_system_libraries()
        from PySide6.QtWidgets import QApplication

        from ui.canvas.art import MapArt
        from ui.canvas.export import export_png
        from ui.kit.theme import apply_theme

        if QApplication.instance() is None:
            apply_theme(QApplication([]))
        with closing(MapArt(campaign.pictures.read_apart, None)) as art:
            width, height = export_png(view, art, options.out, options.cell)
    data = {"path": str(options.out), "width": width, "height": height}
    return Reply(f"Wrote {options.out}, {width:,} by {height:,} pixels.", data)


def _scene(campaign: Campaign, name: str | None) -> Scene:
    scenes = campaign.find(Scene)
    if (current := campaign.current_scene()) is None:
        raise Refusal(f"{campaign.path} has no scene.")
    if name is None:
        return current
    by_name = {form(each.name): each for form in (str.casefold, str) for each in scenes}
    if found := by_name.get(name.strip()) or by_name.get(name.strip().casefold()):
        return found
    hint = suggest(name, by_name) or f" It has {listed([each.name for each in scenes])}."
    raise Refusal(f"{campaign.path} has no scene called “{name}”.{hint}")


def _point(scene: Scene, text: str) -> Point:
    if len(parts := text.split(",")) != 2:
        raise Refusal(f"--from takes X,Y in cells, such as 4.5,2, not “{text.strip()[:30]}”.")
    x, y = (float(read_number(part, "--from", whole=False)) * scene.grid.cell for part in parts)
    if not (0 <= x <= scene.width and 0 <= y <= scene.height):
        columns, rows = scene.grid.in_cells((scene.width, scene.height))
        raise Refusal(
            f"--from {text.strip()} is off the map, which is {columns:g} by {rows:g} cells."
        )
    return x, y
