"""What a screen on the network costs the GM's window, and how soon a change reaches it."""

import time

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject

from tests.benchmarks.pictures import painted_map
from tests.benchmarks.pillared_hall import drag, open_hall, run_for
from tests.benchmarks.test_weather import WEATHERS, set_weather
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.ui.phones.conftest import chromiums, new_browser, share  # noqa: F401
from ui.features.phones.screen_stream import ScreenStream
from ui.features.phones.screen_tiles import TileEncoder
from vtt.media.pictures import Picture
from vtt.operations import moves

NOTE_DRAWING = """
    const draw = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
        draw.apply(this, given);
        window.drawnAt = window.drawnAt || performance.timeOrigin + performance.now();
    };
"""


@pytest.fixture
def hall(start, campaign_path):  # noqa: F811
    gm = open_hall(start, campaign_path, Picture(painted_map(2048), 2048, 2048))
    gm.window.projector.change(camera="held")
    return gm


def time_calls(monkeypatch, owner, name):
    """A list that gathers what each call costs its own thread, in milliseconds, and its result."""
    calls, method = [], getattr(owner, name)

    def timed(*given):
        begun = time.thread_time()
        result = method(*given)
        calls.append((1000 * (time.thread_time() - begun), result))
        return result

    monkeypatch.setattr(owner, name, timed)
    return calls


def test_a_frame(hall, share, monkeypatch, capsys):  # noqa: F811
    starts = time_calls(monkeypatch, ScreenStream, "_start_frame")
    ends = time_calls(monkeypatch, ScreenStream, "_end_frame")
    encodings = time_calls(monkeypatch, TileEncoder, "encode")
    share(hall).device().confirms = False  # or its reading would be counted here
    run_for(0.5)

    def measure(name, work):
        for calls in (starts, ends, encodings):
            calls.clear()
        begun = time.monotonic()
        work()
        rate = len(ends) / (time.monotonic() - begun)
        start_cost, end_cost, encoding = (
            np.median([cost for cost, _ in calls]) for calls in (starts, ends, encodings)
        )
        size = np.median([sum(map(len, filter(None, tiles.values()))) for _, tiles in encodings])
        with capsys.disabled():
            print(f"\n{name}: {start_cost + end_cost:.1f} ms of the window's thread,", end=" ")
            print(f"{encoding:.1f} ms of encoding, {size / 1000:.0f} kB, {rate:.0f} a second")
        assert size > 0

    measure("a drag", lambda: drag(hall))
    set_weather(hall, **WEATHERS["Storm"])
    measure("a storm", lambda: run_for(3))


def test_a_drag(hall, share, capsys):  # noqa: F811
    screen = share(hall).device()
    waits, spent = ([], []), np.zeros(2)
    for _ in range(3):
        for is_connected in (0, 1):
            screen.connect() if is_connected else screen.hang_up()
            run_for(0.5)
            begun = time.thread_time()
            waits[is_connected].extend(drag(hall))
            spent[is_connected] += 1000 * (time.thread_time() - begun)
    spent /= len(waits[0])
    alone, shared = (np.percentile(each, (50, 95)) for each in waits)
    with capsys.disabled():
        print(
            f"\na drag frame, median and p95: {alone.round(1)} ms, with a screen {shared.round(1)}"
        )
        print(f"the window thread's processor time for each move: {spent.round(2)} ms")
    assert shared[0] <= 1.15 * alone[0]
    assert spent[1] <= 1.15 * spent[0]


class PaintWatch(QObject):
    """Notes when a window has next been painted."""

    painted_at = None

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.painted_at is None:
            watched.paintEvent(event)
            self.painted_at = time.time()
            return True
        return False


def test_a_change(hall, share, new_browser, capsys):  # noqa: F811
    television = share(hall).join(new_browser((1920, 1080)))
    television.run(NOTE_DRAWING)
    hall.window.projector.change(reduced_motion=True)
    watch = PaintWatch()
    hall.players.installEventFilter(watch)
    run_for(1)
    delays = []
    for number in range(20):
        token = hall.token("Hero 4")
        place = token.at[0], token.at[1] + (-60 if number % 2 else 60)
        television.run("window.drawnAt = 0")
        watch.painted_at = None
        begun = time.time()
        hall.window.live.do(moves.move_tokens, {token.id: place})
        run_for(0.5)
        drawn_at = television.run("return window.drawnAt") / 1000
        assert drawn_at > begun
        delays.append((watch.painted_at - begun, drawn_at - begun))
    to_window, to_screen = 1000 * np.median(delays, axis=0)
    with capsys.disabled():
        print(f"\na move reaches the window in {to_window:.0f} ms, and Chromium in {to_screen:.0f}")
    assert to_screen <= 5 * to_window
