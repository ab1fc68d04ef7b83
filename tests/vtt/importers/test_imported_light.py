"""A map comes in as light or as dark as its own program shows it."""

import pytest

from tests.helpers import at, points, put, read_map, save, universal
from tests.vtt.maps import donjon, foundry
from vtt.importers.sources import Source
from vtt.operations.imports import Batch
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


def foundry_scene(tmp_path, version, **keys):
    return read_map(save(tmp_path / "scene.json", foundry(version) | keys))


def global_light(version, enabled, darkness, threshold):
    if version < 12:
        return {"globalLight": enabled, "darkness": darkness, "globalLightThreshold": threshold}
    light = {"enabled": enabled, "darkness": {"min": 0, "max": 1}}
    if threshold is not None:
        light["darkness"]["max"] = threshold
    return {"environment": {"darknessLevel": darkness, "globalLight": light}}


@pytest.mark.parametrize("version", [0.8, 11, 12, 14])
@pytest.mark.parametrize(
    ("enabled", "darkness", "threshold", "ambient"),
    [
        (False, 0, None, "dark"),
        (0, 0.5, 1, "dark"),
        (True, 0, None, "day"),
        (True, 0, 0, "day"),
        (True, 0.8, None, "dusk"),
        (1, 1, None, "dusk"),
        (True, 0.5, 0.5, "dusk"),
        (True, 0.2, 0.1, "dark"),
        (True, 0.1, 0, "dark"),
    ],
)
def test_foundry_s_global_light_decides_what_is_dark(
    tmp_path, version, enabled, darkness, threshold, ambient
):
    keys = global_light(version, enabled, darkness, threshold)
    assert foundry_scene(tmp_path, version, **keys).ambient == ambient


@pytest.mark.parametrize(
    ("keys", "ambient"),
    [
        ({}, "dark"),
        ({"environment": {"globalLight": {"enabled": True, "darkness": {"min": 0.5}}}}, "dark"),
        ({"globalLight": True, "environment": {"globalLight": {"enabled": False}}}, "dark"),
        ({"globalLight": True, "darkness": 0.6, "environment": {}}, "dusk"),
    ],
)
def test_foundry_s_newer_keys_win_and_missing_ones_have_its_defaults(tmp_path, keys, ambient):
    assert foundry_scene(tmp_path, 12, **keys).ambient == ambient


@pytest.mark.parametrize(
    ("keys", "sight", "ambient"),
    [
        ({"tokenVision": False}, False, "day"),
        ({"tokenVision": False, "darkness": 1}, False, "dusk"),
        ({"tokenVision": True, "globalLight": True}, True, "day"),
        ({"tokenVision": True, "globalLight": True, "walls": []}, False, "day"),
        ({"tokenVision": True, "walls": []}, True, "dark"),
    ],
)
def test_foundry_s_token_vision_is_line_of_sight(campaign, tmp_path, keys, sight, ambient):
    scene = Batch(campaign, []).store(Source(tmp_path), foundry_scene(tmp_path, 11, **keys)).scene
    assert (scene.sight, scene.ambient) == (sight, ambient)


@pytest.mark.parametrize(
    "source",
    [
        {"dim": -20, "bright": -10},
        {"dim": 0, "bright": -10},
        {"config": {"dim": -20}},
        {"config": {"dim": 20, "luminosity": -0.5}},
        {"config": {"dim": 20, "luminosity": 0.5, "negative": True}},
    ],
)
def test_a_source_of_darkness_is_no_lamp(tmp_path, source):
    draft = foundry_scene(tmp_path, 12, lights=[{"x": 1500, "y": 1500} | source])
    assert draft.lights == []
    assert any("1 darkness source left out" in remark for remark in draft.remarks)


@pytest.mark.parametrize(
    ("light", "lit_in"),
    [
        ({"dim": 20, "darknessThreshold": 0.5}, [0.5, 1]),
        ({"dim": 20, "darknessThreshold": 0, "darkness": {"min": 0.6, "max": 1}}, [1]),
        ({"config": {"dim": 20, "darkness": {"min": 0.5, "max": 1}}}, [0.5, 1]),
        ({"config": {"dim": 20, "darkness": {"min": 0, "max": 0.5}}}, [0, 0.5]),
        ({"config": {"dim": 20, "luminosity": 0, "negative": False}}, [0, 0.5, 1]),
        ({"config": {"dim": 20}, "hidden": True}, []),
    ],
)
def test_a_light_is_lit_only_in_its_own_darkness(tmp_path, light, lit_in):
    lights = [{"x": 1500, "y": 1500} | light]
    for darkness in (0, 0.5, 1):
        (made,) = foundry_scene(tmp_path, 11, lights=lights, darkness=darkness).lights
        assert made.on == (darkness in lit_in)


@pytest.mark.parametrize(("enabled", "names"), [(False, ["Mara"]), (True, ["Mara", "Ghoul"])])
def test_a_monster_in_an_unlit_dungeon_is_not_shown(campaign, tmp_path, enabled, names):
    draft = foundry_scene(tmp_path, 12, lights=[], **global_light(12, enabled, 0, None))
    outcome = Batch(campaign, []).store(Source(tmp_path), draft)
    put(campaign, outcome.scene, "Mara", at(10, 10))
    put(campaign, outcome.scene, "Ghoul", at(13, 10), "monster")
    view = PlayersViewBuilder(GmViewBuilder(campaign)).view(outcome.scene.id)
    assert [piece.look.name for piece in view.pieces] == names
    assert any("it is dark" in remark for remark in outcome.remarks) == (not enabled)


@pytest.mark.parametrize(
    ("baked", "color", "ambient"),
    [
        (False, "ff202030", "dark"),
        (False, "FF707080", "dusk"),
        (False, "ffffffff", "day"),
        (False, "00000000", "day"),
        (False, "night", "day"),
        (True, "ff202030", "day"),
    ],
)
def test_universal_vtt_s_ambient_light_counts_unless_it_is_in_the_picture(
    tmp_path, baked, color, ambient
):
    document = universal(environment={"baked_lighting": baked, "ambient_light": color})
    assert read_map(save(tmp_path / "m.dd2vtt", document)).ambient == ambient


def test_a_universal_vtt_light_that_gives_no_light_is_out(tmp_path):
    light = {"position": points((1, 1))[0], "range": 3}
    kinds = [{}, {"intensity": 0}, {"intensity": -1}, {"color": "ff000000"}]
    draft = read_map(save(tmp_path / "m", universal(lights=[light | each for each in kinds])))
    assert [each.on for each in draft.lights] == [True, False, False, False]


@pytest.mark.parametrize(
    ("illumination", "ambient"),
    [
        ("Dark (individual creatures may carry lights)", "dark"),
        ("Shadowy (candles every 20 ft.)", "dusk"),
        ("Average (shadowy in corridors, lamps in most rooms)", "day"),
        (None, "day"),
    ],
)
def test_a_donjon_dungeon_is_as_dark_as_it_says(tmp_path, illumination, ambient):
    document = donjon() | {"details": {"illumination": illumination}}
    assert read_map(save(tmp_path / "m.json", document)).ambient == ambient
