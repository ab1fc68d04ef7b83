"""The preview of a roster, and the library that a large one fills."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.helpers import at
from tests.vtt.rosters import bestiary_rows, opened, take, workbook
from ui.features.imports.roster_preview import ask_how_to_read
from vtt.importers.rosters.cells import as_csv
from vtt.operations import characters
from vtt.operations.rosters import usual_reading

BESTIARY = "Name,Size,AC,HP,Brawn,CR\n<b>Lurker,Large,15,52 (8d10+8),17,3\nImp,Small,13,few,6,1"


@pytest.fixture
def gm(table_of):
    return table_of("d20")


def preview_of(gm, data, name="found.csv"):
    answers = []
    ask_how_to_read(gm.window.live, gm.window, opened(gm.campaign, data, name), answers.append)
    return gm.dialog(), answers


def first_character(preview):
    table = preview.page.characters
    places = range(table.columnCount())
    return {table.horizontalHeaderItem(at).text(): table.item(0, at).text() for at in places}


def fill(preview, place, title):
    choice = preview.page.choices[place]
    choice.setCurrentIndex(choice.findText(title))


def test_it_shows_the_guess_and_enter_accepts_it(gm):
    guess = usual_reading(gm.campaign, opened(gm.campaign, BESTIARY))
    preview, answers = preview_of(gm, BESTIARY)
    assert not preview.isModal()
    assert first_character(preview) == {
        "Name": "<b>Lurker",
        "Role": "monster",
        "Token size": "2 cells",
        "Hit points": "52 of 52",
        "Armour": "15",
    }
    assert "row 3 (Imp)" in preview.page.problems.text()
    gm.press("Return")
    assert answers == [guess]


def test_changes_show_at_once_and_are_remembered(gm):
    preview, answers = preview_of(gm, BESTIARY)
    fill(preview, 4, "Armour")
    assert preview.page.choices[2].currentText() == "—"
    gm.push("Heroes", preview)
    assert first_character(preview).items() >= {("Armour", "17"), ("Role", "hero")}
    gm.push("Import", preview)
    (found,), _ = take(gm.campaign, "Name,Size,AC,HP,Brawn,CR\nOgre,Large,11,59,19,2")
    assert (len(answers), found.role, found.inputs["armour_class"]) == (1, "hero", 19)


@pytest.mark.parametrize("how", ["Escape", "Cancel", "close"])
def test_dismissing_it_answers_once_and_remembers_nothing(gm, how):
    preview, answers = preview_of(gm, BESTIARY)
    gm.push("Heroes", preview)
    ways = {"Escape": lambda: gm.press(how), "Cancel": lambda: gm.push(how, preview)}
    ways.get(how, preview.close)()
    gm.settle()
    assert answers == [None]
    assert take(gm.campaign, BESTIARY)[0][0].role == "monster"


def test_a_file_with_no_header_waits_for_the_column_of_names(gm):
    preview, answers = preview_of(gm, "Goblin,city,7\nOrc,hills,15")
    gm.press("Return")
    assert answers == []
    fill(preview, 0, "Name")
    fill(preview, 2, "Hit points")
    assert first_character(preview) == {"Name": "Goblin", "Role": "hero", "Hit points": "7 of 7"}
    gm.press("Return")
    assert answers[0].tables[0].fills == {0: "own:name", 2: "both:hp"}


def test_a_sheet_that_was_taken_for_a_lookup_can_be_ticked(gm):
    data = workbook([["Name", "Cost"], ["Mule", 8]], [["Name", "HP"], ["Ann", 5]])
    preview, answers = preview_of(gm, data, "camp.xlsx")
    assert first_character(preview)["Name"] == "Ann"
    preview.sheets.setCurrentIndex(0)
    assert preview.sheets.currentText() == "Sheet: left out"
    gm.push("Import this sheet", preview)
    assert first_character(preview)["Name"] == "Mule"
    gm.push("Import", preview)
    assert [each.is_taken for each in answers[0].tables] == [True, True]


def test_scrolling_over_a_choice_does_not_change_it(gm):
    preview, _ = preview_of(gm, BESTIARY)
    before = preview.reading
    spot = QPointF(5, 5)
    turn = QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(spot, spot, *turn, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(preview.page.choices[2], wheel)
    assert preview.reading == before


def test_the_library_finds_words_in_any_order_and_follows_changes(gm):
    found, _ = take(gm.campaign, as_csv(bestiary_rows(120)))
    library = gm.window.library
    library.search.setText("117 bea")
    assert library.shelf.count() == 1
    gm.drag_from_library("Beast 117", at(3, 3))
    assert gm.sheet("Beast 117 1").value("hp") == 122
    characters.rename_character(gm.campaign, found[0].id, "Bear 117")
    assert [library.shelf.item(place).text() for place in (0, 1)] == ["Bear 117", "Beast 117"]
