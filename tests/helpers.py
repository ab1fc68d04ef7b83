import base64
import json
import os
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from rules.actions.cup import Cup
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.dice.real_dice import TypedFaces
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import load_system
from rules.sheets.sheet import Identity, Sheet
from vtt.geometry.rasters import TILE
from vtt.importers.files import contents_of
from vtt.importers.sources import Source
from vtt.media.pictures import vips
from vtt.operations import characters, sheets, tokens, walls
from vtt.operations.fog import paint_fog
from vtt.queries.lineup import library_match
from vtt.records.log import LogEntry
from vtt.records.scenes import Wall
from vtt.session.opening import create_campaign
from vtt.sight.fog import REVEALED, Polygon
from vtt.store.schema import RECORDS


def dice(*faces):
    """A cup that gives these faces and no more."""
    return Cup(TypedFaces(" ".join(map(str, faces))))


def id_of(name):
    """The id of a sheet that a test has made by name, outside any campaign."""
    return int.from_bytes(name.encode())


def ava(name="A", rules=None, **values):
    return sheet_of("ava", name, rules, **values)


def sheet_of(game, name="A", rules=None, **values):
    return Sheet(make_game(load_system(game), rules or {}), Identity(id_of(name), name), values)


def assert_odds_agree_with_rolling(attempt, runs=1500):
    odds, rng = action_odds(attempt), Random(3)
    reports = [resolve(attempt, Cup(rng.choice)) for _ in range(runs)]
    target = attempt.cast.get("target")
    seen = (
        sum(report.outcome.success for report in reports),
        sum(report.sheets[target.who.id].out for report in reports) if target else 0,
        sum(report.outcome.damage > odds.damage.mean for report in reports),
    )
    expected = odds.success, odds.kill, 1 - odds.damage.at_most(odds.damage.mean)
    assert odds.exact
    assert {report.outcome.damage for report in reports} <= set(odds.damage.values)
    for count, chance in zip(seen, expected, strict=True):
        assert (
            abs(count / runs - chance) <= 4 * (max(0, chance * (1 - chance)) / runs) ** 0.5 + 1e-9
        )


def picture(width=200, height=100, color=(200, 120, 40), ending=".png"):
    return encode(np.full((height, width, 3), color, np.uint8), ending)


def encode(pixels, ending=".png"):
    return vips().Image.new_from_array(pixels, interpretation="srgb").write_to_buffer(ending)


def universal(columns=10, rows=8, cell=20, origin=(0, 0), **more):
    return {
        "resolution": {
            "map_origin": points(origin)[0],
            "map_size": points((columns, rows))[0],
            "pixels_per_grid": cell,
        },
        "image": base64.b64encode(picture(columns * cell, rows * cell)).decode(),
        **more,
    }


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def save(path, document):
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def ready_match(folder, game, monster):
    """Its first four heroes against six of a monster."""
    with create_campaign(folder / f"{game}.campaign", game) as campaign:
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        heroes = [each.id for each in everyone if each.role == "hero"][:4]
        foe = next(each.id for each in everyone if each.name == monster)
        return library_match(campaign, dict.fromkeys(heroes, 1), {foe: 6}, 6)


def read_map(path):
    first, *_ = contents_of(Source(path), make_game(load_system("ava")))
    if isinstance(first, Refusal):
        raise first
    return first


def at(column, row):
    """The middle of a cell of a blank scene."""
    return column * 100 + 50.0, row * 100 + 50.0


def put(campaign, scene, name, place, role="hero", **values):
    """Makes a character and gives its token."""
    character = characters.add_character(campaign, role, name)
    for key, value in {"endurance": 5, **values}.items():
        sheets.type_value(campaign, character.id, key, str(value))
    return tokens.place_character(campaign, scene.id, character.id, place)


def reveal(campaign, scene, corner, opposite):
    paint_fog(campaign, scene.id, Polygon.box(corner, opposite), REVEALED)


def wall_up(campaign, scene, *corners, kind="wall"):
    """In cells of a blank scene. Gives the last wall."""
    walls.add_walls(campaign, scene.id, pairwise((x * 100, y * 100) for x, y in corners), kind)
    return campaign.find(Wall)[-1]


def levels(view):
    """How much of each point of the map shows."""
    rows, columns = (
        -int(-side // view.cover.step) for side in (view.ground.height, view.ground.width)
    )
    whole = np.zeros((rows + TILE, columns + TILE), np.uint8)
    for (across, down), patch in view.cover.patches.items():
        whole[down * TILE :, across * TILE :][:TILE, :TILE] = patch.level
    return whole[:rows, :columns]


def contents(campaign):
    """Every record but the log, which undo marks and never removes."""
    return {kind: campaign.find(kind) for kind in RECORDS if kind is not LogEntry}


def log_text(campaign):
    entry = next(e for e in campaign.newest(LogEntry, 5) if not e.title.startswith("Round "))
    return "\n".join([entry.title, *(line.text for line in entry.lines)])


def tutorial_pieces():
    path = Path(__file__).parents[1] / "docs" / "games" / "your-own-game.md"
    page = path.read_text(encoding="utf-8")
    return re.findall(r"```toml\n(.*?)```", page, re.DOTALL)


def everything(path):
    """Every row of a campaign's file, read without the program."""
    with closing(sqlite3.connect(path)) as file:
        tables = file.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: set(file.execute(f"SELECT * FROM {name}")) for (name,) in tables}


def fill_the_disk(campaign, full=True):
    """SQLite gives the same error at its own limit. Free pages would be room, so they go first."""
    campaign.database.pragmas("incremental_vacuum")
    campaign.database.pragmas(f"max_page_count={1 if full else 10**9}")


@contextmanager
def read_only_copy(path):
    """Root may write anything, so it becomes someone else for the while."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        (copy := Path(shutil.copy(path, folder))).chmod(0o444)
        root = hasattr(os, "geteuid") and os.geteuid() == 0
        if root:
            os.setresuid(65534, 65534, 0)
        try:
            yield copy
        finally:
            if root:
                os.setresuid(0, 0, 0)


def first_key(character_id, label):
    """The key of someone's first roll or choice with a label, to answer it before it is asked."""
    return f"{character_id}/{label}/1"
