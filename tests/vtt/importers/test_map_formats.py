import json
from collections import Counter
from random import Random

import numpy as np
import pytest
from shapely import MultiLineString, Point, box, union_all
from shapely.ops import polygonize

from rules.errors import Refusal
from tests.helpers import at, picture, read_map, save, wall_up
from tests.vtt.maps import donjon, foundry, one_page, small_universal
from vtt.exporters.universal import export_universal
from vtt.importers.floor_plan import FloorPlan
from vtt.media.pictures import decoded
from vtt.operations import drawings, lights, scenes, walls
from vtt.records.characters import Lamp
from vtt.records.notes import Pin, RollTable
from vtt.records.scenes import Drawing, Wall
from vtt.text.note_markup import parts_of


@pytest.mark.parametrize("version", [0.8, 9, 12, 14])
def test_each_foundry_version_gives_the_same_scene(tmp_path, version):
    (tmp_path / "old inn.PNG").write_bytes(picture(420, 420))
    draft = read_map(save(tmp_path / "scene.json", foundry(version)))
    assert (draft.name, draft.width, draft.picture.width) == ("Inn", 4350, 420)
    assert (draft.grid.cell, draft.grid.x, draft.grid.span) == (75, 5, 10)
    assert [(w.a, w.kind, w.open, w.locked) for w in draft.walls] == [
        ((75, 75), "wall", False, False),
        ((225, 75), "window", False, False),
        ((300, 75), "curtain", False, False),
        ((375, 75), "door", False, True),
        ((450, 75), "secret_door", True, False),
    ]
    (light,) = draft.lights
    assert (light.at, light.reach, light.bright, light.color) == ((150, 150), 225, 75, "#ff9a00")
    assert (light.cone, light.direction) == (90, 180)
    assert draft.remarks == ["1 wall left out, lying outside the picture"]


def test_dungeon_alchemist_s_other_export_is_named(tmp_path):
    with pytest.raises(Refusal, match="Dungeon Alchemist"):
        read_map(save(tmp_path / "m.json", {"walls": [], "lights": [], "pixelsPerTile": 70}))


def test_a_one_page_dungeon_has_closed_rooms_doors_and_notes(tmp_path):
    draft = read_map(save(tmp_path / "m.json", one_page()))
    cell = draft.grid.cell
    lines = MultiLineString(
        [(np.round(np.divide((w.a, w.b), cell), 5)).tolist() for w in draft.walls]
    )
    areas = sorted(room.area for room in polygonize(union_all([lines])))
    assert areas == pytest.approx([3, 7.85 - 0.22 + 0.5, 9.5], abs=0.02)  # a disc less four caps
    assert Counter(w.kind for w in draft.walls if w.door is not None) == {
        "door": 1,
        "secret_door": 1,
    }
    (note,) = draft.notes
    assert note.at == (2.5 * cell, 2.5 * cell)
    assert {part.kind for part in parts_of(note.text)} == {"markdown"}


def test_the_picture_does_not_give_a_secret_door_away(tmp_path):
    draft = read_map(save(tmp_path / "m.json", one_page()))
    cell, grey = int(draft.grid.cell), decoded(draft.picture.data).numpy().mean(axis=2)
    sliver = grey[int(3.9 * cell) : int(4.23 * cell), int(1.3 * cell) : int(3.7 * cell)]
    assert np.ptp(sliver, axis=1).max() <= 6


def test_a_donjon_dungeon_brings_its_key_and_its_wanderers(campaign, tmp_path):
    scene = scenes.add_scene(campaign, read_map(save(tmp_path / "m.json", donjon())))
    (door,), (pin,), cell = campaign.find(Wall, kind="door"), campaign.find(Pin), scene.grid.cell
    assert (door.ends, door.locked) == (((3.5 * cell, cell), (3.5 * cell, 2 * cell)), True)
    assert (pin.x, pin.y) == (2 * cell, 2 * cell)
    assert [each.text for each in campaign.find(RollTable)] == ["1\t2 x Orc\n2\t1 x Rat"]


@pytest.mark.parametrize("seed", range(5))
def test_a_plan_s_walls_are_the_outline_of_its_floor(seed):
    rng = Random(seed)
    floor = {(rng.randrange(9), rng.randrange(9)) for _ in range(70)}
    found = MultiLineString(FloorPlan(9, 9, floor).walls())
    outline = union_all([box(x, y, x + 1, y + 1) for x, y in floor]).boundary
    assert found.equals(outline) and found.length == outline.length


def damaged(value, rng):
    """One value somewhere inside is changed or dropped."""
    if isinstance(value, dict | list) and value and rng.random() < 0.93:
        key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
        if rng.random() < 0.1:
            del value[key]
        else:
            value[key] = damaged(value[key], rng)
        return value
    odd = [
        None,
        0,
        -1,
        3,
        0.5,
        1e-9,
        9e5,
        1e300,
        float("nan"),
        10**30,
        "",
        "x",
        "\ud800",
        [],
        {},
        True,
    ]
    return rng.choice(odd)


@pytest.mark.parametrize(
    "form", ["universal", "foundry 9", "foundry 14", "one page", "donjon", "ours"]
)
def test_damage_gives_a_valid_scene_or_a_plain_refusal(campaign, scene, tmp_path, form):
    path, rng, outcomes = tmp_path / "m", Random(1), Counter()
    fill(campaign, scene)
    export_universal(campaign, scene, path, secrets=True)
    whole = {
        "universal": small_universal(),
        "foundry 9": foundry(9),
        "foundry 14": foundry(14),
        "one page": one_page(),
        "donjon": donjon(),
        "ours": json.loads(path.read_text()),
    }[form]
    for _ in range(60):
        document = json.loads(json.dumps(whole))
        damaged(document.get("lantern_table", document), rng)
        try:
            draft = read_map(save(path, document))
        except Refusal as refusal:
            assert "`" not in str(refusal) and "$" not in str(refusal)
            outcomes["refused"] += 1
        else:
            made = scenes.add_scene(campaign, draft)
            assert np.isfinite([w.ends for w in campaign.find(Wall, scene_id=made.id)]).all()
            outcomes[made.width > 0 and made.grid.cell > 0] += 1
    assert outcomes.keys() == {True, "refused"}


def fill(campaign, scene):
    for place, kind in enumerate(("wall", "door", "secret_door", "window", "curtain", "fence")):
        made = wall_up(campaign, scene, (1, place + 1), (2.5, place + 1), kind=kind)
        if kind == "door":
            walls.lock_door(campaign, made.id, True)
    lights.add_light(campaign, scene.id, at(3, 3), Lamp(1, 5, "#ff8000", 60))
    drawings.add_drawing(
        campaign, Drawing(0, scene.id, "line", (at(1, 1), at(2, 2)), "#ff0000", 9, True)
    )


def facts_of(real_maps, folder):
    facts = json.loads((real_maps / "facts.json").read_text())
    found = [(read_map(real_maps / k), fact) for k, fact in facts.items() if k.startswith(folder)]
    assert len(found) == 3
    return found


def doors(draft, kind):
    return len({wall.door for wall in draft.walls if wall.kind == kind})


def floor_of(draft):
    cell = draft.grid.cell
    lines = [
        np.round(np.divide((w.a, w.b), cell), 5).tolist() for w in draft.walls if w.kind == "wall"
    ]
    rings = [type(each)(each.exterior) for each in polygonize(union_all([MultiLineString(lines)]))]
    for ring in rings[1:]:
        rings[0] = rings[0].symmetric_difference(ring)
    return rings[0]


def test_real_foundry_scenes_agree_with_their_facts(real_maps):
    for draft, fact in facts_of(real_maps, "foundry"):
        assert draft.grid.in_cells((draft.width, draft.height)) == (fact["columns"], fact["rows"])
        assert (len(draft.walls), doors(draft, "door")) == (
            fact["walls_including_doors"],
            fact["doors"],
        )
        assert [*draft.walls[0].a, *draft.walls[0].b] == fact["first_wall_px"]
        assert (len(draft.lights), bool(draft.picture)) == (fact["lights"], bool(fact["image"]))


def test_real_one_page_dungeons_agree_with_their_facts(real_maps):
    for draft, fact in facts_of(real_maps, "watabou"):
        types, floor = Counter(fact["door_types"]), floor_of(draft)
        size = draft.grid.in_cells((draft.width, draft.height))
        assert size == (fact["columns"] + 2, fact["rows"] + 2)
        assert doors(draft, "door") == sum(types[each] for each in "1457")
        assert (doors(draft, "secret_door"), len(draft.notes)) == (types["6"], fact["notes"] + 1)
        if not fact["rotundas"]:
            assert (floor.area, floor.length) == (fact["floor_cells"], fact["unit_boundary_edges"])


def test_real_donjon_dungeons_agree_with_their_facts(real_maps):
    for draft, fact in facts_of(real_maps, "donjon"):
        cells, floor = fact["cells_with"], floor_of(draft)
        assert draft.grid.in_cells((draft.width, draft.height)) == (fact["columns"], fact["rows"])
        assert doors(draft, "door") == sum(
            cells[k] for k in ("door", "locked", "trapped", "portcullis")
        )
        assert (doors(draft, "secret_door"), floor.area) == (cells["secret"], fact["floor_cells"])
        pins = [Point(np.divide(each.at, draft.grid.cell)) for each in draft.notes[1:]]
        assert all(map(floor.contains, pins))
