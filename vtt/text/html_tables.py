"""Turns the tables of a web page into lines of cells that are parted by tabs."""

import re
from html.parser import HTMLParser

from rules.errors import Refusal
from vtt.text.pasted_tables import MOST_COLUMNS, MOST_LINES
from vtt.text.table_rows import row_in_cell

MOST_HTML = 5_000_000  # characters
_TITLES = ("caption", "h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("style", "script", "title")


def tables_as_text(html: str) -> list[str]:
    """Return each table of some HTML as text, under its caption or the heading before it.

    A page's own plain text will not do: a cell's line breaks and merged cells spoil its columns.
    """
    if not re.search(r"<t[dh]\b", html, re.IGNORECASE):
        return []
    if len(html) > MOST_HTML:
        raise Refusal(f"That is over {MOST_HTML:,} characters of HTML. Copy only the table.")
    reader = _TableReader()
    reader.feed(html)
    reader.close()
    return reader.tables


class _TableReader(HTMLParser):
    """Collects `tables`. One that lies within a cell is only more words of that cell."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[str] = []
        self._depth = 0
        self._title = ""
        self._rows: list[list[str]] = []
        self._place = ""  # "title", "cell" or "unseen", for the words that come now
        self._tall: dict[int, range] = {}  # by column, the rows of the last cell that began in it
        self._width = 1  # of the last cell

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self._depth += 1
        elif tag in _UNSEEN:
            self._place = "unseen"
        elif self._depth <= 1 and tag == "tr":
            self._start_row()
        elif self._depth <= 1 and tag in ("td", "th"):
            self._start_cell(dict(attrs))
        elif tag in _TITLES and self._place != "cell":
            self._title = ""
            self._place = "title"
        elif tag in ("br", "p", "div", "li", "td", "th"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "table":
            self._depth = max(0, self._depth - 1)
            if not self._depth:
                self._end_table()
        elif tag in _UNSEEN:
            self._place = "cell" if self._rows and self._rows[-1] else ""
        elif tag in _TITLES and self._place == "title":
            self._place = ""

    def handle_data(self, data: str) -> None:
        if self._place == "title":
            self._title += data
        elif self._place == "cell":
            self._rows[-1][-1] += data

    def close(self) -> None:
        super().close()
        self._end_table()  # a copied part of a table may have no end

    def _start_row(self) -> None:
        if len(self._rows) >= MOST_LINES:
            raise Refusal(f"That table has over {MOST_LINES:,} lines.")
        self._end_row()
        self._rows.append([])
        self._place = ""

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        if not self._rows:
            self._start_row()
        row = self._rows[-1]
        row += [""] * (self._width - 1)
        self._fill_from_above()
        if len(row) > MOST_COLUMNS:
            raise Refusal(f"That table has over {MOST_COLUMNS} columns.")
        self._width = min(_span(attributes.get("colspan")), MOST_COLUMNS)
        here = len(self._rows) - 1
        for column in range(len(row), len(row) + self._width):
            self._tall[column] = range(here, here + _span(attributes.get("rowspan")))
        row.append("")
        self._place = "cell"

    def _fill_from_above(self) -> None:
        """Repeat the tall cells that reach into the last row. A repeated number would overlap."""
        row = self._rows[-1]
        while len(self._rows) - 1 in (rows := self._tall.get(len(row), range(0))):
            above = self._rows[rows.start]
            cell = above[len(row)] if len(row) < len(above) else ""
            row.append("" if not row and row_in_cell(cell.strip()) else cell)

    def _end_row(self) -> None:
        if self._rows:
            self._rows[-1] += [""] * (self._width - 1)
            self._fill_from_above()
        self._width = 1

    def _end_table(self) -> None:
        self._end_row()
        if self._rows:
            rows = [[self._title], *self._rows]
            lines = ("\t".join(" ".join(cell.split()) for cell in row) for row in rows)
            self.tables.append("\n".join(line for line in lines if line.strip()))
            self._title = ""
        self._rows = []
        self._tall = {}
        self._place = ""


def _span(written: str | None) -> int:
    return int(written) if written and re.fullmatch("[1-9][0-9]{0,3}", written) else 1
