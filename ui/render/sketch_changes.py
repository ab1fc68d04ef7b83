"""Where two lists of drawings paint differently. As the fog recedes, only strokes' ends grow."""

from collections.abc import Hashable, Iterable, Sequence, Set
from functools import lru_cache
from typing import TypeVar

from PySide6.QtCore import QRectF

from ui.render.drawing_art import parts_of
from vtt.drawables.values import Sketch

T = TypeVar("T", bound=Hashable)


@lru_cache(maxsize=64)
def changed_boxes(old: tuple[Sketch, ...], new: tuple[Sketch, ...]) -> list[QRectF]:
    """Return boxes, in the scene's pixels, outside which the two paint the same."""
    shared = _shared(old, new)
    old_parts, old_boxes = _other_parts(old, shared)
    new_parts, new_boxes = _other_parts(new, shared)
    same = _shared(old_parts, new_parts)
    return [box for part, box in (old_boxes | new_boxes).items() if part not in same]


def _shared(old: Sequence[T], new: Sequence[T]) -> Set[T]:
    """Return what is in both, or nothing unless it is in the same order."""
    shared = set(old).intersection(new)
    in_old, in_new = ([each for each in side if each in shared] for side in (old, new))
    return shared if in_old == in_new else set()


def _other_parts(
    sketches: Iterable[Sketch], shared: Set[Sketch]
) -> tuple[list[Hashable], dict[Hashable, QRectF]]:
    """Return the parts of the sketches that are not shared, in order, and the box of each.

    A part is told apart by how many shared sketches lie under it, too.
    """
    parts: list[Hashable] = []
    boxes: dict[Hashable, QRectF] = {}
    under = 0
    for sketch in sketches:
        if sketch in shared:
            under += 1
            continue
        for look, box in parts_of(sketch):
            parts.append((under, look))
            boxes[under, look] = box
    return parts, boxes
