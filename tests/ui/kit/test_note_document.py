"""How a note is laid out, for the GM and for the players."""

import pytest
from PySide6.QtCore import QSize, Qt

from ui.kit import theme
from ui.kit.note_document import NoteDocument
from vtt.secrecy.notes import for_players

NOTE = """---
tags: [inn]
true_owner: the smugglers
---
# The Leaning Lamp
> [!note] Read aloud
> The floor slopes.

See [[Harbour]].<br>Ask for the cook.
<!-- the cook is the spy -->
[//]: # (and a poisoner)
Rumours
"""


def laid_out(text, leads_to=None):
    document = NoteDocument(theme.font(13))
    document.write(text, {}, QSize(100, 100), leads_to)
    return document


def lines_of(document):
    return [line for line in document.toPlainText().splitlines() if line]


def is_tinted(document, words):
    cursor = document.find(words)
    assert not cursor.isNull()
    return cursor.charFormat().background().style() != Qt.BrushStyle.NoBrush


@pytest.mark.parametrize("text", [NOTE, "\ufeff" + NOTE.replace("\n", "\r\n")])
def test_the_players_read_only_the_note_s_own_words(gm, text):
    assert lines_of(laid_out(for_players(gm.campaign, text))) == [
        "The Leaning Lamp",
        "Read aloud",
        "The floor slopes.",
        "See Harbour.",
        "Ask for the cook.",
        "Rumours",
    ]


def test_the_gm_sees_comments_and_front_matter_as_secrets(gm):
    document = laid_out(NOTE, lambda part: "other")
    words = ["smugglers", "Leaning", "Ask", "spy", "poisoner", "Rumours"]
    assert [each for each in words if is_tinted(document, each)] == ["smugglers", "spy", "poisoner"]
    assert document.toPlainText().count("Secret: ") == 3


def test_a_callout_without_a_title_is_named_for_its_kind(gm):
    assert lines_of(laid_out("> [!warning]-\n> Loose stones")) == ["Warning", "Loose stones"]


def test_a_line_break_stays_in_its_table_cell(gm):
    document = laid_out("| a | b |\n|---|---|\n| one<br/>two | three |")
    assert document.find("two").block().text() == "one\u2028two"
