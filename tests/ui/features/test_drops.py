"""Files that are dropped on any part of the window."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog

from tests.helpers import contents, picture, save, universal
from tests.ui.hands import LEFT, PLAIN, drag_point
from tests.vtt.scrawls import two_rooms
from ui.kit.progress import Job
from vtt.records.notes import Note
from vtt.records.scenes import Scene, Wall
from vtt.session.opening import create_campaign


def drop_on(gm, widget, *paths):
    """Send a drag's events to the native window, as the system does, for Qt to route."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    top = widget.window()
    point = widget.mapTo(top, widget.rect().center())
    rest = Qt.DropAction.CopyAction, data, LEFT, PLAIN
    QApplication.sendEvent(top.windowHandle(), QDragEnterEvent(drag_point(point), *rest))
    QApplication.sendEvent(top.windowHandle(), move := QDragMoveEvent(drag_point(point), *rest))
    assert move.isAccepted()
    QApplication.sendEvent(top.windowHandle(), QDropEvent(QPointF(point), *rest))


PLACES = {
    "the menu bar": lambda window: window.menuBar(),
    "the map": lambda window: window.canvas.viewport(),
    "the dice box": lambda window: window.tray.entry,
    "the initiative": lambda window: window.initiative,
}


@pytest.mark.parametrize("place", PLACES)
def test_a_map_and_a_note_come_in_wherever_they_fall(gm, tmp_path, place):
    (note := tmp_path / "Inn.md").write_text("Warm.")
    drop_on(gm, PLACES[place](gm.window), note)
    gm.settle()
    assert [each.name for each in gm.campaign.find(Note)] == ["Inn"]
    drop_on(gm, PLACES[place](gm.window), save(tmp_path / "Crypt.dd2vtt", universal()))
    gm.settle()
    assert gm.window.focus.scene.name == "Crypt"
    assert gm.window.tray.entry.text() == ""


def test_a_dungeon_scrawl_file_is_a_scene_with_its_door(gm, tmp_path):
    (path := tmp_path / "Crypt.ds").write_bytes(two_rooms().door(4, 1).data())
    drop_on(gm, gm.canvas.viewport(), path)
    gm.settle()
    scene = gm.window.focus.scene
    assert scene.name == "Crypt"
    assert [each.kind for each in gm.campaign.find(Wall, scene_id=scene.id)].count("door") == 1


def test_a_picture_is_a_scene_off_the_map_and_a_question_on_it(gm, tmp_path):
    (path := tmp_path / "Cave.png").write_bytes(picture())
    drop_on(gm, gm.canvas.viewport(), path)
    gm.press("Escape")
    gm.settle()
    assert len(gm.campaign.find(Scene)) == 1
    drop_on(gm, gm.window.menuBar(), path)
    gm.settle()
    assert gm.window.focus.scene.name == "Cave"


def test_a_dropped_campaign_is_opened_if_the_gm_says_so(gm, shell, tmp_path, qtbot):
    create_campaign(tmp_path / "Other.campaign", "d20").close()
    drop_on(gm, gm.window.menuBar(), tmp_path / "Other.campaign")
    gm.choose("Open this campaign")
    qtbot.waitUntil(lambda: shell.window.live.campaign.path.name == "Other.campaign")


def test_cancelling_leaves_nothing_and_asks_nothing(gm, tmp_path):
    (folder := tmp_path / "Prep").mkdir()
    (folder / "party.csv").write_text("Name;Attack\nZed;4")
    for number in range(60):
        (folder / f"Room {number}.md").write_text(f"See [[Room {number + 1}]].")
    before = contents(gm.campaign)

    def cancel(job: Job):
        job.over = True

    gm.window.live.started.connect(cancel)
    drop_on(gm, gm.window.menuBar(), folder)
    gm.settle()
    assert "Cancelled" in gm.read_dialog("Close")
    assert contents(gm.campaign) == before
    assert not [each for each in gm.window.findChildren(QDialog) if each.isVisible()]
