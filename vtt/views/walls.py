"""Which walls and drawings each window draws, and as what."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask
from vtt.drawables.gm import PrivateSketch
from vtt.drawables.values import STYLES, Lines, Sketch
from vtt.geometry.rasters import Floats, Mask, counted
from vtt.records.scenes import Drawing, Scene, Wall, WallKind
from vtt.secrecy.visibility import in_view, what_decides_view
from vtt.sight.scene_sight import SLIVER, SceneSight
from vtt.sight.walls import DOORS, KINDS, WallMap
from vtt.text.note_markup import without_secrets
from vtt.views.zones import gm_zones

_WALL = STYLES.index("wall")
_WINDOW = STYLES.index("window")
_OPEN_DOOR = STYLES.index("open door")
# Those that the players see on a drawn map.
_DRAWN_KINDS: tuple[WallKind, ...] = ("wall", "window", "terrain", *DOORS)
# The place in `STYLES` of each kind of wall when shut, open, locked and barred.
_BY_STATE = np.array(
    [
        [STYLES.index(f"{state}{kind}" if kind in DOORS else kind) for kind in KINDS]
        for state in ("", "open ", "locked ", "barred ")
    ]
)


def gm_lines(campaign: Campaign, scene_id: int, all_of_them: bool) -> Lines:
    """Return the walls, drawings and zones on the GM's map.

    A picture has its own walls, so only the doors go over it, unless `all_of_them` are wanted.
    """
    scene_sight = campaign.sight(scene_id)
    build_rows = partial(gm_walls, scene_sight.scene, scene_sight.walls, all_of_them)
    rows = scene_sight.cached("gm walls", (scene_sight.walls, all_of_them), build_rows)
    drawings = campaign.find(Drawing, scene_id=scene_id)
    sketches = scene_sight.cached("sketches", (drawings,), lambda: tuple(map(sketch_of, drawings)))
    return Lines(rows, sketches, gm_zones(campaign, scene_id))


def gm_walls(scene: Scene, walls: WallMap, all_of_them: bool) -> Floats:
    """Return the walls of `gm_lines`, as rows for `Lines`."""
    shown = np.ones(len(walls.ends), bool)
    if not all_of_them:
        shown = walls.of_kind(*DOORS) if scene.picture else ~walls.of_kind("cut")
    states = np.where(walls.barred, 3, np.where(walls.locked, 2, walls.opened))[shown]
    return np.vstack(
        [
            np.column_stack([walls.ends[shown], _BY_STATE[states, walls.kinds[shown]]]),
            _marks(walls.ends[shown & walls.see_through & ~walls.opened], "see-through"),
            _marks(walls.ends[shown & walls.one_way], "one-way"),
        ]
    )


def _marks(ends: Floats, style: str) -> Floats:
    return np.column_stack([ends, np.full(len(ends), STYLES.index(style))])


def sketch_of(drawing: Drawing) -> Sketch:
    """Return a drawing as the GM's map shows it."""
    kind = Sketch if drawing.public else PrivateSketch
    return kind(drawing.kind, drawing.points, drawing.color, drawing.width, drawing.text)


def public_sketches(campaign: Campaign, scene_id: int) -> tuple[Sketch, ...]:
    """Return a scene's public drawings, without any secret that is marked in their writing."""
    drawings = campaign.find(Drawing, scene_id=scene_id)

    def build() -> tuple[Sketch, ...]:
        return tuple(
            Sketch(each.kind, each.points, each.color, each.width, without_secrets(each.text))
            for each in drawings
            if each.public
        )

    return campaign.sight(scene_id).cached("public sketches", (drawings,), build)


def walls_without_secrets(scene_sight: SceneSight) -> Floats:
    """Return all the walls as a stranger would find them: doors shut, and secret ones as wall."""
    walls = scene_sight.walls
    drawn = walls.of_kind("door") if scene_sight.scene.picture else walls.of_kind(*_DRAWN_KINDS)
    return _shut_rows(walls)[drawn]


def players_walls(campaign: Campaign, scene: Scene, cover: FogMask) -> Floats:
    """Return the players' `walls_seen`. It is the same array until walls or sight change."""
    scene_sight = campaign.sight(scene.id)
    sight = what_decides_view(campaign, scene)
    build = partial(walls_seen, scene_sight, cover, partial(in_view, campaign, scene.id))
    return scene_sight.cached("players' walls", (scene_sight.walls, cover, *sight), build)


def walls_seen(scene_sight: SceneSight, cover: FogMask, sees: Callable[[Floats], Mask]) -> Floats:
    """Return the walls and doors that the players see, as rows for `Lines`.

    A closed secret door is wall, a locked door a closed one, and no door moves out of sight.
    """
    walls = scene_sight.walls
    scene = scene_sight.scene
    watched = _watched_among(walls, sees, scene.grid.cell)
    seen_open = watched & walls.opened
    if scene.picture:
        drawn = np.flatnonzero((seen_open | (watched & walls.of_kind("door"))) & scene.sight)
        styles = np.where(seen_open[drawn], _OPEN_DOOR, STYLES.index("door"))
        return _in_order(np.column_stack([_undirected(walls.ends[drawn]), styles]))
    return _stretches(scene_sight, cover, seen_open)


def walls_in_the_way(campaign: Campaign, scene: Scene, cover: FogMask) -> WallMap:
    """Return what the players take to stop a move: the walls on shown ground, as they look.

    On a drawn map those are the very lines that they see. A picture is taken to show the same.
    """
    scene_sight = campaign.sight(scene.id)
    walls = scene_sight.walls
    cell = scene.grid.cell

    def build() -> WallMap:
        watched = _watched_among(walls, partial(in_view, campaign, scene.id), cell)
        rows = _stretches(scene_sight, cover, watched & walls.opened)
        shut = [
            Wall(0, scene.id, x1, y1, x2, y2, "window" if style == _WINDOW else "wall")
            for x1, y1, x2, y2, style in rows.tolist()
            if style != _OPEN_DOOR
        ]
        return WallMap(shut, cell=cell)

    sight = what_decides_view(campaign, scene)
    return scene_sight.cached("walls in the way", (walls, cover, *sight), build)


def _watched_among(walls: WallMap, sees: Callable[[Floats], Mask], cell: float) -> Mask:
    """Return which of all the walls are doors that are seen."""
    doors = walls.of_kind(*DOORS)
    watched = np.zeros(len(doors), bool)
    watched[doors] = watched_doors(walls.ends[doors], sees, cell)
    return watched


def _stretches(scene_sight: SceneSight, cover: FogMask, seen_open: Mask) -> Floats:
    """Return the parts of walls that have shown ground beside them, as they look, as rows."""
    walls = scene_sight.walls
    scene = scene_sight.scene
    # A picture may paint a wall where there is only a curtain.
    kinds: tuple[WallKind, ...] = (*_DRAWN_KINDS, "curtain") if scene.picture else _DRAWN_KINDS
    # One result for each set of doors that are seen open, for as long as walls and fog last.
    known = scene_sight.cached("stretches", (walls, cover, scene.picture), dict[bytes, Floats])
    key = np.flatnonzero(seen_open).tobytes()
    if key not in known:
        rows = scene_sight.cached("shut walls", (walls,), partial(_shut_rows, walls)).copy()
        rows[seen_open, 4] = _OPEN_DOOR
        joined = _join(_join(rows[walls.of_kind(*kinds)], _WALL), _WINDOW)
        known[key] = _in_order(_shown_stretches(joined, cover, scene.grid.cell))
    return known[key]


def _shut_rows(walls: WallMap) -> Floats:
    """Return every wall as it looks when shut, as rows for `Lines`."""
    return np.column_stack([_undirected(walls.ends), _apparent_styles(walls)])


def _apparent_styles(walls: WallMap) -> NDArray[np.intp]:
    """Return what each wall looks like when shut. A see-through secret door is a window."""
    styles = np.full(len(walls.ends), _WALL)
    styles[walls.of_kind("window") | walls.see_through] = _WINDOW
    styles[walls.of_kind("terrain")] = STYLES.index("terrain")
    styles[walls.of_kind("door")] = STYLES.index("door")
    return styles


def _undirected(ends: Floats) -> Floats:
    """Return the walls' ends, the leftmost first, since their order tells which way one passes."""
    x1, y1, x2, y2 = ends.T
    backwards = (x1 > x2) | ((x1 == x2) & (y1 > y2))
    return np.where(backwards[:, None], ends[:, [2, 3, 0, 1]], ends)


def watched_doors(ends: Floats, sees: Callable[[Floats], Mask], cell: float) -> Mask:
    """Return which of the doors with these ends are seen from at least one side."""
    middles = (ends[:, :2] + ends[:, 2:]) / 2
    aside = _directions(ends)[:, ::-1] * (1, -1) * cell / 10
    seen = sees(np.vstack([middles + aside, middles - aside]))
    return np.asarray(seen.reshape(2, -1).any(axis=0))


def _in_order(rows: Floats) -> Floats:
    """Return rows sorted by place, since the order in which walls were made tells of secrets."""
    return rows[np.lexsort(rows.T[::-1])]


def _directions(rows: Floats) -> Floats:
    """Return a unit vector along each wall, the same whichever end it was drawn from."""
    vectors = rows[:, 2:4] - rows[:, :2]
    along = vectors / (np.hypot(*vectors.T)[:, None] + 1e-300)
    return np.asarray(along * np.where(along @ (1, 1e-6) < 0, -1, 1)[:, None])


def _spans(rows: Floats, along: Floats) -> Floats:
    """Return how far from the scene's corner each wall starts, and ends, in its own direction."""
    return np.sort([(rows[:, :2] * along).sum(axis=1), (rows[:, 2:4] * along).sum(axis=1)], axis=0)


def _feet(rows: Floats, along: Floats) -> Floats:
    """Return the point on each wall's line that is nearest to the scene's corner."""
    return np.asarray(rows[:, :2] - along * (rows[:, :2] * along).sum(axis=1)[:, None])


def _join(rows: Floats, style: int) -> Floats:
    """Make one of the walls of a style that run on in a line: a joint gives a secret door away."""
    plain = rows[rows[:, 4] == style]
    if len(plain) < 2:
        return rows
    along = _directions(plain)
    feet = _feet(plain, along)
    first, last = _spans(plain, along)
    lines = np.hstack([along.round(6), feet.round(2)])
    order = np.lexsort([first, *lines.T])
    along, feet, first, last, lines = (each[order] for each in (along, feet, first, last, lines))
    # Each line is moved clear of the one before, so that one running maximum serves them all.
    line_number = np.append(0, (lines[1:] != lines[:-1]).any(axis=1).cumsum())
    shift = line_number * (last.max() - first.min() + 1)
    reached = np.maximum.accumulate(last + shift)
    starts = np.flatnonzero(np.append(True, (first + shift)[1:] > reached[:-1] + 1e-3))
    limits = first[starts], np.maximum.reduceat(last, starts)
    ends = [feet[starts] + along[starts] * each[:, None] for each in limits]
    joined = np.column_stack([*ends, np.full(len(starts), style)])
    return np.vstack([joined, rows[rows[:, 4] != style]])


def _shown_stretches(rows: Floats, cover: FogMask, cell: float) -> Floats:
    """Return the parts of the walls that have shown ground beside them."""
    if cover.open_box is None:
        return rows[:0]
    left, top, right, bottom = cover.open_box
    xs, ys = rows[:, 0:4:2], rows[:, 1:4:2]
    in_box = (xs.max(axis=1) >= left) & (xs.min(axis=1) <= right)
    in_box &= (ys.max(axis=1) >= top) & (ys.min(axis=1) <= bottom)
    rows = rows[in_box]
    along = _directions(rows)
    feet = _feet(rows, along)
    first, last = _spans(rows, along)

    # Samples are laid from the scene's corner, so where a wall starts makes no difference.
    spacing = cell / 20
    box_corners = along @ np.array([(left, left, right, right), (top, bottom, top, bottom)])
    first_sample = np.maximum(first, box_corners.min(axis=1) - cell) // spacing
    last_sample = np.minimum(last, box_corners.max(axis=1) + cell) // spacing
    wall, number = counted(np.clip(last_sample - first_sample + 1, 0, 100_000).astype(np.intp))
    at = (first_sample[wall] + number + 0.5) * spacing
    beside = _has_ground_beside(feet[wall] + along[wall] * at[:, None], along[wall], cover, cell)

    continues = np.append(False, beside[1:] & beside[:-1] & (number[1:] > 0))
    starts = np.flatnonzero(beside & ~continues)
    stops = np.flatnonzero(beside & ~np.roll(continues, -1))
    wall = wall[starts]
    more = 1.5 * cover.step
    limits = np.maximum(at[starts] - more, first[wall]), np.minimum(at[stops] + more, last[wall])
    ends = np.hstack([feet[wall] + along[wall] * each[:, None] for each in limits])
    # Rounded, and without minus zero, so that a joined wall and a whole one come out the same.
    return np.column_stack([ends.round(6) + 0.0, rows[wall, 4]])


def _has_ground_beside(points: Floats, along: Floats, cover: FogMask, cell: float) -> Mask:
    """Return which points on walls have shown ground on either side.

    The ground must be deeper than a sliver, or a hidden room's walls would stick out as stubs.
    It must also come up to the wall, or one that lies just behind another would be drawn.
    """
    depth = SLIVER * cell + 1.5 * cover.step
    beside = np.zeros(len(points), bool)
    for side in (along[:, ::-1] * (1, -1), along[:, ::-1] * (-1, 1)):
        close = np.flatnonzero(cover.shows(points + side * 0.75 * cover.step))
        ground = points[close] + side[close] * depth
        onward = along[close] * depth
        beside[close] |= cover.shows(ground + onward) & cover.shows(ground - onward)
    return beside
