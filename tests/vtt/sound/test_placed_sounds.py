"""What the table hears of the sounds on a map."""

from itertools import pairwise

import pytest

from rules.errors import Refusal
from tests.helpers import at, put, reveal, wall_up
from vtt.operations import lights, moves, placed_sounds, scenes, sheets, stages, tokens, walls
from vtt.operations.copy_records import copy_records
from vtt.operations.scene_turning import RIGHT, turn_scene
from vtt.operations.sound_library import delete_sounds
from vtt.records.placed_sounds import PlacedSound
from vtt.records.sounds import Sound
from vtt.session.opening import create_campaign


@pytest.fixture
def mill(table, campaign, scene):
    """Mara is in (1,1)-(5,5). Behind a door is (5,1)-(9,5), and a wheel turns at (7,2)."""
    wall_up(campaign, scene, (1, 1), (9, 1), (9, 5), (1, 5), (1, 1))
    wall_up(campaign, scene, (5, 1), (5, 5))
    table.door = wall_up(campaign, scene, (5, 2), (5, 3), kind="door").id
    lights.set_sight(campaign, scene.id, True)
    table.mara = put(campaign, scene, "Mara", at(3, 2))
    (sound_id,) = table.sounds("Wheel")
    table.wheel = placed_sounds.place_sound(campaign, scene.id, sound_id, at(7, 2), 12)
    table.show(scene)
    return table


def heard(table):
    """The volume and muffling of the one voice, if there is one."""
    return next(((each.volume, each.muffling) for each in table.soundtrack.voices()), None)


def walk(table, token, *cell):
    moves.move_tokens(table.campaign, {token.id: at(*cell)}, lifted=True)
    return heard(table)


def test_a_sound_grows_as_the_party_nears_it_and_a_row_of_them_is_one_voice(table, campaign, scene):
    reveal(campaign, scene, (0, 0), (3000, 2000))
    (river,) = table.sounds("River")
    placed_sounds.place_sound(campaign, scene.id, river, at(12, 2), 10)
    mara = put(campaign, scene, "Mara", at(1, 2))
    table.show(scene)
    assert heard(table) is None
    volumes = [walk(table, mara, x, 2)[0] for x in range(3, 13)]
    assert all(0 < after - before < 0.15 for before, after in pairwise([0, *volumes]))
    assert heard(table) == (1, 0)
    (voice,) = table.soundtrack.voices()
    placed_sounds.place_sound(campaign, scene.id, river, at(20, 2), 10)
    walk(table, mara, 20, 2)
    assert table.soundtrack.voices() == (voice,)


def test_opening_the_door_is_heard_and_so_is_undoing_that(mill, campaign):
    shut = heard(mill)
    walls.swing_door(campaign, mill.door)
    volume, muffling = heard(mill)
    assert (muffling, shut[1] > 0.5, volume > 1.5 * shut[0]) == (0, True, True)
    campaign.undo()
    assert heard(mill) == shut


def test_a_door_is_heard_as_the_players_last_saw_it(mill, campaign):
    outside = walk(mill, mill.mara, 3, 6)
    walls.swing_door(campaign, mill.door)
    assert heard(mill) == outside
    assert walk(mill, mill.mara, 3, 2)[1] == 0
    wall_up(campaign, campaign.current_scene(), (1, 4), (5, 4), kind="curtain")
    behind_the_curtain = walk(mill, mill.mara, 3, 4)
    assert behind_the_curtain[1] < 0.4
    walls.swing_door(campaign, mill.door)
    assert heard(mill) == behind_the_curtain


def test_a_door_that_is_opened_behind_a_freeze_or_a_blackout_is_not_heard(mill, campaign):
    shut = heard(mill)
    for hold in ("set_frozen", "set_blackout"):
        mill.do(hold, True)
        walls.swing_door(campaign, mill.door)
        assert heard(mill) == shut
        walls.swing_door(campaign, mill.door)
        mill.do(hold, False)
        assert heard(mill) == shut


def test_only_those_whose_sight_the_players_have_listen(mill, campaign, scene):
    by_mara = heard(mill)
    put(campaign, scene, "Miller", at(7, 3), "monster")
    assert heard(mill) == by_mara
    scout = put(campaign, scene, "Scout", at(8, 2))
    by_scout = heard(mill)
    assert by_scout[0] > 0.8
    tokens.set_hidden(campaign, [scout.id], True)
    assert heard(mill) == by_mara
    campaign.undo()
    lights.set_watcher(campaign, scene.id, mill.mara.id)
    assert heard(mill) == by_mara
    campaign.undo()
    sheets.add_condition(campaign, [scout.character_id], "dead")
    assert heard(mill) == by_mara


def test_without_sight_a_hero_under_the_fog_hears_nothing_for_the_players(mill, campaign, scene):
    other = scenes.add_blank_scene(campaign)
    placed_sounds.place_sound(campaign, other.id, campaign.find(Sound)[0].id, at(2, 2))
    by_mara = heard(mill)
    put(campaign, other, "Scout", at(2, 2))
    assert heard(mill) == by_mara
    mill.show(other)
    assert heard(mill) is None
    reveal(campaign, other, (0, 0), (500, 500))
    assert heard(mill) == (1, 0)


def test_its_options_are_heard(mill, campaign):
    placed_sounds.set_muffled(campaign, mill.wheel.id, False)
    volume, muffling = heard(mill)
    assert muffling == 0
    placed_sounds.set_volume(campaign, mill.wheel.id, 0.5)
    assert heard(mill)[0] == pytest.approx(volume * 0.315, abs=1e-3)  # 10 dB less
    placed_sounds.switch_sound(campaign, mill.wheel.id)
    assert heard(mill) is None
    placed_sounds.switch_sound(campaign, mill.wheel.id)
    placed_sounds.set_range(campaign, mill.wheel.id, 3.5)
    assert heard(mill) is None


def test_it_goes_with_its_scene_and_with_its_sound(mill, campaign, scene, tmp_path):
    before = heard(mill)
    turn_scene(campaign, scene.id, RIGHT)
    assert campaign.get(PlacedSound, mill.wheel.id).at == (1750, 750)
    assert heard(mill) == pytest.approx(before, abs=0.01)
    with create_campaign(tmp_path / "Other.campaign", "ava") as other:
        (copy,) = copy_records(other, campaign, [campaign.current_scene()])
        (placed,) = other.find(PlacedSound, scene_id=copy.id)
        assert other.files.read(other.get(Sound, placed.sound_id).file) == b"Wheel"
    delete_sounds(campaign, [mill.wheel.sound_id])
    assert (campaign.find(PlacedSound), heard(mill)) == ((), None)
    campaign.undo()
    scenes.delete_scenes(campaign, [scene.id])
    assert (campaign.find(PlacedSound), heard(mill)) == ((), None)


def test_what_cannot_be_placed_is_refused(mill, campaign, scene):
    sound_id, stage = mill.wheel.sound_id, stages.add_stage(campaign)
    for where, why in (
        ((stage.id, sound_id, at(1, 1)), "stage"),
        ((scene.id, sound_id, (-5, 0)), "off the map"),
        ((scene.id, sound_id, at(1, 1), 0), "range"),
        ((scene.id, sound_id, at(1, 1), float("nan")), "range"),
    ):
        with pytest.raises(Refusal, match=why):
            placed_sounds.place_sound(campaign, *where)
