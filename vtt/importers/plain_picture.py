"""Makes a map of a picture that has no data beside it.

Its grid is found in its pixels; its name is only a hint.
"""

import re

import numpy as np

from vtt.board.grid_fit import centred_on
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.importers.grid_finder import Comb, find_grid
from vtt.importers.hex_finder import ROW, Honeycomb, find_hexes
from vtt.media.pictures import Picture

_CELL_COUNTS = re.compile(r"(?<![0-9])([0-9]{1,3})\s*[x×]\s*([0-9]{1,3})(?![0-9])", re.IGNORECASE)
_CELL_PIXELS = re.compile(r"(?<![0-9])([0-9]{2,3})\s*(?:ppi|dpi|ppg|px)", re.IGNORECASE)
_SMALLEST_CELL = 10
_UNSEEN_DRIFT = 0.08  # rows of hexes, from one side of the picture to the other
_NO_GRID = "no grid was found in it, so nothing snaps; Scene > Grid can give it one"
# By whether the hexes are flat, and whether the picture grows.
_STRETCHED = {
    (True, True): "wider",
    (True, False): "narrower",
    (False, True): "taller",
    (False, False): "shorter",
}


def draft_from_picture(name: str, picture: Picture) -> Draft:
    """Return a picture as a map, with the grid that is drawn on it or with none."""
    preview = picture.preview
    assert preview is not None
    scale = round(max(picture.width, picture.height) / max(preview.width, preview.height))
    rgb = np.frombuffer(preview.rgb, np.uint8).reshape(preview.height, preview.width, 3)
    grey = (rgb[..., 0].astype(np.uint16) + rgb[..., 1] + rgb[..., 2]) / np.float32(3)
    hint = _cell_in_name(name, picture)
    squares = find_grid(grey, [hint / scale] if hint else [])
    hexes = find_hexes(grey)
    usual = max(_SMALLEST_CELL, min(100, max(picture.width, picture.height) // 10))
    no_grid = Grid(float(hint or usual), kind="none")
    draft = Draft(name, picture.width, picture.height, no_grid, picture, grid_is_a_find=True)
    draft.remarks += picture.remarks
    if hexes and not (squares and _is_paving(hexes, squares)):
        _lay_hexes(draft, hexes.scaled(scale))
    elif squares:
        draft.grid = _square_grid(picture, squares, scale)
    else:
        draft.remarks.append(_NO_GRID)
    return draft


def _is_paving(hexes: Honeycomb, squares: Comb) -> bool:
    """Return whether hexes are only the pattern of a floor, under squares that are much larger.

    The sides of hexes line up half a cell apart one way, and a row apart the other. So squares of
    a whole number of either may be no more than the hexes themselves.
    """
    sides = 2 * squares.cell / hexes.cell
    rows = squares.cell / hexes.row
    are_the_hexes = abs(sides - round(sides)) <= 0.1 or abs(rows - round(rows)) <= 0.02
    return squares.is_sure and sides > 3 and not are_the_hexes


def _lay_hexes(draft: Draft, hexes: Honeycomb) -> None:
    """Give a draft a grid of hexes. If they are drawn wide or narrow, it is stretched to suit."""
    length, breadth = (draft.height, draft.width) if hexes.flat else (draft.width, draft.height)
    columns = length / hexes.cell
    rows = breadth / hexes.row
    cell = _tidied(hexes.cell, columns, 1)
    # A hex in the middle of the picture is matched, so that both sides share what little is off.
    along = hexes.along + hexes.cell * (columns // 2)
    across = hexes.across + 2 * hexes.row * (rows // 4)
    stretch = ROW * cell / hexes.row
    if abs(stretch - 1) * rows >= _UNSEEN_DRIFT:
        across *= stretch
        if hexes.flat:
            draft.width = round(draft.width * stretch)
        else:
            draft.height = round(draft.height * stretch)
        draft.remarks.append(
            f"its hexes are not regular, so it is shown {abs(stretch - 1):.1%}"
            f" {_STRETCHED[hexes.flat, stretch > 1]} to fit the grid"
        )
    if hexes.flat:
        draft.grid = centred_on(Grid(cell, kind="hex-flat", drawn=False), (across, along))
    else:
        draft.grid = centred_on(Grid(cell, kind="hex-pointy", drawn=False), (along, across))


def _square_grid(picture: Picture, comb: Comb, scale: int) -> Grid:
    """Return the grid of a comb that was found in a picture's preview, `scale` times smaller."""
    cell = comb.cell * scale
    if comb.lines_seen:
        cell = _tidied(cell, comb.lines_seen, scale)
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


def _tidied(cell: float, count: float, slack: float) -> float:
    """Return a cell in whole pixels, if so many of them come within `slack` of the same length."""
    return float(round(cell)) if abs(cell - round(cell)) * count <= slack else cell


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
