"""Setting the weather, the tint and what is indoors, from the window."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.helpers import at
from tests.ui.hands import LEFT, alike, pixels
from ui.features.weather.install import WeatherControls
from ui.render.weather.clock import WeatherClock
from vtt.queries.moods import indoor_mask, mood_of, whole_raster
from vtt.records.scenes import Light
from vtt.sight.flames import flickers


def test_the_panel_sets_the_mood_and_shows_it_on_the_map_only_while_it_is_open(gm):
    controls, scene = gm.window.findChild(WeatherControls), gm.window.focus.scene

    def mood():
        return mood_of(gm.campaign, scene.id)

    def corner():
        return pixels(gm.canvas.viewport())[:300, :300]

    plain = corner()
    QTest.mouseClick(controls.button, LEFT)
    panel = controls.panel
    gm.undoable(lambda: gm.push("Storm", within=panel))
    assert mood().strengths == {"rain": 1, "lightning": 0.7}
    assert "Rain 100%, lightning 70%" in controls.button.toolTip()
    rainy = corner()
    gm.canvas.findChild(WeatherClock).step(0.1)
    assert not alike(rainy, plain)
    assert not alike(rainy, corner())

    gm.undoable(lambda: QTest.keyClick(panel.sliders["mist"], Qt.Key.Key_PageUp))
    gm.undoable(lambda: QTest.keyClick(panel.direction, Qt.Key.Key_Down))
    gm.undoable(lambda: gm.command("tint: follow"))
    assert (mood().mist, mood().wind_direction, mood().tint) == (0.2, 45, "clock")
    gm.push("Dusk", within=panel)
    gm.push("Cancel")
    assert gm.campaign.settings.clock == 0
    gm.push("Dusk", within=panel)
    assert "Let 19 h pass?" in [each.text() for each in gm.window.findChildren(QLabel)]
    gm.undoable(lambda: gm.push("Pass the time"))
    assert panel.time.text() == "19:00"
    for typed in ("6:30 am", "teatime"):
        panel.time.setFocus()
        panel.time.selectAll()
        gm.type(typed, "Return")
        if typed != "teatime":
            assert gm.campaign.settings.clock == 19 * 3600
            gm.push("Pass the time")
        assert gm.campaign.settings.clock == 30.5 * 3600
    assert "as in 19:30" in gm.message

    gm.press("Ctrl+Shift+R")
    assert panel.isHidden()
    assert alike(corner(), plain)


def test_indoors_is_marked_by_room_box_brush_or_all_at_once(house):
    gm, scene = house, house.window.focus.scene
    cells = {"hall": (2, 3), "cellar": (6, 3), "tent": (3, 8), "path": (8, 8), "yard": (12, 3)}

    def indoors():
        mask = indoor_mask(gm.campaign, scene)
        points = np.array([at(*cell) for cell in cells.values()])
        found = [] if mask is None else whole_raster(scene).at(mask, points)
        return {name for name, is_in in zip(cells, found, strict=False) if is_in}

    gm.command("mark what is indoors")
    before = pixels(gm.canvas.viewport())
    gm.undoable(lambda: gm.click((2, 3)))
    assert indoors() == {"hall"}
    assert not alike(pixels(gm.canvas.viewport()), before)
    gm.undoable(lambda: gm.drag((2, 7), (4, 9)))
    gm.undoable(lambda: gm.push("All rooms"))
    assert indoors() == {"hall", "cellar", "tent"}
    gm.undoable(lambda: gm.click((2, 3), keys=Qt.KeyboardModifier.ShiftModifier))
    gm.push("Brush")
    gm.undoable(lambda: gm.drag((7, 8), (9, 8)))
    assert indoors() == {"cellar", "tent", "path"}
    gm.undoable(lambda: gm.command("indoors: the whole"))
    assert indoors() == set(cells)
    gm.undoable(lambda: gm.command("indoors: nothing"))
    assert indoors() == set()

    gm.press("L")
    gm.click((6, 8))
    assert flickers(gm.campaign.find(Light)[0])
    gm.undoable(lambda: QTest.keyClick(gm.canvas.tool.form.flicker, Qt.Key.Key_Space))
    assert not flickers(gm.campaign.find(Light)[0])
