"""The length of a game's cell."""

import sqlite3
from contextlib import closing
from pathlib import Path
from shutil import copy

import pytest

from tests.vtt.format_samples import FOLDER
from tests.vtt.turns.skirmish import game
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.operations import scenes
from vtt.operations.systems import change_system
from vtt.queries.lineup import library_match
from vtt.records.scenes import Scene
from vtt.session.opening import open_campaign


def lengths(campaign):
    return [scene.grid.span for scene in campaign.find(Scene)]


@pytest.mark.parametrize(
    ("top", "length"),
    [
        ("", 1),
        ('unit = "m"', 1),
        ('unit = "ft"', 5),
        ('unit = "Feet"', 5),
        ('unit = "ft"\ncell = 10', 10),
    ],
)
def test_new_scenes_and_the_labs_open_ground_have_it(table_of, top, length):
    table = table_of(top=top)
    scenes.add_scene(table.campaign, Draft("Own", 500, 500, Grid(span=1, unit="m")))
    assert lengths(table.campaign) == [length, 1]
    match = library_match(table.campaign, {table.ann: 1}, {table.ogre: 1}, 3)
    assert match.board.grid.span == length


def test_scenes_that_had_the_games_old_length_follow_its_new_one(table_of):
    table = table_of()
    scenes.add_scene(table.campaign, Draft("Own", 500, 500, Grid(span=3)))
    change_system(table.campaign, game(top='unit = "m"\ncell = 1.5'))
    assert lengths(table.campaign) == [1.5, 3]


def test_the_first_formats_cells_of_one_foot_become_five(tmp_path):
    path = Path(copy(FOLDER / "1/ava.campaign", tmp_path))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE settings SET system_text = ?", [game(top='unit = "ft"')])
        database.execute("UPDATE scenes SET grid = json_set(grid, '$.span', 1, '$.unit', '')")
    with open_campaign(path) as campaign:
        assert set(lengths(campaign)) == {5}
