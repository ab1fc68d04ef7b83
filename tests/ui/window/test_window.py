import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QTreeWidget

from tests.ui.hands import Gm
from ui.window.new_campaign import NewCampaign
from vtt.disk import folders


def test_first_run_opens_a_demo_fight_and_offers_a_campaign_of_one_s_own(start, shell, qtbot):
    gm = start()
    assert (gm.order[0], gm.canvas.hasFocus()) == ("*Wren", True)
    assert (
        gm.window.minimumSizeHint().width() <= 1366 and gm.window.minimumSizeHint().height() <= 700
    )
    gm.push("Start your own…")
    dialog = gm.window.findChild(NewCampaign)
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)
    gm.type("Rats/Bats", "Return")
    gm = Gm(shell.window, qtbot)
    assert (gm.campaign.settings.name, gm.campaign.path) == (
        "Rats/Bats",
        folders.campaigns() / "Rats_Bats.campaign",
    )
    recent = next(
        action.menu() for action in gm.window.menus["File"].actions() if action.text() == "Recent"
    )
    recent.actions()[0].trigger()
    assert Gm(shell.window, qtbot).order[0] == "*Wren"


def test_a_file_that_will_not_open_leaves_the_game_in_play(gm, shell, tmp_path):
    (damaged := tmp_path / "b.campaign").write_bytes(data := gm.campaign.path.read_bytes()[:30_000])
    shell.open(damaged)
    assert "b.campaign is damaged" in gm.message
    gm.drag((2, 2), (3, 3))
    assert (shell.window, gm.token("Mara").x, damaged.read_bytes()) == (gm.window, 350, data)


def test_when_the_last_campaign_is_gone_the_demo_opens_and_says_so(gm, start):
    gm.window.close()
    gm.campaign.path.unlink()
    assert "Test.campaign cannot be opened" in start().window.alerts.label.text()


def test_panes_and_camera_are_remembered(gm, start):
    gm.push("Float or dock this pane", gm.window.log)
    gm.come_back()
    for is_shown in (True, False):  # it starts out of sight, in the tray's shut drawer
        gm.push("Fold or unfold the odds chart")
        assert gm.window.tray.odds.isVisible() == is_shown
    gm.press("+", "+")
    middle = gm.canvas.camera.center()
    gm.window.close()
    gm = start()
    assert (gm.window.log.isFloating(), gm.window.tray.odds.isHidden()) == (True, True)
    assert (gm.canvas.camera.center() - middle).manhattanLength() < 10
    gm.command("put the panes back")
    assert not gm.window.log.isFloating()


def test_f6_goes_round_the_panes(gm):
    window, visited = gm.window, []
    gm.click((2, 2))
    for _ in range(5):
        gm.press("F6")
        visited += [
            pane
            for pane in (window.cast, window.log, window.sheet, window.tray, window.stage)
            if pane.isAncestorOf(QApplication.focusWidget())
        ]
    assert visited == [window.cast, window.log, window.sheet, window.tray, window.stage]


def test_no_key_has_two_meanings(gm):
    keys = [
        keys.toString()
        for action in gm.window.commands
        if action.shortcutContext() != Qt.ShortcutContext.WidgetShortcut
        for keys in action.shortcuts()
    ]
    assert len(keys) == len(set(keys)) > 30


def in_another_qt(test, folder=None, **environment):
    """Screens and scaling are fixed when Qt starts."""
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        f"{Path(__file__).parents[1] / 'other_screens.py'}::{test}",
    ]
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("scale", ["1.25", "1.5"])
def test_scaled_displays(scale):
    in_another_qt("test_scaled", QT_SCALE_FACTOR=scale)


@pytest.mark.parametrize(
    ("test", "scale"),
    [
        ("test_second_display", 1),
        ("test_unplugging", 1),
        ("test_true_scale", 1),
        ("test_true_scale", 1.5),
    ],
)
def test_a_second_display(tmp_path, test, scale):
    screens = [
        {"name": name, "x": x, "y": 0, "width": 3840, "height": 2160}
        for name, x in (("laptop", 0), ("projector", 3840))
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    platform = "offscreen:configfile=screens.json"  # Qt would split a path at its drive's colon
    in_another_qt(test, tmp_path, QT_QPA_PLATFORM=platform, QT_SCALE_FACTOR=str(scale))


def test_help_lists_every_key(gm):
    gm.press("F1")
    (tree,) = gm.window.findChild(QDialog).findChildren(QTreeWidget)
    listed = {
        item.text(1)
        for item in tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    }
    everywhere = (
        a for a in gm.window.commands if a.shortcutContext() != Qt.ShortcutContext.WidgetShortcut
    )
    assert {a.text().rstrip("…") for a in everywhere if a.shortcuts()} - listed == {
        "Smaller brush",
        "Larger brush",
    }  # one row has both
