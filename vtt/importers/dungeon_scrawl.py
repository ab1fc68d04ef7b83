"""Makes a map of a Dungeon Scrawl file, which has no picture, so one is drawn."""

import re
from dataclasses import replace

import numpy as np

from rules.errors import Refusal
from rules.numbers import plural
from vtt.geometry.grid import Grid, Point, Segment
from vtt.geometry.rasters import Floats
from vtt.importers.draft import Draft, DraftNote, DraftWall
from vtt.importers.floor_plan import MOST_CELLS
from vtt.importers.scrawl_art import draw_scrawl
from vtt.importers.scrawl_file import Door, Scrawl, is_secret, read_scrawl
from vtt.importers.scrawl_walls import (
    edges_of,
    is_inside,
    outlines_of,
    rounded,
    smoothed,
    span_at,
    span_of,
    walls_of,
    with_doorway,
)
from vtt.importers.stonework import cell_for
from vtt.text.markdown import plain_in_markdown

MOST_OBJECTS = 5000  # layers, doors, images and labels
_DOOR_IMAGE = re.compile(r"(?<![a-z])(?<!trap[ _-])doors?(?![a-z])", re.IGNORECASE)
_SECRET_DOOR_LABEL = re.compile(r"S|\$|(?i:secret door)")
_GM_IMAGE = re.compile(r"(?<![a-z])(trap|secret|hidden|concealed)|^(number|letter)_", re.IGNORECASE)
_SAME_DOOR = 0.55  # cells from a door's middle, within which a sign is about that door


def draft_from_dungeon_scrawl(name: str, data: bytes) -> Draft:
    """Return a Dungeon Scrawl file as a drawn map, with its labels as the GM's notes."""
    scrawl = read_scrawl(data)
    if len([*scrawl.layers, *scrawl.doors, *scrawl.stamps, *scrawl.labels]) > MOST_OBJECTS:
        raise Refusal(f"it has over {MOST_OBJECTS:,} layers, doors, images and labels")
    columns, rows = _move_onto_picture(scrawl)
    walls = walls_of(scrawl.layers)
    doors = _doors_of(scrawl, walls)
    _take_gm_images_as_labels(scrawl)
    spans = []
    for span, secret in doors:
        walls, fitted = with_doorway(walls, span)
        spans.append((fitted, secret))
    segments: list[Segment] = [((x1, y1), (x2, y2)) for x1, y1, x2, y2 in walls.tolist()]
    false_walls = [span for span, secret in spans if secret]
    picture, unread = draw_scrawl(scrawl, segments + false_walls, columns, rows)
    cell = cell_for(columns, rows)

    def place(point: Point) -> Point:
        return round(point[0] * cell, 4), round(point[1] * cell, 4)

    def pin(point: Point) -> Point:
        """Return where a label is pinned: one beside the drawing, such as a title, at its edge."""
        return place((min(max(point[0], 0.5), columns - 0.5), min(max(point[1], 0.5), rows - 0.5)))

    grid = Grid(cell, kind="square" if scrawl.square else "none", drawn=False)
    draft = Draft(name, picture.width, picture.height, grid, picture)
    draft.walls = [DraftWall(place(a), place(b)) for a, b in segments]
    draft.walls += [
        DraftWall(place(a), place(b), "secret_door" if secret else "door", door=number)
        for number, ((a, b), secret) in enumerate(spans)
    ]
    draft.notes = [
        DraftNote(text.splitlines()[0][:60], _as_note(text), pin(at)) for text, at in scrawl.labels
    ]
    draft.remarks += _remarks(scrawl)
    draft.remark_left_out(scrawl.left_out, "since only the plan on the open page is read")
    draft.remark_left_out({"image": unread}, "being missing, damaged or too large")
    return draft


def _move_onto_picture(scrawl: Scrawl) -> tuple[int, int]:
    """Smooth a drawing and move it by whole cells, to leave a cell of rock all round.

    Return the picture's columns and rows.
    """
    drawn = [line for layer in scrawl.layers for line in (*outlines_of(layer), *layer.lines)]
    drawn += (stamp.corners for stamp in scrawl.stamps)
    if not drawn:
        raise Refusal("it has no floor, walls or images that show")
    drawn += (door.points for door in scrawl.doors)
    points = rounded(np.vstack(drawn))
    corner = np.floor(points.min(axis=0)) - 1
    size = np.ceil(points.max(axis=0)) + 1 - corner
    if size.max() > MOST_CELLS:
        raise Refusal(f"it is over {MOST_CELLS} cells on a side")
    for layer in scrawl.layers:
        layer.polygons = [[smoothed(ring - corner) for ring in rings] for rings in layer.polygons]
        layer.lines = [smoothed(line - corner) for line in layer.lines]
    shift = np.array([[1, 0, -corner[0]], [0, 1, -corner[1]], [0, 0, 1]])
    left, top = corner.tolist()
    scrawl.doors = [Door(door.points - corner, door.secret) for door in scrawl.doors]
    scrawl.stairs = [line - corner for line in scrawl.stairs]
    scrawl.stamps = [replace(stamp, matrix=shift @ stamp.matrix) for stamp in scrawl.stamps]
    scrawl.labels = [(text, (x - left, y - top)) for text, (x, y) in scrawl.labels]
    return int(size[0]), int(size[1])


def _doors_of(scrawl: Scrawl, walls: Floats) -> list[tuple[Segment, bool]]:
    """Return each door and whether it is secret. The signs that became doors leave the drawing.

    The door tool has no secret kind, so GMs mark those with an S, or with an image.
    """
    spans = {span_of(door.points): False for door in scrawl.doors}  # one for doors on one spot
    spans.update({span_of(door.points): True for door in scrawl.doors if door.secret})
    spans = {(a, b): secret for (a, b), secret in spans.items() if a != b}

    def becomes_a_door(sign: Point, secret: bool) -> bool:
        near = (each for each in spans if np.hypot(*(np.mean(each, axis=0) - sign)) < _SAME_DOOR)
        span = next(near, None) or span_at(sign, walls)
        if span:
            spans[span] = secret or spans.get(span, False)
        return span is not None

    scrawl.stamps = [
        stamp
        for stamp in scrawl.stamps
        if not (
            _DOOR_IMAGE.search(stamp.name) and becomes_a_door(stamp.middle, is_secret(stamp.name))
        )
    ]
    scrawl.labels = [
        (text, at)
        for text, at in scrawl.labels
        if not (_SECRET_DOOR_LABEL.fullmatch(text) and becomes_a_door(at, True))
    ]
    return list(spans.items())


def _take_gm_images_as_labels(scrawl: Scrawl) -> None:
    """Keep traps and room numbers out of the picture, which the players see."""
    for stamp in scrawl.stamps:
        if _GM_IMAGE.search(stamp.name):
            scrawl.labels.append(
                (re.sub(r"^(number|letter)_0?", "Room ", stamp.name), stamp.middle)
            )
    scrawl.stamps = [stamp for stamp in scrawl.stamps if not _GM_IMAGE.search(stamp.name)]


def _as_note(text: str) -> str:
    return "\n\n".join(plain_in_markdown(line) for line in text.splitlines() if line.strip())


def _remarks(scrawl: Scrawl) -> list[str]:
    remarks = []
    if stacked := _shapes_on_other_floor(scrawl):
        remarks.append(
            f"walls stand round {plural(stacked, 'shape')} on another layer’s floor, as drawn."
            " Press W to remove any that is only a step or a pit"
        )
    if scrawl.first_version:
        remarks.append(
            "the first version of Dungeon Scrawl keeps doors and stairs only as part of the walls,"
            " so press W to put its doors in"
        )
    if scrawl.isometric:
        remarks.append("it is isometric, and is drawn here from above")
    if not scrawl.square:
        remarks.append("its grid is not square, so nothing snaps; Scene > Grid can give it one")
    return remarks


def _shapes_on_other_floor(scrawl: Scrawl) -> int:
    """Return how many walled polygons have their middle on the floor of a lower layer."""
    count = 0
    under: list[Floats] = []
    for layer in scrawl.layers:
        if layer.walled and not layer.water:
            middles = (rings[0].mean(axis=0) for rings in layer.polygons)
            count += sum(any(is_inside(middle, floor) for floor in under) for middle in middles)
        under.append(edges_of(outlines_of(layer)))
    return count
