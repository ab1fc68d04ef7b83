"""Foundry's levels come in as a building, with stairs however the file keeps them."""

import json

import pytest

from tests.vtt.importers.leveldb import write_pack
from tests.vtt.importers.test_foundry import made
from ui.cli.main import main

BOX = {"type": "rectangle", "x": 200, "y": 100, "width": 100, "height": 100}
HEIGHTS = [(0, 10, "Hall"), (10, 20, "Loft"), (-10, 0, "Pit")]
LEVELS = [
    {"_id": name, "name": name, "elevation": {"bottom": bottom, "top": top}}
    for bottom, top, name in HEIGHTS
]
MODULE = {"levels": {"sceneLevels": HEIGHTS}}
BOTH_WAYS = {"Inn: Hall": ["Inn: Loft"], "Inn: Loft": ["Inn: Hall"], "Inn: Pit": []}


def region(kind, key="a", system=None, **keys):
    return {"_id": key, "shapes": [BOX], "behaviors": [{"type": kind, "system": system}], **keys}


def script(name):
    source = {"source": f"CONFIG.Levels.handlers.RegionHandler.{name}(region,event);"}
    return region("executeScript", system=source, elevation={"bottom": 0, "top": 10})


def drawing(**flags):
    return {"x": 200, "y": 100, "shape": {"width": 100, "height": 100}, "flags": flags}


@pytest.fixture
def imported(campaign_path, tmp_path, capsys):
    def scenes_after(*documents):
        path = tmp_path / "scenes.json"
        path.write_text(json.dumps(documents))
        assert main(["import", str(campaign_path), str(path)]) == 0
        capsys.readouterr()
        assert main(["info", str(campaign_path), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["scenes"]

    return scenes_after


def links(scenes):
    assert {tuple(link["at"]) for each in scenes for link in each["links"]} == {(2.5, 1.5)}
    return {each["name"]: [link["to"] for link in each["links"]] for each in scenes}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (
            {"levels": LEVELS, "regions": [region("changeLevel", levels=["Hall", "Loft"])]},
            BOTH_WAYS,
        ),
        ({"flags": MODULE, "regions": [script("stair"), 7, {"shapes": "no"}]}, BOTH_WAYS),
        ({"flags": MODULE, "regions": [script("stairUp")]}, BOTH_WAYS | {"Inn: Loft": []}),
        (
            {
                "flags": MODULE,
                "drawings": [drawing(levels={"drawingMode": 2, "rangeBottom": 0, "rangeTop": 9})],
            },
            BOTH_WAYS,
        ),
    ],
)
def test_levels_are_floors_with_their_stairs(imported, keys, expected):
    scenes = imported(made(**keys))
    assert links(scenes) == expected
    assert {each["name"]: (each["building"], each["floor"]) for each in scenes} == {
        "Inn: Pit": ("Inn", -1),
        "Inn: Hall": ("Inn", 0),
        "Inn: Loft": ("Inn", 1),
    }


def test_teleporters_join_scenes_and_two_inns_stay_two_buildings(imported):
    inn = made(levels=LEVELS[:2], regions=[region("changeLevel")])
    pad = drawing(**{"multilevel-tokens": {"in": True, "out": True, "teleportId": "pad"}})
    gate = region("teleportToken", "gate", {"destination": "Scene.x.Region.landing"})
    scenes = imported(
        inn,
        inn,
        made(name="Tower", regions=[gate], drawings=[pad]),
        made(name="Moon", regions=[region("pauseGame", "landing")]),
        made(name="Cave", drawings=[pad]),
    )
    found = links(scenes)
    assert (found["Tower"], found["Moon"], found["Cave"]) == (["Moon", "Cave"], [], ["Tower"])
    assert (found["Inn: Hall"], found["Inn: Hall 2"]) == (["Inn: Loft"], ["Inn: Loft 2"])


def stairways(*ends):
    data = [{"x": x, "y": 150, "name": name, "scene": scene} for name, x, scene in ends]
    return {"stairways": {"data": data}}


def test_stairways_pair_by_name_and_on_their_own_scene_first(imported):
    inner = ("steps", 250, None), ("steps", 50, None)
    scenes = imported(
        made(_id="a", name="Keep", flags=stairways(*inner, ("down", 350, "b"))),
        made(
            _id="b", name="Crypt", flags=stairways(*inner, ("down", 150, "a"), ("odd", 350, None))
        ),
    )
    assert {
        each["name"]: {link["at"][0]: link["to"] for link in each["links"]} for each in scenes
    } == {
        "Keep": {2.5: "Keep", 0.5: "Keep", 3.5: "Crypt"},
        "Crypt": {2.5: "Crypt", 0.5: "Crypt", 1.5: "Keep"},
    }


def test_a_leveldb_pack_s_regions_are_put_together_with_their_behaviors(
    campaign_path, tmp_path, capsys
):
    stairs = {"_id": "r", "shapes": [BOX], "levels": ["Hall", "Loft"], "behaviors": ["b"]}
    pack = {
        "!scenes!s": made(levels=[each["_id"] for each in LEVELS], regions=["r"]),
        **{f"!scenes.levels!s.{each['_id']}": each for each in LEVELS},
        "!scenes.regions!s.r": stairs,
        "!scenes.regions.behaviors!s.r.b": {"_id": "b", "type": "changeLevel"},
    }
    assert main(["import", str(campaign_path), str(write_pack(tmp_path / "pack", pack))]) == 0
    capsys.readouterr()
    main(["info", str(campaign_path), "--json"])
    assert links(json.loads(capsys.readouterr().out)["scenes"]) == BOTH_WAYS
