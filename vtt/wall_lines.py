"""Which walls each window draws, and as what."""

from collections.abc import Callable

import numpy as np

from vtt.campaign import Campaign
from vtt.masks import Floats, Mask, counted
from vtt.sight.walls import DOORS, KINDS, WallMap
from vtt.view import STYLES, Cover, Lines

_BY_STATE = np.array(
    [
        [STYLES.index(f"{state}{kind}" if kind in DOORS else kind) for kind in KINDS]
        for state in ("", "open ", "locked ")
    ]
)


def _styles(walls: WallMap) -> Floats:
    kinds, opened, locked = walls.table[:, 4:].astype(np.intp).T
    return np.asarray(_BY_STATE[np.where(locked, 2, opened), kinds], float)


def gm_lines(campaign: Campaign, scene_id: int, all_of_them: bool) -> Lines:
    """A picture has its own walls, so in play only the doors go over it."""
    lookout = campaign.lookout(scene_id)
    walls = lookout.walls
    rows = np.column_stack([walls.ends, _styles(walls)])
    if all_of_them:
        return Lines(rows)
    return Lines(rows[walls.of_kind(*DOORS) if lookout.scene.picture else ~walls.of_kind("cut")])


def players_lines(
    campaign: Campaign, scene_id: int, cover: Cover, sees: Callable[[Floats], Mask]
) -> Lines:
    """A closed secret door is wall, a locked door a closed one, and no door moves out of sight."""
    lookout = campaign.lookout(scene_id)
    walls, scene = lookout.walls, lookout.scene
    doors = np.flatnonzero(walls.of_kind(*DOORS))
    a, b = walls.ends[doors, :2], walls.ends[doors, 2:]
    aside = (b - a)[:, ::-1] * (1, -1)
    aside *= scene.grid.cell / 10 / (np.hypot(*aside.T)[:, None] + 1e-300)
    sides = sees(np.vstack([(a + b) / 2 + aside, (a + b) / 2 - aside]))
    watched = np.zeros(len(walls.walls), bool)
    watched[doors] = sides.reshape(2, -1).any(axis=0)
    opened = watched & walls.opened
    plain = np.where(walls.of_kind("window"), STYLES.index("window"), STYLES.index("wall"))
    styles = np.where(walls.of_kind("door"), STYLES.index("door"), plain)
    styles[opened] = STYLES.index("open door")
    if scene.picture:
        drawn = (opened | (watched & walls.of_kind("door"))) & scene.sight
    else:
        drawn = walls.of_kind("wall", "window", *DOORS) & _shown(walls, cover, scene.grid.cell)
    return Lines(np.column_stack([walls.ends[drawn], styles[drawn]]))


def _shown(walls: WallMap, cover: Cover, cell: float) -> Mask:
    """Whether any of each wall is on ground that shows."""
    shown = np.zeros(len(walls.walls), bool)
    near = np.flatnonzero(walls.in_box(cover.open_box) if cover.open_box else shown)
    start, along = walls.ends[near, :2], walls.ends[near, 2:] - walls.ends[near, :2]
    counts = np.minimum(np.hypot(*along.T) * 3 // cell, 3000).astype(np.intp) + 1
    wall, number = counted(counts)
    points = start[wall] + along[wall] * ((number + 0.5) / counts[wall])[:, None]
    for shift in (-cover.step, cover.step):
        shown[near[wall[cover.shows(np.add(points, (shift, shift * 0.618)))]]] = True
    return shown
