"""Rosters for tests: writing them, and taking them in as the window does."""

import io

import openpyxl

from rules.errors import Refusal
from vtt.importers.rosters.opening import open_roster
from vtt.media.pictures import unwatched
from vtt.operations.rosters import prepare_roster, storing_roster, usual_reading


def opened(campaign, data, name="roster"):
    data = data if isinstance(data, bytes) else data.encode()
    return open_roster(data, name, campaign.game, unwatched)


def prepared(campaign, data, name="roster", role=None):
    file = opened(campaign, data, name)
    if file is None:
        raise Refusal("it is no roster")
    return prepare_roster(file, usual_reading(campaign, file, role), campaign.game, unwatched)


def finished(pieces):
    """Run a generator to its end, and return what it returns."""
    while True:
        try:
            next(pieces)
        except StopIteration as end:
            return end.value


def take(campaign, data, name="roster", role=None):
    """Import a roster, and return its characters and the remarks on it."""
    roster = prepared(campaign, data, name, role)
    return finished(storing_roster(campaign, roster))[0], roster.remarks


def workbook(*sheets, titles=(), then=lambda book: None):
    """Return an XLSX file of those sheets of rows. `then` may hide or merge parts of it."""
    book = openpyxl.Workbook()
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet() if place else book.active
        if titles:
            sheet.title = titles[place]
        for row in rows:
            sheet.append(row)
    then(book)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def bestiary_rows(count):
    """Return a header and that many monsters, as a GM's spreadsheet has them."""
    header = ["Name", "Size", "Type", "AC", "HP", "Speed", "STR", "DEX", "CON", "INT", "WIS", "CHA"]
    rows = [[*header, "CR", "Notes"]]
    for n in range(count):
        size = ("Small", "Medium", "Large")[n % 3]
        scores = [6 + (n * step) % 13 for step in range(1, 7)]
        defences = [f"{10 + n % 9} (hide)", f"{5 + n % 200} ({1 + n % 20}d8+4)"]
        notes = "Lurks in the reeds, and takes the last of the line. " * 3
        rows.append([f"Beast {n}", size, "beast", *defences, "30 ft.", *scores, n % 20, notes])
    return rows
