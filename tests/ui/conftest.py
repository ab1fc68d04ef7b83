import gc
import json
from functools import partial

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.helpers import at, put, reveal, wall_up
from tests.ui.ear import Ear
from tests.ui.hands import Gm
from ui.cli.main import main
from ui.features.initiative import chance
from ui.kit.layouts import AnyLayout
from ui.kit.theme import apply_theme
from ui.render.weather.clock import WeatherClock
from ui.startup.pyside_workaround import shield_overrides
from ui.window.shell import Shell
from vtt.operations import lights
from vtt.operations.fog import paint_all_fog
from vtt.operations.scenes import add_blank_scene
from vtt.session.opening import create_campaign, open_campaign
from vtt.sight.fog import UNSET


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)
    AnyLayout(qapp)
    shield_overrides()


@pytest.fixture
def qtbot(qtbot):
    """Its waits are patient, since the checks may run on a loaded machine."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=60_000)
    return qtbot


@pytest.fixture(autouse=True)
def ear(monkeypatch):
    """What the table hears. It takes the place of the sound process, so no test makes a noise."""
    ear = Ear()
    monkeypatch.setattr("ui.audio.player.SoundProcess", ear.start)
    yield ear
    ear.close()


@pytest.fixture(autouse=True)
def held_weather(monkeypatch):
    """Weather and flicker move only when a test steps their clock."""
    monkeypatch.setattr(WeatherClock, "is_held", True)


@pytest.fixture
def shell(themed, qtbot, monkeypatch):
    monkeypatch.setattr(chance, "FIRST_PAUSE", 10**8)  # or each long test would start a process
    gc.collect(1)  # what the last test still held as it ended
    gc.disable()  # as in the program: never on a worker's thread
    shell = Shell()
    yield shell
    if popup := QApplication.activePopupWidget():
        popup.close()
    if shell.window:
        shell.window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)  # all that this test made, without a walk through what the others have left
    gc.enable()
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == []


@pytest.fixture
def start(shell, qtbot):
    return lambda path=None: Gm(shell.start(open_campaign(path) if path else None), qtbot)


@pytest.fixture
def gm(start, campaign_path):
    """A window on a blank scene, with Mara and Ghoul 1 in a revealed room."""
    with open_campaign(campaign_path) as campaign:
        scene = add_blank_scene(campaign)
        reveal(campaign, scene, (0, 0), (1000, 1000))
        put(campaign, scene, "Mara", at(2, 2), attack=5, swiftness=2)
        put(campaign, scene, "Ghoul", at(5, 2), "monster", defense=3)
        campaign.bookmarks.keep_camera(scene.id, [0, 0, 1500, 1400])
    return start(campaign_path)


@pytest.fixture
def table_of(start, tmp_path):
    """A window on a new campaign of that game, with its ready-made characters and a bare map."""

    def open_game(game, **places):
        with create_campaign(tmp_path / f"{game}.campaign", game) as campaign:
            scene = add_blank_scene(campaign)
            reveal(campaign, scene, (0, 0), (3000, 2000))
            campaign.bookmarks.keep_camera(scene.id, [0, 0, 1500, 1400])
        gm = start(campaign.path)
        gm.hover((9, 9))  # a menu ignores a click where the pointer already was
        gm.window.library.ready_button.menu().popup(gm.window.pos())
        gm.choose("Add them all")
        for name, cells in places.items():
            for cell in cells:
                gm.drag_from_library(name, at(*cell))
        return gm

    return open_game


@pytest.fixture
def house(gm):
    """Mara is in the room (1,1)-(4,5); Ghoul 1 is behind a door in (4,1)-(8,5)."""
    scene = gm.window.focus.scene
    with gm.campaign.step("Build"):
        wall_up(gm.campaign, scene, (1, 1), (8, 1), (8, 5), (1, 5), (1, 1))
        wall_up(gm.campaign, scene, (4, 1), (4, 5))
        gm.door = wall_up(gm.campaign, scene, (4, 2), (4, 3), kind="door").id
        lights.set_sight(gm.campaign, scene.id, True)
        paint_all_fog(gm.campaign, scene.id, UNSET)
    return gm


@pytest.fixture
def vtt(capsys):
    def run(line, *more, status=0):
        assert main([*line.split(), *map(str, more)]) == status
        run.out, run.err = capsys.readouterr()
        return json.loads(run.out) if "--json" in line else run.out

    return run
