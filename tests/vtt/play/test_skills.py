"""AUDnD's skills that act on the map."""

import pytest

from rules.actions.odds import action_odds
from rules.errors import Refusal
from tests.helpers import at, log_text
from vtt.board.drag_ways import short_of_walls
from vtt.board.reach import reach_of
from vtt.operations import characters, sheets, walls
from vtt.records.log import LogEntry

CLEVER = "vigour mortis, memories of life"


def test_a_search_gives_an_item_and_shopping_picks_the_shop(rooms):
    hero = rooms.place("Scavenger", 2, 2)
    rooms.act("search", hero, faces=(20, 19))
    rooms.act("search", hero, faces=(45, 4), mall=True, shop="medicine_and_armour")
    rooms.act("search", hero, faces=(21,))
    assert set(rooms.items(hero)) == {"Knife", "Flare gun", "Book", "Flak jacket"}
    other = rooms.place("Fireman", 3, 3)
    rooms.act("search", other, faces=(1, 1), mall=True, shop="medicine_and_armour")
    assert "Pistol" in rooms.items(other)


def test_a_door_opens_only_where_there_is_one(rooms):
    hero = rooms.place("Fireman", 7, 2)
    assert rooms.objections("door", hero) == ["There is no door in reach."]
    assert not rooms.act("door", hero).success
    rooms.move(hero, 7, 5)
    assert (rooms.act("door", hero).success, rooms.door.open) == (True, True)


def test_a_barricade_must_be_battered_down_before_the_door_opens(rooms):
    builder = rooms.place("Fireman", 7, 5, skills="construction")
    zombie = rooms.place("Zombie", 8, 5, skills=CLEVER)
    walls.swing_door(rooms.campaign, rooms.door.id)
    for _ in range(2):
        rooms.act("barricade", builder)
    assert (rooms.door.open, rooms.door.barricade) == (False, 2)
    with pytest.raises(Refusal, match="barricaded"):
        walls.swing_door(rooms.campaign, rooms.door.id)
    states = []
    for faces in ((26,), (25,), (1,), ()):
        rooms.advance(zombie, faces=faces)
        states.append((rooms.door.barricade, rooms.door.open))
    assert states == [(2, False), (1, False), (0, False), (0, True)]


@pytest.mark.parametrize(
    ("skills", "locked", "opens"),
    [(CLEVER, False, True), (CLEVER, True, False), ("", False, False)],
)
def test_an_advancing_zombie_with_memories_of_life_goes_through_a_door(
    rooms, skills, locked, opens
):
    rooms.place("Fireman", 1, 1)
    horde = [rooms.place("Zombie", 11, row, skills=skills) for row in (2, 3)]
    walls.lock_door(rooms.campaign, rooms.door.id, locked)
    for _ in range(4):
        rooms.advance(*horde)
    assert (rooms.door.open, min(rooms.token(each).x for each in horde) < 800) == (opens, opens)


def test_a_wrecked_place_is_hard_to_search_and_cannot_be_barricaded_until_repaired(rooms):
    zombie = rooms.place("Zombie", 5, 5, skills=f"{CLEVER}, ransack")
    outsider = rooms.place("Scavenger", 8, 4)
    assert rooms.objections("ransack", zombie) == []
    rooms.act("ransack", zombie)
    builder = rooms.place("Fireman", 7, 5, skills="construction")

    def chances():
        return [action_odds(rooms.attempt("search", each)).success for each in (builder, outsider)]

    assert chances() == pytest.approx([0.1, 0.2])
    assert rooms.objections("barricade", builder) == [
        "The place is wrecked, and must be repaired first."
    ]
    rooms.act("repair", builder)
    assert (chances(), rooms.campaign.settings.clock) == (pytest.approx([0.2, 0.2]), 600)
    assert rooms.objections("barricade", builder) == []
    assert rooms.objections("ransack", zombie) == ["The place is not abandoned: Fireman is here."]


def test_tagging_earns_xp_and_saves_paint(rooms):
    plain = rooms.place("Fireman", 1, 1, items="spray can")
    tagger = rooms.place("Marksman", 2, 2, items="spray can", skills="tagging")
    for who in (plain, tagger):
        rooms.act("tag", who, faces=(11,))
    assert [(rooms.sheet(each).value("xp"), rooms.items(each)) for each in (plain, tagger)] == [
        (0, {}),
        (2, {"Spray can": 1}),
    ]


def test_necronet_access_makes_syringes(rooms):
    hero = rooms.place("Marksman", 1, 1, skills="necronet access")
    rooms.act("make_syringe", hero)
    assert (rooms.items(hero)["Syringe"], rooms.campaign.settings.clock) == (1, 600)


@pytest.mark.parametrize(("skills", "passes"), [("free running", True), ("", False)])
def test_free_running_passes_a_window_and_nothing_else(rooms, skills, passes):
    token = rooms.token(rooms.place("Fireman", 7, 8, skills=skills))
    rooms.fight(token.character_id)
    board = rooms.campaign.board(rooms.scene.id)
    assert (at(9, 8) in reach_of(board.for_mover(token), token, 2).cells) == passes
    assert (short_of_walls(board, token, token.at, at(10, 8)) == at(10, 8)) == passes
    assert (rooms.move(token.character_id, 10, 8) == []) == passes
    assert "Fireman went through a wall." in rooms.move(token.character_id, 7, 6)


def test_a_groan_draws_the_scene_s_zombies_as_far_as_walls_let_them(rooms):
    hero = rooms.place("Fireman", 1, 1)
    groaner = rooms.place("Zombie", 2, 1, skills=f"{CLEVER}, feeding groan")
    near, beyond = rooms.place("Zombie", 2, 10), rooms.place("Zombie", 14, 2)
    rooms.act("groan", groaner, hero)
    assert (rooms.token(near).y, rooms.token(beyond).at) == (at(2, 7)[1], at(14, 2))
    walls.swing_door(rooms.campaign, rooms.door.id)
    rooms.act("groan", groaner, hero)
    assert rooms.token(beyond).x == at(11, 2)[0]


def test_the_scents_tell_the_gm_alone_where_others_are(rooms):
    hero = rooms.place("Scientist", 1, 1)
    zombie = rooms.place("Zombie", 2, 1, skills="scent fear, scent trail, scent death")
    rooms.act("attack", zombie, hero, faces=(99,))
    crowd = [rooms.place("Zombie", 12, row) for row in (5, 6, 7)]
    rooms.move(hero, 11, 7)
    rooms.act("syringe", hero, crowd[2], faces=(1,))
    rooms.act("scent", zombie)
    assert log_text(rooms.campaign).splitlines()[1:] == [
        "Scientist: 6 cells down, 9 cells right",
        "Largest group of zombies and corpses, 3: 4 cells down, 10 cells right",
        "Zombie 4 is reviving: 6 cells down, 10 cells right",
    ]
    assert not rooms.campaign.newest(LogEntry, 1)[0].public


def test_a_feral_zombie_goes_for_the_nearest_human_and_else_wanders(rooms):
    feral = rooms.place("Fireman", 12, 6, zombie="yes")
    sheets.add_condition(rooms.campaign, [feral], "Feral")
    characters.set_side(rooms.campaign, [feral], "enemy")
    places = set()
    for _ in range(6):
        rooms.advance(feral)
        places.add(rooms.token(feral).at)
    assert len(places) > 2 and all(x > 800 for x, _ in places)
    prey = rooms.place("Marksman", 9, 1)
    rooms.move(feral, 9, 5)
    rooms.advance(feral)
    assert rooms.call("attack", feral, prey).distance == 1


def test_a_zombie_may_swing_a_weapon_but_without_vigour_mortis(rooms):
    hero, zombie = rooms.place("Fireman", 1, 1), rooms.place("Zombie", 2, 1, items="knife, pistol")
    assert rooms.objections("attack", zombie, hero, weapon="knife") == []
    assert action_odds(
        rooms.attempt("attack", zombie, hero, weapon="knife")
    ).success == pytest.approx(0.2)
    assert rooms.objections("attack", zombie, hero, weapon="pistol") != []


def test_a_class_on_a_finished_hero_is_objected_to_and_starts_again(rooms):
    hero = rooms.place("Fireman", 1, 1, level=11, skills="headshot")
    assert "made already" in rooms.objections("take_class", hero)[0]
    rooms.act("take_class", hero)
    assert [each.name for each in rooms.sheet(hero).items("skills")] == ["Basic Firearms Training"]
