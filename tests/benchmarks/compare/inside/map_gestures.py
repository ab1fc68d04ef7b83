"""Gestures on the map. Each function plays the sample of that number, and checks what it did."""

import math

from PySide6.QtCore import QPoint

from tests.benchmarks.compare.inside import screens
from tests.benchmarks.compare.inside.gm import BOTH, MIDDLE, at
from tests.benchmarks.compare.inside.hands import LIFTED, RIGHT, UNSNAPPED

ROUND_THE_ROOM = (43, 40), (40, 43), (43, 43), (40, 40), (41, 41)
KEYSTONE = (0.06, 0.03), (0.95, 0), (1, 1), (0.01, 0.94)


def on_circle(number):
    """Return how far the mouse is from where it started. It goes round in a hundred frames."""
    turn = 0.2 + number * math.tau / 100
    return QPoint(round(250 * math.sin(turn)), round(150 - 150 * math.cos(turn)))


def free_cell(gm, number):
    """Return the middle of a free cell in the heroes' room, for the sample of that number."""
    taken = {each.at for each in gm.focus.tokens}
    places = [at(*cell) for cell in ROUND_THE_ROOM]
    first = number % len(places)
    return next(each for each in places[first:] + places[:first] if each not in taken)


def drop(gm, number):
    place = free_cell(gm, number)
    point = gm.pick_up(gm.hero, place)
    gm.timed(gm.hands.release, point, saves=True, changes=BOTH)
    assert gm.hero.at == place
    assert place in [piece.at for piece in gm.parts.shown()[1].pieces]


move = drop


def door(gm, number):
    """The eight doors nearest the party are opened, and then shut."""
    before = gm.doors[number % 8]
    point = gm.hands.spot(((before.x1 + before.x2) / 2, (before.y1 + before.y2) / 2))
    gm.do(gm.hands.press, point)
    gm.timed(gm.hands.release, point, saves=True)
    assert gm.doors[number % 8].open != before.open


def zoom(gm, number):
    """Five steps in, and five out."""
    notches = 1 if number % 10 < 5 else -1
    before = gm.canvas.zoom
    gm.timed(gm.hands.wheel, gm.hands.spot(MIDDLE), notches)
    assert math.isclose(gm.canvas.zoom, before * 1.2**notches)


def hundred(gm, number):
    if number == 0:
        gm.do(gm.focus.select, [each.id for each in gm.monsters[:100]])
    across = -100 if number % 2 else 100
    before = gm.focus.selected_tokens
    assert len(before) == 100
    point = gm.pick_up(before[0], (before[0].x + across, before[0].y), LIFTED)
    gm.timed(gm.hands.release, point, LIFTED, saves=True, changes=BOTH)
    assert [each.x - across for each in gm.focus.selected_tokens] == [each.x for each in before]


def pan(gm, number):
    if number == 0:
        gm.grip = gm.hands.spot(MIDDLE)
        gm.do(gm.hands.press, gm.grip, RIGHT)
    away = on_circle(number)
    point = gm.grip + QPoint(2 * away.x(), away.y())  # any further down is off the map's view
    gm.timed(gm.hands.move, point)
    assert (gm.hands.spot(MIDDLE) - point).manhattanLength() <= 4


def drag(gm, number):
    if number == 0:
        gm.before_drag = screens.on_screen(gm.window)
        gm.do(gm.hands.press, gm.hands.spot(MIDDLE))
    point = gm.hands.spot(MIDDLE) + on_circle(number)
    gm.timed(gm.hands.move, point, UNSNAPPED | LIFTED, changes=BOTH)
    if gm.is_checked:
        disc = slice(point.y() - 10, point.y() + 10), slice(point.x() - 10, point.x() + 10)
        share = screens.share_changed(gm.before_drag[disc], screens.on_screen(gm.window)[disc])
        assert share > 0.7, "the token is not under the mouse"


def keystone(gm, number):
    if number == 0:
        gm.do(gm.parts.set_corners, KEYSTONE)
        assert gm.parts.players.lens.corners == KEYSTONE
    drag(gm, number)


def reach(gm, number):
    """The search alone, with no input and no paint. Each sample is another token's."""
    token = gm.monsters[number]
    found = []
    gm.stopwatch.profiler = gm.profiler
    lap = gm.stopwatch.time(lambda: found.extend(gm.parts.reach(token, 12)))
    gm.stopwatch.profiler = None
    gm.lap.painted = gm.lap.busy = lap.busy
    assert token.at in found
    assert all(abs(x - token.x) <= 1200 and abs(y - token.y) <= 1200 for x, y in found)
    assert number or len(found) > 16, "it never left its room"


def light(gm, number):
    from vtt.records.scenes import Light

    if number == 0:
        gm.do(gm.hands.key, "L")
    lights = gm.campaign.find(Light, scene_id=gm.focus.scene_id)
    before = min(lights, key=lambda each: math.dist(each.at, MIDDLE))
    point = gm.hands.spot(before.at)
    gm.do(gm.hands.click, point)
    gm.timed(gm.hands.second_click, point, saves=True)
    assert gm.campaign.get(Light, before.id).on != before.on


def switch(gm, number):
    """A click on the other map's tab, and then the key that shows it to the players."""
    tabs = gm.parts.tabs
    place = 1 - number % 2
    point = tabs.mapTo(gm.window, tabs.tabRect(place).center())
    gm.timed(gm.hands.click, point, is_shown=False)
    gm.timed(gm.hands.key, "Shift+F5", changes=["players'"])
    assert gm.focus.scene.name == ("Maze", "Cellar")[place]
    assert gm.parts.shown()[1].ground.picture == gm.focus.scene.picture
