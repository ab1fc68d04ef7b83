"""Mirrored displays, and full screen on a Mac. Two real screens are in other_screens.py."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QWidget

from tests.helpers import contents
from tests.ui.hands import pixels
from ui.features.projector import mirroring
from ui.features.projector.curtain import Curtain, MirrorGuard
from ui.players import full_screen


class Screen:
    def __init__(self, *box):
        self.geometry = lambda: QRect(*box)


class System:
    """Answers as user32 and CoreGraphics do."""

    displays = 1

    def GetDisplayConfigBufferSizes(self, flags, paths, modes):
        paths._obj.value = modes._obj.value = 8
        return 0

    def QueryDisplayConfig(self, flags, paths, path_room, modes, mode_room, topology):
        assert (len(path_room), len(mode_room)) == (8 * 72, 8 * 64)
        paths._obj.value = self.displays
        return 0

    def CGMainDisplayID(self):
        return 1

    def CGDisplayIsInMirrorSet(self, display):
        return self.displays > 1


@pytest.fixture
def system(monkeypatch):
    system = System()
    monkeypatch.setattr(mirroring, "_library", lambda name: system)
    monkeypatch.setattr(mirroring, "platform", lambda: "windows")
    return system


@pytest.mark.parametrize(
    ("platform", "other", "displays", "is_mirrored"),
    [
        ("windows", None, 1, False),
        ("windows", None, 2, True),
        ("windows", (1366, 0, 1920, 1080), 2, False),
        ("cocoa", None, 1, False),
        ("cocoa", None, 2, True),
        ("xcb", None, 1, False),
        ("xcb", (0, 0, 1366, 768), 2, True),
        ("xcb", (0, 0, 1024, 1024), 2, True),
        ("xcb", (171, 0, 1024, 768), 2, True),
        ("wayland", (0, 768, 1366, 768), 2, False),
    ],
)
def test_mirroring_is_found(system, monkeypatch, platform, other, displays, is_mirrored):
    screens = [Screen(*box) for box in ((0, 0, 1366, 768), other) if box]
    system.displays = displays
    with monkeypatch.context() as patch:
        patch.setattr(mirroring, "platform", lambda: platform)
        patch.setattr(QGuiApplication, "screens", lambda: screens)
        assert mirroring.is_mirrored(screens[0]) == is_mirrored


def test_a_mirrored_window_is_covered_until_the_gm_goes_on(system, gm, start):
    def look(displays):
        system.displays = displays
        guard = gm.window.findChild(MirrorGuard)
        guard.look()
        gm.settle()
        return guard.curtain

    gm.click((5, 2))
    gm.window.commands["scenes"].trigger()
    dialog = gm.dialog()
    before = contents(gm.campaign)

    curtain = look(2)
    gm.come_back()
    assert any("Windows key" in each.text() for each in curtain.findChildren(QLabel))
    assert (pixels(gm.window) == pixels(curtain)).all()
    assert not dialog.isVisible()
    gm.press("Del", "Ctrl+K", "Tab", "I")
    assert contents(gm.campaign) == before
    gm.push("Show my screen anyway")
    assert look(2) is None and dialog.isVisible()
    assert look(1) is None and look(2) is not None

    gm.window.close()
    gm = start()
    gm.push("Do not cover it again on this computer", gm.window.findChild(Curtain))
    gm.push("Show my screen anyway")
    assert look(1) is None and look(2) is None


def test_where_mirroring_may_go_unseen_it_is_mentioned_once(gm, monkeypatch):
    monkeypatch.setattr(mirroring, "platform", lambda: "wayland")
    gm.press("F5")
    gm.come_back()
    assert "is black" in gm.message and "choose Extend" in gm.message
    gm.press("F5", "F5")
    gm.come_back()
    assert "is black" in gm.message and "Extend" not in gm.message


@pytest.mark.parametrize("share_a_space", [True, False])
def test_a_mac_s_own_full_screen_is_used_only_where_it_blacks_out_nothing(
    qtbot, monkeypatch, share_a_space
):
    window = QWidget()
    qtbot.addWidget(window)
    monkeypatch.setattr(full_screen, "is_on_a_mac", lambda: True)
    monkeypatch.setattr(full_screen, "displays_share_a_space", lambda: share_a_space)
    with monkeypatch.context() as patch:
        patch.setattr(QGuiApplication, "screens", lambda: ["laptop", "projector"])
        full_screen.fill_screen(window)
    assert window.isFullScreen() != share_a_space
    assert full_screen.fills_screen(window)
    qtbot.waitUntil(lambda: window.size() == window.screen().size())
    full_screen.give_back_space(window)
    assert not window.isFullScreen()
    full_screen.leave_full_screen(window)
    assert window.isVisible() and not full_screen.fills_screen(window)
