"""The GM picks pages, pictures and text from a PDF."""

import pytest
from PySide6.QtCore import Qt

from tests.vtt.pdf_files import Book, lines, noise, placed, text
from ui.features.imports.pdf_picker import PdfPicker, open_pdf_picker
from ui.features.imports.pdf_shelf import tick_box
from vtt.importers import pdf_document
from vtt.importers.pdfs import open_pdf
from vtt.records.notes import Handout, Note, RollTable
from vtt.records.scenes import Scene


def adventure(pages=3):
    book = Book()
    paper = placed(book.image(noise(60, 80) // 8 + 220), 0, 0, 600, 800)
    story = text(40, 60, "The Mill", 18) + lines(40, 90, "Nobody here re-", "members the miller.")
    finds = enumerate(("A rat", "A bat", "A hat", "A cat"), 1)
    table = "".join(text(40, 300 + 14 * n, str(n)) + text(70, 300 + 14 * n, x) for n, x in finds)
    book.page(paper + story + text(40, 290, "In the Attic", 14) + table)
    book.page(paper + placed(book.image(noise(240, 180)), 60, 60, 480, 360) + text(99, 99, "Trap"))
    for _ in range(pages - 2):
        book.page(paper + story)
    return book


@pytest.fixture
def pick_from(gm):
    def open_book(book):
        open_pdf_picker(gm.window.live, gm.window.focus, gm.canvas, open_pdf("Mill", book.data()))
        gm.settle()
        return gm.window.findChild(PdfPicker)

    return open_book


def card(shelf, row):
    return shelf.viewport(), shelf.visualRect(shelf.model().index(row)).center()


def tick(shelf, row):
    return shelf.viewport(), tick_box(shelf.visualRect(shelf.model().index(row))).center()


def select(gm, picker, first, last):
    gm.drag(*((picker.view, picker.view.on_screen(*each).toPoint()) for each in (first, last)))


def test_a_picture_becomes_a_scene_at_its_own_size(gm, pick_from):
    picker = pick_from(adventure())
    assert picker.tabs.tabText(1) == "Pictures (2)"  # the paper is listed once
    gm.tab(picker.tabs, "Pictures (2)")
    gm.click(card(picker.pictures, 1))
    gm.push("Add as a scene", picker)
    gm.settle()
    scene = gm.window.focus.scene
    assert (scene.name, scene.width, scene.height) == ("Mill, page 2", 240, 180)
    assert picker.status.text() == "Added the scene Mill, page 2."


def test_a_dropped_pdf_opens_the_picker_and_one_past_the_limit_is_refused(
    gm, tmp_path, monkeypatch
):
    monkeypatch.setattr(pdf_document, "MOST_PAGES", 3)
    (path := tmp_path / "Mill.pdf").write_bytes(adventure(4).data())
    gm.drop_files(path)
    assert "over 3 pages" in gm.message
    assert gm.window.findChild(PdfPicker) is None
    path.write_bytes(adventure(3).data())
    gm.drop_files(path)
    assert len(gm.window.findChild(PdfPicker).pages.picks) == 3


def test_ticked_pages_become_handouts(gm, pick_from):
    picker = pick_from(adventure())
    gm.click(tick(picker.pages, 0))
    gm.click(card(picker.pages, 1), keys=Qt.KeyboardModifier.ControlModifier)
    gm.click(card(picker.pages, 2))
    gm.push("Add 2 handouts", picker)
    gm.settle()
    assert [each.name for each in gm.campaign.find(Handout)] == ["Mill, page 1", "Mill, page 2"]
    assert not picker.pages.ticked


def test_dragging_over_text_makes_a_note_or_a_table(gm, pick_from):
    picker = pick_from(adventure())
    select(gm, picker, (20, 30), (400, 120))
    gm.push("Add the note", picker)
    (note,) = gm.campaign.find(Note, name="The Mill")
    assert note.text == "## The Mill\n\nNobody here remembers the miller."
    select(gm, picker, (400, 380), (20, 270))
    assert picker.excerpt.reading.text().endswith("d4, 4 rows.")
    gm.push("Add the table", picker)
    (table,) = gm.campaign.find(RollTable, name="In the Attic")
    assert "A hat" in table.text


def test_a_long_book_draws_only_what_is_in_view(gm, pick_from):
    picker = pick_from(adventure(400))
    picker.page_number.setValue(300)
    gm.settle()
    assert picker.pages.current.page == 299
    assert {0, 299} <= picker.pages.thumbnails.keys()
    assert len(picker.pages.thumbnails) < 40


def test_adding_can_be_cancelled_and_outlives_the_picker(gm, pick_from):
    picker = pick_from(adventure(30))
    before = len(gm.campaign.find(Scene))
    picker.pages.selectAll()
    gm.push("Add 30 scenes", picker)
    picker.progress.cancel_button.click()
    gm.settle()
    assert picker.status.text().startswith("Cancelled.")
    assert len(gm.campaign.find(Scene)) == before
    gm.push("Add as a scene", picker)
    picker.close()
    gm.settle()
    assert gm.window.focus.scene.name == "Mill, page 1"
    assert gm.window.findChild(PdfPicker) is None
