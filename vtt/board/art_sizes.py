"""How large a picture is when it is first laid on a map, and where it then lies."""

import re

from vtt.geometry.grid import Point
from vtt.geometry.pose import Pose
from vtt.records.characters import MAX_SIZE
from vtt.records.scenes import Scene

_USUAL_CELL = 200  # pixels; packs of map art have from 140 to 300
_LEAST_CELLS = 0.5
_MOST_GUESSED = 12  # cells
_MOST_NAMED = 100  # cells; a larger number in a name counts pixels
_NUMBER = r"(\d{1,3}(?:[.,]\d{1,2})?)"
_CELLS = re.compile(rf"(?<!\d){_NUMBER} ?[x×] ?{_NUMBER}(?!\d| ?px)", re.IGNORECASE)
_RESOLUTION = re.compile(r"(?<!\d)(\d{2,3})[ _-]?(?:ppi|dpi|pps)(?![a-z])", re.IGNORECASE)
_HUMPS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")  # not that of McGregor


def cells_of(name: str, width: int, height: int) -> Point:
    """Return how many cells wide and high a picture of so many pixels is. It keeps its shape.

    A name may say so, as "table_2x1" and "boat 140ppi" do. Else it is a guess, in half cells.
    """
    longer = max(width, height)
    if (named := _named_size(name, width, height)) is not None:
        scale = min(max(named) / longer, min(named) / min(width, height))
    elif (found := _RESOLUTION.search(name)) and int(found[1]):
        scale = 1 / int(found[1])
    else:
        scale = min(max(round(2 * longer / _USUAL_CELL) / 2, _LEAST_CELLS), _MOST_GUESSED) / longer
    return width * scale, height * scale


def _named_size(name: str, width: int, height: int) -> Point | None:
    for found in reversed(list(_CELLS.finditer(name))):
        across, down = (float(each.replace(",", ".")) for each in found.groups())
        counts_pixels = (across, down) == (width, height) or max(across, down) >= _MOST_NAMED
        if across and down and not counts_pixels:
            return across, down
    return None


def token_size(cells: float) -> float:
    """Return the size of a token that is to look about so many cells long.

    A half is rounded down, since a creature's tail and weapons reach out of its space.
    """
    return float(min(max(int(cells + 0.25), 1), MAX_SIZE))


def named_token_size(name: str) -> float:
    """Return the size of token that a file's name gives, as "ogre_2x2" does, or else 1."""
    sizes = _named_size(name, 0, 0) or (1, 1)
    return token_size(max(sizes)) if max(sizes) <= MAX_SIZE else 1.0


def without_size(name: str) -> str:
    """Return a file's name as words, without what it says of its size."""
    plain = _RESOLUTION.sub(" ", _CELLS.sub(" ", name)).replace("_", " ")
    plain = _HUMPS.sub(" ", plain)
    return " ".join(re.sub(r"\(\s*\)|\[\s*\]", " ", plain).split()).strip(" -")


def first_pose(scene: Scene, cells: Point, near: Point) -> Pose:
    """Return where a picture of that size lies: on the map, and on whole cells if it can be."""
    grid = scene.grid
    width, height = (side * grid.cell for side in cells)
    scale = min(1, max(scene.width, scene.height) / max(width, height))
    x, y = min(max(near[0], 0), scene.width - 1), min(max(near[1], 0), scene.height - 1)
    across, down = (1 if grid.hexes else max(1, round(side)) for side in cells)
    snapped = grid.snap((x, y), across)[0], grid.snap((x, y), down)[1]
    return Pose(*(snapped if scene.holds(snapped) else (x, y)), width * scale, height * scale)
