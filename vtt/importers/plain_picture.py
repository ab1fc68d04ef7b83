"""A picture with no data beside it. Its name is the only clue to its grid."""

import re

from vtt.grid import Grid
from vtt.importers.draft import Draft
from vtt.pictures import Picture

_SIZE = re.compile(r"(?<![0-9])([0-9]{1,3})\s*[x×]\s*([0-9]{1,3})(?![0-9])", re.IGNORECASE)
_DENSITY = re.compile(r"(?<![0-9])([0-9]{2,3})\s*(?:ppi|dpi|ppg|px)", re.IGNORECASE)
_SMALLEST_CELL = 10


def draft_from_picture(name: str, picture: Picture) -> Draft:
    cell = _cell_in_name(name, picture)
    remarks = []
    if cell is None:
        cell = max(_SMALLEST_CELL, min(100, max(picture.width, picture.height) // 10))
        remarks.append(
            f"its name gives no grid, so cells are {cell} px; change that in Scene > Grid"
        )
    # Most pictures have a grid of their own, and a second one over it is only noise.
    grid = Grid(float(cell), drawn=bool(remarks))
    return Draft(name, picture.width, picture.height, grid, picture, remarks=remarks)


def _cell_in_name(name: str, picture: Picture) -> float | None:
    for found in _SIZE.finditer(name):
        first, second = int(found[1]), int(found[2])
        for columns, rows in ((first, second), (second, first)):
            cell = picture.width / columns if columns else 0
            if cell >= _SMALLEST_CELL and abs(picture.height / cell - rows) < 0.25:
                return cell
    density = _DENSITY.search(name)
    return int(density[1]) if density and int(density[1]) >= _SMALLEST_CELL else None
