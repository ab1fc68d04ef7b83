"""The players' window as a touch screen. Touches enter at the window, as real ones do."""

import pytest
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QEventPoint, QTransform
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.helpers import at, contents, picture, put
from tests.ui.hands import LEFT, PLAIN
from tests.vtt.zones.webs import Webs, box
from ui.players.lens import Lens
from vtt.operations import handouts, moves, settings, stages, tokens
from vtt.records.scenes import Scene


class Glass:
    """Fingers by number, on the cells of the players' picture."""

    def __init__(self, gm):
        self.gm = gm
        self.window = gm.open_players()
        self.picture = self.window.picture
        self.device = QTest.createTouchDevice()
        self.down = {}
        self.seconds = 0
        self.window.gestures.now = lambda: self.seconds

    def spot(self, cell):
        shrink = 1 / self.window.devicePixelRatioF()
        lens = self.window.lens.transform(self.window.pixels) * QTransform.fromScale(shrink, shrink)
        return lens.map(self.picture.to_screen.map(QPointF(*at(*cell)))).toPoint()

    def _send(self, how, finger):
        handle = self.window.windowHandle()
        sequence = QTest.touchEvent(handle, self.device, False)
        for other, spot in self.down.items():
            (getattr(sequence, how) if other == finger else sequence.move)(other, spot, handle)
        sequence.commit()

    def press(self, finger, cell):
        self.down[finger] = self.spot(cell)
        self._send("press", finger)

    def move(self, finger, cell):
        self.down[finger] = self.spot(cell)
        self._send("move", finger)

    def lift(self, finger):
        self._send("release", finger)
        del self.down[finger]

    def tap(self, cell):
        self.press(9, cell)
        self.lift(9)

    def drag(self, start, end, midway=lambda: None):
        self.press(0, start)
        self.move(0, end)
        midway()
        self.lift(0)

    def wait(self, seconds):
        self.seconds += seconds
        self.window.gestures.notice_rests()

    def marks(self, kind):
        shown = self.gm.window.projector.presenter.marks_for("table")
        return [each for each in shown if each.kind == kind]

    def allow(self):
        self.gm.command("by touch")
        self.gm.come_back()


@pytest.fixture
def glass(house):
    put(house.campaign, house.window.focus.scene, "Bram", at(1, 4))
    glass = Glass(house)
    house.window.projector.change(sides={"party": None})
    house.settle()
    return glass


def test_several_fingers_move_heroes_and_ping_once_it_is_allowed(house, glass):
    before = contents(house.campaign)
    glass.window.showFullScreen()
    house.come_back()
    glass.drag((2, 2), (3, 3))
    glass.tap((2, 3))
    glass.tap((2, 3))
    assert (contents(house.campaign), glass.marks("ping")) == (before, [])
    assert glass.window.isFullScreen()

    house.come_back()
    glass.allow()
    assert glass.window.windowHandle().flags() & Qt.WindowType.WindowDoesNotAcceptFocus
    keystone = (0.1, 0.05), (0.95, 0), (1, 1), (0, 0.9)
    house.window.projector.displays.set_lens(Lens(turns=1, mirror=True, corners=keystone))
    house.settle()
    glass.press(5, (3, 4))  # something lies on the glass throughout
    glass.wait(3)
    glass.press(0, (2, 2))
    glass.press(1, (1, 4))
    glass.move(0, (5, 2))
    glass.move(1, (1, 1))
    glass.tap((2, 3))
    glass.tap((2, 3))
    ways = {each.end: each.label for each in glass.marks("path")}
    assert ways == {at(3, 2): "1 cell", at(1, 1): "3 cells"}
    assert glass.picture.pieces.shown_at(house.token("Mara").id) == at(3, 2)
    on_gms_map = [each for each in house.window.focus.marks.shown.values() if each.kind == "ping"]
    for pings in (glass.marks("ping"), on_gms_map):
        assert [each.start for each in pings] == [pytest.approx(at(2, 3), abs=5)] * 2
    assert contents(house.campaign) == before and glass.window.isFullScreen()

    camera = QTransform(glass.picture.to_screen)
    house.window.projector.aim("map")
    house.undoable(lambda: glass.lift(1))
    assert (house.token("Bram").at, glass.picture.to_screen) == (at(1, 1), camera)
    glass.lift(0)
    house.settle()
    assert (house.token("Mara").at, glass.marks("path")) == (at(3, 2), [])
    assert glass.picture.to_screen != camera


def test_a_drag_gives_way_to_the_gm(house, glass):
    glass.allow()
    projector, campaign, mara = house.window.projector, house.campaign, house.token("Mara")
    letter = handouts.add_handout(campaign, "Letter", picture())
    for begin, end in (
        (projector.toggle_blackout, projector.toggle_blackout),
        (projector.toggle_freeze, projector.toggle_freeze),
        (lambda: projector.change(exhibit=letter.id), lambda: projector.change(exhibit=None)),
        (lambda: moves.move_tokens(campaign, {mara.id: at(1, 1)}), campaign.undo),
        (lambda: tokens.delete_tokens(campaign, [mara.id]), campaign.undo),
        (lambda: glass.wait(20), lambda: None),
    ):
        house.settle()
        glass.press(0, (2, 2))
        glass.move(0, (3, 3))
        assert glass.marks("path")
        begin()
        end()
        glass.move(0, (3, 4))
        glass.lift(0)
        house.settle()
        assert (house.token("Mara"), glass.marks("path")) == (mara, [])
        assert glass.picture.pieces.shown_at(mara.id) == mara.at

    house.settle()
    house.press("F")
    glass.drag((2, 2), (3, 3))
    assert [each.label for each in glass.marks("path")] == ["Wait for the GM"]
    house.press("F")

    house.click((2, 2))
    field = house.field("attack")
    house.click(field)
    house.type("1")
    typing = QApplication.focusWidget()
    glass.drag((2, 2), (3, 3))
    assert (house.token("Mara").at, QApplication.focusWidget()) == (at(3, 3), typing)
    house.type("2", "Return")
    assert house.sheet("Mara").value("attack") == 12

    glass.press(0, (3, 3))
    glass.move(0, (2, 2))
    stages.add_stage(campaign)
    projector.change(scene_id=campaign.find(Scene)[-1].id)
    house.settle()
    before = contents(campaign)
    glass.lift(0)
    x, y = glass.picture.view.pieces[0].at
    glass.drag((x / 100 - 0.5, y / 100 - 0.5), (5, 3))
    glass.tap((5, 3))
    assert glass.picture.view.stage and contents(campaign) == before
    assert (glass.marks("path"), len(glass.marks("ping"))) == ([], 1)


def test_a_palm_a_frame_that_acts_as_a_mouse_and_a_figure_that_is_slid(house, glass, monkeypatch):
    glass.allow()
    with monkeypatch.context() as patch:  # QTest cannot give a touch a size
        patch.setattr(QEventPoint, "ellipseDiameters", lambda point: QSizeF(400, 300))
        glass.tap((3, 3))
        glass.drag((2, 2), (3, 3))
    assert (house.token("Mara").at, glass.marks("ping")) == (at(2, 2), [])

    handle = glass.window.windowHandle()
    QTest.mouseDClick(handle, LEFT, PLAIN, glass.spot((3, 3)))
    assert (len(glass.marks("ping")), glass.window.isFullScreen()) == (2, False)
    QTest.mousePress(handle, LEFT, PLAIN, glass.spot((2, 2)))
    QTest.mouseMove(handle, glass.spot((3, 1)))
    QTest.mouseRelease(handle, LEFT, PLAIN, glass.spot((3, 1)))
    assert house.token("Mara").at == at(3, 1)

    house.window.projector.change(figures=True, locked=True)
    house.settle()
    glass.press(0, (1, 4))
    for cell in ((2, 4), (2, 2)):
        glass.wait(60)
        glass.move(0, cell)
        glass.wait(3)
        assert house.token("Bram").at == at(*cell)
    glass.lift(0)


def test_a_move_that_calls_for_a_real_die_waits_at_the_gms_prompt(start, tmp_path):
    webs = Webs(tmp_path / "webs.campaign")
    with webs.campaign:
        webs.cast("web", webs.place("Mage", 1, 5), box(3, 7, 3, 9))
        webs.place("Knight", 1, 8)
        settings.set_real_dice(webs.campaign, "heroes")
    gm = start(webs.campaign.path)
    glass = Glass(gm)
    gm.window.projector.change(touch=True, sides={"party": None, "roll": None})
    gm.come_back()
    focused = QApplication.focusWidget()
    glass.drag((1, 8), (5, 8))
    glass.drag((1, 5), (2, 5))  # it must not take the prompt's place
    assert [each.label for each in glass.marks("path")] == ["Wait for the GM"] * 2
    assert (gm.token("Knight").at, gm.token("Mage").at) == (at(1, 8), at(1, 5))
    assert QApplication.focusWidget() is focused
    gm.click(gm.window.stage.prompt.entry)
    gm.throw(3)
    assert gm.token("Knight").at == at(3, 8)


def test_allowing_touch_leaves_the_window_where_it_was(glass, monkeypatch):
    window = glass.window
    window.move(100, 100)
    place = window.geometry()
    set_flag = window.setWindowFlag

    def set_flag_and_lose_the_frame(*flag):  # as happens now and then on X11
        set_flag(*flag)
        window.move(99, 80)

    monkeypatch.setattr(window, "setWindowFlag", set_flag_and_lose_the_frame)
    glass.allow()
    assert window.isVisible()
    assert window.geometry() == place
