"""Finds the die tables in a Markdown note, a text file or a PDF's text."""

import re
from dataclasses import dataclass

from rules.errors import Refusal
from vtt.text.pasted_tables import read_chart


@dataclass(frozen=True)
class FoundTable:
    """A die table that was found in a longer text."""

    name: str
    text: str  # as RollTable.text
    doubts: tuple[str, ...] = ()  # remarks for the GM, in lower case and with no full stop
    lines: tuple[int, int] = (0, 0)  # its first line in the source, from 0, and the one after it
    block_id: str = ""  # Obsidian's name for it, without the ^


def tables_in_markdown(text: str, fallback_name: str) -> list[FoundTable]:
    """Return the die tables of a Markdown text."""
    blocks = re.finditer(r"(?m)(?:^\|.*\n?){3,}", text)
    tables = (table_from_text(block[0], fallback_name) for block in blocks)
    return [table for table in tables if table]


def table_from_text(text: str, fallback_name: str) -> FoundTable | None:
    """Return a plain text as a table, or None if it does not read as one."""
    try:
        chart = read_chart(text)
    except Refusal:
        return None
    is_numbered = len(re.findall(r"(?m)^\W*\d", text)) > 1
    return FoundTable(fallback_name, text) if is_numbered and not chart.problems() else None


def dice_and_rows(table_text: str) -> tuple[str, int]:
    """Return a table's dice and how many rows it has: "" and 0 if it cannot be read."""
    try:
        chart = read_chart(table_text)
    except Refusal:
        return "", 0
    return chart.dice, len(chart.rows)
