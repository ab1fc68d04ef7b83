"""Where two lists of drawings paint differently. As the fog recedes, only strokes' ends grow."""

from collections.abc import Hashable, Iterable, Sequence, Set
from functools import lru_cache
from typing import TypeVar

from PySide6.QtCore import QRectF

from ui.render.drawing_art import pieces_of
from vtt.drawables.values import Sketch

T = TypeVar("T", bound=Hashable)


@lru_cache(maxsize=64)
def changed_boxes(old: tuple[Sketch, ...], new: tuple[Sketch, ...]) -> list[QRectF]:
    """Return boxes, in the scene's pixels, outside which the two paint the same."""
    shared = _shared(old, new)
    old_pieces, old_boxes = _other_pieces(old, shared)
    new_pieces, new_boxes = _other_pieces(new, shared)
    same = _shared(old_pieces, new_pieces)
    return [box for piece, box in (old_boxes | new_boxes).items() if piece not in same]


def _shared(old: Sequence[T], new: Sequence[T]) -> Set[T]:
    """Return what is in both, or nothing unless it is in the same order."""
    shared = set(old).intersection(new)
    in_old, in_new = ([each for each in side if each in shared] for side in (old, new))
    return shared if in_old == in_new else set()


def _other_pieces(
    sketches: Iterable[Sketch], shared: Set[Sketch]
) -> tuple[list[Hashable], dict[Hashable, QRectF]]:
    """Return the pieces of the sketches that are not shared, in order, and the box of each.

    A piece is told apart by how many shared sketches lie under it, too.
    """
    pieces: list[Hashable] = []
    boxes: dict[Hashable, QRectF] = {}
    under = 0
    for sketch in sketches:
        if sketch in shared:
            under += 1
            continue
        for look, box in pieces_of(sketch):
            pieces.append((under, look))
            boxes[under, look] = box
    return pieces, boxes
