"""vtt export."""

import math
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from rules.errors import Refusal
from rules.numbers import listed, plural
from rules.sheets.fields import read_number
from ui.cli.campaigns import scene_called
from ui.cli.reply import Reply
from ui.startup.headless import start_qt
from vtt.campaign.campaign import Campaign
from vtt.exporters import files
from vtt.exporters.note import export_note
from vtt.exporters.universal import export_universal
from vtt.geometry.grid import Point
from vtt.queries.notes import note_called
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import known_heroes
from vtt.session.opening import open_campaign
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder
from vtt.views.printed import version_of

_ENDINGS = ".png", ".pdf", ".dd2vtt", ".csv", ".xlsx", ".md"


def run_export(options: Namespace) -> Reply:
    """Write the kind of file that the output's ending names."""
    path = options.out
    ending = options.out.suffix.lower()
    vars(options).setdefault("note", None)
    _check_options(options, ending)
    extent = ""
    remarks = list[str]()
    data = dict[str, int]()
    with open_campaign(options.campaign) as campaign:
        if ending in (".csv", ".xlsx"):
            files.export_roster(campaign, path)
        elif options.note is not None:
            export_note(campaign, note_called(campaign, options.note), path)
        elif ending == ".md":
            files.export_log(campaign, path, options.secrets and not options.players)
        elif ending == ".dd2vtt":
            scene = scene_called(campaign, options.scene)
            remarks = export_universal(campaign, scene, path, options.secrets)
        elif options.sheets:
            _print_sheets(campaign, path, options.paper or "a4")
        else:
            extent, data = _draw_scene(campaign, scene_called(campaign, options.scene), options)
    return Reply(" ".join([f"Wrote {path}{extent}.", *remarks]), {"path": str(path), **data})


def _check_options(options: Namespace, ending: str) -> None:
    """Refuse an unknown ending, and any option that files with this ending have no use for."""
    if ending not in _ENDINGS:
        raise Refusal(f"{options.out} should end in {listed(_ENDINGS, 'or')}.")
    for flag, given, endings in (
        ("--scene", options.scene, (".png", ".pdf", ".dd2vtt")),
        ("--cell", options.cell, (".png",)),
        ("--players", options.players, (".png", ".pdf", ".md")),
        ("--from", options.origin, (".png", ".pdf")),
        ("--bare", options.bare, (".png", ".pdf")),
        ("--paper", options.paper, (".pdf",)),
        ("--sheets", options.sheets, (".pdf",)),
        ("--secrets", options.secrets, (".md", ".dd2vtt")),
        ("--note", options.note is not None, (".md",)),
    ):
        if given and ending not in endings:
            raise Refusal(f"{flag} is for {listed(endings)} files.")
    if options.note is not None and options.secrets:
        raise Refusal("--note writes the players’ version, so it cannot go with --secrets.")
    if options.cell is not None and not (options.cell >= 1 and math.isfinite(options.cell)):
        raise Refusal("--cell must be at least 1 pixel.")


def _print_sheets(campaign: Campaign, path: Path, paper: str) -> None:
    if not (heroes := known_heroes(campaign)):
        raise Refusal(f"{campaign.path} has no hero in the party.")
    start_qt()
    from ui.features.exports.print_sheets import print_sheets

    print_sheets(campaign, heroes, path, paper)


def _draw_scene(campaign: Campaign, scene: Scene, options: Namespace) -> tuple[str, dict[str, int]]:
    """Write a scene as a PNG or PDF. Return its extent, in words and for JSON."""
    if options.origin:
        view = PlayersViewBuilder(GmViewBuilder(campaign)).line_of_sight(
            scene, _read_point(scene, options.origin)
        )
        title = ""
        pins = list[tuple[Point, str]]()
    elif options.players:
        view, title, pins = version_of(campaign, scene, "players")
    else:
        view, title, pins = version_of(campaign, scene, "bare" if options.bare else "gm")
    start_qt()
    from ui.features.exports.print_map import print_map
    from ui.render.map_pictures import MapArt
    from ui.render.png import export_png

    with closing(MapArt(campaign.files.read_apart, None)) as art:
        if options.out.suffix.lower() == ".pdf":
            pages = len(list(print_map(view, art, options.out, options.paper or "a4", title, pins)))
            return f", {plural(pages, 'page')}", {"pages": pages}
        width, height = export_png(view, art, options.out, options.cell)
    return f", {width:,} by {height:,} pixels", {"width": width, "height": height}


def _read_point(scene: Scene, text: str) -> Point:
    """Return the point on the map that `X,Y` in cells names."""
    parts = text.split(",")
    if len(parts) != 2:
        raise Refusal(f"--from takes X,Y in cells, such as 4.5,2, not “{text.strip()[:30]}”.")
    x, y = (float(read_number(part, "--from", whole=False)) * scene.grid.cell for part in parts)
    if not (0 <= x <= scene.width and 0 <= y <= scene.height):
        columns, rows = scene.grid.in_cells((scene.width, scene.height))
        raise Refusal(
            f"--from {text.strip()} is off the map, which is {columns:g} by {rows:g} cells."
        )
    return x, y
