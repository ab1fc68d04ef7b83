"""Text that is selected in a PDF reads as it does on the page."""

import pytest

from tests.helpers import dice
from tests.vtt.pdf_files import Book, lines, text
from vtt.importers.pdf_text import excerpt_of
from vtt.importers.pdf_words import words_on
from vtt.importers.pdfs import open_pdf
from vtt.operations.roll_tables import draw_from, save_table
from vtt.records.notes import RollTable
from vtt.text.found_tables import table_from_text

LEFT = (
    "The mill stands by a slow and",
    "muddy river, and nobody re-",
    "members who built it or why",
)
RIGHT = ("the wheel turns at night. A", "half-elf keeps it, with a two-", "handed sword.")
STORY = (
    "The mill stands by a slow and muddy river, and nobody remembers who built it or why"
    " the wheel turns at night. A half-elf keeps it, with a two-handed sword."
)


def read(content, box=(0, 0, 900, 900), more=""):
    pdf = open_pdf("Book", Book().page(content, more).data())
    return excerpt_of(words_on(pdf, 0), box)


def by_rows(y, xs, *rows):
    return "".join(
        text(x, y + 12 * place, cell)
        for place, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=True)
        if cell
    )


@pytest.mark.parametrize(
    "columns",
    [
        lines(40, 100, *LEFT) + lines(226, 100, *RIGHT),
        lines(226, 104, *RIGHT) + lines(40, 100, *LEFT),
        by_rows(100, (40, 226), *zip(LEFT, RIGHT, strict=True)),
    ],
)
def test_two_columns_under_a_heading_are_read_one_after_the_other(columns):
    found = read(text(40, 80, "The Old Mill of Harrow Fen", 18, bold=True) + columns)
    assert found.title == "The Old Mill of Harrow Fen"
    assert found.note == f"## The Old Mill of Harrow Fen\n\n{STORY}"


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_turned_page_reads_the_same(turn):
    columns = lines(40, 100, *LEFT) + lines(226, 100, *RIGHT)
    assert read(columns, more=f"/Rotate {turn}").note == STORY


def test_only_what_is_in_the_box_is_taken():
    columns = lines(40, 100, *LEFT) + lines(226, 100, *RIGHT)
    assert read(columns, (220, 103, 500, 200)).note == "half-elf keeps it, with a two-handed sword."
    assert read(columns, (0, 300, 600, 800)) is None


def test_the_page_s_own_spelling_decides_on_a_hyphen():
    found = read(
        lines(40, 100, "A moss-grown wall, a moss-", "grown well, and Anglo-", "Saxon runes.")
    )
    assert found.note == "A moss-grown wall, a moss-grown well, and Anglo-Saxon runes."


def test_paragraphs_and_lists_are_kept_and_marks_stay_text():
    found = read(
        lines(
            40, 100, "A long first line of the text,", "which ends.", "  Then *stars* and [[doors]]"
        )
        + lines(
            40, 136, "follow it here.", "• A rope that is far too long", "  to carry", "• A lamp"
        )
    )
    assert found.note.split("\n\n") == [
        "A long first line of the text, which ends.",
        r"Then \*stars\* and \[\[doors\]\] follow it here.",
        "- A rope that is far too long to carry",
        "- A lamp",
    ]


ROWS = (
    ["A rat"],
    ["A chest that holds", "20 silver and a can-", "dle"],
    ["Dust", "and webs"],
    ["A bat"],
)


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("numbers_first", [False, True])
def test_a_table_s_wrapped_rows_stay_with_their_numbers(campaign, centred, numbers_first):
    numbers = []
    cells = []
    y = 114
    for number, row in enumerate(ROWS, 1):
        numbers.append(text(40, y + (6 * (len(row) - 1) if centred else 0), str(number)))
        cells.append(lines(70, y, *row))
        y += 12 * len(row) + 2
    body = numbers + cells if numbers_first else map(str.__add__, numbers, cells)
    head = text(40, 80, "In the Attic", 14) + by_rows(100, (40, 70), ("d4", "Find"))
    found = read(head + "".join(body) + text(40, y + 10, "Roll again at night."))
    assert found.title == "In the Attic"
    assert found.table.splitlines() == [
        "| d4 | Find |",
        "|---|---|",
        "| 1 | A rat |",
        "| 2 | A chest that holds 20 silver and a candle |",
        "| 3 | Dust and webs |",
        "| 4 | A bat |",
    ]
    table = save_table(campaign, RollTable(0, "Attic", table_from_text(found.table, "Attic").text))
    assert draw_from(campaign, table.id, dice(3)).text == "Dust and webs"


def test_a_table_s_wide_columns_are_not_taken_for_the_page_s():
    found = read(
        by_rows(
            100,
            (40, 80, 280),
            ("d6", "Rumour", "Truth"),
            ("1–3", "The miller keeps a wolf in", "It is only a very large and"),
            ("", "his cellar", "lazy dog"),
            ("4–6", "The river runs red at dusk", "The dyer lives upstream of it"),
        )
    )
    assert found.table.splitlines()[2:] == [
        "| 1–3 | The miller keeps a wolf in his cellar | It is only a very large and lazy dog |",
        "| 4–6 | The river runs red at dusk | The dyer lives upstream of it |",
    ]


def test_a_table_runs_on_into_the_next_column():
    def half(x, *numbers):
        rows = ((str(n), f"A stranger with {n} horses") for n in numbers)
        return by_rows(100, (x, x + 30), ("d6", "Meeting"), *rows)

    rows = read(half(40, 1, 2, 3) + half(300, 4, 5, 6)).table.splitlines()[2:]
    assert rows == [f"| {n} | A stranger with {n} horses |" for n in range(1, 7)]
