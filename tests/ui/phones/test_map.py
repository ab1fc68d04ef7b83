"""The phone's map, with its pings and moves."""

import time
from typing import get_args

from PySide6.QtCore import QTimer

from tests.helpers import at, contents, dice, put
from tests.vtt.zones.webs import box
from ui.features.phones.map_moves import MapMoves
from vtt.drawables.values import Mark
from vtt.geometry.grid import Grid, Kind
from vtt.operations import fights, moves, scenes, tripwires, turns
from vtt.records.tripwires import Halt
from vtt.session.players_requests import WAIT


def show_scene(gm):
    gm.window.projector.presenter.show_scene(gm.window.focus.scene_id)
    gm.window.projector.change()


def lead(phone, cell):
    """Pick the phone's hero up, and give the way on which it is led towards a cell."""
    assert "problem" not in phone.ask("PickUp")
    phone.ask("Lead", to=at(*cell))
    return phone.wait_for("own_way", lambda way: way and way["length"])


def drop(phone, way):
    reply = phone.ask("Drop", at=way["points"][-1])
    phone.wait_for("own_way", lambda way: way is None)
    return reply.get("problem")


def test_a_phone_moves_its_own_hero_by_the_tables_rules(house, share):
    gm, campaign, scene = house, house.campaign, house.window.focus.scene
    put(campaign, scene, "Bram", at(1, 4))
    table = share(gm)
    mara, bram = table.device("Mara"), table.device("Bram")
    assert mara.ask("PickUp") == {"problem": WAIT}  # in the blackout that devices start behind
    show_scene(gm)
    first = mara.wait_for("map")
    assert bram.wait_for("own_token") == {"at": list(at(1, 4)), "radius": 50}
    status, headers, _ = bram.fetch(first["tiles"][0][2])
    assert (status, headers["Content-Type"]) == (200, "image/jpeg")

    before = contents(campaign)
    way = lead(mara, (9000, 2))
    assert way == {"points": [list(at(2, 2)), list(at(3, 2))], "length": "1 cell"}  # at the wall
    assert bram.wait_for("marks")[0]["points"] == way["points"]
    assert "own_way" not in bram.parts
    bram.ask("Lead", to=at(1, 1))
    assert "changed" in bram.ask("Drop", at=at(3, 2))["problem"]
    assert "changed" in mara.ask("Drop", at=at(3, 3))["problem"]
    assert contents(campaign) == before
    gm.undoable(lambda: drop(mara, way))
    assert gm.token("Mara").at == at(3, 2)
    mara.wait_for("map", lambda now: now["tiles"] != first["tiles"])

    fights.join_fight(campaign, scene.id, {gm.id("Mara"): 20, gm.id("Bram"): 10}, dice())
    assert bram.ask("PickUp") == {"problem": "It is not Bram’s turn"}
    lead(mara, (3, 3))
    turns.next_turn(campaign, scene.id, dice())
    mara.wait_for("own_way", lambda way: way is None)

    tripwires.add_place(campaign, scene.id, box(2, 4, 2, 4))
    assert drop(bram, lead(bram, (3, 4))) is None
    assert (gm.token("Bram").at, len(campaign.find(Halt))) == (at(2, 4), 1)
    assert drop(bram, lead(bram, (3, 4))) == WAIT


def test_the_map_follows_the_table_and_a_phone_that_goes_leaves_nothing(house, share):
    gm, projector = house, house.window.projector
    on_gms_map = gm.window.focus.marks
    table = share(gm)
    phone = table.device("Mara")
    show_scene(gm)
    shown = phone.wait_for("map")
    for toggle in (projector.toggle_blackout, projector.toggle_interval):
        lead(phone, (3, 3))
        toggle()
        gm.qtbot.waitUntil(lambda: not {"map", "own_token", "own_way"} & phone.parts.keys())
        assert phone.fetch(shown["tiles"][0][2])[0] == 404
        toggle()
        assert phone.wait_for("map") == shown

    projector.toggle_freeze()
    moves.move_tokens(gm.campaign, {gm.token("Mara").id: at(1, 1)})
    gm.settle()
    assert phone.ask("Ping", at=at(1, 1)) == {"problem": WAIT}
    assert (phone.parts["map"], phone.parts["own_token"]["at"]) == (shown, list(at(2, 2)))
    projector.toggle_freeze()
    phone.wait_for("map", lambda now: now != shown)

    count, began = len(phone.received), time.monotonic()
    on_gms_map.put("secret", Mark("ruler", at(1, 1), at(7, 7), public=False))
    for radius in range(100, 201):
        on_gms_map.put("area", Mark("circle", (200, 200), (200 + radius, 200), True, str(radius)))
        gm.qtbot.wait(0)
    (area,) = phone.wait_for("marks", lambda marks: marks and marks[0]["label"] == "200")
    assert area["is_area"] and area["points"][0] == [400, 200]
    assert len(phone.received) - count < 5 + 12 * (time.monotonic() - began)  # they are paced
    on_gms_map.clear()

    for kind in get_args(Kind)[1:]:
        scenes.set_grid(gm.campaign, gm.window.focus.scene_id, Grid(100, kind=kind))
        assert drop(phone, lead(phone, (2, 3))) is None
        assert gm.token("Mara").at != at(1, 1)
        gm.campaign.undo()
        gm.campaign.undo()

    lead(phone, (3, 3))
    table.sharing.set_allowed("move", False)
    phone.wait_for("own_way", lambda way: way is None)
    assert "turned that off" in phone.ask("PickUp")["problem"]
    table.sharing.set_allowed("move", True)

    lead(phone, (3, 3))
    (idle,) = table.wiring.findChild(MapMoves).findChildren(QTimer)
    assert idle.isActive()
    idle.timeout.emit()
    phone.wait_for("own_way", lambda way: way is None)

    lead(phone, (3, 3))
    assert [each.kind for each in on_gms_map.shown.values()] == ["path"]
    phone.hang_up()
    gm.qtbot.waitUntil(lambda: not on_gms_map.shown)
    assert (projector.presenter.marks_for("devices"), gm.token("Mara").at) == ((), at(1, 1))


# A touch becomes a hold only when the test says, however slow the machine is.
HOLD_ON_DEMAND = """
    return import("/gestures.js").then(({HOLD_TIME}) => {
        const later = setTimeout;
        window.setTimeout = (step, time) => {
            if (time !== HOLD_TIME) return later(step, time);
            window.endHold = step;
            return null;
        };
    });
"""


class Thumbs:
    """Fingers on the cells of a phone's map."""

    def __init__(self, browser):
        self.browser = browser
        browser.run(HOLD_ON_DEMAND)

    def ask(self, expression):
        return self.browser.run(f"return import('/map.js').then((map) => {expression})")

    def spot(self, cell):
        x, y = self.ask(f"map.camera.spotOf({list(at(*cell))})")
        return x, y + self.browser.run("return document.getElementById('panes').offsetTop")

    def tap(self, cell, times=1):
        spot = self.spot(cell)
        for _ in range(times):
            self.browser.touch("touchStart", spot)
            self.browser.touch("touchEnd")

    def drag(self, *fingers):
        """Each finger is given as the cells at which it starts and ends."""
        starts, ends = ([self.spot(finger[place]) for finger in fingers] for place in (0, 1))
        self.browser.touch("touchStart", *starts)
        self.browser.touch("touchMove", *ends)
        self.browser.touch("touchEnd")

    def wait_for_tiles(self):
        self.browser.wait_until(lambda: self.ask("map.tiles.isComplete()"))


def test_a_player_looks_round_pings_and_moves(house, share, new_browser):
    gm, wait_until = house, house.qtbot.waitUntil
    on_gms_map = gm.window.focus.marks.shown
    phone = share(gm).join(new_browser(), "Mara")
    thumbs = Thumbs(phone)
    phone.tap("#map-tab")
    phone.wait_for_text("No map")
    show_scene(gm)
    thumbs.wait_for_tiles()
    home = thumbs.spot((2, 2))
    assert home == tuple(phone.middle_of("#map-canvas"))

    thumbs.drag(((3, 4), (2, 3)))
    assert thumbs.spot((2, 2))[0] < home[0] - 40
    zoom = thumbs.ask("map.camera.zoom")
    thumbs.drag(((3, 3), (3, 2.5)), ((3, 5), (3, 5.5)))
    assert 1.4 < thumbs.ask("map.camera.zoom") / zoom < 1.6
    phone.tap("#map-hero")
    wait_until(lambda: thumbs.spot((2, 2)) == home)
    assert not on_gms_map

    phone.run("window.endHold = null")
    phone.touch("touchStart", thumbs.spot((1, 4)))
    wait_until(lambda: phone.run("return endHold !== null"))
    phone.run("endHold()")
    wait_until(lambda: [each.label for each in on_gms_map.values()] == ["Mara"])
    phone.touch("touchEnd")

    thumbs.drag(((2, 2), (5, 2)))
    phone.wait_for_text("1 cell", "#map-length")
    thumbs.tap((2, 4))
    phone.wait_for_text("2 cells", "#map-length")
    assert gm.token("Mara").at == at(2, 2)
    phone.middle_of("#map-move:enabled")
    phone.tap("#map-move")
    wait_until(lambda: gm.token("Mara").at == at(2, 4) and not phone.text("#map-bar"))
    thumbs.wait_for_tiles()

    gm.window.projector.toggle_blackout()
    phone.wait_for_text("No map")
