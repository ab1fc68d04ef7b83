"""The budget that bounds all work on odds."""

from collections.abc import Callable

from rules.errors import Cancelled


class TooLarge(Exception):
    """The exact answer would take more than the budget."""


class Work:
    """A budget for working out odds, which raises `TooLarge` once it is spent.

    Work is counted, not timed, so that every machine calls the same rolls exact. A unit is about
    one step of a Python loop.
    """

    def __init__(self, budget: float = 1e6, cancelled: Callable[[], bool] = lambda: False) -> None:
        self._left = budget
        self._cancelled = cancelled

    def spend(self, units: float) -> None:
        self._left -= units
        if self._cancelled():
            raise Cancelled
        if self._left < 0:
            raise TooLarge
