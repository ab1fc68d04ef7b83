"""All that is kept of sight between steps, against a campaign that keeps nothing."""

from contextlib import suppress
from random import Random
from typing import get_args

import numpy as np
import pytest
from msgspec.msgpack import decode
from msgspec.structs import replace

from rules.errors import Refusal
from tests.art import shape
from tests.helpers import put
from tests.vtt.mazes import dungeon
from tests.vtt.zones.webs import circle
from vtt.campaign.audience import Audience
from vtt.drawables.fog import FogPatch
from vtt.drawables.serialising import encode_view
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid
from vtt.geometry.pose import Pose
from vtt.geometry.rasters import TILE
from vtt.importers.draft import Draft, DraftWall
from vtt.media.cutouts import make_art
from vtt.operations import (
    characters,
    cutouts,
    drawings,
    lights,
    moods,
    moves,
    scenes,
    settings,
    sheets,
    tokens,
    walls,
)
from vtt.operations.audience import set_audience
from vtt.operations.fog import paint_fog
from vtt.operations.scene_turning import turn_scene
from vtt.records.characters import Character, Eyes, Lamp
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Drawing, Light, Wall
from vtt.records.settings import EnemyHealth
from vtt.records.zones import Zone
from vtt.secrecy.visibility import players_vision, tokens_in_view
from vtt.session.opening import open_campaign
from vtt.sight import fog
from vtt.sight.walls import KINDS
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

LAMPS = Lamp(2, 4, "#ff8000"), Lamp(1, 3, "#ffb060"), Lamp(2, 5, "#ffffff", cone=90), None


class Maze:
    """A dark maze with heroes, monsters, lights, pictures and a zone, and random play in it."""

    def __init__(self, campaign, seed):
        self.campaign, self.chance = campaign, Random(seed)
        ends = (dungeon(60, np.random.default_rng(seed), 3)[0] * 64).tolist()
        kinds = "wall", "door"
        lines = [DraftWall(tuple(w[:2]), tuple(w[2:]), self.chance.choice(kinds)) for w in ends]
        self.id = scenes.add_scene(campaign, Draft("Maze", 640, 640, Grid(64), walls=lines)).id
        lights.set_ambient(campaign, self.id, "dark")
        set_audience(campaign, Audience("watching", self.id))
        scene = campaign.current_scene()
        for number, role in enumerate(["hero"] * 2 + ["monster"] * 3):
            put(campaign, scene, f"Walker {number}", self.place(), role)
        hero = campaign.tokens(self.id)[0].character_id
        lights.set_senses(campaign, [hero], Eyes(dark=2), LAMPS[0])
        for _ in range(4):
            lights.add_light(campaign, self.id, self.place(), self.chance.choice(LAMPS[:3]))
        with campaign.step("Furnish") as edit:
            laid = cutouts.lay_art(campaign, self.id, [make_art("rug", shape())] * 4, (0, 0))
            for each, tier in zip(laid, ("under", "under", "over", "roof"), strict=True):
                edit.put(replace(each, tier=tier, pose=Pose(*self.place(), 150, 120)))
            edit.put(Zone(edit.new_id(), self.id, "Mist", "#8080ff", circle(3, 3, 1)))

    def place(self):
        return self.chance.uniform(0, 640), self.chance.uniform(0, 640)

    def flip(self, record, field):
        with self.campaign.step("Flip") as edit:
            edit.put(replace(record, **{field: not getattr(record, field)}))

    def change_side(self, character):
        with self.campaign.step("Turn") as edit:
            edit.put(replace(character, side="enemy" if character.side == "party" else "party"))

    def play(self):
        campaign, pick, place = self.campaign, self.chance.choice, self.place()
        token = pick(campaign.tokens(self.id))
        who = [token.character_id]
        cutout = pick(campaign.find(Cutout))
        patch = fog.Stroke((place,), 60)
        acts = [
            *[lambda: moves.move_tokens(campaign, {token.id: place})] * 5,
            *[lambda: walls.swing_door(campaign, pick(campaign.find(Wall, kind="door")).id)] * 3,
            lambda: lights.switch_light(campaign, pick(campaign.find(Light)).id),
            lambda: lights.move_light(campaign, pick(campaign.find(Light)).id, place, 0),
            lambda: lights.set_senses(campaign, who, Eyes(dark=pick([0, 3])), pick(LAMPS)),
            lambda: tokens.set_size(campaign, who, pick([1, 2, 3])),
            lambda: self.flip(token, "hidden"),
            lambda: self.change_side(campaign.get(Character, token.character_id)),
            lambda: self.flip(campaign.find(Zone)[0], pick(["hidden", "blocks_sight"])),
            lambda: self.flip(cutout, "hidden"),
            lambda: cutouts.pose_cutouts(campaign, {cutout.id: Pose(*place, 150, 120)}),
            lambda: paint_fog(campaign, self.id, patch, pick([fog.REVEALED, fog.HIDDEN])),
        ]
        pick(acts)()

    def change(self, record, **fields):
        with self.campaign.step("Change") as edit:
            edit.put(replace(record, **fields))

    def fail(self, views):
        """Look at the scene from within a step that is then rolled back."""
        with suppress(Refusal), self.campaign.step("Fail"):
            self.play()
            self.rebuild()
            views.view(self.id)
            raise Refusal("No.")

    def rebuild(self):
        """Make one of the changes that are rare in play."""
        campaign, pick, place = self.campaign, self.chance.choice, self.place()
        token = pick(campaign.tokens(self.id))
        who = [token.character_id]
        wall = pick(campaign.find(Wall, scene_id=self.id))
        zone = pick(campaign.find(Zone, scene_id=self.id))
        cutout = pick(campaign.find(Cutout, scene_id=self.id))
        light = pick(campaign.find(Light, scene_id=self.id))
        patch = fog.Stroke((place, token.at), pick([20, 150]))
        line = Drawing(0, self.id, pick(["line", "box"]), (place, token.at), "#ffffff", 4, True)
        cloud = AreaTemplate("circle", token.at, (token.x + 130, token.y), cut=pick([True, False]))
        eyes = Eyes(dark=pick([0, 1, 4]), reach=pick([None, None, 3]))
        weather = {"rain": pick([0, 0.5]), "tint": pick(["none", "night", "color"])}
        audience = Audience(pick(["watching", "watching", "blind"]), self.id)
        acts = [
            *[lambda: walls.retype_walls(campaign, [wall.id], pick(KINDS))] * 2,
            lambda: walls.add_walls(campaign, self.id, [(place, self.place())], pick(KINDS)),
            lambda: walls.move_walls(campaign, {wall.id: (wall.ends[0], place)}),
            lambda: walls.delete_walls(campaign, [wall.id]),
            lambda: self.flip(wall, pick(["see_through", "one_way"])),
            *[lambda: self.change(zone, shape=cloud, blocks_sight=True, hidden=False)] * 2,
            lambda: self.change(zone, shape=circle(0, 0, 1), caster=who[0], aura=True),
            *[lambda: self.change(campaign.get(Character, who[0]), eyes=eyes)] * 3,
            lambda: self.change(cutout, tier=pick(["roof", "under"])),
            lambda: self.change(cutout, tier="roof", pose=Pose(*light.at, *[pick([8, 90])] * 2)),
            lambda: lights.move_light(campaign, light.id, (token.x + 20, token.y), 90),
            lambda: lights.change_light(campaign, light.id, pick(LAMPS[:3])),
            lambda: lights.set_ambient(campaign, self.id, pick(["day", "dusk", "dark", "dark"])),
            lambda: lights.set_sight(campaign, self.id, pick([True, True, False])),
            lambda: lights.set_watcher(campaign, self.id, pick([token.id, None])),
            lambda: paint_fog(campaign, self.id, patch, pick([0, fog.REVEALED, fog.HIDDEN])),
            lambda: drawings.add_drawing(campaign, line),
            lambda: moods.change_mood(campaign, self.id, **weather),
            lambda: moods.mark_indoors(campaign, self.id, patch, pick([True, False])),
            lambda: sheets.type_value(campaign, who[0], "hp", pick(["-99", "+99", "-1"])),
            lambda: characters.set_alias(campaign, who, pick(["", "Shade"])),
            lambda: settings.set_enemy_health(campaign, pick(get_args(EnemyHealth))),
            lambda: scenes.set_grid(campaign, self.id, Grid(pick([50, 64]))),
            lambda: turn_scene(campaign, self.id, 1),
            lambda: set_audience(campaign, audience),
        ]
        with suppress(Refusal):
            pick(acts)()


def assert_as_if_afresh(campaign, views, scene_id):
    with open_campaign(campaign.path) as fresh:
        afresh = PlayersViewBuilder(GmViewBuilder(fresh)).view(scene_id)
        assert tokens_in_view(campaign, scene_id) == tokens_in_view(fresh, scene_id)
    # Decoded, since a whole number is read back from the file as a float.
    assert decode(encode_view(views.view(scene_id))) == decode(encode_view(afresh))


@pytest.mark.parametrize("seed", range(3))
def test_the_players_view_is_as_if_nothing_were_kept(campaign, seed):
    maze = Maze(campaign, seed)
    views = PlayersViewBuilder(GmViewBuilder(campaign))
    for _ in range(20):
        maze.play()
        assert_as_if_afresh(campaign, views, maze.id)
        if maze.chance.random() < 0.25:
            for replay in (campaign.undo, campaign.redo)[: maze.chance.randint(1, 2)]:
                replay()
                assert_as_if_afresh(campaign, views, maze.id)


@pytest.mark.parametrize("seed", range(2))
def test_so_it_is_after_rarer_changes_and_steps_that_fail(campaign, seed):
    maze = Maze(campaign, seed)
    views = PlayersViewBuilder(GmViewBuilder(campaign))
    for _ in range(20):
        maze.chance.choice([maze.play, *[maze.rebuild] * 4, lambda: maze.fail(views)])()
        assert_as_if_afresh(campaign, views, maze.id)


def test_a_monster_s_move_leaves_the_players_vision_the_same_object(campaign):
    maze = Maze(campaign, 0)
    hero, *_, monster = campaign.tokens(maze.id)
    before = players_vision(campaign, maze.id)
    moves.move_tokens(campaign, {monster.id: maze.place()})
    assert players_vision(campaign, maze.id) is before
    moves.move_tokens(campaign, {hero.id: maze.place()})
    assert players_vision(campaign, maze.id) != before


def test_a_patch_s_box_is_that_of_its_points():
    rng = np.random.default_rng(1)
    for count in (1, 2, 3, 50):
        rows, columns = rng.integers(0, TILE, (2, count))
        level = np.zeros((TILE, TILE), np.uint8)
        level[rows, columns] = 255
        assert FogPatch(level).box == (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    assert FogPatch(np.zeros((TILE, TILE), np.uint8)).box is None
