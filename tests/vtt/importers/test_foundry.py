"""Foundry's scenes: where things land, their walls, levels, tiles and pictures."""

import json
import math
import unicodedata

import numpy as np
import pytest

from rules.errors import Cancelled, Refusal
from tests.helpers import encode, picture
from vtt.importers.foundry_packs import foundry_drafts
from vtt.media.pictures import decoded, unwatched
from vtt.operations import scenes

RED, GREEN, BLUE, GREY = (250, 0, 0), (0, 250, 0), (0, 0, 250), (153, 153, 153)


def made(**keys):
    return {"name": "Inn", "width": 400, "height": 200, "padding": 0, "grid": {"size": 100}} | keys


def read_all(folder, document, watch=unwatched):
    path = folder / "scene.json"
    path.write_text(json.dumps(document))
    return list(foundry_drafts(path, path.read_bytes(), watch))


def read(folder, **keys):
    (draft,) = read_all(folder, made(**keys))
    return draft


def wall(*ends, **keys):
    return {"c": list(ends or (0, 50, 100, 50)), **keys}


@pytest.mark.parametrize(
    ("wall_keys", "stamp", "left", "in_doubt"),
    [
        ({"sense": 1}, None, 525, False),
        ({"sense": 1}, "0.7.9", 525, False),
        ({"sense": 1, "sound": 1}, None, 525, True),
        ({"sight": 20}, None, 600, True),
        ({"sight": 20}, "9.280", 600, True),
    ],
)
def test_old_scenes_round_their_padding_by_dividing(tmp_path, wall_keys, stamp, left, in_doubt):
    draft = read(
        tmp_path,
        width=2100,
        height=1200,
        padding=0.25,
        grid=75,
        flags={"exportSource": {"coreVersion": stamp}},
        walls=[wall(900, 600, 1000, 600, **wall_keys)],
    )
    assert draft.walls[0].a == (900 - left, 300)
    assert any("one cell off" in each for each in draft.remarks) == in_doubt


def test_a_blank_padding_is_taken_as_none_and_remarked_on(tmp_path):
    draft = read(tmp_path, padding=None, walls=[wall(10, 20, 30, 20)])
    assert draft.walls[0].a == (10, 20)
    assert any("padding is blank" in each for each in draft.remarks)


def test_new_scenes_round_their_padding_by_the_reciprocal(tmp_path):
    keys = {"width": 2100, "height": 1200, "padding": 0.25, "grid": {"size": 75}}
    assert read(tmp_path, walls=[wall(900, 600, 1000, 600)], **keys).walls[0].a == (300, 300)


def foundrys_middle(kind, size, row, column):
    """Of a hex, on Foundry's canvas."""
    across, along = (row, column) if kind in (2, 3) else (column, row)
    is_shifted = (across % 2 == 1) == (kind in (3, 5))
    place = (along + (0 if is_shifted else 0.5)) * size, (0.75 * across + 0.5) * size * 2 / 3**0.5
    return place if kind in (2, 3) else place[::-1]


@pytest.mark.parametrize(
    ("kind", "size", "corner"),
    [
        (2, (2000, 1500), (550, 433)),  # five rows, so half a hex more
        (3, (2000, 1300), (500, 346)),
        (4, (2000, 1500), (520, 400)),
        (5, (1000, 800), (260, 250)),
    ],
)
def test_hexes_are_padded_by_rows_and_lie_where_foundry_has_them(tmp_path, kind, size, corner):
    draft = read(
        tmp_path,
        width=size[0],
        height=size[1],
        padding=0.25,
        grid={"size": 100, "type": kind},
        background={"offsetX": 7, "offsetY": -9},
        walls=[wall(*corner, 900, 900)],
    )
    assert draft.walls[0].a == (7, -9)
    for cell in ((6, 6), (7, 6), (6, 7)):
        middle = np.subtract(foundrys_middle(kind, 100, *cell), np.subtract(corner, (7, -9)))
        assert draft.grid.snap(tuple(middle)) == pytest.approx(middle)


@pytest.mark.parametrize("kind", [2, 3, 4, 5])
@pytest.mark.parametrize("is_flagged", [True, False])
def test_legacy_hexes_are_measured_tip_to_tip_and_padded_as_squares(tmp_path, kind, is_flagged):
    keys = {"grid": 100, "gridType": kind}
    if is_flagged:
        keys = {"grid": {"size": 100, "type": kind}, "flags": {"core": {"legacyHex": True}}}
    lights = [{"x": 400, "y": 300, "config": {"dim": 10}}]
    draft = read(tmp_path, width=1000, height=800, padding=0.25, lights=lights, **keys)
    cell = 50 * math.sqrt(3)
    assert (draft.grid.cell, draft.lights[0].reach) == pytest.approx((cell, 2 * cell))
    assert draft.lights[0].at == (100, 100)
    middle = np.subtract(foundrys_middle(kind, cell, 5, 6), (300, 200))
    assert draft.grid.snap(tuple(middle)) == pytest.approx(middle)


@pytest.mark.parametrize(
    ("keys", "kind", "see_through"),
    [
        ({"sight": 10}, "terrain", False),
        ({"sense": 2, "move": 1}, "terrain", False),
        ({"sight": 10, "move": 0}, "foliage", False),
        ({"door": 1, "sight": 0}, "door", True),
        ({"door": 2, "sense": 0}, "secret_door", True),
        ({"door": 1, "sight": 20}, "door", False),
        ({"sight": None, "move": None, "door": None}, "wall", False),
    ],
)
def test_each_kind_of_wall(tmp_path, keys, kind, see_through):
    (found,) = read(tmp_path, walls=[wall(**keys)]).walls
    assert (found.kind, found.see_through) == (kind, see_through)


@pytest.mark.parametrize(
    ("way", "up", "down"), [(0, False, False), (1, True, False), (2, False, True)]
)
def test_a_one_way_wall_is_seen_through_from_the_side_that_it_is_in_foundry(
    campaign, tmp_path, way, up, down
):
    scene = scenes.add_scene(campaign, read(tmp_path, walls=[wall(0, 100, 400, 100, dir=way)]))
    sight = campaign.sight(scene.id)
    above, below = (200, 50), (200, 150)
    assert sight.area(below, None).outline.holds(np.array([above]))[0] == up
    assert sight.area(above, None).outline.holds(np.array([below]))[0] == down


def test_each_level_is_a_scene_with_its_own_picture_walls_lights_and_notes(tmp_path):
    (tmp_path / "low.png").write_bytes(picture(40, 20))
    (tmp_path / "high.png").write_bytes(picture(80, 40))
    levels = [
        {"_id": key, "name": name, "background": {"src": f"maps/{key}.png"}}
        for key, name in (("low", "Cellar"), ("high", "Hall"))
    ]
    document = made(
        levels=levels,
        initialLevel="high",
        walls=[wall(0, y, 100, y, levels=on) for y, on in ((1, ["low"]), (2, []), (3, ["gone"]))],
        lights=[{"x": 5, "y": 5, "levels": ["high"], "config": {"dim": 5}}],
        notes=[{"x": 5, "y": 5, "levels": ["low"], "text": "Rats"}],
    )
    hall, cellar = drafts = read_all(tmp_path, document)
    assert [(each.name, each.picture.width) for each in drafts] == [
        ("Inn: Hall", 80),
        ("Inn: Cellar", 40),
    ]
    assert [[found.a[1] for found in each.walls] for each in drafts] == [[2], [1, 2]]
    assert [(len(each.lights), len(each.notes)) for each in drafts] == [(1, 0), (0, 1)]
    assert hall.remarks == ["1 wall left out, standing on none of its levels"]
    assert cellar.remarks == []


@pytest.fixture
def art(tmp_path):
    """A folder with plain pictures, and one that is red on the left and blue on the right."""
    for name, colour in (("red", RED), ("green", GREEN), ("blue", BLUE)):
        (tmp_path / f"{name}.png").write_bytes(encode(np.full((20, 40, 3), colour, np.uint8)))
    halves = np.full((20, 40, 4), (*RED, 255), np.uint8)
    halves[:, 20:] = *BLUE, 255
    (tmp_path / "halves.png").write_bytes(encode(halves))
    halves[:, 20:, 3] = 0
    (tmp_path / "holed.png").write_bytes(encode(halves))
    return tmp_path


def tile(name, texture=None, **keys):
    texture = {"src": f"tiles/{name}.png", **(texture or {})}
    return {"texture": texture, "x": 100, "y": 50, "width": 200, "height": 100} | keys


def assert_colours(draft, expected):
    pixels = decoded(draft.picture.data).numpy()
    scale = draft.picture.width / draft.width
    found = [pixels[int(y * scale), int(x * scale)].tolist() for x, y in expected]
    assert np.abs(np.subtract(found, list(expected.values()))).max() <= 6, found


def test_the_levels_modules_floors_are_scenes_too(art):
    def heights(bottom, top):
        return {"wall-height": {"bottom": bottom, "top": top}}

    document = made(
        background={"src": "green.png"},
        flags={"levels": {"sceneLevels": [["10", "20", "Loft"], [-10, 0, "Pit"], [0, 10, "Hall"]]}},
        walls=[
            wall(0, 1, 9, 1, flags=heights(0, 10)),
            wall(0, 2, 9, 2, flags=heights(10, None)),
            wall(0, 3, 9, 3),
        ],
        tiles=[
            tile("red", overhead=True, flags={"levels": {"rangeBottom": 10}}),
            tile("blue", overhead=True, flags={"levels": {"rangeBottom": 20}}),
        ],
    )
    hall, loft, pit = drafts = read_all(art, document)
    assert [each.name for each in drafts] == ["Inn: Hall", "Inn: Loft", "Inn: Pit"]
    assert [[found.a[1] for found in each.walls] for each in drafts] == [[1, 3], [2, 3], [3]]
    assert_colours(hall, {(200, 100): GREEN})
    assert_colours(loft, {(200, 100): RED, (20, 20): GREEN})
    assert pit.picture is None


OLD_TILE = {"img": "halves.png", "x": 100, "y": 50, "width": -200, "height": 100}


@pytest.mark.parametrize(
    ("tiles", "expected"),
    [
        ([tile("halves")], {(105, 55): RED, (295, 145): BLUE, (95, 100): GREEN}),
        ([tile("halves", {"scaleX": -1})], {(120, 100): BLUE, (280, 100): RED}),
        ([OLD_TILE], {(120, 100): BLUE, (280, 100): RED}),
        ([tile("halves", rotation=90)], {(200, 20): RED, (200, 180): BLUE, (120, 100): GREEN}),
        ([tile("halves", {"scaleX": -1}, rotation=-90)], {(200, 20): RED, (200, 180): BLUE}),
        ([tile("halves", rotation=45)], {(150, 50): RED, (250, 150): BLUE, (270, 30): GREEN}),
        ([tile("red", rotation=135)], {(250, 50): RED, (130, 30): GREEN}),
        ([tile("halves", {"scaleX": 0.5})], {(120, 100): GREEN, (170, 100): RED}),
        ([tile("red", {"fit": "contain"}, width=100)], {(150, 60): GREEN, (150, 100): RED}),
        ([tile("red", alpha=0.5)], {(200, 100): (125, 125, 0)}),
        ([tile("red", {"tint": "#808080"})], {(200, 100): (125, 0, 0)}),
        ([tile("holed")], {(120, 100): RED, (280, 100): GREEN}),
        ([tile("red", z=200), tile("blue", z=100)], {(200, 100): RED}),
        ([tile("red", sort=1, elevation=1), tile("blue", sort=2)], {(200, 100): RED}),
        ([tile("red"), tile("blue")], {(200, 100): BLUE}),
        ([tile("red", elevation=-5)], {(200, 100): GREEN}),
        ([tile("red", x=-150, y=-50)], {(20, 20): RED, (70, 20): GREEN}),
    ],
)
def test_tiles_are_laid_into_the_picture(art, tiles, expected):
    draft = read(art, background={"src": "green.png"}, tiles=tiles)
    assert_colours(draft, expected)
    assert draft.remarks == []


def test_a_scene_of_tiles_alone_has_no_seam_and_names_the_files_that_it_used(art):
    tiles = [tile("red", x=x, y=100, width=150.5, height=200) for x in (100, 250.5)]
    draft = read(art, padding=0.25, tiles=tiles)
    assert_colours(draft, {(x, 0): RED for x in range(290)} | {(350, 100): GREY})
    assert (draft.used, draft.remarks) == ([art / "red.png"], [])


def test_from_version_14_a_tile_is_placed_and_turned_by_its_anchor(art):
    tiles = [
        tile("red", {"anchorX": 0.5, "anchorY": 0.5}, x=50, y=50, width=100),
        tile("blue", {"anchorX": 0, "anchorY": 0}, x=400, y=0, rotation=90),
    ]
    draft = read(art, levels=[{"background": {"src": "green.png"}}], tiles=tiles)
    assert_colours(draft, {(10, 10): RED, (120, 60): GREEN, (310, 190): BLUE, (280, 100): GREEN})


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"hidden": True}, "being hidden from the players"),
        ({"overhead": True}, "being a roof or overhead"),
        ({"elevation": 20}, "being a roof or overhead"),
        ({"elevation": 10, "occlusion": {"mode": 1}}, "being a roof or overhead"),
        ({"elevation": 10, "occlusion": {"modes": [1]}}, "being a roof or overhead"),
        ({"texture": {"src": "gone.png"}}, "whose picture is missing or cannot be read"),
        ({"x": 900}, "lying outside the picture"),
    ],
)
def test_a_hidden_tile_or_a_roof_changes_no_pixel_and_is_counted(art, keys, why):
    draft = read(art, background={"src": "green.png"}, tiles=[tile("red") | keys])
    assert draft.picture.data == (art / "green.png").read_bytes()
    assert draft.remarks == [f"1 tile left out, {why}"]


def test_a_picture_that_cannot_be_read_loses_no_wall_and_a_twin_stands_in(tmp_path):
    (tmp_path / "inn.webm").write_bytes(b"\x1aE\xdf\xa3" + bytes(40))
    keys = {"background": {"src": "maps/inn.webm"}, "walls": [wall()]}
    draft = read(tmp_path, **keys)
    assert (draft.picture, len(draft.walls)) == (None, 1)
    assert draft.remarks[0].startswith("its picture cannot be read from inn.webm")
    (tmp_path / "Inn.jpg").write_bytes(encode(np.zeros((8, 16, 3), np.uint8), ".jpg"))
    draft = read(tmp_path, **keys)
    assert draft.picture.width == 16
    assert draft.remarks[0].startswith("Inn.jpg stands in for inn.webm: ")
    assert {each.name for each in draft.used} == {"inn.webm", "Inn.jpg"}


@pytest.mark.parametrize("source", ["maps/Château.png", "maps/Ch%C3%A2teau.png?v=1"])
def test_a_name_is_found_however_its_accents_are_stored(tmp_path, source):
    (tmp_path / unicodedata.normalize("NFD", "château.png")).write_bytes(picture(40, 20))
    assert read(tmp_path, background={"src": source}).picture.width == 40


def test_no_path_leads_out_of_the_folder(tmp_path):
    (tmp_path / "secret.png").write_bytes(picture(40, 20))
    inner = tmp_path / "inner"
    inner.mkdir()
    for source in ("../secret.png", str(tmp_path / "secret.png")):
        assert read(inner, background={"src": source}).picture is None


def test_too_many_tiles_or_levels_are_refused_and_laying_tiles_can_be_cancelled(art):
    for keys, words in (
        ({"tiles": [{}] * 5001}, "5,000 tiles"),
        ({"levels": [{}] * 101}, "100 lev"),
    ):
        (refusal,) = read_all(art, made(**keys))
        assert isinstance(refusal, Refusal) and words in str(refusal)
    with pytest.raises(Cancelled):
        read_all(art, made(tiles=[tile("red")] * 4), watch=lambda share: share < 0.5)
