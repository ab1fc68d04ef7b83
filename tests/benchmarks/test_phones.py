"""What eight phones and a screen cost the GM, and how soon a change reaches them."""

import time
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject

from tests.benchmarks import far_devices
from tests.benchmarks.pictures import painted_map
from tests.benchmarks.pillared_hall import drag, open_hall, run_for
from tests.ui.conftest import ear, held_weather, qtbot, shell, start, themed  # noqa: F401
from tests.ui.phones.shared_table import SharedTable
from tests.vtt.server.running import id_of, new_cookie
from vtt.media.pictures import Picture
from vtt.operations import characters, tokens
from vtt.session.phones.guest_list import Guest

PHONES = 8
ROUNDS = 3
CHANGES = 20
QUIET = 0.7  # seconds with nothing new, after which the devices count as up to date


class Table:
    """The pillared hall with eight heroes, each of whom has a phone, and a screen."""

    def __init__(self, gm):
        self.gm = gm
        for number in range(5, PHONES):
            hero = characters.add_character(gm.campaign, "hero", f"Hero {number}")
            tokens.place_character(gm.campaign, gm.window.focus.scene.id, hero.id, (30, 510))
        shared = SharedTable(gm)
        self.sharing = shared.sharing
        self.sharing.stop()
        self.phones = [self.admit(gm.id(f"Hero {number}")) for number in range(PHONES)]
        self.screen = self.admit(None)
        gm.settle()

    def admit(self, hero_id):
        cookie = new_cookie()
        self.sharing.guest_list.admit(id_of(cookie), Guest("Device", hero_id))
        return cookie

    @contextmanager
    def shared(self):
        """Share, and wait until all the devices have the picture. Gives their `notes`."""
        cookies = [*self.phones, self.screen]
        self.sharing.start(far_devices.LOOPBACK, 0)
        self.gm.qtbot.waitUntil(lambda: self.sharing.port is not None)
        with far_devices.running(far_devices.devices, self.sharing.port, cookies) as notes:
            arrivals(notes, cookies)
            wait_for_quiet(notes)
            yield notes
            assert self.sharing.present >= set(map(id_of, cookies))
        self.sharing.stop()
        self.gm.settle()


def is_of_the_picture(names):
    return any(name == "map" or name.startswith("screen ") for name in names)


def arrivals(notes, cookies):
    """When each device next has news of the picture, with all its files."""
    found = {}
    deadline = time.monotonic() + 60
    while len(found) < len(cookies):
        assert time.monotonic() < deadline
        run_for(0.3)
        for cookie, when, names in notes():
            if is_of_the_picture(names):
                found.setdefault(cookie, when)
    return found


def wait_for_quiet(notes):
    run_for(QUIET)
    while any(names for _, _, names in notes()):
        run_for(QUIET)


class Paints(QObject):
    """Notes when each paint of a widget is done."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() != QEvent.Type.Paint:
            return False
        watched.event(event)
        self.times.append(time.perf_counter())
        return True


@pytest.fixture
def table(start, campaign_path):  # noqa: F811
    return Table(open_hall(start, campaign_path, Picture(painted_map(2048), 2048, 2048)))


class Drags:
    """Drags of one kind. Processor time also counts what is done between the frames."""

    def __init__(self, gm):
        self.gm = gm
        self.waits = []
        self.spent = 0.0

    def add(self):
        begun = time.thread_time()
        self.waits += drag(self.gm)
        self.spent += 1000 * (time.thread_time() - begun)

    @property
    def figures(self):
        return np.array([*np.percentile(self.waits, (50, 95)), self.spent / len(self.waits)])


def test_a_drag_frame(table, capsys):
    floods = {
        "strangers' flood": None,
        "a phone's flood of pings": table.admit(table.gm.id("Hero 0")),
    }
    drags = {name: Drags(table.gm) for name in ("unshared", "shared", *floods)}
    drag(table.gm)
    for _ in range(ROUNDS):
        run_for(QUIET)
        drags["unshared"].add()
        with table.shared() as notes:
            drags["shared"].add()
            for name, cookie in floods.items():
                wait_for_quiet(notes)
                with far_devices.running(far_devices.flood, table.sharing.port, cookie) as tries:
                    run_for(QUIET)
                    drags[name].add()
                    assert tries()
                    assert table.screen in {device for device, _, names in notes() if names}
    unshared = drags["unshared"].figures
    with capsys.disabled():
        print("\na drag frame in ms: median, p95, and the processor time of the window's thread")
        for name, each in drags.items():
            print(f"{name}: {each.figures.round(1)}, or {(each.figures / unshared).round(2)} times")
    assert drags["shared"].figures[0] <= 1.15 * unshared[0]


def test_a_change_reaches_the_devices(table, capsys):
    """A ghoul is hidden and shown by turns. The measure is the players' window, unshared."""
    gm = table.gm
    paints = Paints(gm.players)
    ghoul = gm.token("Ghoul 1").id

    def change(number):
        paints.times.clear()
        begun = time.perf_counter()
        tokens.set_hidden(gm.campaign, [ghoul], number % 2 == 0)
        run_for(0.3)
        return begun

    alone, window, phones, screen = [], [], [], []
    for number in range(CHANGES):
        run_for(QUIET)
        begun = change(number)
        alone.append(paints.times[0] - begun)
    with table.shared() as notes:
        for number in range(CHANGES):
            begun = change(number)
            arrived = arrivals(notes, [*table.phones, table.screen])
            window.append(paints.times[0] - begun)
            phones.append(max(arrived[each] for each in table.phones) - begun)
            screen.append(arrived[table.screen] - begun)
            wait_for_quiet(notes)
    rows = {
        "the players' window, unshared": alone,
        "the players' window": window,
        "the last of the phones": phones,
        "the screen": screen,
    }
    with capsys.disabled():
        print("\nms until a change has reached each: median and p95")
        for name, times in rows.items():
            ratio = np.median(times) / np.median(alone)
            print(f"{name}: {(1000 * np.percentile(times, (50, 95))).round(1)}, {ratio:.1f} times")
    assert max(np.median(phones), np.median(screen)) <= 5 * np.median(alone)
