import os
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QFont, QFontDatabase, QFontInfo

from tests.platforms import only_on_windows
from ui.kit.theme import font
from ui.startup.headless import add_font_collections, use_offscreen_platform


@pytest.fixture(autouse=True)
def substitutes(monkeypatch):
    """The fonts put in place of others, which must not reach the other tests."""
    found = {}
    monkeypatch.setattr(QFont, "insertSubstitutions", found.__setitem__)
    return found


def environment_after(system, **environment):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", environment)
        patch.setattr(sys, "platform", system)
        use_offscreen_platform()
    return environment


@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_an_export_needs_no_display(system):
    environment = environment_after(system, QT_QPA_PLATFORM="xcb")
    assert environment == {"QT_QPA_PLATFORM": "offscreen"}


def test_an_export_on_windows_asks_for_the_systems_own_font(substitutes):
    environment_after("win32")
    assert substitutes["Sans Serif"][0] == "Segoe UI"


def test_the_offscreen_platform_is_told_where_windows_keeps_its_fonts():
    environment = environment_after("win32", QT_QPA_PLATFORM="offscreen", WINDIR="D:/Win")
    assert Path(environment["QT_QPA_FONTDIR"]) == Path("D:/Win/Fonts")


def test_fonts_that_come_in_collections_are_added(monkeypatch, tmp_path):
    for name in ("arial.ttf", "msgothic.ttc"):
        (tmp_path / name).touch()
    added = []
    monkeypatch.setenv("QT_QPA_FONTDIR", str(tmp_path))
    monkeypatch.setattr(QFontDatabase, "addApplicationFont", added.append)
    add_font_collections()
    assert added == [str(tmp_path / "msgothic.ttc")]


@only_on_windows("other systems choose these fonts themselves")
def test_text_off_screen_is_in_the_systems_own_fonts(themed):
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    assert QFontInfo(font(13)).family() in ("Inter", "Segoe UI", "Arial", "DejaVu Sans")
    assert QFontInfo(fixed).fixedPitch()
