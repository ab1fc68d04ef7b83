"""What the GM tells the tracer, and what comes of it. The window starts without the tracer."""

from dataclasses import dataclass

from rules.errors import Refusal
from vtt.geometry.grid import Point, Segment
from vtt.records.scenes import Scene

SHORTEST_SAMPLE = 0.25  # cells
MOST_TIGHTNESS = 4  # either way


@dataclass(frozen=True)
class Sample:
    """A drag along a bit of wall. The tighter it is, the more like it a wall must look."""

    start: Point
    end: Point
    tightness: int = 0


@dataclass(frozen=True)
class NotHere:
    """A box, by two opposite corners, in which what has been traced is no wall."""

    start: Point
    end: Point


@dataclass(frozen=True)
class NotThis:
    """One traced segment that is no wall."""

    segment: Segment


Instruction = Sample | NotHere | NotThis


@dataclass(frozen=True)
class Trace:
    """What some instructions come to."""

    segments: tuple[Segment, ...] = ()  # the walls to add
    fruitless: tuple[Sample, ...] = ()  # the samples along which nothing stands out


def check_has_picture(scene: Scene) -> None:
    """Refuse a scene that has nothing to trace."""
    if scene.stage:
        raise Refusal(f"{scene.name} is a stage, which has no walls.")
    if not scene.picture:
        raise Refusal(f"{scene.name} has no picture to trace walls from.")


def check_sample(scene: Scene, sample: Sample) -> None:
    """Refuse a sample that is too short to learn from, or that is off the map."""
    check_has_picture(scene)
    cell = scene.grid.cell
    if abs(complex(*sample.end) - complex(*sample.start)) < SHORTEST_SAMPLE * cell:
        raise Refusal("That sample is too short. Take a cell or two along a wall.")
    for x, y in (sample.start, sample.end):
        if max(-x, -y, x - scene.width, y - scene.height) > cell / 2:
            columns, rows = scene.grid.in_cells((scene.width, scene.height))
            raise Refusal(f"That sample is off the map, which is {columns:g} by {rows:g} cells.")


def have_one_layout(one: Scene, other: Scene) -> bool:
    """Return whether two records are of the same scene, with the same picture, size and cells."""
    return _layout_of(one) == _layout_of(other)


def _layout_of(scene: Scene) -> tuple[object, ...]:
    grid = scene.grid
    return scene.id, scene.picture, scene.width, scene.height, grid.cell, grid.x, grid.y, grid.kind
