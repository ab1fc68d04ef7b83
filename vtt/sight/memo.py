"""A cache that keeps what was used lately."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """A cache that keeps what was used in this round or the one before."""

    def __init__(self) -> None:
        self._now: dict[Any, Any] = {}
        self._before: dict[Any, Any] = {}

    @property
    def is_empty(self) -> bool:
        return not (self._now or self._before)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._now:
            self._now[key] = self._before[key] if key in self._before else make()
        found: T = self._now[key]
        return found

    def age(self, keep: int) -> None:
        """Start a new round once this one holds more than `keep`."""
        if len(self._now) > keep:
            self._before = self._now
            self._now = {}

    def drop(self, stale: Callable[[Any], bool]) -> dict[Any, Any]:
        """Forget the values that are stale, and return them by their keys."""
        gone = {key: value for key, value in (self._before | self._now).items() if stale(value)}
        for key in gone:
            self._now.pop(key, None)
            self._before.pop(key, None)
        return gone
