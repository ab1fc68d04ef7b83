"""Paths into JSON, and its values as the text that a reader sees."""

from collections.abc import Sequence
from typing import Any

from vtt.importers.stat_blocks.plain_text import plain_text

_DEEPEST = 4


def value_at(value: Any, path: Sequence[str]) -> Any:
    """Return what is at a path, or None. Of a list, a number picks one and a key reads each."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif not isinstance(value, list):
            return None
        elif key.isdecimal():
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = [each.get(key) for each in value if isinstance(each, dict)]
    return value


def entries_of(value: Any) -> list[tuple[str, Any]]:
    """Return the keys and values of an object, or the values of a list. Any other is one alone."""
    if isinstance(value, dict):
        return list(value.items())
    values = value if isinstance(value, list) else [value]
    return [("", each) for each in values if each is not None]


def text_of(value: Any, depth: int = 0) -> str:
    """Return a value as text: a list with commas, and an object as "walk 30, swim 20"."""
    if isinstance(value, str):
        return plain_text(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    if depth > _DEEPEST:
        return ""
    parts = ((key, text_of(each, depth + 1)) for key, each in entries_of(value))
    return ", ".join(f"{plain_text(key)} {text}".strip() for key, text in parts if text)
