import os
import sys
from pathlib import Path

import pytest

from ui.headless import prepare_for_exports, use_offscreen_platform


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


def test_an_export_on_windows_keeps_the_platform_that_has_the_fonts():
    assert environment_after(prepare_for_exports, "win32") == {}


@pytest.mark.parametrize("prepare", [prepare_for_exports, use_offscreen_platform])
def test_the_offscreen_platform_is_told_where_windows_keeps_its_fonts(prepare):
    environment = environment_after(prepare, "win32", QT_QPA_PLATFORM="offscreen", WINDIR="D:/Win")
    assert Path(environment["QT_QPA_FONTDIR"]) == Path("D:/Win/Fonts")
