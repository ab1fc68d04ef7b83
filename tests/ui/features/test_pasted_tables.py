"""Pasting a table into its editor, and what the editor and the Tables pane say of it."""

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from ui.features.notes.table_editor import TableEditor
from vtt.records.notes import RollTable


def editor_with(gm, text, html=None):
    """The editor of a new table, into which something has been pasted."""
    data = QMimeData()
    data.setText(text)
    if html:
        data.setHtml(html)
    QApplication.clipboard().setMimeData(data)
    gm.window.context.commands["new_table"].trigger()
    editor = gm.window.findChild(TableEditor)
    editor.text.paste()
    QApplication.clipboard().clear()
    gm.qtbot.waitUntil(lambda: editor.rows.topLevelItemCount() > 0)
    return editor


def test_a_web_pages_table_is_pasted_with_its_columns_and_named_by_its_caption(gm):
    html = (
        "<table><caption>Strangers</caption><tr><th>d4<th>Who<th>Mood"
        "<tr><td>1–3<td>A monk with<br>4 geese<td>calm<tr><td>4<td>A thief<td>tired</table>"
    )
    editor = editor_with(gm, "d4 Who Mood 1–3 A monk with\n4 geese calm", html)
    assert editor.rows.headerItem().text(0) == "d4"
    assert editor.rows.topLevelItem(0).text(2) == "Who: A monk with 4 geese · Mood: calm"
    assert editor.problems.text() == ""
    editor.close()
    assert [each.name for each in gm.campaign.find(RollTable)] == ["Strangers"]


def test_a_guessed_die_is_said_in_the_editor_and_the_pane(gm):
    editor = editor_with(gm, "2-10 Rain\n11-20 Sun")
    assert editor.problems.text() == "It names no die, so 2d10 is a guess from its rows."
    editor.close()
    gm.settle()
    shelf = gm.window.tables.shelf
    said = [str(value) for value in shelf.model().itemData(shelf.model().index(0, 0)).values()]
    assert any("2d10 is a guess" in each for each in said)
