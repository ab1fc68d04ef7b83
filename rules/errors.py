"""The two exceptions that every layer shares, and "Did you mean…?" for their messages."""

from collections.abc import Iterable


class Refusal(Exception):
    """Something cannot be done. The message is shown as it stands, and names the cause."""


class Cancelled(Exception):
    """Stops background work whose answer nobody is waiting for. It is never shown."""


def suggest(word: str, known: Iterable[str], prefix: str = "") -> str:
    """Return a sentence that offers the nearest known name, after a space, or "" if none is."""
    from difflib import get_close_matches  # every command imports this module, and few need it

    near = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean {prefix}{near[0]}?" if near else ""
