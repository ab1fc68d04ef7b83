"""A scene as Universal VTT: for other programs, for the players, and for ourselves."""

import base64
import json
import math
from itertools import pairwise

import numpy as np
import pytest
from shapely import MultiLineString

from tests.helpers import at, encode, picture, read_map, save, wall_up
from tests.vtt.importers.test_map_formats import fill
from vtt.exporters.universal import export_universal
from vtt.geometry.grid import Grid
from vtt.geometry.straight_runs import straight_runs
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.media.pictures import decoded, read_picture
from vtt.operations import drawings, walls
from vtt.operations.scene_turning import turn_scene
from vtt.operations.scenes import add_blank_scene, add_scene
from vtt.records.scenes import Drawing, Light, Scene, Wall


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.dd2vtt"


@pytest.fixture
def export(campaign, path):
    def exported(scene, **options):
        export_universal(campaign, campaign.get(Scene, scene.id), path, **options)
        return json.loads(path.read_text())

    return exported


def pairs(polylines):
    return [[(point["x"], point["y"]) for point in line] for line in polylines]


def image_in(document):
    """The picture, once it is known to be of the size that the file says."""
    image = decoded(base64.b64decode(document["image"])).copy_memory()
    size = document["resolution"]["map_size"]
    pixels = document["resolution"]["pixels_per_grid"]
    assert (image.width, image.height) == (size["x"] * pixels, size["y"] * pixels)
    return image


@pytest.mark.parametrize(
    "cell, x, y, stretch",
    [(100, 0, 0, 1), (100, 40, 40, 2), (72.4, -13, 250, 1), (100, 0.5, 99.5, 1), (50, 10, 0, 0.5)],
)
def test_the_grid_the_walls_and_the_picture_agree(campaign, export, cell, x, y, stretch):
    corner = x + 2 * cell, y + 2 * cell
    pixels = np.zeros((round(800 / stretch), round(1000 / stretch), 3), np.uint8)
    pixels[round(corner[1] / stretch) :, round(corner[0] / stretch) :] = 255
    draft = Draft("Hall", 1000, 800, Grid(cell, x, y), read_picture(encode(pixels)))
    draft.walls = [DraftWall(corner, (corner[0] + 3 * cell, corner[1]))]
    draft.lights = [DraftLight(corner, 2 * cell, "#ff8000", 1)]
    document = export(add_scene(campaign, draft))
    [[(left, top), end]] = pairs(document["line_of_sight"])
    assert (left % 1, top % 1, end) == (0, 0, (left + 3, top))
    (light,) = document["lights"]
    assert (light["position"], light["range"]) == ({"x": left, "y": top}, 2)
    assert document["resolution"]["map_origin"] == {"x": 0, "y": 0}
    side = document["resolution"]["pixels_per_grid"]
    assert side == round(cell / stretch)
    image = image_in(document)
    around = [
        image(left * side + i, top * side + j)[0] > 128 for i, j in ((1, 1), (-2, 1), (1, -2))
    ]
    assert around == [True, False, False]


def test_a_turned_or_unusual_picture_goes_out_as_one_that_others_read(campaign, export):
    pixels = np.zeros((100, 200, 3), np.uint8)
    pixels[:, :100] = 255
    scene = add_scene(campaign, Draft("Hall", 200, 100, Grid(50), read_picture(encode(pixels))))
    turn_scene(campaign, scene.id, 1)
    document = export(scene)
    image = image_in(document)
    assert (image.width, image(50, 50)[0], image(50, 150)[0]) == (100, 255, 0)
    tiff = read_picture(picture(ending=".tif"))
    for each in (document, export(add_scene(campaign, Draft("Cave", 200, 100, Grid(50), tiff)))):
        assert base64.b64decode(each["image"]).startswith(b"\xff\xd8")


def test_a_scene_without_a_picture_gets_one_only_for_others(campaign, scene, export, path):
    wall_up(campaign, scene, (1, 1), (5, 1))
    image = image_in(export(scene))
    assert image(240, 80)[0] < 60 < 150 < image(240, 160)[0]
    assert read_map(path).picture is None


@pytest.mark.parametrize("end", [(9, 1), (1, 9), (9, 4)])
@pytest.mark.parametrize("is_open", [False, True])
def test_a_file_is_the_same_with_and_without_secrets(campaign, export, end, is_open):
    def exported(with_secrets):
        scene = add_blank_scene(campaign)
        wall_up(campaign, scene, (1, 1), end, (12, 12))
        if with_secrets:
            gap = (np.add((1, 1), np.subtract(end, 1) * share).tolist() for share in (0.3, 0.45))
            door = wall_up(campaign, scene, *gap, kind="secret_door")
            if is_open:
                walls.swing_door(campaign, door.id)
            else:
                walls.lock_door(campaign, door.id, True)
            hint = Drawing(0, scene.id, "text", (at(3, 1),), "#ff0000", 20, False, "Push here")
            drawings.add_drawing(campaign, hint)
        wall_up(campaign, scene, (20, 1), (21, 1), kind="door")
        return export(scene)

    assert exported(True) == exported(False)


def test_a_joint_goes_where_a_wall_is_almost_straight_and_a_curve_stays():
    rounded = [((0, 0), (100, 33)), ((200, 67), (100, 33)), ((200, 67), (300, 100))]
    branch = ((100, 33), (100, 200))
    assert straight_runs([*rounded, branch], 1) == [((0, 0), (300, 100)), branch]
    assert straight_runs([((0, 0), (9, 0)), ((3, 0), (4, 0)), ((10, 0), (12, 0))], 1) == [
        ((0, 0), (9, 0)),
        ((10, 0), (12, 0)),
    ]
    circle = [(500 * math.cos(n / 100), 500 * math.sin(n / 100)) for n in range(629)]
    middles = np.mean(straight_runs(pairwise(circle), 1), axis=1)
    assert np.hypot(*middles.T).min() >= 499


def test_joining_loses_no_wall_and_shuts_no_gap():
    rng = np.random.default_rng(1)
    starts = rng.integers(0, 12, (150, 2))
    ends = starts + np.array([(0, 1), (1, 0), (0, -2), (1, 1)])[rng.integers(0, 4, 150)]
    rough = np.stack([starts, ends], axis=1) * 100 + rng.choice([0, 0, 1e-6, 1e-3], (150, 2, 2))
    runs = straight_runs(rough.tolist(), 1)
    before, after = MultiLineString(rough.tolist()), MultiLineString(runs)
    assert len(runs) < 150
    assert after.buffer(1).covers(before) and before.buffer(1).covers(after)


def test_each_kind_goes_out_as_the_nearest_that_the_format_has(campaign, path):
    def wall(row, kind, **more):
        return DraftWall((0, row * 100), (100, row * 100), kind, **more)

    draft = Draft("Hall", 1200, 1200, Grid(100, kind="hex-flat"), ambient="dark")
    draft.walls = [
        wall(1, "secret_door", door=1),
        wall(2, "wall", one_way=True),
        wall(3, "curtain"),
        wall(4, "terrain"),
        wall(5, "foliage"),
        wall(6, "door", door=2, open=True),
        wall(7, "door", door=3, see_through=True, locked=True),
        wall(8, "window"),
        wall(9, "fence"),
        wall(10, "cut"),
    ]
    draft.lights = [
        DraftLight((100, 100), 200, "#ff8000", 1, cone=60),
        DraftLight((300, 300), 200, "#ffffff", 1, on=False),
    ]
    remarks = export_universal(campaign, add_scene(campaign, draft), path)
    document = json.loads(path.read_text())
    assert [line[0]["y"] for line in document["line_of_sight"]] == [1, 2]
    assert [line[0]["y"] for line in document["objects_line_of_sight"]] == [3, 4, 5]
    portals = {each["position"]["y"]: each["closed"] for each in document["portals"]}
    assert portals == {6: True, 7: True, 8: False, 9: False}
    assert [each["color"] for each in document["lights"]] == ["ffff8000"]
    assert remarks == [
        "1 secret door went out as wall.",
        "Other programs will find 1 open door shut, 1 locked door unlocked, 1 see-through door"
        " solid, 1 one-way wall two-way, 1 curtain as wall, 1 terrain wall solid, 1 foliage wall"
        " solid, 1 cone of light shining all round and squares for its hexes.",
    ]
    assert [(w.kind, w.one_way, w.see_through) for w in read_map(path).walls[1:]] == [
        (w.kind, w.one_way, w.see_through) for w in draft.walls[1:]
    ]


@pytest.mark.parametrize("ambient", ["day", "dusk", "dark"])
def test_the_standard_keys_say_how_dark_it_is(campaign, export, path, ambient):
    document = export(add_scene(campaign, Draft("Hall", 200, 100, Grid(50), ambient=ambient)))
    del document["lantern_table"]
    assert read_map(save(path, document)).ambient == ambient


def test_with_its_secrets_a_scene_comes_back_the_same(campaign, export, path):
    grid = Grid(20, 3, 4, "hex-flat", span=5, unit="ft")
    scene = add_scene(campaign, Draft("Hall", 200, 100, grid, read_picture(picture())))
    fill(campaign, scene)
    assert len(export(scene, secrets=True)["portals"]) == 3  # a door, a window and a fence
    again = add_scene(campaign, read_map(path))

    def things(kind, of):
        own = [key for key in kind.__struct_fields__ if not key.endswith("id")]
        return [[getattr(e, key) for key in own] for e in campaign.find(kind, scene_id=of.id)]

    assert (again.grid, again.picture, again.width) == (grid, scene.picture, scene.width)
    for kind in (Wall, Light, Drawing):
        assert things(kind, again) == things(kind, scene) != []
