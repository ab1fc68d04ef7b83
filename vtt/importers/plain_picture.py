"""A picture with no data beside it. Its grid is found in its pixels; its name is only a hint."""

import re

import numpy as np

from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.importers.grid_finder import find_grid
from vtt.media.pictures import Picture

_SIZE = re.compile(r"(?<![0-9])([0-9]{1,3})\s*[x×]\s*([0-9]{1,3})(?![0-9])", re.IGNORECASE)
_DENSITY = re.compile(r"(?<![0-9])([0-9]{2,3})\s*(?:ppi|dpi|ppg|px)", re.IGNORECASE)
_SMALLEST_CELL = 10


def draft_from_picture(name: str, picture: Picture) -> Draft:
    hint = _cell_in_name(name, picture)
    remarks = []
    if (grid := _grid_in(picture, hint)) is None:
        usual = max(_SMALLEST_CELL, min(100, max(picture.width, picture.height) // 10))
        grid = Grid(float(hint or usual), kind="none")
        remarks.append("no grid was found in it, so nothing snaps; Scene > Grid can give it one")
    size = picture.width, picture.height
    return Draft(name, *size, grid, picture, remarks=remarks, grid_is_a_find=True)


def _grid_in(picture: Picture, hint: float | None) -> Grid | None:
    small = picture.preview
    assert small is not None
    by = round(max(picture.width, picture.height) / max(small.width, small.height))
    rgb = np.frombuffer(small.rgb, np.uint8).reshape(small.height, small.width, 3)
    comb = find_grid(np.dot(rgb, np.full(3, 1 / 3, np.float32)), [hint / by] if hint else [])
    if comb is None:
        return None
    cell = comb.cell * by
    x, y = ((each * by + cell / 2) % cell - cell / 2 for each in (comb.x, comb.y))
    # Most maps are whole cells from the corner. That is taken where the pixels cannot tell.
    slack = 1.6 * by
    lines = max(picture.width, picture.height) / cell
    for tidy in (round(cell), picture.width / round(picture.width / cell)):
        if all(max(abs(s), abs(s + (cell - tidy) * lines)) <= slack for s in (x, y)):
            return Grid(float(tidy), drawn=False)
    return Grid(cell, x % cell, y % cell, drawn=False)  # a second grid over its own is only noise


def _cell_in_name(name: str, picture: Picture) -> float | None:
    for found in _SIZE.finditer(name):
        first = int(found[1])
        second = int(found[2])
        for columns, rows in ((first, second), (second, first)):
            cell = picture.width / columns if columns else 0
            if cell >= _SMALLEST_CELL and abs(picture.height / cell - rows) < 0.25:
                return cell
    density = _DENSITY.search(name)
    return int(density[1]) if density and int(density[1]) >= _SMALLEST_CELL else None
