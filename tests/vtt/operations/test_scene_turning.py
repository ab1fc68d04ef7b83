import math

import numpy as np
import pytest
from msgspec.structs import replace

from rules.errors import Refusal
from tests.helpers import contents, encode, picture, put, reveal, wall_up
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.media.pictures import decoded, read_picture
from vtt.operations import drawings, lights, notes, tokens
from vtt.operations.exploring import explore
from vtt.operations.fog import paint_all_fog, paint_fog
from vtt.operations.scene_pictures import fitted_to_scene, swap_picture
from vtt.operations.scene_turning import LEFT, RIGHT, turn_scene
from vtt.operations.scenes import add_scene
from vtt.records.base import OnScene
from vtt.records.characters import Lamp, Token
from vtt.records.cutouts import Cutout, CutoutMemory, PropMemory
from vtt.records.moods import Indoors, Mood
from vtt.records.notes import Pin
from vtt.records.placed_sounds import PlacedSound
from vtt.records.scenes import Drawing, FogTile, Light, Scene, Wall
from vtt.records.soundtrack import SceneSound
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone
from vtt.secrecy.visibility import seen_tokens
from vtt.sight import fog
from vtt.store.schema import RECORDS

PIXELS = np.random.default_rng(0).integers(0, 255, (60, 90, 3), np.uint8)


def furnished(campaign, width=900, height=600, grid=None):
    """A scene with something of every kind on it, and an orc behind a wall."""
    art = read_picture(encode(PIXELS))
    scene = add_scene(campaign, Draft("Crypt", width, height, grid or Grid(100), art, sight=True))
    wall_up(campaign, scene, (4, 0), (4, 3))
    wall_up(campaign, scene, (4, 3), (4, 7), kind="door")
    hero = put(campaign, scene, "Ann", (150, 250))
    tokens.turn_tokens(campaign, [hero.id], 45)
    put(campaign, scene, "Orc", (650, 250), "monster")
    light = lights.add_light(campaign, scene.id, (220, 130), Lamp(1, 2, cone=60))
    lights.move_light(campaign, light.id, light.at, 300)
    drawings.add_drawing(
        campaign, Drawing(0, scene.id, "line", ((1, 2), (30, 40)), "#fff", 3, True)
    )
    notes.pin_note(campaign, notes.add_note(campaign, "Altar", "").id, scene.id, (700, 100))
    explore(campaign, scene.id)
    reveal(campaign, scene, (710, 420), (830, 555))
    paint_fog(campaign, scene.id, fog.Stroke(((50, 500), (200, 560)), 30), fog.HIDDEN)
    return campaign.get(Scene, scene.id)


def fog_by_pixel(campaign, scene_id):
    scene = campaign.get(Scene, scene_id)
    whole = np.zeros((1024, 1024), np.uint8)
    for tile in campaign.find(FogTile, scene_id=scene_id):
        whole[tile.down * 256 :, tile.across * 256 :][:256, :256] = fog.unpack(tile.states)
    pixels = whole.repeat(scene.fog_step, 0).repeat(scene.fog_step, 1)
    return pixels[: int(scene.height), : int(scene.width)]


def shown_picture(campaign, scene):
    return decoded(campaign.files.read(campaign.get(Scene, scene.id).picture)).numpy()


def test_everything_turns_with_its_scene_in_one_step(campaign):
    scene = furnished(campaign)
    before = contents(campaign)
    fog_before = fog_by_pixel(campaign, scene.id)
    turn_scene(campaign, scene.id, RIGHT)
    turned = campaign.get(Scene, scene.id)
    assert (turned.width, turned.height) == (600, 900)
    assert [wall.ends for wall in campaign.find(Wall)] == [
        ((600, 400), (300, 400)),
        ((300, 400), (-100, 400)),
    ]
    hero, orc = campaign.find(Token)
    assert (hero.at, hero.facing, orc.at) == ((350, 150), 135, (350, 650))
    assert [(each.at, each.direction) for each in campaign.find(Light)] == [((470, 220), 30)]
    assert campaign.find(Drawing)[0].points == ((598, 1), (560, 30))
    assert [(pin.x, pin.y) for pin in campaign.find(Pin)] == [(500, 700)]
    assert (fog_by_pixel(campaign, scene.id) == np.rot90(fog_before, -1)).all()
    assert (shown_picture(campaign, scene) == np.rot90(PIXELS, -1)).all()
    assert [token.id for token in seen_tokens(campaign, scene.id)] == [hero.id]
    campaign.undo()
    assert contents(campaign) == before


def test_every_kind_of_record_on_a_scene_is_tried_above():
    kinds = {kind for kind in RECORDS if issubclass(kind, OnScene)}
    kinds -= {Cutout, CutoutMemory, PropMemory}  # see tests/vtt/cutouts
    kinds -= {Mood, Indoors}  # see tests/vtt/moods
    kinds -= {PlacedSound, SceneSound}  # see tests/vtt/sound
    assert kinds == {Wall, Token, Light, Drawing, Pin, FogTile, Zone, Halt}  # see tests/vtt/places


@pytest.mark.parametrize("turns", [[RIGHT] * 4, [LEFT] * 4, [LEFT, RIGHT], [2, LEFT, LEFT]])
def test_a_whole_turn_changes_nothing(campaign, turns):
    scene = furnished(campaign, grid=Grid(100, 12, 30))
    before = contents(campaign) | {FogTile: None}
    fog_before = fog_by_pixel(campaign, scene.id)
    for quarters in turns:
        turn_scene(campaign, scene.id, quarters)
    assert contents(campaign) | {FogTile: None} == before
    assert (fog_by_pixel(campaign, scene.id) == fog_before).all()


@pytest.mark.parametrize("quarters", [LEFT, RIGHT, 2])
@pytest.mark.parametrize("size", [(901, 602), (902, 601), (900, 601)])
def test_no_pixel_comes_out_of_the_fog_whatever_the_size(campaign, size, quarters):
    scene = furnished(campaign, *size)
    before = np.rot90(fog_by_pixel(campaign, scene.id), -quarters)
    turn_scene(campaign, scene.id, quarters)
    after = fog_by_pixel(campaign, scene.id)
    assert (after[before == fog.HIDDEN] == fog.HIDDEN).all()
    assert np.isin(after[before == fog.UNSET], (fog.UNSET, fog.HIDDEN)).all()
    assert (before[after & fog.BY_HAND == fog.REVEALED] & fog.BY_HAND == fog.REVEALED).all()
    assert np.mean(after != before) < 0.01
    paint_all_fog(campaign, scene.id, fog.REVEALED)
    turn_scene(campaign, scene.id, quarters)
    assert (fog_by_pixel(campaign, scene.id) & fog.BY_HAND == fog.REVEALED).all()


@pytest.mark.parametrize("kind", ["square", "hex-pointy", "hex-flat"])
@pytest.mark.parametrize("quarters", [LEFT, RIGHT, 2])
def test_tokens_stay_in_their_cells_and_as_far_apart(campaign, kind, quarters):
    scene = furnished(campaign, 913, 647, Grid(71.3, 20, 9, kind))
    apart = scene.grid.distance(*(token.at for token in campaign.find(Token)))
    turn_scene(campaign, scene.id, quarters)
    grid = campaign.get(Scene, scene.id).grid
    places = [token.at for token in campaign.find(Token)]
    assert all(math.dist(grid.snap(place), place) < 1e-6 for place in places)
    assert grid.distance(*places) == pytest.approx(apart)


def swap(campaign, scene, data):
    scene = campaign.get(Scene, scene.id)
    present = campaign.files.read(scene.picture) if scene.picture else b""
    swap_picture(campaign, scene.id, fitted_to_scene(scene, present, read_picture(data)))


@pytest.mark.parametrize("size", [(90, 60), (1800, 1200), (1000, 667)])
def test_a_swap_changes_only_the_picture_at_any_resolution(campaign, size):
    scene = furnished(campaign)
    before = contents(campaign)
    night = picture(*size)
    swap(campaign, scene, night)
    swapped = campaign.get(Scene, scene.id)
    assert campaign.files.read(swapped.picture) == night
    assert contents(campaign) == before | {Scene: (replace(scene, picture=swapped.picture),)}
    campaign.undo()
    assert contents(campaign) == before


@pytest.mark.parametrize("quarters", [LEFT, RIGHT, 2])
def test_a_swapped_picture_is_turned_as_its_scene_was(campaign, quarters):
    scene = furnished(campaign)
    turn_scene(campaign, scene.id, quarters)
    swap(campaign, scene, encode(PIXELS // 2))
    assert (shown_picture(campaign, scene) == np.rot90(PIXELS // 2, -quarters)).all()


@pytest.mark.parametrize(("size", "says"), [((900, 620), "Crop"), ((600, 900), "turn the scene")])
def test_a_picture_of_another_shape_is_refused(campaign, size, says):
    scene = furnished(campaign)
    with pytest.raises(Refusal, match=f"{size[0]} × {size[1]} px.*900 × 600.*{says}"):
        swap(campaign, scene, picture(*size))
