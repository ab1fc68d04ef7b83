"""What the players' view holds of weather, indoors, flames and the tint."""

import numpy as np
import pytest

from rules.errors import Refusal
from tests.helpers import at, dice, put, read_map, reveal, save, wall_up
from tests.vtt.maps import foundry
from vtt.drawables.moods import MoodView
from vtt.drawables.serialising import encode_view
from vtt.geometry.rasters import TILE
from vtt.operations import lights, moods, moves, scenes, stages, tokens
from vtt.operations.exploring import explore
from vtt.operations.fog import paint_fog
from vtt.operations.scene_turning import RIGHT, turn_scene
from vtt.queries.moods import indoor_mask, mood_of
from vtt.records.characters import Eyes, Lamp
from vtt.records.moods import Mood
from vtt.records.scenes import Scene
from vtt.sight.flames import flickers
from vtt.sight.fog import REVEALED, Polygon
from vtt.text.durations import read_time_of_day
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder
from vtt.views.sky import shade_of

TORCH = Lamp(2, 4, "#ffa64d")


def view_of(campaign, scene):
    return PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)


def level(mask, cell):
    (across, column), (down, row) = (divmod(int(each // mask.step), TILE) for each in at(*cell))
    patch = mask.patches.get((across, down))
    return patch.level[row, column] if patch else 0


@pytest.fixture
def yard(campaign):
    """Mara is in the yard (1,1)-(6,6). A secret door in its slanting wall leads to a vault."""
    scene = scenes.add_blank_scene(campaign)
    wall_up(campaign, scene, (6, 1), (1, 1), (1, 6), (7, 6), (9, 6), (9, 1), (6, 1))
    wall_up(campaign, scene, (6, 1), (6.4, 3))
    wall_up(campaign, scene, (6.4, 3), (6.6, 4), kind="secret_door")
    wall_up(campaign, scene, (6.6, 4), (7, 6))
    put(campaign, scene, "Mara", at(2, 2))
    moods.change_mood(campaign, scene.id, rain=1, tint="night")
    return scene


@pytest.mark.parametrize("sight", [True, False])
@pytest.mark.parametrize("yard_is_roofed", [True, False])
def test_nothing_in_a_secret_room_shows_along_its_wall(campaign, yard, sight, yard_is_roofed):
    rooms = campaign.sight(yard.id).rooms
    lights.set_sight(campaign, yard.id, sight)
    if not sight:
        paint_fog(campaign, yard.id, rooms.at(at(2, 2)), REVEALED)
    moods.mark_all_indoors(campaign, yard.id, yard_is_roofed)
    before = encode_view(view_of(campaign, yard))
    moods.mark_indoors(campaign, yard.id, rooms.at(at(8, 3)), not yard_is_roofed)
    assert encode_view(view_of(campaign, yard)) == before
    lights.add_light(campaign, yard.id, at(7, 3), TORCH)
    assert encode_view(view_of(campaign, yard)) == before


def test_weather_keeps_to_open_ground_in_sight_and_the_night_yields_to_roofs_and_lamps(
    campaign, yard
):
    lights.set_sight(campaign, yard.id, True)
    mara = campaign.tokens(yard.id)[0]
    for cell in ((8, 3), (2, 2)):
        moves.move_tokens(campaign, {mara.id: at(*cell)}, lifted=True)
        explore(campaign, yard.id)
    moods.mark_indoors(campaign, yard.id, Polygon.box((100, 400), (300, 600)), True)
    lights.add_light(campaign, yard.id, at(5, 5), Lamp(1, 2))
    view = view_of(campaign, yard)
    cells = {"open": (2, 2), "porch": (1, 5), "lit": (5, 5), "remembered": (8, 3), "far": (20, 9)}
    assert level(view.cover, cells["remembered"]) > 0
    wet = {name for name, cell in cells.items() if level(view.mood.weather.open_air, cell)}
    spared = {name for name, cell in cells.items() if level(view.mood.tint.lifted, cell) > 240}
    assert (wet, spared) == ({"open", "lit"}, {"porch", "lit"})
    moods.mark_all_indoors(campaign, yard.id, True)
    assert view_of(campaign, yard).mood.weather is None


def test_only_flames_in_view_flicker_and_none_changes_what_is_seen(campaign, yard):
    lights.set_sight(campaign, yard.id, True)
    lights.set_ambient(campaign, yard.id, "dark")
    wall_up(campaign, yard, (4, 4), (4, 6))
    seen = lights.add_light(campaign, yard.id, at(2, 3), TORCH)
    lights.add_light(campaign, yard.id, (420, 580), TORCH)  # round the corner
    thief = put(campaign, yard, "Thief", at(4, 2), "monster")
    lights.set_senses(campaign, [thief.character_id], Eyes(), TORCH)
    assert [each.at for each in view_of(campaign, yard).mood.flames] == [at(2, 3), at(4, 2)]
    tokens.set_hidden(campaign, [thief.id], True)
    before = view_of(campaign, yard)
    assert [each.at for each in before.mood.flames] == [at(2, 3)]
    lights.change_light(campaign, seen.id, Lamp(2, 4, "#ffa64d", flicker=False))
    steady = view_of(campaign, yard)
    assert (steady.mood.flames, steady.cover.changes_from(before.cover)) == ((), [])


def test_a_light_that_looks_like_a_flame_flickers_unless_the_gm_says():
    assert flickers(TORCH)
    assert flickers(Lamp(1, 2, "#5ca8ff", flicker=True))
    others = Lamp(1, 2), Lamp(1, 2, "#5ca8ff"), Lamp(1, 2, "#ffa64d", cone=50)
    assert not any(map(flickers, others))


def test_the_sky_follows_the_clock_with_no_jump_and_is_clear_by_day(campaign, scene):
    mood = Mood(0, 0, tint="clock", tint_strength=1)
    opacities = np.array([shade_of(mood, 300 * step).opacity for step in range(2 * 288)])
    assert abs(np.diff(opacities)).max() < 0.04
    assert opacities[0] > opacities[19 * 12] > opacities[12 * 12] == 0
    assert shade_of(mood, 19 * 3600) == shade_of(mood, 19 * 3600 + 60)  # ten rounds later
    reveal(campaign, scene, (0, 0), (500, 500))
    moods.change_mood(campaign, scene.id, tint="clock")
    assert view_of(campaign, scene).mood.tint
    moods.pass_time_until(campaign, scene.id, 12 * 3600, dice())
    assert view_of(campaign, scene).mood == MoodView()


def test_times_of_day_are_read_as_people_type_them():
    hours = {"19:30": 19.5, "1930": 19.5, "730": 7.5, " 7.30 PM": 19.5, "12am": 0, "24:00": 0}
    hours |= {"12 p.m.": 12, "6": 6, "19h30": 19.5}
    assert {text: read_time_of_day(text) / 3600 for text in hours} == hours
    for text in ("", "25", "13 pm", "7:60", "dusk", "-1"):
        with pytest.raises(Refusal, match="as in 19:30"):
            read_time_of_day(text)


def test_indoors_and_the_wind_turn_with_their_scene(campaign, yard):
    moods.mark_enclosed_indoors(campaign, yard.id)
    before = indoor_mask(campaign, yard)
    assert before.sum() * yard.fog_step**2 == pytest.approx(800 * 500, rel=0.04)
    turn_scene(campaign, yard.id, RIGHT)
    after = indoor_mask(campaign, campaign.get(Scene, yard.id))
    assert (after != np.rot90(before, -1)).sum() < 0.02 * before.sum()
    assert mood_of(campaign, yard.id).wind_direction == 90
    scenes.delete_scenes(campaign, [yard.id])
    assert not campaign.find(Mood)


def test_a_stage_has_weather_and_what_makes_no_sense_is_refused(campaign):
    stage = stages.add_stage(campaign)
    moods.change_mood(campaign, stage.id, snow=0.5)
    assert view_of(campaign, stage).mood.weather.snow == 0.5
    for changes in ({"rain": 2}, {"wind": float("nan")}, {"tint_color": "green"}):
        with pytest.raises(Refusal):
            moods.change_mood(campaign, stage.id, **changes)
    with pytest.raises(Refusal, match="walls all round"):
        moods.mark_enclosed_indoors(campaign, stage.id)


@pytest.mark.parametrize(
    ("weather", "kinds"),
    [
        ("rainStorm", {"rain", "mist"}),
        ("fog", {"mist"}),
        ("", set()),
        ("leaves", set()),
        (7, set()),
    ],
)
def test_a_foundry_scene_brings_its_weather(campaign, tmp_path, weather, kinds):
    draft = read_map(save(tmp_path / "scene.json", foundry(12) | {"weather": weather}))
    assert set(mood_of(campaign, scenes.add_scene(campaign, draft).id).strengths) == kinds
    assert any("weather" in each for each in draft.remarks) == (weather == "leaves")
