import pytest

from rules.actions.odds import action_odds
from tests.vtt.operations.two_rooms import DOOR, WALL, WINDOW, two_rooms
from vtt.operations import settings, sheets
from vtt.queries.situations import attempt_of

DART = {"ability": ["Shock dart"]}
MEND = {"ability": ["Mend"]}


@pytest.fixture
def rooms(tmp_path):
    with two_rooms(tmp_path, "ava") as opened:
        yield opened


@pytest.fixture
def table(rooms):
    rooms.place(Artificer=(1, 1), Mender=(1, 2), Warden=(2, 1), Troll=(3, 1))
    rooms.fight("Artificer", "Troll", "Mender", "Warden")
    return rooms


@pytest.mark.parametrize(
    ("faces", "stunned"), [((5, 10), True), ((3, 10), False), ((4, 10, 1, 20), False)]
)
def test_an_ability_on_an_enemy_needs_an_opposed_check(table, faces, stunned):
    """Technosavvy 8 against Resistance 2."""
    assert table.act("Artificer", "use", "Troll", faces, **DART).success == stunned
    table.next()
    assert table.acting == ("Mender" if stunned else "Troll")


def test_the_gm_names_an_abilitys_pair(table):
    table.change_item("Artificer", "abilities", 0, check="attack", against="endurance")
    assert not table.act("Artificer", "use", "Troll", (14, 10), **DART).success
    assert table.act("Artificer", "use", "Troll", (16, 10), **DART).success


def test_the_players_are_not_told_the_number_that_resists(table):
    table.type("Troll", resistance=37)
    table.act("Artificer", "use", "Troll", (5, 10), **DART)
    told = " ".join(line.public for line in table.newest_entry.lines)
    assert "Troll 1 resists" in told
    assert "37" not in told
    assert "47" not in told


def test_an_ability_on_an_enemy_is_the_turns_attack_whichever_comes_first(table):
    table.act("Artificer", "use", "Troll", (1, 20), **DART)
    assert table.objections("Artificer", "attack", "Troll") == [
        "Artificer has used an ability as this turn’s attack."
    ]
    table.next(4)
    assert table.objections("Artificer", "attack", "Troll") == []
    table.act("Artificer", "attack", "Troll", (1, 20))
    assert table.objections("Artificer", "use", "Troll", **DART) == [
        "Artificer has no attack left this turn."
    ]
    table.next()
    assert "It is not Artificer’s turn." in table.objections("Artificer", "use", "Troll", **DART)


def test_nobody_is_kept_stunned_for_ever_and_uses_come_back_with_the_next_fight(table):
    for _ in range(2):
        assert table.objections("Artificer", "use", "Troll", **DART) == []
        table.act("Artificer", "use", "Troll", (20, 1), **DART)
        table.next(3)
    assert table.objections("Artificer", "use", "Troll", **DART) == [
        "Shock dart has no uses left in this fight."
    ]
    attempt = attempt_of(table.campaign, table.call("Artificer", "use", "Troll", **DART))
    assert attempt.summaries()[0].startswith("Shock dart: 0 of 2 uses left")
    table.next()
    assert table.acting == "Troll"
    table.end()
    table.fight("Artificer", "Troll")
    assert table.objections("Artificer", "use", "Troll", **DART) == []


def test_each_ability_works_once_a_turn_and_help_leaves_the_attack(table):
    table.type("Mender", abilities="Mend, Tinker", technosavvy=3)
    table.next(2)
    table.act("Mender", "use", "Warden", [1], **MEND)
    assert table.objections("Mender", "use", "Warden", **MEND) == ["Mend works once a turn."]
    assert table.objections("Mender", "use", ability=["Tinker"]) == []
    assert table.objections("Mender", "cast", "Troll") == []
    table.next(4)
    assert table.objections("Mender", "use", "Warden", **MEND) == []


def test_a_combined_ability_can_have_a_number_of_uses(table):
    table.change_item("Troll", "abilities", 0, uses=1)
    table.next()
    table.act("Troll", "attack", "Warden", (1, 20), abilities=["Heavy blow"])
    table.next(4)
    assert table.objections("Troll", "attack", "Warden", abilities=["Heavy blow"]) == [
        "A combined ability has no uses left in this fight."
    ]
    assert table.objections("Troll", "attack", "Warden") == []
    assert table.advance("Troll").call.params == {"abilities": []}


def test_a_condition_that_is_not_resisted_needs_no_roll_and_leaves_the_attack(table):
    ward = {"name": "Ward", "effect": "condition", "condition": "Warded", "resisted": False}
    sheets.set_list(table.campaign, table.ids["Artificer"], "abilities", [ward])
    table.act("Artificer", "use", "Warden")
    assert table.conditions("Warden") == ["Warded"]
    assert table.objections("Artificer", "attack", "Troll") == []


def test_outside_a_fight_abilities_are_not_counted(rooms):
    rooms.place(Mender=(1, 1))
    rooms.act("Mender", "use", faces=[1], **MEND)
    assert rooms.objections("Mender", "use", **MEND) == []
    rooms.fight("Mender")
    assert rooms.objections("Mender", "use", **MEND) == []


def test_an_opposed_check_of_attack_is_against_defense(table):
    odds = action_odds(attempt_of(table.campaign, table.call("Warden", "check", "Troll")))
    assert odds.success == pytest.approx(264 / 384)


def test_one_without_magic_is_objected_to_and_never_casts_by_itself(table):
    table.type("Warden", defense=20, resistance=0)
    table.next()
    assert table.objections("Troll", "cast", "Warden") == [
        "Troll 1 has no Magic, and no magical ability."
    ]
    assert table.advance("Troll").call.action == "attack"


def test_the_dying_are_skipped_and_bleed_all_the_same(table):
    table.type("Troll", hp="=-3")
    table.next()
    assert (table.acting, table.hp("Troll")) == ("Mender", -4)
    table.next(3 * 5)
    assert table.conditions("Troll") == ["dying"]
    table.next(3)
    assert (table.hp("Troll"), table.conditions("Troll")) == (-10, ["dead"])


@pytest.mark.parametrize("moves", [[24], [6] * 4, [5, 1, 17, 1]])
def test_the_dying_bleed_outside_a_fight_too(rooms, moves):
    rooms.place(Warden=(1, 1))
    rooms.type("Warden", hp="=-3")
    for seconds in moves:
        rooms.wait(seconds)
    assert rooms.hp("Warden") == -7
    rooms.wait(10**6)
    assert rooms.hp("Warden") == -10


@pytest.mark.parametrize(("hp", "after"), [(5, []), (0, ["beaten"]), (-3, ["beaten"])])
def test_at_the_end_all_recover_but_a_monster_that_was_down_is_beaten(table, hp, after):
    table.type("Troll", hp=f"={hp}")
    table.type("Warden", hp=f"={hp}")
    table.end()
    assert (table.hp("Troll"), table.conditions("Troll")) == (40, after)
    assert (table.hp("Warden"), table.conditions("Warden")) == (24, [])


def test_a_house_rule_lets_the_beaten_fight_again(table):
    settings.set_house_rule(table.campaign, "monsters_stay_beaten", "no")
    table.type("Troll", hp="=-3")
    table.end()
    assert (table.hp("Troll"), table.conditions("Troll")) == (40, [])


@pytest.mark.parametrize(
    ("row", "barrier"), [(WALL, "A wall"), (DOOR, "A shut door"), (WINDOW, "")]
)
def test_walls_stop_attacks_and_abilities_but_not_checks(rooms, row, barrier):
    rooms.place(Artificer=(7, row), Troll=(8, row))
    expected = [f"{barrier} is between Artificer and Troll 1."] if barrier else []
    assert rooms.objections("Artificer", "attack", "Troll") == expected
    assert rooms.objections("Artificer", "use", "Troll", **DART) == expected
    assert rooms.objections("Artificer", "check", "Troll") == []
