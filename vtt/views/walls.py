"""Which walls and drawings each window draws, and as what."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from vtt.campaign.campaign import Campaign
from vtt.drawables.values import STYLES, FogMask, Lines, Sketch
from vtt.geometry.rasters import Floats, Mask, counted
from vtt.records import Drawing
from vtt.sight.scene_sight import SLIVER
from vtt.sight.walls import DOORS, KINDS, WallMap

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
    scene_sight = campaign.sight(scene_id)
    walls = scene_sight.walls
    rows = np.column_stack([walls.ends, _styles(walls)])
    if not all_of_them:
        rows = rows[walls.of_kind(*DOORS) if scene_sight.scene.picture else ~walls.of_kind("cut")]
    return Lines(rows, _sketches(campaign, scene_id))


def lines_without_secrets(campaign: Campaign, scene_id: int) -> Lines:
    """All of the map, as a stranger would find it: doors are shut, and secret ones are wall."""
    scene_sight = campaign.sight(scene_id)
    walls = scene_sight.walls
    drawn = walls.of_kind(*("door",) if scene_sight.scene.picture else ("wall", "window", *DOORS))
    sketches = tuple(each for each in _sketches(campaign, scene_id) if each.public)
    return Lines(np.column_stack([walls.ends, _seeming(walls)])[drawn], sketches)


def _seeming(walls: WallMap) -> NDArray[np.intp]:
    plain = np.where(walls.of_kind("window"), STYLES.index("window"), STYLES.index("wall"))
    return np.where(walls.of_kind("door"), STYLES.index("door"), plain)


def _sketches(campaign: Campaign, scene_id: int) -> tuple[Sketch, ...]:
    drawings = campaign.find(Drawing, scene_id=scene_id)
    return campaign.sight(scene_id).latest(
        "sketches", (drawings,), lambda: tuple(map(sketch_of, drawings))
    )


def sketch_of(each: Drawing) -> Sketch:
    return Sketch(each.kind, each.points, each.color, each.width, each.public, each.text)


def players_lines(
    campaign: Campaign, scene_id: int, cover: FogMask, sees: Callable[[Floats], Mask]
) -> Lines:
    """A closed secret door is wall, a locked door a closed one, and no door moves out of sight."""
    scene_sight = campaign.sight(scene_id)
    walls = scene_sight.walls
    scene = scene_sight.scene
    doors = np.flatnonzero(walls.of_kind(*DOORS))
    a = walls.ends[doors, :2]
    b = walls.ends[doors, 2:]
    aside = (b - a)[:, ::-1] * (1, -1)
    aside *= scene.grid.cell / 10 / (np.hypot(*aside.T)[:, None] + 1e-300)
    sides = sees(np.vstack([(a + b) / 2 + aside, (a + b) / 2 - aside]))
    watched = np.zeros(len(walls.walls), bool)
    watched[doors] = sides.reshape(2, -1).any(axis=0)
    opened = watched & walls.opened
    styles = _seeming(walls)
    styles[opened] = STYLES.index("open door")
    sketches = tuple(each for each in _sketches(campaign, scene_id) if each.public)
    if scene.picture:
        drawn = (opened | (watched & walls.of_kind("door"))) & scene.sight
        return Lines(np.column_stack([walls.ends[drawn], styles[drawn]]), sketches)
    which, ends = scene_sight.latest(
        "stretches", (walls, cover), lambda: _stretches(walls, cover, scene.grid.cell)
    )
    return Lines(np.column_stack([ends, styles[which]]), sketches)


def _stretches(walls: WallMap, cover: FogMask, cell: float) -> tuple[NDArray[np.intp], Floats]:
    """The parts of walls that have shown ground beside them, and the wall of each.

    The ground must be deeper than a sliver, or a hidden room's walls would stick out as stubs.
    It must also come up to the wall, or one that lies just behind another would be drawn.
    """
    drawable = walls.of_kind("wall", "window", *DOORS)
    near = np.flatnonzero(walls.in_box(cover.open_box or (0, 0, -1, -1)) & drawable)
    a = walls.ends[near, :2]
    b = walls.ends[near, 2:]
    along = (b - a) / (np.hypot(*(b - a).T)[:, None] + 1e-300)
    along *= np.where(along @ (1, 1e-6) < 0, -1, 1)[:, None]
    # Samples are laid from the scene's corner, so where a wall is split makes no difference.
    first, last = np.sort([(a * along).sum(axis=1), (b * along).sum(axis=1)], axis=0)
    foot = a - along * (a * along).sum(axis=1)[:, None]
    spacing = cell / 20
    counts = (last // spacing - first // spacing).astype(np.intp) + 1
    wall, number = counted(np.minimum(counts, 100_000))
    at = ((first // spacing)[wall] + number + 0.5) * spacing
    points = foot[wall] + along[wall] * at[:, None]
    depth = SLIVER * cell + 1.5 * cover.step
    deep = along[wall] * depth
    beside = np.zeros(len(at), bool)
    for side in (along[wall, ::-1] * (1, -1), along[wall, ::-1] * (-1, 1)):
        close = np.flatnonzero(cover.shows(points + side * 0.75 * cover.step))
        ground = points[close] + side[close] * depth
        beside[close] |= cover.shows(ground + deep[close]) & cover.shows(ground - deep[close])
    joined = np.append(False, beside[1:] & beside[:-1] & (number[1:] > 0))
    starts = np.flatnonzero(beside & ~joined)
    ends = np.flatnonzero(beside & ~np.roll(joined, -1))
    wall = wall[starts]
    more = 1.5 * cover.step
    limits = np.maximum(at[starts] - more, first[wall]), np.minimum(at[ends] + more, last[wall])
    stretches = np.hstack([foot[wall] + along[wall] * each[:, None] for each in limits])
    # Rounded, or the parts of a split wall could fall on different pixels.
    return near[wall], stretches.round(6)
