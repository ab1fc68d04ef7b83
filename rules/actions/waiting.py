"""A question that an action cannot go on without, and that only a person can answer."""

from collections.abc import Callable
from typing import NamedTuple

from rules.actions.requests import Choose, Roll


class Footing(NamedTuple):
    """What a question rests on: who takes part, and how they stand."""

    cast: frozenset[int]
    read: Callable[[], object]  # gives something else once how they stand has changed


class Waiting(Exception):
    """Raised when a person has to answer a request.

    The action is then played again from its start.
    """

    def __init__(self, key: str, request: Roll | Choose) -> None:
        super().__init__(key)
        self.key = key
        self.request = request
        self.footing: Footing | None = None  # without one, it may rest on anything
