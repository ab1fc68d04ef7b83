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
from tests.helpers import contents
from vtt.exporters.files import export_roster
from vtt.importers.files import read_file
from vtt.importers.rosters.cells import read_sheets
from vtt.operations import characters, sheets
from vtt.operations.rosters import import_roster
from vtt.queries.characters import library
from vtt.records import Character
from vtt.session.opening import create_campaign

CLEAN = 'name,role,attack,endurance,hp\nZoë,hero,5,4,7\n"Bo, the Bold",monster,2,3,\n'


def take(campaign, tmp_path, data):
    (path := tmp_path / "roster").write_bytes(data if isinstance(data, bytes) else data.encode())
    roster = read_file(path, campaign.game)
    return import_roster(campaign, roster)[0], roster.remarks


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet() if place else book.active
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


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
def test_a_roster_as_people_save_it(campaign, tmp_path, data):
    found, remarks = take(campaign, tmp_path, data)
    assert [(each.name, each.role, each.inputs) for each in found] == [
        ("Zoë", "hero", {"attack": 5, "endurance": 4, "hp": 7}),
        ("Bo, the Bold", "monster", {"attack": 2, "endurance": 3}),
    ]
    assert [each for each in remarks if not each.startswith("it was read as")] == []


@pytest.mark.parametrize(
    ("data", "says"),
    [
        ("name,attack\nA,1\n\nB,five\n,3", "row 4: Attack needs a number.*\nrow 5: it has no name"),
        ("name;attack\nA;1.000", "row 2: .*two ways"),
        ("name;attack\nA;1,000", "row 2: .*two ways"),
        ("name,attack\nA,1,5", "row 2: it has more cells"),
        ('name,attack\nA,1\n"B,2\nC,3\n', "row 3 has a quote"),
        ("name,hp,Hit points\nA,1,2", "row 1: .*the same column"),
        ("name,attack\n", "no rows"),
        ("who,attack\nA,1", "headed Name"),
        (workbook([["Name", "Attack"], ["A", "=1+1"]]), "row 2: Attack holds a formula"),
        (workbook([["Name", "Attack"], ["A", date(2026, 1, 2)]]), "row 2: Attack holds a date"),
        (workbook([["Name"], ["A"]])[:900], "damaged"),
    ],
    ids=range(11),
)
def test_a_fault_is_named_and_nothing_comes_in(campaign, tmp_path, data, says):
    with pytest.raises(Refusal, match=says):
        take(campaign, tmp_path, data)
    assert campaign.find(Character) == ()


def test_what_is_left_out_is_said(campaign, tmp_path):
    data = workbook([["Name", "Atack"], ["A", 1]], [["Name"], ["B"], ["Total"]], [["Loot"]])
    found, remarks = take(campaign, tmp_path, data)
    assert [each.name for each in found] == ["A", "B"]
    assert "“Atack”" in remarks[0] and "attack" in remarks[0] and "row 3" in remarks[1]
    assert "Sheet2" in remarks[2]


def test_a_known_name_is_updated_in_one_step(campaign, tmp_path):
    take(campaign, tmp_path, CLEAN)
    before = contents(campaign)
    (zoe, _), _ = take(campaign, tmp_path, "name,attack,endurance\nzoë,9,\nNew,1,2")
    assert zoe.name == "Zoë"
    assert (zoe.inputs, len(campaign.find(Character))) == (
        {"attack": 9, "endurance": 4, "hp": 7},
        3,
    )
    campaign.undo()
    assert contents(campaign) == before


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("game", ["ava", "biohazard", "outbreak", "audnd", "abde"])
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
        assert take(second, tmp_path, path.read_bytes())[1] == []
        assert state(second) == state(first)
    if ending == "csv":
        written = [row[0] for row in csv.reader(io.StringIO(path.read_text("utf-8-sig")))]
        assert "'=1+1" in written and not [each for each in written if each[0] in "=+-@"]
    else:
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}


@pytest.mark.parametrize(
    "whole", [CLEAN.encode(), workbook([["Name", "Attack"], ["A", 1]])], ids=["csv", "xlsx"]
)
def test_damage_gives_characters_or_a_plain_refusal(campaign, tmp_path, whole):
    rng, outcomes = Random(0), set()
    for _ in range(80):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.choice(b'09-"\n,;x\0\xff')
        try:
            outcomes.add(bool(take(campaign, tmp_path, bytes(data))[0]))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("name", ["Иван", "דבש", "李明", "Zoë", "🐉"])
@pytest.mark.parametrize("padding", [0, 3000])
def test_utf_8_without_a_mark_is_read_as_utf_8(campaign, tmp_path, name, padding):
    empty = (" " * 100 + "\n") * padding
    data = f"Name,Role,Attack,Notes\n{empty}{name},hero,8,Keeps the map\n"
    found, remarks = take(campaign, tmp_path, data)
    assert ([each.name for each in found], remarks) == ([name], [])


@given(st.text(st.characters(categories=["L", "M", "N", "So"]), min_size=1))
def test_any_name_in_utf_8_is_read_as_it_was_written(name):
    assert read_sheets(f"Name\n{name}\n".encode(), len).rows[""] == [["Name"], [name]]


@pytest.mark.parametrize(
    ("name", "encoding", "called"),
    [
        ("Søren O’Brien", "cp1252", "Windows-1252"),
        ("Мария", "utf-16", "UTF-16"),
        ("Zoë", "utf-16-le", "utf-16-le"),
    ],
)
def test_another_encoding_is_read_and_named(campaign, tmp_path, name, encoding, called):
    (found,), (remark,) = take(campaign, tmp_path, f"Name,Attack\n{name},3\n".encode(encoding))
    assert found.name == name
    assert remark.startswith(f"it was read as {called}.")


def test_an_encoding_that_is_not_known_does_not_pass_in_silence(campaign, tmp_path):
    name = "Мария"
    _, (remark,) = take(campaign, tmp_path, f"Name\n{name}\n".encode("cp1251"))
    assert "Windows-1252" in remark
    assert "save it as UTF-8" in remark


def test_what_follows_a_markdown_fence_is_no_character(campaign, tmp_path):
    found, remarks = take(campaign, tmp_path, f"```\n{CLEAN}```\nHave fun!")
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
def test_a_small_file_that_unfolds_into_millions_of_cells_is_refused(
    campaign, tmp_path, make, says
):
    with pytest.raises(Refusal, match=says):
        take(campaign, tmp_path, make())


def test_a_row_far_below_the_others_is_not_dropped(campaign, tmp_path):
    found, _ = take(campaign, tmp_path, "Name\nA" + "\n" * 150_000 + "B")
    assert [each.name for each in found] == ["A", "B"]
