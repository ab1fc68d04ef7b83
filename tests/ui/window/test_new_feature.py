"""A made-up feature, which is a folder and a name in the list, and no other edit."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

import ui.features
from ui.window.installed_features import FEATURES

INSTALL = """
from PySide6.QtWidgets import QLineEdit

from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.docks import Corner

WEATHER = menus.Menu("Weather", inside=menus.SCENE_GRID.at(1.5))
at_close = []


def install(context):
    page = QLineEdit(objectName="weather")
    context.docks.add_page(Corner.BOTTOM_LEFT, "Weather", page, page)
    rain = lambda: page.setText("Rain")
    context.commands.add(Command("rain", "Make it rain", rain, ("F9",), menu=WEATHER.group(1)))
    campaign = context.live.campaign
    context.events.closing.connect(lambda: at_close.append((page.text(), campaign.settings.name)))
"""


def test_a_feature_adds_a_command_a_page_and_a_closing_step(
    start, campaign_path, tmp_path, monkeypatch
):
    (tmp_path / "weather").mkdir()
    (tmp_path / "weather" / "install.py").write_text(INSTALL)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("ui.window.installed_features.FEATURES", [*FEATURES, "weather"])
    gm = start(campaign_path)
    at_close = sys.modules.pop("weather.install").at_close
    del sys.modules["weather"]
    page = gm.window.findChild(QLineEdit, "weather")

    entries = gm.window.menus["Scene"].actions()
    place = [each.text() for each in entries].index("Weather")
    assert entries[place - 1].text() == "Grid…"
    assert [each.text() for each in entries[place].menu().actions()] == ["Make it rain"]
    gm.press("F9")
    assert page.text() == "Rain"
    page.clear()
    gm.command("make it rain")

    gm.tab(gm.window.log.tabs, "Weather")
    gm.canvas.setFocus()
    gm.press("F6", "F6")
    assert page.hasFocus()

    gm.window.close()
    assert at_close == [("Rain", "Test")]


def test_every_feature_folder_is_in_the_list():
    folders = Path(ui.features.__file__).parent.glob("*/__init__.py")
    assert sorted(FEATURES) == sorted(f"ui.features.{each.parent.name}" for each in folders)
