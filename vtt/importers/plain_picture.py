"""Makes a map of a picture that has no data beside it.

Its grid is found in its pixels; its name is only a hint.
"""

import re

import numpy as np

from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.importers.grid_finder import find_grid
from vtt.media.pictures import Picture

_CELL_COUNTS = re.compile(r"(?<![0-9])([0-9]{1,3})\s*[x×]\s*([0-9]{1,3})(?![0-9])", re.IGNORECASE)
_CELL_PIXELS = re.compile(r"(?<![0-9])([0-9]{2,3})\s*(?:ppi|dpi|ppg|px)", re.IGNORECASE)
_SMALLEST_CELL = 10


def draft_from_picture(name: str, picture: Picture) -> Draft:
    """Return a picture as a map, with the grid that is drawn on it or with none."""
    hint = _cell_in_name(name, picture)
    remarks = list(picture.remarks)
    grid = _grid_in(picture, hint)
    if grid is None:
        usual = max(_SMALLEST_CELL, min(100, max(picture.width, picture.height) // 10))
        grid = Grid(float(hint or usual), kind="none")
        remarks.append("no grid was found in it, so nothing snaps; Scene > Grid can give it one")
    return Draft(
        name, picture.width, picture.height, grid, picture, remarks=remarks, grid_is_a_find=True
    )


def _grid_in(picture: Picture, hint: float | None) -> Grid | None:
    """Return the grid that is found in a picture's preview, scaled to the whole picture."""
    preview = picture.preview
    assert preview is not None
    scale = round(max(picture.width, picture.height) / max(preview.width, preview.height))
    rgb = np.frombuffer(preview.rgb, np.uint8).reshape(preview.height, preview.width, 3)
    grey = np.dot(rgb, np.full(3, 1 / 3, np.float32))
    comb = find_grid(grey, [hint / scale] if hint else [])
    if comb is None:
        return None
    cell = comb.cell * scale
    # The offset of the line that is nearest to the corner, which may be before it.
    x, y = ((each * scale + cell / 2) % cell - cell / 2 for each in (comb.x, comb.y))
    # Most maps are whole cells from the corner. That is taken where the pixels cannot tell.
    slack = 1.6 * scale
    lines = max(picture.width, picture.height) / cell
    for tidy in (round(cell), picture.width / round(picture.width / cell)):
        drift = (cell - tidy) * lines  # by the far side
        if all(max(abs(offset), abs(offset + drift)) <= slack for offset in (x, y)):
            return Grid(float(tidy), drawn=False)
    return Grid(cell, x % cell, y % cell, drawn=False)  # a second grid over its own is only noise


def _cell_in_name(name: str, picture: Picture) -> float | None:
    """Return the cell size that a name such as "Cave 20x30" or "Cave 70ppi" suggests."""
    for found in _CELL_COUNTS.finditer(name):
        first = int(found[1])
        second = int(found[2])
        for columns, rows in ((first, second), (second, first)):
            cell = picture.width / columns if columns else 0
            if cell >= _SMALLEST_CELL and abs(picture.height / cell - rows) < 0.25:
                return cell
    density = _CELL_PIXELS.search(name)
    return int(density[1]) if density and int(density[1]) >= _SMALLEST_CELL else None
