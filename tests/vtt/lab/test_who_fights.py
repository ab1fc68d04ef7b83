"""Who the lab takes from a scene, whom it leaves out and why, and which doors it opens."""

import pytest
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import at, put, wall_up
from vtt.operations import characters, fights, tokens
from vtt.operations.scenes import add_blank_scene
from vtt.queries.lineup import (
    candidates,
    left_out_in_words,
    opened_doors_in_words,
    scene_match,
    usual_joining,
    walled_off_in_words,
)
from vtt.records.scenes import Scene
from vtt.session.opening import create_campaign
from vtt.text.names import counted_names


@pytest.fixture
def hall(campaign, scene):
    """A scene of 80 by 20 cells, with Mara at its left end."""
    with campaign.step("Widen") as edit:
        edit.put(replace(scene, width=8000))
    put(campaign, scene, "Mara", at(2, 2))
    return campaign.get(Scene, scene.id)


def monster(campaign, scene, name, *cell):
    return put(campaign, scene, name, at(*cell), "monster")


def room(campaign, scene, left, kind="door", **state):
    """Wall in the cells from (left, 5) to (left + 2, 7), and return the piece in the top wall."""
    right = left + 3
    wall_up(campaign, scene, (left + 1, 5), (right, 5), (right, 8), (left, 8), (left, 5))
    piece = wall_up(campaign, scene, (left, 5), (left + 1, 5), kind=kind)
    with campaign.step("Set") as edit:
        edit.put(replace(piece, **state))
    return piece


def left_out(campaign, scene):
    return {each.name: each.why_out for each in candidates(campaign, scene.id) if each.why_out}


def open_ids(match):
    return [each.id for each in match.board.walls.walls if each.open]


def everyone_joining(campaign, scene):
    return {each.character_id: 1 for each in candidates(campaign, scene.id)}


@pytest.mark.parametrize(
    ("kind", "state", "why", "opens_if_ticked"),
    [
        ("wall", {}, "walled off", False),
        ("door", {}, "behind a shut door", True),
        ("door", {"locked": True}, "behind a locked or barred door", True),
        ("door", {"barricade": 3}, "behind a locked or barred door", False),
        ("secret_door", {}, "behind a secret door", True),
    ],
)
def test_one_in_a_closed_room_is_out_until_ticked(
    campaign, hall, kind, state, why, opens_if_ticked
):
    monster(campaign, hall, "Ghoul", 4, 2)
    troll = monster(campaign, hall, "Troll", 6, 6)
    way_in = room(campaign, hall, 5, kind, **state)
    room(campaign, hall, 10)
    assert left_out(campaign, hall) == {"Troll 1": why}
    usual = scene_match(campaign, hall.id)
    assert ([each.name for each in usual.enemies], open_ids(usual)) == (["Ghoul 1"], [])
    assert usual.board.tokens == ()

    match = scene_match(
        campaign, hall.id, everyone_joining(campaign, hall) | {troll.character_id: 3}
    )
    assert [each.joins_in for each in match.enemies] == [1, 3]
    assert open_ids(match) == ([way_in.id] if opens_if_ticked else [])
    assert not campaign.board(hall.id).walls.opened.any()


def test_an_ambusher_behind_an_open_door_is_in(campaign, hall):
    monster(campaign, hall, "Ghoul", 4, 2)
    tokens.set_hidden(campaign, [monster(campaign, hall, "Troll", 7, 7).id], True)
    room(campaign, hall, 5, open=True)
    assert left_out(campaign, hall) == {}


def test_a_dungeon_of_shut_rooms_is_played_from_the_nearest(campaign, hall):
    doors = [room(campaign, hall, left) for left in (5, 10, 15)]
    for name, column in (("Ghoul", 6), ("Ghast", 7), ("Troll", 11), ("Rat", 16)):
        monster(campaign, hall, name, column, 6)
    everyone = candidates(campaign, hall.id)
    said = left_out_in_words(everyone, usual_joining(everyone))
    assert said == "Left out: Troll 1 and Rat 1 (behind a shut door)."
    match = scene_match(campaign, hall.id)
    assert open_ids(match) == [doors[0].id]
    assert "1 shut door" in opened_doors_in_words(campaign, match)


def test_those_far_off_are_out_but_a_crowd_is_never_split(campaign, hall):
    monster(campaign, hall, "Ghoul", 4, 2)  # 2 cells off, so those in view come from 32
    for name, column in (("Ant", 34), ("Bat", 36), ("Cat", 38), ("Rat", 42)):
        monster(campaign, hall, name, column, 2)
    assert left_out(campaign, hall) == {"Rat 1": "too far off"}


def test_one_round_a_corner_comes_only_from_earshot(campaign, hall):
    monster(campaign, hall, "Ghoul", 4, 2)
    wall_up(campaign, hall, (6, 0), (6, 10))
    monster(campaign, hall, "Rat", 7, 3)  # 8 + 1 + 7 cells' walk
    monster(campaign, hall, "Troll", 16, 2)  # 8 + 1 + 9
    assert left_out(campaign, hall) == {"Troll 1": "too far off"}


def test_a_hero_in_a_cell_or_far_away_is_out(campaign, hall):
    monster(campaign, hall, "Ghoul", 4, 2)
    room(campaign, hall, 5, locked=True)
    door = room(campaign, hall, 10)
    for name, cell in (("Bram", (6, 6)), ("Cora", (11, 6)), ("Dunn", (70, 2))):
        put(campaign, hall, name, at(*cell))
    expected = {"Bram": "behind a locked or barred door", "Dunn": "too far off"}
    assert left_out(campaign, hall) == expected
    assert open_ids(scene_match(campaign, hall.id)) == [door.id]


def test_one_across_a_fence_is_in(campaign, hall):
    monster(campaign, hall, "Ghoul", 4, 2)
    monster(campaign, hall, "Archer", 9, 2)
    wall_up(campaign, hall, (6, 0), (6, 20), kind="fence")
    assert left_out(campaign, hall) == {}


def test_there_is_no_match_if_every_enemy_is_sealed_in(campaign, hall):
    monster(campaign, hall, "Troll", 6, 6)
    room(campaign, hall, 5, "wall")
    with pytest.raises(Refusal, match="needs"):
        scene_match(campaign, hall.id)


def test_a_fight_that_is_on_keeps_its_members_and_its_locks(campaign, hall):
    monster(campaign, hall, "Troll", 6, 6)
    room(campaign, hall, 5, locked=True)
    fights.join_fight(campaign, hall.id, everyone_joining(campaign, hall), Cup())
    monster(campaign, hall, "Ghoul", 3, 2)
    assert left_out(campaign, hall) == {"Ghoul 1": "not in the fight"}
    assert open_ids(scene_match(campaign, hall.id)) == []


def test_a_long_list_of_names_is_counted_by_kind_and_cut_short():
    names = ["Mara", "Wolf 1", "Troll 1", "Wolf 2", "Rat 1", "Rat 2"]
    assert counted_names(names) == "Mara, 2 Wolves, Troll 1 and 2 Rats"
    assert counted_names(names, most=2) == "Mara, 2 Wolves and 3 others"


def test_a_game_with_a_rule_for_doors_is_left_to_open_all_but_the_locked(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "audnd") as campaign:
        scene = add_blank_scene(campaign)
        for role, cell in (("hero", (2, 2)), ("monster", (6, 6)), ("monster", (11, 6))):
            character = characters.add_character(campaign, role, str(cell))
            tokens.place_character(campaign, scene.id, character.id, at(*cell))
        room(campaign, scene, 5)
        locked = room(campaign, scene, 10, locked=True)
        assert open_ids(scene_match(campaign, scene.id, everyone_joining(campaign, scene))) == [
            locked.id
        ]


@pytest.mark.parametrize(("kind", "told"), [("wall", True), ("window", False), ("door", False)])
def test_it_is_said_when_no_door_or_window_leads_to_a_ticked_enemy(campaign, hall, kind, told):
    troll = monster(campaign, hall, "Troll", 2, 6)
    room(campaign, hall, 2, kind)
    joining = {each.character_id: 1 for each in candidates(campaign, hall.id)}
    assert troll.character_id in joining
    words = walled_off_in_words(scene_match(campaign, hall.id, joining))
    assert words == ("Walls leave the party no way to Troll 1." if told else "")
