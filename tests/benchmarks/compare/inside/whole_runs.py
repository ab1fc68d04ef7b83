"""Samples that each take a whole run of the program: its start, its close and a huge import."""

import multiprocessing
import re
import resource
import time
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tests.benchmarks.compare.inside.parts import parts_of
from tests.benchmarks.compare.inside.stopwatch import Stopwatch


class Film:
    """Keeps the middle of the GM's map at each paint, to find when the map first showed.

    It is a share of the view, since a framed map shrinks with that when a tool's bar comes.
    """

    def __init__(self, parts):
        self._parts = parts
        self._frames = []

    def take_frame(self, lap):
        window = self._parts.window
        viewport = self._parts.canvas.viewport()
        side = round(0.4 * min(viewport.width(), viewport.height()))
        middle = QRect(0, 0, side, side)
        middle.moveCenter(viewport.mapTo(window, viewport.rect().center()))
        image = window.backingStore().paintDevice().copy(middle).scaled(400, 400)
        if not self._frames or image != self._frames[-1][1]:
            self._frames.append((lap.painted, image))

    def first_like_the_last(self, correlation):
        """Return the time of the first frame that is so much like the finished picture."""
        import numpy as np

        from tests.benchmarks.compare.inside.screens import pixels

        # The cyan lines of a grid that is being fitted are no part of the picture.
        is_picture = (pixels(self._frames[-1][1])[..., :3] != (255, 255, 0)).any(axis=2)

        def brightness(image):
            return pixels(image).mean(axis=2)[is_picture]

        last = brightness(self._frames[-1][1])
        assert last.std() > 1, "no map is shown"
        return next(
            seconds
            for seconds, image in self._frames
            if (frame := brightness(image)).std() and np.corrcoef(frame, last)[0, 1] >= correlation
        )


def megabytes(figure):
    """Return one of Linux's figures of memory, for this process and its living workers."""
    processes = "self", *(each.pid for each in multiprocessing.active_children())
    statuses = [Path(f"/proc/{each}/status").read_text() for each in processes]
    return sum(int(re.search(rf"{figure}:\s*(\d+)", each)[1]) for each in statuses) / 1024


def peak_of_ended_children():
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def start(order, answer):
    parts = parts_of(order)
    stopwatch = Stopwatch(parts, order.cpu)
    stopwatch.hold_lulls()
    stopwatch.profiler = order.start_profile
    film = Film(parts)
    before_loop = time.process_time() if order.cpu else time.monotonic() - order.launched
    stopwatch.time(after_paint=film.take_frame)
    if order.start_profile:
        order.start_profile.save()
    assert parts.has_all_tiles()
    took = before_loop + film.first_like_the_last(0.99)
    parts.window.close()
    answer(ms=1000 * took)


def close(order, answer):
    """After one change, so that there is something to back up."""
    from tests.benchmarks.compare.inside.gm import Gm
    from tests.benchmarks.compare.inside.profiler import Profiler

    profiler = Profiler(order)
    gm = Gm(order)
    gm.stopwatch.hold_lulls()
    gm.sit_down()
    gm.do(gm.hands.key, "N")
    clock = time.process_time if order.cpu else time.perf_counter
    begun = clock()
    if order.profile:
        profiler.enable()
    assert gm.window.close()
    took = clock() - begun
    if order.profile:
        profiler.save()
    answer(ms=1000 * took)


def jpeg(order, answer):
    """The file is dropped on the map of an empty campaign."""
    from tests.benchmarks.compare.inside.gm import Gm
    from tests.benchmarks.compare.inside.profiler import Profiler

    gm = Gm(order)
    gm.stopwatch.hold_lulls()
    gm.sit_down()
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(order.picture)])
    how = Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier

    def drop():
        QApplication.sendEvent(gm.canvas.viewport(), QDragEnterEvent(QPoint(200, 200), *how))
        QApplication.sendEvent(gm.canvas.viewport(), QDropEvent(QPointF(200, 200), *how))

    film = Film(gm.parts)
    gm.stopwatch.profiler = Profiler(order) if order.profile else None
    earlier_children = peak_of_ended_children()
    lap = gm.stopwatch.time(drop, film.take_frame)
    if order.profile:
        gm.stopwatch.profiler.save()
    peak = megabytes("VmHWM")
    if peak_of_ended_children() > earlier_children:
        peak += peak_of_ended_children()
    assert gm.focus.scene.width == 16_000
    assert gm.parts.has_all_tiles()
    first = film.first_like_the_last(0.8)
    answer(ms=1000 * lap.at_rest, busy=1000 * lap.busy, first=1000 * first, peak=peak)
