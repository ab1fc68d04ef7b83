import os
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QFont

from ui.startup.headless import prepare_for_exports, use_offscreen_platform


@pytest.fixture(autouse=True)
def substitutes(monkeypatch):
    """The fonts put in place of others, which must not reach the other tests."""
    found = {}
    monkeypatch.setattr(QFont, "insertSubstitutions", found.__setitem__)
    return found


def environment_after(prepare, system, **environment):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", environment)
        patch.setattr(sys, "platform", system)
        prepare()
    return environment


@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_an_export_needs_no_display(system):
    environment = environment_after(prepare_for_exports, system, QT_QPA_PLATFORM="xcb")
    assert environment == {"QT_QPA_PLATFORM": "offscreen"}


def test_an_export_on_windows_asks_for_the_systems_own_font(substitutes):
    environment_after(prepare_for_exports, "win32")
    assert substitutes["Sans Serif"][0] == "Segoe UI"


@pytest.mark.parametrize("prepare", [prepare_for_exports, use_offscreen_platform])
def test_the_offscreen_platform_is_told_where_windows_keeps_its_fonts(prepare):
    environment = environment_after(prepare, "win32", QT_QPA_PLATFORM="offscreen", WINDIR="D:/Win")
    assert Path(environment["QT_QPA_FONTDIR"]) == Path("D:/Win/Fonts")
