"""A monster's turn by Shift+A, whose odds the window does not wait for."""

from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from rules.tactics.rehearsal import Rehearsal
from tests.ui.games.fifth_table import fight_of
from vtt.records.log import LogEntry


def test_the_window_answers_while_odds_are_worked_out_and_keeps_an_early_go(
    start, tmp_path, monkeypatch
):
    may_go_on = Event()
    monkeypatch.setattr(Rehearsal, "play", lambda *_: may_go_on.wait(10))
    gm = fight_of(start, tmp_path, ("Ogre", (4, 4)), ("Fighter", (6, 4)))

    def ask():
        QTest.keyPress(gm._keyboard(), Qt.Key.Key_A, Qt.KeyboardModifier.ShiftModifier)
        labels = QApplication.activePopupWidget().findChildren(QLabel)
        assert "Working out the odds…" in [each.text() for each in labels]

    ask()
    gm.press("Escape")
    assert QApplication.activePopupWidget() is None
    ask()
    gm.press("Return")
    assert not gm.campaign.newest(LogEntry, 1)[0].title.startswith("Attacks")
    may_go_on.set()
    gm.settle()
    assert gm.campaign.newest(LogEntry, 1)[0].title == "Attacks by Ogre 1"
    assert QApplication.activePopupWidget() is None
