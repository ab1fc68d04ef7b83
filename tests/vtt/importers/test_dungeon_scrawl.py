"""Dungeon Scrawl files. A map gets a cell of rock all round, so its places are one further on."""

import json
import math
from collections import Counter
from random import Random

import pytest
from shapely import MultiLineString, box, union_all

from rules.errors import Refusal
from tests.helpers import read_map
from tests.vtt.importers.test_map_formats import damaged
from tests.vtt.scrawls import Scrawl, ring, scaled, two_rooms, zipped
from vtt.importers import dungeon_scrawl, scrawl_file, scrawl_walls
from vtt.media.pictures import decoded
from vtt.operations.scenes import add_scene


@pytest.fixture
def read(tmp_path):
    def read_scrawl(scrawl):
        path = tmp_path / "Crypt.ds"
        path.write_bytes(scrawl if isinstance(scrawl, bytes) else scrawl.data())
        return read_map(path)

    return read_scrawl


def ends(draft, kind):
    cells = draft.grid.in_cells
    return [sorted((cells(w.a), cells(w.b))) for w in draft.walls if w.kind == kind]


def outline(draft):
    return union_all([MultiLineString(ends(draft, "wall"))])


def colour(draft, x, y):
    return decoded(draft.picture.data)(x * draft.grid.cell, y * draft.grid.cell)


@pytest.mark.parametrize("left, top", [(0, 0), (-70, 31)])
def test_a_room_has_its_walls_on_the_grid_and_its_floor_within_them(read, left, top):
    draft = read(Scrawl().layer([ring(left, top, left + 4, top + 3)]))
    assert (draft.name, draft.grid.in_cells((draft.width, draft.height))) == ("Crypt", (6, 5))
    assert outline(draft).equals(box(1, 1, 5, 4).boundary)
    assert colour(draft, 2.5, 2.5)[0] > 150 > 50 > colour(draft, 0.2, 0.2)[0]
    assert draft.remarks == []


def test_the_file_s_own_cell_is_used(read):
    draft = read(Scrawl(cellDiameter=72).layer([ring(0, 0, 4, 6)]))
    assert outline(draft).equals(box(1, 1, 3, 4).boundary)


def test_holes_and_lines_are_walls(read):
    pillar = [ring(0, 0, 5, 5), ring(2, 2, 3, 3)]
    draft = read(Scrawl().layer(pillar, lines=[scaled((0, 1), (2, 1))]))
    assert outline(draft).length == 20 + 4 + 2
    assert colour(draft, 3.5, 3.5)[0] < 50


@pytest.mark.parametrize("off", [0, 0.1])
def test_a_door_opens_the_wall_that_it_is_drawn_over(read, off):
    draft = read(two_rooms().door(4 + off, 1))
    assert ends(draft, "door") == [[(5, 2), (5, 3)]]
    assert outline(draft).length == 18 + 2
    assert not outline(draft).intersects(box(4.9, 2.01, 5.1, 2.99))


@pytest.mark.parametrize(
    "scrawl",
    [
        two_rooms().door(4, 1, "Secret door"),
        two_rooms().door(4, 1).label("S", 4.1, 1.5),
        two_rooms().label("S", 4, 1.5),
        two_rooms().image("secret_door_1", 3.5, 1),
    ],
)
def test_a_secret_door_is_drawn_as_wall(read, scrawl):
    draft = read(scrawl)
    assert (ends(draft, "secret_door"), ends(draft, "door")) == ([[(5, 2), (5, 3)]], [])
    assert draft.notes == []
    assert colour(draft, 5, 2.5) == pytest.approx(colour(draft, 5, 1.5), abs=4)


def test_labels_and_traps_are_notes_and_furniture_is_drawn(read):
    scrawl = two_rooms().label("Guard room\n2 *orcs*", 1.5, 1.5).label("Level 1", -9, -9)
    draft = read(scrawl.image("Table", 0, 0).image("Pit trap", 2, 2))
    pins = {note.name: draft.grid.in_cells(note.at) for note in draft.notes}
    assert pins == {"Guard room": (2.5, 2.5), "Level 1": (0.5, 0.5), "Pit trap": (3.5, 3.5)}
    assert colour(draft, 1.5, 1.5) == pytest.approx([255, 0, 0], abs=4)
    assert colour(draft, 3.5, 3.5)[1] > 100


def test_an_upper_floor_hides_the_walls_under_it_and_water_has_none(read):
    scrawl = Scrawl().layer([ring(0, 0, 4, 4)]).layer([ring(3, 1, 7, 3)])
    draft = read(scrawl.layer([ring(1, 1, 2, 2)], name="Water"))
    assert outline(draft).length == 14 + 12
    red, _, blue = colour(draft, 2.5, 2.5)
    assert blue > red


def test_a_curve_keeps_its_shape_with_fewer_walls(read):
    turns = (math.tau * step / 720 for step in range(720))
    draft = read(Scrawl().layer([scaled(*((3 * math.cos(t), 3 * math.sin(t)) for t in turns))]))
    assert len(draft.walls) < 70
    assert outline(draft).length == pytest.approx(6 * math.pi, rel=0.01)


def test_what_is_left_out_is_counted(read):
    scrawl = two_rooms().layer([ring(9, 9, 12, 12)], visible=False).image("Bed", 1, 1, b"no")
    scrawl.node("PAGE", "document")
    scrawl.node("LIGHT")
    draft = read(scrawl)
    assert outline(draft).bounds == (1, 1, 7, 4)
    assert draft.remarks == [
        "1 other page, 1 hidden layer, 1 light left out,"
        " since only the plan on the open page is read",
        "1 image left out, being missing, damaged or too large",
    ]


def test_the_first_version_gives_its_present_shape_and_says_that_doors_are_missing(read):
    shape = {"shapeMemory": [[], [[ring(0, 0, 4, 3)]], []], "currentShapeIndex": 1}
    file = {"layerController": {"config": {"gridCellSize": 36}, "layers": [{"shape": shape}]}}
    draft = read(json.dumps(file).encode())
    assert outline(draft).equals(box(1, 1, 5, 4).boundary)
    assert "put its doors in" in draft.remarks[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_unpacked_file_reads_the_same(read, encoding):
    assert read(json.dumps(two_rooms().document()).encode(encoding)) == read(two_rooms())


@pytest.mark.parametrize(
    "data, reason",
    [
        (two_rooms().data()[:-30], "damaged or cut short"),
        (zipped('{"state":'), "damaged or cut short"),
        (Scrawl().data(), "no floor"),
        (Scrawl().layer([ring(0, 0, 500, 3)]).data(), "over 400 cells"),
    ],
    ids=["cut", "cut within", "empty", "wide"],
)
def test_a_file_that_cannot_be_read_is_refused(read, data, reason):
    with pytest.raises(Refusal, match=f"Crypt.ds was not imported: .*{reason}"):
        read(data)


@pytest.mark.parametrize(
    "module, limit, reason",
    [
        (scrawl_file, "MOST_BYTES", "unpacks to over"),
        (scrawl_file, "MOST_POINTS", "over 1 points"),
        (scrawl_walls, "MOST_WALLS", "over 1 walls"),
        (dungeon_scrawl, "MOST_OBJECTS", "over 1 layers"),
    ],
)
def test_each_limit_refuses(read, monkeypatch, module, limit, reason):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(Refusal, match=reason):
        read(two_rooms().door(4, 1))


def test_damage_gives_a_scene_or_a_plain_refusal(read, campaign):
    rng = Random(1)
    outcomes = Counter()
    for _ in range(80):
        document = two_rooms().door(4, 1).label("Hall", 1, 1).image("Bed", 2, 1).document()
        damaged(document, rng)
        try:
            scene = add_scene(campaign, read(zipped(json.dumps(document))))
        except Refusal:
            outcomes["refused"] += 1
        else:
            outcomes[scene.width > 0] += 1
    assert outcomes.keys() == {True, "refused"}
