"""Which of the GM's rulers, paths and pings the players see."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask
from vtt.drawables.players import PlayersMark
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.secrecy.visibility import is_seen


def starts_in_the_open(campaign: Campaign, scene_id: int, cover: FogMask, at: Point) -> bool:
    """Return whether a point is on ground that the players are shown, and on no unseen token."""
    half = campaign.sight(scene_id).scene.grid.cell / 2
    under = (
        token
        for token in campaign.tokens(scene_id)
        if max(abs(token.x - at[0]), abs(token.y - at[1])) <= half * token.size
    )
    return bool(cover.shows(np.array([at]))[0]) and all(is_seen(campaign, each) for each in under)


def players_marks(marks: Iterable[Mark], cover: FogMask) -> tuple[PlayersMark, ...]:
    """Return the public marks, less their cells in the fog, which would show where walls are."""
    return tuple(
        PlayersMark(
            kind=mark.kind,
            start=mark.start,
            end=mark.end,
            label=mark.label,
            width=mark.width,
            age=mark.age,
            via=mark.via,
            cells=() if mark.seen_fill else _uncovered(mark.cells, cover),
            cell=mark.cell,
            fill=mark.seen_fill,
        )
        for mark in marks
        if mark.public
    )


def _uncovered(cells: tuple[Point, ...], cover: FogMask) -> tuple[Point, ...]:
    return tuple(compress(cells, cover.shows(np.array(cells).reshape(-1, 2))))
