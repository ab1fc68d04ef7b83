"""A profile of the timed part alone, with what it hands to workers."""

import cProfile
import pstats
import time
from concurrent.futures import ThreadPoolExecutor


class Profiler:
    def __init__(self, order):
        self._path = order.profile
        self._clock = (time.thread_time,) if order.cpu else ()
        self._window_thread = cProfile.Profile(*self._clock)
        self._jobs = []
        self._is_on = False
        submit = ThreadPoolExecutor.submit

        def submit_profiled(pool, job, *arguments, **named):
            if self._is_on:
                return submit(pool, self._run_job, job, *arguments, **named)
            return submit(pool, job, *arguments, **named)

        ThreadPoolExecutor.submit = submit_profiled

    def _run_job(self, job, *arguments, **named):
        profile = cProfile.Profile(*self._clock)
        try:
            return profile.runcall(job, *arguments, **named)
        finally:
            self._jobs.append(profile)

    def enable(self):
        self._is_on = True
        self._window_thread.enable()

    def disable(self):
        self._window_thread.disable()
        self._is_on = False

    def save(self):
        pstats.Stats(self._window_thread, *self._jobs).dump_stats(self._path)
