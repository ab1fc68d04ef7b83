"""Plays matches in worker processes. A fight's dice follow from the seed and its number alone."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from functools import lru_cache
from itertools import islice, takewhile
from multiprocessing.connection import Connection
from random import Random
from typing import Self

from rules.errors import Cancelled, Refusal
from rules.loading.system_files import read_system
from vtt.lab.arena import Arena
from vtt.lab.match import MOST_FIGHTERS, MOST_RUNS, Match
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.tally import Tally
from vtt.priority import lower_priority

_FIGHTERS_A_BATCH = 100  # small, so that the first estimate and a cancel come soon
_lab_closed = threading.Event()  # in a worker


class Lab:
    """A pool of worker processes, which lasts as long as its `with` block."""

    def __init__(self, cancelled: Callable[[], bool] = lambda: False, aside: bool = False) -> None:
        """A lab that works `aside` has one process, which gives way to all others."""
        self._cancelled = cancelled
        self._workers = 1 if aside else min(os.cpu_count() or 1, 8)
        # Spawned: a fork of a program with threads and a window is not safe.
        context = multiprocessing.get_context("spawn")
        self._lifeline = context.Pipe(duplex=False)  # the workers notice when it is closed
        settings = self._lifeline[0], aside
        self._pool = ProcessPoolExecutor(self._workers, context, _start_worker, settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for end in self._lifeline:
            end.close()

    def run(self, match: Match, runs: int, seed: int) -> Iterator[Tally]:
        """Play a match that many times, and yield the tally so far whenever it grows."""
        if not 1 <= runs <= MOST_RUNS:
            raise Refusal(f"The lab plays from 1 to {MOST_RUNS:,} fights.")
        conditions = read_system(match.system_text).conditions.values()
        if not any(each.out or not each.acts for each in conditions):
            raise Refusal("Nobody can lose, as the game has no condition with out = true.")
        packed = pickle.dumps(match)
        batches = _batches(runs, max(1, _FIGHTERS_A_BATCH // len(match.fighters)))
        tally = Tally()
        pending = set[Future[Tally]]()
        try:
            while tally.runs < runs:
                more = islice(batches, 2 * self._workers - len(pending))
                pending |= {self._pool.submit(_play_batch, packed, seed, each) for each in more}
                done, pending = wait(pending, 0.1, FIRST_COMPLETED)
                if self._cancelled():
                    raise Cancelled
                if done:
                    tally = sum((each.result() for each in done), tally)
                    yield tally
        except BrokenExecutor:
            raise Refusal("One of the lab’s processes was stopped.") from None

    def balance(
        self, match: Match, chance: float, runs: int, seed: int, kind: str = ""
    ) -> Iterator[tuple[int, Tally]]:
        """Search for the number of enemies of one kind that the party beats with that chance.

        It doubles the number, then halves the gap, and yields each that it tries with its tally.
        """
        kind = kind or match.enemy_kinds.most_common(1)[0][0]
        count = match.enemy_kinds[kind]
        most = MOST_FIGHTERS - (len(match.enemies) - count)
        easy = 0
        hard = most + 1
        while hard - easy > 1:
            *_, tally = self.run(match.with_enemies(count, kind), runs, seed)
            yield count, tally
            if tally.share("party") >= chance:
                easy = count
            else:
                hard = count
            count = min(2 * count, most) if hard > most else (easy + hard) // 2


def play(prepared: PreparedMatch, seed: int, numbers: Iterable[int]) -> Tally:
    """Play the fights with these numbers in this process, and return their tally."""
    tally = Tally()
    for number in numbers:
        tally.keep_example(Arena(prepared, dice_of(seed, number), tally).play(), number)
    return tally


def dice_of(seed: int, number: int) -> Random:
    """Return the dice of the fight with that number."""
    return Random(f"{seed}/{number}")


def _batches(runs: int, largest: int) -> Iterator[range]:
    """Yield the fights' numbers in batches that grow, since a worker's first fights are slow."""
    first = 0
    while first < runs:
        size = min(1 + first // 4, largest, runs - first)
        yield range(first, first + size)
        first += size


def _play_batch(packed: bytes, seed: int, numbers: range) -> Tally:
    """Play a batch, or as much of it as comes before the lab is closed."""
    return play(_unpack(packed), seed, takewhile(lambda _: not _lab_closed.is_set(), numbers))


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> PreparedMatch:
    return PreparedMatch(pickle.loads(packed))


def _start_worker(lifeline: Connection, aside: bool) -> None:
    def exit_with_parent() -> None:
        """Stop playing when the lab closes, and end if the program is killed, or it would wait."""
        multiprocessing.connection.wait([lifeline])
        _lab_closed.set()
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    if aside:
        lower_priority()
    gc.set_threshold(200_000)  # most of what a worker makes is kept
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
