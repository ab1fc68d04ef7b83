import csv
import io
import zipfile
from datetime import date
from random import Random

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import Refusal
from rules.loading.system_files import shipped_ids
from tests.helpers import contents
from tests.vtt.rosters import take, workbook
from vtt.exporters.files import export_roster
from vtt.importers.rosters.cells import read_csv
from vtt.media.pictures import unwatched
from vtt.operations import characters, sheets
from vtt.queries.characters import library
from vtt.records.characters import Character
from vtt.session.opening import create_campaign

CLEAN = 'name,role,attack,endurance,hp\nZoë,hero,5,4,7\n"Bo, the Bold",monster,2,3,\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}```\n",
        f"Here they are:\n\n~~~\n{CLEAN}~~~",
        "Name\tRole\tAttack\tEndurance\tHit points\r\nZoë\thero\t5\t4\t7\r\n"
        "Bo, the Bold\tNPC\t2\t3\r\n".encode("utf-16"),
        "sep=;\nOur party, 2026;;\n;;\n NAME ; Role;attack ;ENDURANCE;hit points;;\n"
        "\n Zoë ;Hero; 5,0;4;7\n;;;\nBo, the Bold;monster;2;3,00",
        'name, role, attack, endurance, hp\n"Zoë" , hero, 5, 4, 7\n "Bo, the Bold", monster, 2, 3',
        workbook(
            [
                ["Party"],
                [],
                [None, "Name", "Role", "Attack", "Endurance", "HP"],
                [None, "Zoë", "hero", 5.0, "4", 7],
                [],
                [None, "Bo, the Bold", "monster", 2, 3],
            ]
        ),
    ],
    ids=range(10),
)
def test_a_roster_as_people_save_it(campaign, data):
    found, remarks = take(campaign, data)
    assert [(each.name, each.role, each.inputs) for each in found] == [
        ("Zoë", "hero", {"attack": 5, "endurance": 4, "max_hp": 7}),
        ("Bo, the Bold", "monster", {"attack": 2, "endurance": 3}),
    ]
    assert [each for each in remarks if not each.startswith("it was read as")] == []


@pytest.mark.parametrize(
    ("data", "says"),
    [
        ("name;attack\nA;1.000", "row 2 .A.: .*two ways"),
        ("name;attack\nA;1,000", "row 2 .A.: .*two ways"),
        ("name,attack\nA,1,5", "row 2: it has more cells"),
        ("name,hp\nA,lots", "row 2 .A.: Hit points needs a number"),
        ("name,attack\n", "no rows"),
        ("who,attack\nA,1", "no roster"),
        (workbook([["Name", "Attack"], ["A", "=1+1"]]), "row 2 .A.: Attack holds a formula"),
        (workbook([["Name", "Attack"], ["A", date(2026, 1, 2)]]), "Attack holds a date"),
        (workbook([["Name"], ["A"]])[:900], "damaged"),
        ('[{"name": "A", "hp": 3}, {"na', "cut short or damaged, at line 1"),
    ],
    ids=range(10),
)
def test_a_file_with_no_good_row_is_refused_with_the_cause(campaign, data, says):
    with pytest.raises(Refusal, match=says):
        take(campaign, data)
    assert campaign.find(Character) == ()


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        ("B,five", "row 3 (B): Attack needs a number, not “five”"),
        (",3", "row 3: it has no name"),
        ("B,1,5", "row 3: it has more cells than the header"),
        ('"B,2', "row 3: it has a quote that is never closed"),
        ("B,16/8", "row 3 (B): Attack needs one number"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_come_in(campaign, bad, says):
    found, (remark,) = take(campaign, f'name,attack\nA,1\n{bad}\n"C",3\nD,4')
    assert [(each.name, each.inputs["attack"]) for each in found] == [("A", 1), ("C", 3), ("D", 4)]
    assert remark.startswith(f"left out {says}")


def test_an_open_quote_in_the_last_line_is_a_bad_row(campaign):
    found, (remark,) = take(campaign, 'name,attack\nA,1\n"B,2\n')
    assert [each.name for each in found] == ["A"]
    assert "row 3: it has a quote" in remark


def test_many_bad_rows_are_all_named_in_a_few_lines(campaign):
    found, remarks = take(campaign, "Name,HP\nGood,4\n" + "".join(f"B{n},x\n" for n in range(20)))
    assert len(found) == 1
    assert len(remarks) == 7
    assert all(f"(B{n})" in "".join(remarks) for n in range(20))


def test_what_is_left_out_is_said(campaign):
    data = workbook([["Name", "Atack"], ["A", 1]], [["Name"], ["B"], ["Total"]], [["Loot"], [3]])
    found, remarks = take(campaign, data)
    assert [each.name for each in found] == ["A", "B"]
    assert remarks == [
        "sheet “Sheet2” was left out, as no list of characters",
        "1 column of “Sheet” left out: “Atack”",
        "left out row 3 of “Sheet1”, as summing up the others",
    ]


def test_of_two_columns_for_one_field_the_second_is_named_and_left_out(campaign):
    (found,), remarks = take(campaign, "name,attack,Attack\nA,1,2")
    assert (found.inputs, remarks) == ({"attack": 1}, ["1 column left out: “Attack”"])


def test_a_known_name_is_updated_in_one_step(campaign):
    take(campaign, CLEAN)
    before = contents(campaign)
    (zoe, _), _ = take(campaign, "name,attack,endurance\nzoë,9,\nNew,1,2")
    assert zoe.name == "Zoë"
    assert (zoe.inputs, len(campaign.find(Character))) == (
        {"attack": 9, "endurance": 4, "max_hp": 7},
        3,
    )
    campaign.undo()
    assert contents(campaign) == before


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("game", shipped_ids())
def test_an_export_comes_back_the_same_and_names_stay_text(tmp_path, game, ending):
    names = ["=1+1", "+2", "-Bob", "@home", "'=quoted", '<b>&"; DROP', "007"]

    def state(campaign):
        def plain(value):
            if isinstance(value, tuple):
                return [plain(each) for each in value]
            return (
                {k: plain(value.value(k)) for k in value.specs}
                if hasattr(value, "specs")
                else value
            )

        return [(c.name, c.role, c.side, plain(campaign.sheet(c.id))) for c in library(campaign)]

    with (
        create_campaign(tmp_path / "a", game) as first,
        create_campaign(tmp_path / "b", game) as second,
    ):
        characters.add_ready_made(first, first.game.system.ready_made)
        for name in names:
            hero = characters.add_character(first, "hero", name)
        sheets.type_value(first, hero.id, "max_hp", "77")
        sheets.type_value(first, hero.id, "hp", "=-3")
        export_roster(first, path := tmp_path / f"out.{ending}")
        assert take(second, path.read_bytes())[1] == []
        assert state(second) == state(first)
    if ending == "csv":
        written = [row[0] for row in csv.reader(io.StringIO(path.read_text("utf-8-sig")))]
        assert "'=1+1" in written and not [each for each in written if each[0] in "=+-@"]
    else:
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}


@pytest.mark.parametrize(
    "whole", [CLEAN.encode(), workbook([["Name", "Attack"], ["A", 1]])], ids=["csv", "xlsx"]
)
def test_damage_gives_characters_or_a_plain_refusal(campaign, whole):
    rng, outcomes = Random(0), set()
    for _ in range(80):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.choice(b'09-"\n,;x\0\xff')
        try:
            outcomes.add(bool(take(campaign, bytes(data))[0]))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("name", ["Иван", "דבש", "李明", "Zoë", "🐉"])
@pytest.mark.parametrize("padding", [0, 3000])
def test_utf_8_without_a_mark_is_read_as_utf_8(campaign, name, padding):
    empty = (" " * 100 + "\n") * padding
    data = f"Name,Role,Attack,Notes\n{empty}{name},hero,8,Keeps the map\n"
    found, remarks = take(campaign, data)
    assert ([each.name for each in found], remarks) == ([name], [])


@given(st.text(st.characters(categories=["L", "M", "N", "So"]), min_size=1))
def test_any_name_in_utf_8_is_read_as_it_was_written(name):
    (sheet,), remarks = read_csv(f"Name\n{name}\n".encode(), len, unwatched)
    assert (sheet.rows, remarks) == ([["Name"], [name]], [])


@pytest.mark.parametrize(
    ("name", "encoding", "called"),
    [
        ("Søren O’Brien", "cp1252", "Windows-1252"),
        ("Мария", "utf-16", "UTF-16"),
        ("Zoë", "utf-16-le", "utf-16-le"),
    ],
)
def test_another_encoding_is_read_and_named(campaign, name, encoding, called):
    (found,), (remark,) = take(campaign, f"Name,Attack\n{name},3\n".encode(encoding))
    assert found.name == name
    assert remark.startswith(f"it was read as {called}.")


def test_an_encoding_that_is_not_known_does_not_pass_in_silence(campaign):
    name = "Мария"
    _, (remark,) = take(campaign, f"Name\n{name}\n".encode("cp1251"))
    assert "Windows-1252" in remark
    assert "save it as UTF-8" in remark


def test_what_follows_a_markdown_fence_is_no_character(campaign):
    found, remarks = take(campaign, f"```\n{CLEAN}```\nHave fun!")
    assert len(found) == 2
    assert remarks == ["all after the Markdown fence in row 5 was left out"]


def with_rows(xml, sheets=1):
    """Return a workbook whose sheets have that XML after a header and one character."""
    data = io.BytesIO()
    plain = zipfile.ZipFile(io.BytesIO(workbook(*[[["Name"], ["A"]]] * sheets)))
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for name in plain.namelist():
            packed.writestr(name, plain.read(name).replace(b"</sheetData>", xml + b"</sheetData>"))
    return data.getvalue()


LAST_ROW = b'<row r="1048576"><c r="A1048576"/></row>'


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: with_rows(b"<row>" + b"<c/>" * 20_000 + b"</row>"), "millions of cells"),
        (lambda: with_rows(b'<row><c r="XFD1"/></row>' * 6500), "millions of cells"),
        (lambda: with_rows(LAST_ROW, sheets=4), "empty rows"),
        (lambda: with_rows(b"", sheets=101), "over 100 sheets"),
        (lambda: "Name\nA" + "\n" * 9_000_000, "empty rows"),
        (lambda: "Name\nA" + "," * 100_000 + "x", "row 2 has over 500 columns"),
    ],
)
def test_a_small_file_that_unfolds_into_millions_of_cells_is_refused(campaign, make, says):
    with pytest.raises(Refusal, match=says):
        take(campaign, make())


def test_a_row_far_below_the_others_is_not_dropped(campaign):
    found, _ = take(campaign, "Name\nA" + "\n" * 150_000 + "B")
    assert [each.name for each in found] == ["A", "B"]
