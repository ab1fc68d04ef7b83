"""The `[imports]` of a system file: how stat blocks from outside, as JSON or text, fill a sheet.

Patterns and fill-ins stay plain text here, so that opening a campaign compiles none of them.
"""

from __future__ import annotations

from typing import Literal

from rules.schema.formulas import Spec

FillIn = str | int | bool  # text with {names} in it, or a plain value


class Format(Spec, frozen=True):
    """One kind of stat block: how it is recognised, and which reader it is given to."""

    label: str  # what the report calls it
    use: str  # the key of its reader
    has: list[str] = []  # for JSON: an object with all these paths is a stat block
    starts: str = ""  # for text: a stat block starts at each match of this pattern


class Clause(Spec, frozen=True):
    """One line of a reader. Its keys take effect in the order in which they stand here."""

    # What it looks at:
    of: str = ""  # a fill-in, in place of the reader's text
    unless: str = ""  # a pattern that must not be found
    match: str = ""  # a pattern that must be found; its groups become names
    # It is done once for each of these, if it has one:
    each: str = ""  # the entries of the JSON list at this path
    every: str = ""  # the matches of this pattern
    ways: bool = False  # the ways to choose, in a text such as "Bite, 2*[Claw|Tail]"
    # What it does:
    replace: list[tuple[str, str]] = []  # patterns, each with the fill-in that takes its place
    let: dict[str, FillIn] = {}  # names for the rest of the reader
    keep: dict[str, FillIn] = {}  # names for the rest of the stat block
    name: str = ""  # the character's
    role: Literal["", "hero", "monster"] = ""
    add: str = ""  # the key of a list, which gets a new item
    like: str = ""  # the item of that list which the new one starts as
    preset: str = ""  # or the preset that it starts as
    set: dict[str, FillIn] = {}  # fields of the item being filled, or else of the sheet
    append: dict[str, str] = {}  # text fields that get one more part
    report: dict[str, str] = {}  # by heading, what the import's report lists under it
    use: str = ""  # the key of another reader
    # What follows:
    stop: bool = False  # if it holds, the reader is done
    needed: bool = False  # if it does not, the reader fails, and all that it did is taken back


class Imports(Spec, frozen=True):
    """All that a game says about stat blocks."""

    formats: list[Format] = []
    readers: dict[str, list[Clause]] = {}
    patterns: dict[str, str] = {}  # pieces that any pattern can hold as {KEY}
    words: dict[str, dict[str, FillIn]] = {}  # tables that a fill-in looks up as {name|KEY}
    report_in: str = ""  # the field in which each character keeps its part of the report
