"""Making things in the background as a paint asks for them."""

import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from rules.errors import Refusal
from ui.kit.worker import Worker

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
_BATCH_SECONDS = 0.1  # each batch has something drawn again


class Fetcher(Generic[K, V]):
    """Runs `fetch` on another thread for each key that is wanted, the latest first.

    `take` is given the results, or refusals, a batch at a time.
    """

    def __init__(
        self, parent: QObject, fetch: Callable[[K], V], take: Callable[[dict[K, V | Refusal]], None]
    ) -> None:
        self._fetch = fetch
        self._take = take
        self._worker = Worker(parent)
        self._wanted: dict[K, None] = {}  # in the order of asking

    def want(self, key: K) -> None:
        self._wanted[key] = None
        self._work()

    def forget_wanted(self) -> None:
        """Drop all that has yet to be begun. What is still needed will be asked for again."""
        self._wanted.clear()

    def close(self) -> None:
        self._worker.close()

    def _work(self) -> None:
        if self._wanted and not self._worker.busy:
            self._worker.run(self._fetch_some, self._deliver, lambda refusal: None)

    def _fetch_some(self, cancelled: Callable[[], bool]) -> dict[K, V | Refusal]:
        done: dict[K, V | Refusal] = {}
        until = time.monotonic() + _BATCH_SECONDS
        while time.monotonic() < until and not cancelled():
            waiting = [key for key in list(self._wanted) if key not in done]
            if not waiting:
                break
            try:
                done[waiting[-1]] = self._fetch(waiting[-1])
            except Refusal as refusal:
                done[waiting[-1]] = refusal
        return done

    def _deliver(self, done: dict[K, V | Refusal]) -> None:
        for key in done:
            self._wanted.pop(key, None)
        self._take(done)
        self._work()
