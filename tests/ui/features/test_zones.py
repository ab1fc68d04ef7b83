"""Areas that stay, under the GM's hands."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from tests.helpers import at
from tests.ui.hands import alike, pixels
from tests.vtt.zones.webs import Webs, box
from ui.features.tools.select import SelectTool
from ui.features.tools.zones import zone_at
from ui.render.zone_art import label_boxes
from vtt.board.zones import footprint_of
from vtt.geometry.reshaping import measures
from vtt.operations import settings, zones
from vtt.records.zones import Zone


@pytest.fixture
def table(start, tmp_path):
    """The mage's turn, with a knight and an orc, in `TwoRooms`."""
    webs = Webs(tmp_path / "webs.campaign")
    with webs.campaign:
        webs.fight(webs.place("Mage", 1, 5), webs.place("Knight", 1, 8), webs.place("Orc", 7, 10))
        webs.campaign.bookmarks.keep_camera(webs.scene.id, [0, -200, 1200, 1400])
    gm = start(webs.campaign.path)
    gm.webs = webs
    webs.campaign = gm.campaign
    return gm


def labels_of(gm):
    drawn = gm.canvas.backdrop.content.lines.zones
    return label_boxes(drawn, gm.canvas.viewportTransform(), 100 * gm.canvas.zoom)


def label_of(gm):
    ((zone, where),) = labels_of(gm)
    return zone.label, (gm.canvas.viewport(), where.center().toPoint())


def test_a_drawn_shape_is_kept_changed_moved_hidden_and_deleted(table):
    gm, players = table, table.open_players()

    def zone():
        return gm.campaign.find(Zone)[0]

    def cells():
        return footprint_of(gm.webs.board, zone()).cells

    def enter(entry, text):
        gm.click(entry)
        gm.press("Ctrl+A")
        gm.type(text, "Return")

    def on_their_screen():
        gm.settle()
        point = players.picture.to_screen.map(QPointF(430, 560))
        return pixels(players)[round(point.y()), round(point.x())].astype(int)

    floor = on_their_screen()
    gm.press("M")
    gm.push("Box")
    gm.drag(gm.point((300, 400)), gm.point((500, 600)))
    gm.undoable(lambda: gm.press("Return"))
    gm.press("Z")
    bar = gm.canvas.tool.bar
    assert [each.text() for each in bar.sides] == ["10", "10"]
    gm.undoable(lambda: enter(bar.sides[0], "20"))
    gm.undoable(lambda: enter(bar.name, "<b>Mud"))
    gm.undoable(lambda: enter(bar.lasts, "3"))
    enter(bar.lasts, "+2")
    for entry, text, cause in (bar.lasts, "soon", "unit"), (bar.sides[1], "9999", "measures from"):
        enter(entry, text)
        assert cause in gm.message
    assert (label_of(gm)[0], bar.sides[1].text()) == ("<b>Mud · 5 rounds", "10")
    gm.undoable(bar.swatch.menu().actions()[3].trigger)
    gm.undoable(lambda: gm.click((bar.ticks["slows"], bar.ticks["slows"].rect().center())))
    red, green, _ = on_their_screen() - floor
    assert red > green + 20

    gm.press("Escape")
    assert isinstance(gm.canvas.tool, SelectTool)
    gm.undoable(lambda: gm.drag(label_of(gm)[1], gm.point((510, 510))))
    assert cells() == {(i, j) for i in range(3, 7) for j in (5, 6)}
    gm.undoable(lambda: gm.drag(gm.point((700, 700)), gm.point((610, 790))))
    gm.undoable(lambda: gm.press("Up"))
    assert cells() == {(i, j) for i in (3, 4, 5) for j in (4, 5, 6)}
    gm.undoable(lambda: gm.press("."))
    assert (zone().shape.kind, measures(zone().shape)) == ("polygon", pytest.approx((300, 300)))
    gm.undoable(lambda: gm.press("H"))
    assert np.array_equal(on_their_screen(), floor)

    # A press on a token is the select tool's again, and the drag says what the ground costs.
    asides = []
    gm.drag((1, 5), (4, 5), midway=lambda: asides.append(gm.window.focus.marks.shown["path"].aside))
    assert (asides, gm.token("Mage").at) == (["costs 25 ft · of 30 ft"], at(4, 5))
    gm.click(label_of(gm)[1])
    gm.undoable(lambda: gm.press("Del"))
    assert (gm.campaign.find(Zone), len(gm.window.focus.tokens)) == ((), 3)
    assert isinstance(gm.canvas.tool, SelectTool)


def test_a_hero_who_is_dragged_through_a_web_rolls_a_real_die_and_sticks(table):
    gm, webs = table, table.webs
    webs.cast("web", gm.id("Mage"), box(3, 7, 3, 9))
    settings.set_real_dice(gm.campaign, "heroes")
    gm.press("N")
    assert at(6, 8) in gm.canvas.guides.reach.cells and at(7, 8) in gm.canvas.guides.reach.cells

    def walk_in():
        gm.drag((1, 8), (5, 8))
        assert gm.token("Knight").at == at(1, 8)
        gm.throw(3)

    gm.undoable(walk_in)
    assert (gm.token("Knight").at, webs.conditions(gm.id("Knight"))) == (at(3, 8), {"stuck"})
    gm.click((1, 5))
    gm.undoable(lambda: gm.push("Concentrating · Web and 1 more  ×"))
    assert (webs.zones, webs.conditions(gm.id("Knight"))) == ((), set())


def test_the_labels_of_neighbours_cover_none_of_each_other_and_close_up_again(gm):
    def keep(*cells):
        zone = zones.keep_shape(gm.campaign, gm.window.focus.scene_id, box(*cells))
        zones.rename_zone(gm.campaign, zone.id, f"The long gallery {zone.id}")

    for cells in ((4, 5, 4, 5), (5, 5, 5, 5), (4, 5, 5, 7)):
        keep(*cells)
    gm.settle()
    before = pixels(gm.canvas.viewport())
    keep(4, 4.8, 5, 5)
    gm.settle()
    labels = labels_of(gm)
    assert len(labels) == 4
    assert not any(one.intersects(other) for (_, one), (_, other) in combinations(labels, 2))
    for zone, where in labels:
        assert zone_at(gm.canvas, gm.canvas.mapToScene(where.center().toPoint()).toTuple()) == zone
    for _ in range(2):
        gm.campaign.undo()
    gm.settle()
    assert alike(pixels(gm.canvas.viewport()), before)
