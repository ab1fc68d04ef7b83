"""The one kind of error that is shown to a person as it stands, and one that is never shown."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """Something cannot be done. The message names the cause in plain words."""


class Cancelled(Exception):
    """Nobody is waiting for the answer any more."""


def suggest(word: str, known: Iterable[str], prefix: str = "") -> str:
    """A sentence offering the nearest known name, with a leading space, or nothing."""
    near = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean {prefix}{near[0]}?" if near else ""
