"""Rosters that were written for no program: their headings, their numbers and their shapes."""

import json
from pathlib import Path

import pytest

from rules.errors import Cancelled, Refusal
from tests.vtt.rosters import bestiary_rows, opened, take, workbook
from vtt.importers.rosters.cells import as_csv
from vtt.importers.rosters.opening import open_roster
from vtt.session.opening import create_campaign

OWN_GAME = """
id = "mine"
name = "Mine"
unit = "ft"
[turns]
initiative = "d20"
move = "@pace"
[fields]
hp = { label = "Vigour" }
max_hp = { label = "Full vigour", default = 4 }
guard = { label = "Armor Class" }
str = { label = "STR" }
cunning = { label = "Cunning" }
magic_resistance = { label = "Magic resistance" }
pace = { label = "Pace" }
[[sheet]]
fields = ["hp", "max_hp", "guard", "str", "cunning", "magic_resistance", "pace"]
"""


@pytest.fixture
def d20(tmp_path):
    with create_campaign(tmp_path / "d20.campaign", "d20") as campaign:
        yield campaign


def values(campaign, character, *keys):
    return tuple(campaign.sheet(character.id).value(key) for key in keys)


LURKER = {"name": "Lurker", "size": "Large", "hit_points": 52, "dexterity": 14, "cr": 3}
NESTED = {
    "Name": "Lurker",
    "Type": "Large beast, unaligned",
    "HP": {"Value": 52, "Notes": "(8d10+8)"},
    "AC": {"Value": 15, "Notes": "hide"},
    "Saves": {"Dex": 5},
    "Abilities": {"Dex": 14},
    "Challenge": "3",
}
ACTOR = {
    "name": "Lurker",
    "type": "npc",
    "system": {
        "abilities": {"dex": {"value": 14, "proficient": 0}},
        "attributes": {"ac": {"flat": 15}, "hp": {"value": 52, "max": 52}},
        "traits": {"size": "lg"},
    },
}


def two_tiers(book):
    for cells in ("A1:A2", "B1:C1", "D1:D2", "E1:F1", "G1:G2"):
        book.active.merge_cells(cells)


@pytest.mark.parametrize(
    "data",
    [
        "Name,Size,AC,HP,STR,DEX,CR\nLurker,Large,15,52,17,14,3",
        "Monster;Sz;Size;Armor Class;Hit Points;Dex\nLurker;;L;15 (hide);52 (8d10 + 8);14 (+2)",
        "Creature Name,size,armorClass,maxHP,Dexterity Score\nLurker,2x2,4 [15],8d10+8,14",
        ",Size,A C,AC,HP (avg),Hit Dice,DEX,Challenge\nLurker,2,,15 natural armor,52,8d10,14,3",
        "| NPC | Size | AC | HP | DEX |\n|---|---|---|---|---|\n| Lurker | L | 15 | 52/52 | 14 |",
        "Name,Role,Size,AC,HP,Current HP,DEX,CON,CR\nLurker,Brute,Large,15,52,52,14,—,1/2",
        json.dumps([LURKER | {"armor_class": [{"type": "natural", "value": 15}]}]),
        json.dumps({"count": 1, "results": [LURKER | {"ac": [15]}]}).encode("utf-16"),
        json.dumps({"_meta": {"sources": []}, "monster": [LURKER | {"ac": [{"ac": 15}]}]}),
        json.dumps({"lurker": NESTED}),
        json.dumps(NESTED | {"Actions": [{"Name": "Bite", "Size": "Small"}]}),
        json.dumps([ACTOR]).encode("utf-8-sig"),
        workbook(
            [
                ["Monster", "HP", None, "AC", "Abilities", None, "Size"],
                [None, "Current", "Max", None, "STR", "DEX"],
                ["Lurker", 52, 52, 15, 17, 14, "Large"],
            ],
            then=two_tiers,
        ),
    ],
    ids=range(13),
)
def test_a_monster_is_playable_however_it_was_written(d20, data):
    (lurker,), _ = take(d20, data)
    assert (lurker.name, lurker.role, lurker.side, lurker.size) == ("Lurker", "monster", "enemy", 2)
    assert values(d20, lurker, "hp", "max_hp", "armour_class", "dexterity") == (52, 52, 15, 14)


@pytest.mark.parametrize(
    ("table", "left", "most"),
    [
        ("HP\nA,135", 135, 135),
        ("Max HP\nA,135", 135, 135),
        ("Current HP\nA,135", 135, 135),
        ("HP,Max HP\nA,7,30", 7, 30),
        ("HP,Max HP\nA,30,", 30, 30),
        ("Current HP,HP\nA,7,30", 7, 30),
        ("HP\nA,7/30", 7, 30),
        ("HP,Max HP\nA,30/30,", 30, 30),
        ('HP\nA,"1,250"', 1250, 1250),
        ("HP\nA,4d8+8 (26)", 26, 26),
        ("HD,AC\nA,2d8,12", 9, 9),
        ("HD,AC\nA,2,12", 10, 10),
        ("HP\nA,0", 0, 10),
    ],
)
def test_hit_points(d20, table, left, most):
    (found,), _ = take(d20, f"Name,{table}")
    assert values(d20, found, "hp", "max_hp") == (left, most)


@pytest.mark.parametrize("cell", ["3 d6", "2 HD", "10 to 12", "10-12", "5 + level", "30/7", "4k"])
def test_what_only_starts_with_a_number_is_a_bad_row(d20, cell):
    found, (remark,) = take(d20, f"Name,HP\nA,5\nB,{cell}")
    assert [each.name for each in found] == ["A"]
    assert "row 3 (B)" in remark


def test_one_number_of_hit_points_overrules_a_maximum_that_is_worked_out(campaign):
    (found,), _ = take(campaign, "Name,End,HP\nA,2,40")
    assert values(campaign, found, "endurance", "hp", "max_hp") == (2, 40, 40)


@pytest.mark.parametrize(
    ("cells", "speeds"),
    [
        (["30 ft.", "25ft", "9 m", "40'"], [6, 5, 6, 8]),
        (["30", "25", "0"], [6, 5, 0]),
        (["6", "5", "10"], [6, 5, 10]),
        (["0 ft., fly 50 ft.", "swim 40 ft., walk 10 ft.", "20, climb 30"], [10, 2, 4]),
        (["7 squares", "4"], [7, 4]),
    ],
)
def test_speeds_come_in_as_cells(d20, cells, speeds):
    rows = [["Name", "Speed"], *([f"A{n}", cell] for n, cell in enumerate(cells))]
    found, _ = take(d20, as_csv(rows))
    assert [d20.sheet(each.id).value("speed") for each in found] == speeds


def test_a_distance_is_not_taken_for_a_score_called_speed(tmp_path):
    with create_campaign(tmp_path / "abde.campaign", "abde") as campaign:
        (found,), remarks = take(campaign, "Name,STR,Speed\nA,12,30 ft.")
    assert found.inputs == {"strength": 12}
    assert remarks == [
        "the column “Speed” was left out: Speed is a score in this game, and “30 ft.” is a distance"
    ]


def test_signed_abilities_are_bonuses(d20):
    (found,), _ = take(d20, "Name,STR,DEX,INT\nA,+4,2,-1")
    assert values(d20, found, "strength_bonus", "dexterity_bonus") == (4, 2)
    assert values(d20, found, "intelligence_bonus", "strength") == (-1, 10)


def test_a_game_of_the_gms_own(tmp_path):
    (system := tmp_path / "mine.toml").write_text(OWN_GAME, encoding="utf-8")
    with create_campaign(tmp_path / "mine.campaign", str(system)) as campaign:
        (found,), remarks = take(campaign, "Foe,HP,AC,Strength,CUN,MR,Speed\nA,26,15,17,3,40%,9 m")
    expected = {"hp": 26, "max_hp": 26, "guard": 15, "str": 17, "cunning": 3, "pace": 30}
    assert (found.inputs, remarks) == (expected | {"magic_resistance": 40}, [])


@pytest.mark.parametrize(
    ("name", "data", "name_and_role"),
    [
        ("a.csv", "Name,HP\nAnn,5", ("Ann", "hero")),
        ("a.csv", "Players,HP\nAnn,5", ("Ann", "hero")),
        ("monsters.csv", "Player,Character,HP\nSam,Ann,5", ("Ann", "hero")),
        ("Swamp monsters 2.csv", "Name,HP\nImp,5", ("Imp", "monster")),
        ("party.csv", "Name,HP,CR\nImp,5,1", ("Imp", "monster")),
        ("a.csv", "Name,HP,CR,Role\nAnn,5,1,PC", ("Ann", "hero")),
        ("a.csv", "Name,Type\nImp,NPC", ("Imp", "monster")),
    ],
)
def test_heroes_are_told_from_monsters(d20, name, data, name_and_role):
    (found,), _ = take(d20, data, name)
    assert (found.name, found.role) == name_and_role


def test_hidden_sheets_and_rows_are_left_out(d20):
    def hide(book):
        book.worksheets[0].row_dimensions[3].hidden = True
        book.worksheets[1].sheet_state = "hidden"
        book.worksheets[2].sheet_state = "veryHidden"

    party = [["Name", "HP"], ["Ann", 5], ["Retired", 6], ["Bo", 7]]
    spare = [["Name", "HP"], ["Spare", 1]]
    found, remarks = take(d20, workbook(party, spare, spare, then=hide))
    assert [each.name for each in found] == ["Ann", "Bo"]
    assert remarks[:2] == [
        "1 hidden row of sheet “Sheet” left out",
        "the hidden sheet “Sheet1” was left out",
    ]


@pytest.mark.parametrize(
    ("title", "lookup"),
    [
        ("Sheet2", [["Name", "Cost"], ["Rope", 1]]),
        ("Sheet2", [["Name", "AC", "Cost", "Weight"], ["Plate", 18, 1500, 65]]),
        ("Sheet2", [["Name", "Level", "School"], ["Light", 1, "Evocation"]]),
        ("Weapons", [["Name", "STR", "Notes"], ["Maul", 15, "Heavy"]]),
        ("Sheet2", [["Name"], ["Elf"], ["Dwarf"]]),
        ("Sheet2", [["CR", "XP"], [1, 200]]),
    ],
)
def test_a_lookup_sheet_makes_no_characters(d20, title, lookup):
    party = [["Name", "Role"], ["Ann", "hero"]]
    found, remarks = take(d20, workbook(lookup, party, titles=[title, "Sheet1"]))
    assert [each.name for each in found] == ["Ann"]
    assert remarks == [f"sheet “{title}” was left out, as no list of characters"]


def test_a_price_list_alone_makes_no_characters(d20):
    with pytest.raises(Refusal, match="no characters"):
        take(d20, "Name,Cost\nRope,1", "shop.csv")


def test_each_sheet_or_list_has_its_own_columns_and_role(d20):
    sheets = [["Name", "HP"], ["Ann", 5]], [["Hit points", "Name"], [9, "Imp"]]
    lists = {
        "heroes": [{"name": "Ann", "hp": 5}],
        "items": [{"name": "Rope", "cost": 1}],
        "monsters": [{"name": "Imp", "hit_points": 9}],
    }
    for data in (workbook(*sheets, titles=["Party", "Enemies"]), json.dumps(lists)):
        found, _ = take(d20, data)
        assert [(each.name, each.role, each.inputs) for each in found] == [
            ("Ann", "hero", {"max_hp": 5}),
            ("Imp", "monster", {"max_hp": 9}),
        ]
        d20.undo()


def test_merged_cells_fill_their_range(d20):
    def merge(book):
        for cells in ("A3:C3", "B4:B6", "C5:C6", "A6:A7"):
            book.active.merge_cells(cells)
        book.active.row_dimensions[4].hidden = True

    rows = [["Name", "Role", "HP"], ["Ann", "hero", 5], ["Undead"], ["Ghoul", "monster", 8]]
    rows += [["Wight", None, 45], ["Lich"], [None, None, 3]]
    found, _ = take(d20, workbook(rows, then=merge))
    assert [(each.name, each.role, each.inputs["max_hp"]) for each in found] == [
        ("Ann", "hero", 5),
        ("Wight", "monster", 45),
        ("Lich", "monster", 45),
    ]


def test_a_list_whose_entries_differ_in_shape(d20):
    entries = [{"name": "A", "ac": 11}, 7, {"name": "B", "ac": [{"ac": 12}]}, {"ac": 13}]
    found, remarks = take(d20, json.dumps(entries))
    assert [(each.name, each.inputs["armour_class"]) for each in found] == [("A", 11), ("B", 12)]
    assert remarks == [
        "left out entry 2: it has no keys and values",
        "left out entry 4: it has no name",
    ]


@pytest.mark.parametrize(
    "data",
    [
        "Dear diary, it rained.\nAnd then, more.",
        "[]",
        "[1, 2]",
        '{"name": "package", "version": "1.0", "size": 3}',
        '[{"name": "Crypt", "width": 100, "walls": []}]',
        bytes(range(256)),
    ],
    ids=range(6),
)
def test_other_files_are_no_rosters(d20, data):
    assert opened(d20, data) is None


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: "Name\n" + "A\n" * 10_001, "over 10,000 rows"),
        (lambda: json.dumps([{"name": "A"}] * 10_001), "over 10,000 rows"),
        (lambda: "Name\n" + "A" * 10_000_000, "at most 10 MB"),
        (lambda: "[{" + " " * 50_000_000, "at most 50 MB"),
        (lambda: '{"a":' * 100_000, "damaged"),
    ],
)
def test_a_file_past_a_limit_is_refused(d20, make, says):
    with pytest.raises(Refusal, match=says):
        opened(d20, make())


@pytest.mark.parametrize("write", [as_csv, workbook, lambda rows: b'[{"name": "A"}]'])
def test_reading_can_be_cancelled(d20, write):
    with pytest.raises(Cancelled):
        open_roster(write(bestiary_rows(3)), "a", d20.game, lambda share: False)


@pytest.mark.parametrize(
    ("name", "count"), [("5e-database.json", 158), ("improved-initiative.json", 155)]
)
def test_real_bestiaries(d20, name, count):
    path = Path(__file__).parents[4] / "shared" / "bestiaries" / name
    if not path.is_file():
        pytest.skip("the real bestiaries are not in ../shared/bestiaries")
    found, _ = take(d20, path.read_bytes(), name)
    dragon = next(each for each in found if each.name == "Adult Gold Dragon")
    assert (len(found), {each.role for each in found}, dragon.size) == (count, {"monster"}, 3)
    keys = "hp", "max_hp", "armour_class", "strength", "speed"
    assert values(d20, dragon, *keys) == (256, 256, 19, 27, 8)
