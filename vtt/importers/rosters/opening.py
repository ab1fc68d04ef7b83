"""Opens a file as a roster: finds its tables, and does not yet say what they mean."""

from collections.abc import Sequence
from pathlib import PurePath

from rules.errors import Refusal
from rules.schema.system import System
from rules.sheets.sheet import Game
from vtt.importers.archives import is_archive
from vtt.importers.json_files import parse_json
from vtt.importers.rosters.cells import read_csv
from vtt.importers.rosters.columns import HIT_POINTS, MOST_HIT_POINTS, NAME
from vtt.importers.rosters.guessing import guess_fills
from vtt.importers.rosters.json_lists import is_json, lists_in, table_of_list
from vtt.importers.rosters.rows import (
    MOST_ROWS,
    TOO_MANY_ROWS,
    CellAllowance,
    CellValue,
    is_filled,
)
from vtt.importers.rosters.tables import RosterFile, RosterTable, table_of, unknown_table_of
from vtt.importers.rosters.usual_names import Vocabulary, is_challenge, role_named_in
from vtt.importers.rosters.workbooks import read_workbook
from vtt.media.pictures import Watch

_MOST_BYTES = 10_000_000
_MOST_JSON_BYTES = 50_000_000  # a monster's JSON has all of its prose


def open_roster(data: bytes, name: str, game: Game, watch: Watch) -> RosterFile | None:
    """Return the tables of a CSV, XLSX or JSON file, or None if it cannot hold characters.

    `name` is the file's, with its ending. It raises `Cancelled` if `watch` says to stop.
    """
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("it is an old Excel file, or has a password. Save it as XLSX or CSV")
    most = _MOST_JSON_BYTES if is_json(data) else _MOST_BYTES
    if len(data) > most:
        raise Refusal(f"it is no picture or map, and such a roster is at most {most // 10**6} MB")
    if is_json(data):
        file = RosterFile(name, _tables_of_json(data, name, game.system, watch), [])
    else:
        file = _open_sheets(data, name, game.system, watch)
    if not file.tables:
        return None
    rows = sum(len(table.rows) for table in file.tables)
    if rows > MOST_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    if not rows:
        raise Refusal("it has no rows under its header")
    return file


def _open_sheets(data: bytes, name: str, system: System, watch: Watch) -> RosterFile:
    """Open a workbook or a text file. One with no known heading is left for the GM to explain."""
    fit = Vocabulary(system).header_fit
    is_named_as_table = PurePath(name).suffix.lower() in (".csv", ".tsv")

    def fit_or_width(row: Sequence[CellValue]) -> int:
        """Rank any header above all other rows, and those by how many cells they have."""
        return 1000 * fit(row) + max(0, sum(map(is_filled, row)) - 1)

    if is_archive(data):
        sheets, remarks = read_workbook(data, watch)
    else:
        sheets, remarks = read_csv(data, fit_or_width if is_named_as_table else fit, watch)
    tables = []
    for sheet in sheets:
        table = table_of(sheet, fit) or unknown_table_of(sheet)
        if table:
            tables.append(table)
    return RosterFile(name, [each for each in tables if each.rows] or tables, remarks)


def _tables_of_json(data: bytes, name: str, system: System, watch: Watch) -> list[RosterTable]:
    """Return the lists of a JSON file that hold characters, or the one character that it is."""
    document = parse_json(data)
    allowance = CellAllowance(watch, 0)
    lists = lists_in(document)
    if isinstance(document, dict) and "name" in map(str.casefold, document):
        alone = table_of_list("", [document], allowance, watch)
        if {HIT_POINTS, MOST_HIT_POINTS} & set(guess_fills(alone, system).values()):
            return [alone]
    tables = [table_of_list(title, each, allowance, watch) for title, each in lists.items()]
    return [table for table in tables if _holds_characters(table, name, system)]


def _holds_characters(table: RosterTable, file_name: str, system: System) -> bool:
    """Return whether a JSON list has names and some other sign of characters."""
    ids = set(guess_fills(table, system).values())
    if NAME not in ids:
        return False
    is_called_so = role_named_in(table.title or file_name) is not None
    values = ids - {NAME, "plain:notes"}
    return bool(values) or is_called_so or any(map(is_challenge, table.headings))
