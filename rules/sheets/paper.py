"""Heroes whose players keep their sheets on paper, and call their totals."""

from rules.sheets.sheet import Sheet


def is_on_paper(sheet: Sheet) -> bool:
    """Return whether the program knows only a few of a character's numbers."""
    paper = sheet.game.system.paper
    return paper is not None and bool(sheet.value(paper.flag))
