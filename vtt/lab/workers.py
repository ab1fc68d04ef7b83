"""Plays matches in worker processes. A fight's dice follow from the seed and its number alone."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from functools import lru_cache
from itertools import islice
from typing import Self

from rules.errors import Cancelled, Refusal
from rules.loading.system_files import read_system
from vtt.lab.arena import Arena
from vtt.lab.match import MOST_FIGHTERS, MOST_RUNS, Match, Tally
from vtt.lab.sheet_pool import SheetPool

_FIGHTERS_A_BATCH = 100  # small, so that the first estimate and a cancel come soon


class Lab:
    def __init__(self, cancelled: Callable[[], bool] = lambda: False) -> None:
        self._cancelled = cancelled
        self._workers = min(os.cpu_count() or 1, 8)
        # Spawned: a fork of a program with threads and a window is not safe.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(self._workers, context, _start_worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def run(self, match: Match, runs: int, seed: int) -> Iterator[Tally]:
        """Yields the tally so far."""
        if not 1 <= runs <= MOST_RUNS:
            raise Refusal(f"The lab plays from 1 to {MOST_RUNS:,} fights.")
        conditions = read_system(match.system_text).conditions.values()
        if not any(each.out or not each.acts for each in conditions):
            raise Refusal("Nobody can lose, as the game has no condition with out = true.")
        size = max(1, _FIGHTERS_A_BATCH // len(match.party + match.enemies))
        packed = pickle.dumps(match)
        batches = (range(first, min(first + size, runs)) for first in range(0, runs, size))
        tally = Tally()
        pending = set[Future[Tally]]()
        try:
            while tally.runs < runs:
                more = islice(batches, 2 * self._workers - len(pending))
                pending |= {self._pool.submit(_play, packed, seed, each) for each in more}
                done, pending = wait(pending, 0.1, FIRST_COMPLETED)
                if self._cancelled():
                    raise Cancelled
                if done:
                    yield (tally := sum((each.result() for each in done), tally))
        except BrokenExecutor:
            raise Refusal("One of the lab’s processes was stopped.") from None

    def balance(
        self, match: Match, chance: float, runs: int, seed: int
    ) -> Iterator[tuple[int, Tally]]:
        """Yields each number of enemies that it tries: doubling, then halving the gap."""
        easy = 0
        hard = MOST_FIGHTERS + 1
        count = len(match.enemies)
        while hard - easy > 1:
            *_, tally = self.run(match.with_enemies(count), runs, seed)
            yield count, tally
            easy, hard = (count, hard) if tally.share("party") >= chance else (easy, count)
            count = min(2 * count, MOST_FIGHTERS) if hard > MOST_FIGHTERS else (easy + hard) // 2


def play(cast: SheetPool, seed: int, numbers: range) -> Tally:
    return sum((Arena(cast, f"{seed}/{number}").play() for number in numbers), Tally())


def _play(packed: bytes, seed: int, numbers: range) -> Tally:
    return play(_cast(packed), seed, numbers)


@lru_cache(maxsize=1)
def _cast(packed: bytes) -> SheetPool:
    return SheetPool(pickle.loads(packed))


def _start_worker() -> None:
    def watch() -> None:
        """It would otherwise wait for ever if the program were killed."""
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    gc.set_threshold(200_000)  # most of what a worker makes is kept
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
