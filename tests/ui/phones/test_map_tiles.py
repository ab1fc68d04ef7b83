"""The tiles of the phones' map, with no window and no server."""

from random import Random

import numpy as np
import pytest
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from tests.art import BLUE, GREEN, lay
from tests.helpers import at, dice, encode, put, reveal, wall_up
from ui.features.phones.map_tiles import MapTiles
from ui.kit.pump import Pump
from ui.kit.worker import Worker
from ui.players.tile_plan import MOST_TILES, SIDE, plan_tiles
from ui.render.map_pictures import MapArt
from vtt.drawables.players import PlayersView
from vtt.geometry.grid import Grid
from vtt.geometry.pose import TIERS
from vtt.importers.draft import Draft
from vtt.media.pictures import read_picture
from vtt.operations import drawings, fights, lights, moods, moves, scenes, sheets, stages, tokens
from vtt.operations.fog import paint_all_fog
from vtt.operations.walls import swing_door
from vtt.records.characters import Aura, Lamp
from vtt.records.scenes import Drawing
from vtt.sight.fog import REVEALED, UNSET
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


class Studio(QObject):
    def __init__(self, campaign, qtbot):
        super().__init__()
        self.wait_until = qtbot.waitUntil
        self.builder = PlayersViewBuilder(GmViewBuilder(campaign))
        self.art = MapArt(campaign.files.read_apart, self)
        self.tiles = MapTiles(self.art, self)

    def map_of(self, scene, tiles=None):
        tiles = tiles or self.tiles
        tiles.show(self.builder.view(scene.id), scene.id)
        workers = [tiles, *self.findChildren(Worker), *self.findChildren(Pump)]
        self.wait_until(lambda: not any(each.busy for each in workers))
        return tiles.map

    def from_scratch(self, scene):
        tiles = MapTiles(self.art, self)
        made = self.map_of(scene, tiles)
        tiles.show(PlayersView(), None)
        return made

    def close(self):
        self.art.close()
        for worker in self.findChildren(Worker):
            worker.close()


@pytest.fixture
def studio(campaign, themed, qtbot):
    studio = Studio(campaign, qtbot)
    yield studio
    studio.close()


def scene_of(campaign, pixels):
    height, width, _ = pixels.shape
    draft = Draft("Vault", width, height, Grid(100), read_picture(encode(pixels)))
    return scenes.add_scene(campaign, draft)


def noise(seed):
    blocks = np.random.default_rng(seed).integers(60, 255, (70, 110, 3), np.uint8)
    return blocks.repeat(10, axis=0).repeat(10, axis=1)


def colour_at(phone_map, point):
    column, row = (int(each // phone_map.side) for each in point)
    file = next(file for *tile, file in phone_map.tiles if tile == [column, row])
    x, y = (int(each % phone_map.side * SIDE / phone_map.side) for each in point)
    return QImage.fromData(file.data).pixelColor(x, y).getRgb()[:3]


def test_tiles_that_are_kept_up_are_those_made_from_scratch(studio, campaign):
    rng = Random(4)
    scene = scene_of(campaign, noise(1))
    wall_up(campaign, scene, (5, 0), (5, 7))
    door = wall_up(campaign, scene, (5, 3), (5, 4), kind="door")
    lights.set_sight(campaign, scene.id, True)
    paint_all_fog(campaign, scene.id, UNSET)
    hero = put(campaign, scene, "Mara the Long-Named", at(3, 3))
    horde = [put(campaign, scene, "Rat", at(3 + each, 4), "monster") for each in range(4)]

    def anywhere():
        return at(rng.randrange(11), rng.randrange(7))

    def draw():
        line = Drawing(0, scene.id, "line", (anywhere(), anywhere()), "#ff0000", 9, public=True)
        drawings.add_drawing(campaign, line)

    changes = [
        lambda: swing_door(campaign, door.id),
        lambda: moves.move_tokens(campaign, {hero.id: at(4, 3)}),
        lambda: moves.move_tokens(campaign, {rng.choice(horde).id: anywhere()}),
        lambda: fights.join_fight(campaign, scene.id, {hero.character_id: 9}, dice()),
        lambda: sheets.add_condition(campaign, [horde[0].character_id], "prone"),
        lambda: tokens.set_aura(campaign, [hero.id], Aura(3, "#00ff00")),
        *(lambda tier=tier: lay(campaign, scene, (6, 2, 9, 5), GREEN, tier) for tier in TIERS),
        lambda: lights.add_light(campaign, scene.id, anywhere(), Lamp(1, 3, "#ff0000")),
        lambda: moods.change_mood(campaign, scene.id, tint="night", rain=1),
        lambda: tokens.set_hidden(campaign, [horde[1].id], True),
        draw,
    ]
    maps = [studio.map_of(scene)]
    for change in changes:
        change()
        if rng.random() < 0.3:  # a blackout cuts the work short
            studio.tiles.show(studio.builder.view(scene.id), scene.id)
            studio.tiles.show(PlayersView(), scene.id)
            assert studio.tiles.map is None
        maps.append(studio.map_of(scene))
        assert maps[-1] == studio.from_scratch(scene)
    assert len(set(maps)) > 10


def test_no_covered_pixel_reaches_a_tile(studio, campaign):
    one = noise(1)
    other = noise(2)
    other[:333, :555] = one[:333, :555]
    maps = []
    for pixels in (one, other):
        scene = scene_of(campaign, pixels)
        reveal(campaign, scene, (0, 0), (550, 330))
        maps.append(studio.map_of(scene))
    assert maps[0].tiles == maps[1].tiles
    assert [tile[:2] for tile in maps[0].tiles] == [(0, 0), (1, 0)]
    assert colour_at(maps[0], (205, 205)) == pytest.approx(one[205, 205], abs=30)
    assert colour_at(maps[0], (700, 205)) == (0, 0, 0)


def test_a_move_paints_only_the_tiles_it_touches_and_a_roof_hides_what_is_under_it(
    studio, campaign, monkeypatch
):
    scene = scenes.add_blank_scene(campaign)
    reveal(campaign, scene, (0, 0), (2000, 1200))
    lay(campaign, scene, (12, 1, 15, 4), BLUE, "roof")
    rat = put(campaign, scene, "Rat", at(1, 1), "monster")
    assert colour_at(studio.map_of(scene), at(13, 2)) == pytest.approx(BLUE, abs=10)
    painter = studio.tiles._painter
    painted = []
    paint = painter.paint
    monkeypatch.setattr(painter, "paint", lambda tile: painted.append(tile) or paint(tile))
    moves.move_tokens(campaign, {rat.id: at(2, 1)})
    studio.map_of(scene)
    assert (0, 0) in painted and len(painted) <= 2


def test_a_huge_map_is_sharp_until_much_of_it_shows(studio, campaign):
    scene = scenes.add_scene(campaign, Draft("Realm", 6000, 6000, Grid(30)))
    reveal(campaign, scene, (0, 0), (600, 600))
    view = studio.builder.view(scene.id)
    assert plan_tiles(view, view.ground).scale * 30 == pytest.approx(96)
    paint_all_fog(campaign, scene.id, REVEALED)
    view = studio.builder.view(scene.id)
    assert MOST_TILES / 3 < len(plan_tiles(view, view.ground).tiles) <= MOST_TILES


def test_another_scene_takes_the_map_away_at_once_and_a_stage_shows_its_cast(studio, campaign):
    scene = scenes.add_blank_scene(campaign)
    reveal(campaign, scene, (0, 0), (300, 300))
    first = studio.map_of(scene)
    stage = stages.add_stage(campaign)
    stages.set_title(campaign, stage.id, "The ferry %%is a trap%%")
    studio.tiles.show(studio.builder.view(stage.id), stage.id)
    assert studio.tiles.map is None
    empty = studio.map_of(stage)
    assert (empty.is_stage, empty.title, empty.visit) == (True, "The ferry", first.visit + 1)
    stages.bring_on_newcomer(campaign, stage.id, "Ferryman")
    assert empty.tiles != studio.map_of(stage).tiles == studio.from_scratch(stage).tiles
