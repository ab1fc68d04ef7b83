"""Turns the event loop from an input until the program is at rest, and times the last paint."""

import sys
import threading
import time
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QAbstractAnimation, QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from ui.kit.worker import Worker

LULL = range(500, 2501)  # a timer of so many milliseconds waits for the GM to do nothing
PATIENCE = 180  # seconds
EMPTY_TURN = 0.0002  # seconds of the processor, under which a turn of the loop did nothing
WAITING = "_worker", "wait", "select", "_recv", "_send_orders"  # where idle threads stand
NAP = 0.0005
QUIET_TURNS = 4  # a scene tells its views on the next turn, and they paint on the one after


@dataclass
class Lap:
    """In seconds."""

    painted: float = 0  # from the input to the end of the last paint
    at_rest: float = 0  # to the end of all that it set off
    busy: float = 0  # of the window's thread, in all


class Stopwatch(QObject):
    """With `cpu`, it counts the processor time of all threads, and the waits for timers."""

    def __init__(self, parts, cpu):
        super().__init__()
        self.profiler = None
        self._parts = parts
        self._cpu = cpu
        self._has_painted = False
        self._watched = []
        self._players = None
        self._animations = []
        self.thumbnail_timer = None
        self._watch(parts.window)
        self._look_around()

    def eventFilter(self, watched, event):
        if event.type() in (QEvent.Type.UpdateRequest, QEvent.Type.Paint):
            self._has_painted = True
        return False

    def hold_lulls(self):
        """Keep the work that waits for a lull from starting: the GM's next input comes first."""
        for timer in self._lulls():
            timer.blockSignals(True)

    def have_a_lull(self):
        for timer in self._lulls():
            if timer.isActive():
                timer.stop()
                timer.timeout.emit()

    def _lulls(self):
        timers = self._parts.window.findChildren(QTimer)
        return [each for each in timers if each.isSingleShot() and each.interval() in LULL]

    def time(self, act=lambda: None, after_paint=lambda lap: None, linger=0):
        """Do something, and go on until nothing is pending and `linger` seconds have passed."""
        lap = Lap()
        begun = time.perf_counter()
        others_at_first = time.process_time() - time.thread_time()
        waited = 0  # for timers, with no thread at work
        aside = 0  # in `after_paint`
        quiet = 0
        was_idle = False
        threads = timers = ()
        while True:
            spent = self._turn(act)
            act = self._next_act()
            if spent or self._has_painted:
                lap.busy += spent
                quiet = 0
                was_idle = False
            if self._cpu:
                others = time.process_time() - time.thread_time() - others_at_first
                lap.at_rest = lap.busy + others + waited
            else:
                lap.at_rest = time.perf_counter() - begun - aside
            if self._has_painted:
                lap.painted = lap.at_rest
                stopped = time.perf_counter()
                after_paint(lap)
                aside += time.perf_counter() - stopped
            quiet += 1
            if quiet <= QUIET_TURNS:
                continue
            passed = time.perf_counter() - begun
            assert passed < PATIENCE, (
                f"it never comes to rest: {[e.parent() for e in (*threads, *timers)]}"
                f" {_threads_at_work()}"
            )
            if any(isValid(each) and each.busy for each in threads) or _threads_at_work():
                time.sleep(NAP)
                quiet = QUIET_TURNS - 1
            elif any(isValid(each) and each.isActive() for each in timers) or passed < linger:
                time.sleep(NAP)
                waited += time.perf_counter() - begun - passed
            else:
                threads, timers = self._pending()
                is_idle = not (threads or timers or self._look_around())
                if is_idle and was_idle:  # a timer's last turn may be brief, and ask for a paint
                    break
                was_idle = is_idle
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return lap

    def _turn(self, act):
        """Run one turn of the loop, and return what it cost the window's thread."""
        self._has_painted = False
        begun = time.perf_counter()
        begun_on_thread = time.thread_time()
        if self.profiler:
            self.profiler.enable()
        act()
        if self._players:
            self._parts.end_effects(self._players)
        if self.profiler:
            self.profiler.disable()
        on_thread = time.thread_time() - begun_on_thread
        spent = on_thread if self._cpu else time.perf_counter() - begun
        self._watch(QApplication.activePopupWidget() or QApplication.activeWindow())
        return spent if on_thread > EMPTY_TURN else 0

    def _next_act(self):
        """An animation that has begun is cut to its end, before anything else."""
        if running := next(filter(_is_running, self._animations), None):
            return partial(running.setCurrentTime, running.totalDuration())
        return QApplication.processEvents

    def _look_around(self):
        """Find the players' window and the animations anew. Return whether one was running."""
        self._players = self._parts.players
        self._watch(self._players)
        self._animations = self._find(QAbstractAnimation)
        return any(map(_is_running, self._animations))

    def _watch(self, window):
        if window and window not in self._watched:
            self._watched = [*filter(isValid, self._watched), window]
            window.installEventFilter(self)

    def _find(self, kind):
        owners = filter(None, (QApplication.instance(), self._parts.window, self._players))
        return [each for owner in owners for each in owner.findChildren(kind)]

    def _pending(self):
        """Return the workers that have a job, and the timers that will soon fire."""
        timers = [each for each in self._find(QTimer) if each.isActive()]
        soon = [each for each in timers if each.interval() < LULL.start]
        return (
            [each for each in self._find(Worker) if each.busy],
            [each for each in soon if each is not self.thumbnail_timer],
        )


def _is_running(animation):
    """One that never ends is left alone."""
    is_on = isValid(animation) and animation.state() == QAbstractAnimation.State.Running
    return is_on and animation.totalDuration() >= 0


def _threads_at_work():
    """Return where each other thread is, a `Worker`'s or not, unless it is waiting for a job."""
    frames = sys._current_frames()
    del frames[threading.get_ident()]
    return [each.f_code.co_name for each in frames.values() if each.f_code.co_name not in WAITING]
