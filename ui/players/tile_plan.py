"""Which square tiles hold a players' view, and how sharp they are. It follows from the view."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ui.render.label_places import around, grown
from vtt.drawables.players import PlayersView
from vtt.drawables.values import MapBase
from vtt.geometry.rasters import Box, Tile

SIDE = 384  # pixels; a multiple of a JPEG's blocks
MOST_TILES = 160  # which a phone holds in about 95 MB, if it looks at them all at once
_FEWEST_CELLS = 4  # along a side
_STAGE_COLUMNS = 4
_MARGIN = 0.75  # cells around the open ground, into which a door's mark may reach
_NAME_REACH = 2.5  # cells around a token


@dataclass(frozen=True)
class TilePlan:
    """The tiles, by column and row, outside which a view is black."""

    scale: float  # a tile's pixels to one of the scene's
    tiles: frozenset[Tile]
    box: Box  # around the open ground and the tokens, in the scene's pixels


def plan_tiles(view: PlayersView, ground: MapBase) -> TilePlan:
    """Return the sharpest plan that needs no more than `MOST_TILES`."""
    whole = 0, 0, ground.width, ground.height
    if view.stage or view.cover is None:
        scale = _STAGE_COLUMNS * SIDE / max(ground.width, ground.height)
        return TilePlan(scale, frozenset(_tiles_over(whole, SIDE / scale)), whole)
    cell = ground.grid.cell
    open_ground = [
        *view.cover.open_boxes,
        *(each.pose.box for each in view.cutouts if each.tier == "roof"),
    ]
    boxes = [_within(grown(box, _MARGIN * cell), whole) for box in open_ground]
    discs = []
    for piece in view.pieces:
        discs.append(grown((*piece.at, *piece.at), piece.size * cell / 2))
        aura = piece.trim.aura.cells if piece.trim.aura else 0
        reach = grown(discs[-1], max(aura, _NAME_REACH) * cell)
        boxes.append(_within(reach, grown(whole, _NAME_REACH * cell)))
    sides = _sides(cell)
    side = next(sides)
    while (tiles := _few_tiles_over(boxes, side)) is None:
        side = next(sides)
    shown = [*open_ground, *discs] or [(0, 0, 0, 0)]
    return TilePlan(SIDE / side, frozenset(tiles), around(shown))


def _tiles_over(box: Box, side: float) -> Iterator[Tile]:
    """Yield the tiles of that side which a box meets."""
    left, top, right, bottom = box
    for row in range(math.floor(top / side), math.ceil(bottom / side - 1e-9)):
        for column in range(math.floor(left / side), math.ceil(right / side - 1e-9)):
            yield column, row


def _sides(cell: float) -> Iterator[float]:
    """Yield ever longer sides for a tile, in the scene's pixels."""
    side = _FEWEST_CELLS * cell
    while True:
        yield side
        yield side * 1.5
        side *= 2


def _few_tiles_over(boxes: list[Box], side: float) -> set[Tile] | None:
    """Return the tiles that some boxes meet, or None if those are too many."""
    tiles = set()
    for box in boxes:
        for tile in _tiles_over(box, side):
            tiles.add(tile)
            if len(tiles) > MOST_TILES:
                return None
    return tiles


def _within(box: Box, room: Box) -> Box:
    return max(box[0], room[0]), max(box[1], room[1]), min(box[2], room[2]), min(box[3], room[3])
