"""What the players see of an area that walls have cut."""

from functools import partial
from itertools import compress

import numpy as np

from vtt.board.templates import cells_of, from_origin, lengths_of, rim_of
from vtt.campaign.campaign import Campaign
from vtt.drawables.values import AreaFill
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.rasters import Floats
from vtt.secrecy.visibility import in_view

_LOOKS_TO_A_CELL = 8
_MOST_LOOKS = 200  # along one line
_SHORT_OF_WALL = 0.5  # pixels


def seen_fill(campaign: Campaign, scene_id: int, area: AreaTemplate) -> AreaFill:
    """Return the part of an area that is reached over ground which the players see all the way.

    So every wall that cuts it is in their view. One that is not would show by its shadow.
    """
    board = campaign.board(scene_id)
    sees = partial(in_view, campaign, scene_id)
    if not sees(np.array([area.origin]))[0]:
        return AreaFill()
    step = max(board.grid.cell / _LOOKS_TO_A_CELL, area.radius / _MOST_LOOKS)
    steps = np.arange(0, area.radius + step, step)

    def seen_as_far_as(directions: Floats) -> Floats:
        points = area.origin + directions[:, None] * steps[:, None]
        seen = sees(points.reshape(-1, 2)).reshape(len(directions), -1)
        return np.asarray(steps[np.logical_and.accumulate(seen, axis=1).sum(axis=1) - 1])

    directions, whole = from_origin(area, rim_of(area))
    cut = lengths_of(board.walls, area, directions, whole)
    seen = seen_as_far_as(directions)
    is_end_seen = (cut <= seen + step) & sees(
        area.origin + directions * (cut - _SHORT_OF_WALL)[:, None]
    )
    lengths = np.where(is_end_seen, cut, np.minimum(cut, seen))
    outline = (area.origin + directions * lengths[:, None]).round(1)
    cells = cells_of(board, area)
    if cells:
        directions, away = from_origin(area, np.array(cells))
        is_reached = (away <= seen_as_far_as(directions) + step) & sees(np.array(cells))
        cells = tuple(compress(cells, is_reached))
    return AreaFill(tuple(map(tuple, outline.tolist())), cells)
