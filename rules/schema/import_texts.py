"""The two kinds of text in `[imports]`: patterns that find, and fill-ins that write."""

from __future__ import annotations

import re
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING

import msgspec

from rules.errors import Refusal, suggest
from rules.schema.imports import FillIn, Imports

if TYPE_CHECKING:
    from regex import Pattern

_LONGEST_PATTERN = 20_000  # with its pieces put in
_MOST_REPEATS = 10_000  # the library writes counted repeats out in memory
_PIECE = re.compile(r"(?<!\\[pPN])(?<!\\)\{([a-z][a-z0-9_]*)\}")
_LEAST_COUNT = re.compile(r"\{(\d{1,30})(?:,\d*)?\}")
_SELF_CALL = re.compile(r"\(\?(?:R|[-+]?\d|&|P[>&])")
_SLOT = re.compile(r"\{([a-z][a-z0-9_]*|\.[^{}|?]*)(?:\|([a-z][a-z0-9_]*))?(\?)?\}")
FILTERS = ("lower", "title")  # what {name|…} can do, beside looking a word up


class Slot(msgspec.Struct, frozen=True):
    """What stands in braces in a fill-in: {name}, {.json.path}, {name|table} or {name?}."""

    name: str
    path: tuple[str, ...] | None  # if it reads the JSON
    through: str  # a word table, a list of the sheet, or one of `FILTERS`
    is_optional: bool


class FillInParts(msgspec.Struct, frozen=True):
    """A fill-in, parsed."""

    parts: tuple[str | Slot, ...]
    is_formula: bool  # it starts with "=", and is worked out once it is filled in

    @property
    def slots(self) -> list[Slot]:
        return [part for part in self.parts if isinstance(part, Slot)]


def as_text(value: FillIn) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@lru_cache(maxsize=4096, typed=True)
def parts_of(fill_in: FillIn) -> FillInParts:
    """Return a fill-in's plain texts and slots, in their order."""
    text = as_text(fill_in)
    is_formula = text.startswith("=")
    parts: list[str | Slot] = []
    done = int(is_formula)
    for found in _SLOT.finditer(text):
        name, through, optional = found.groups("")
        path = path_of(name) if name.startswith(".") else None
        parts += [text[done : found.start()], Slot(name, path, through, bool(optional))]
        done = found.end()
    return FillInParts(tuple(part for part in (*parts, text[done:]) if part), is_formula)


@lru_cache(maxsize=1024)
def path_of(text: str) -> tuple[str, ...]:
    """Return the keys of a path into JSON, such as "HP.Value"."""
    return tuple(filter(None, text.split(".")))


@lru_cache(maxsize=2048)
def pattern_of(text: str, imports: Imports) -> Pattern[str]:
    """Return a pattern, compiled with its pieces put in, or refuse it."""
    return _compiled(_with_pieces(text, imports, ()))


@lru_cache(maxsize=2048)  # a game that is being edited changes few of them at a time
def _compiled(text: str) -> Pattern[str]:
    import regex

    if _SELF_CALL.search(text):
        raise Refusal("A pattern cannot call itself or its groups.")
    if prod(max(1, int(count)) for count in _LEAST_COUNT.findall(text)) > _MOST_REPEATS:
        raise Refusal(f"A pattern’s counts in braces can multiply to {_MOST_REPEATS:,} at most.")
    try:
        return regex.compile(text, regex.IGNORECASE)
    except (regex.error, OverflowError, RecursionError, ValueError) as error:
        cause = getattr(error, "msg", "it is too deep or too large")
        raise Refusal(f"This is no sound pattern: {cause}.") from None


def _with_pieces(text: str, imports: Imports, within: tuple[str, ...]) -> str:
    """Return a pattern on one line, with each {KEY} replaced by that piece or table of words."""
    length = len(text)

    def piece(found: re.Match[str]) -> str:
        nonlocal length
        key = found[1]
        if key in within:
            raise Refusal(f"The pattern “{key}” holds itself.")
        if key in imports.patterns:
            inner = _with_pieces(imports.patterns[key], imports, (*within, key))
        elif key in imports.words:
            inner = "|".join(map(re.escape, sorted(imports.words[key], key=len, reverse=True)))
        else:
            hint = suggest(key, [*imports.patterns, *imports.words])
            raise Refusal(f"There is no pattern or table of words “{key}”.{hint}")
        length += len(inner)
        if length > _LONGEST_PATTERN or len(within) > 20:
            raise Refusal(
                f"With its pieces, a pattern has {_LONGEST_PATTERN:,} characters at most."
            )
        return f"(?:{inner})"

    return _PIECE.sub(piece, re.sub(r"\n[ \t]*", "", text))
