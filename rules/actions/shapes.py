"""The shape that an action's area has, before it is placed anywhere."""

from typing import Literal, NamedTuple, get_args

from rules.dice.values import Scope, is_true, show_value
from rules.errors import Refusal
from rules.numbers import Number, listed
from rules.schema.actions import Area
from rules.schema.formulas import Formula

ShapeKind = Literal["sphere", "cylinder", "cube", "cone", "line", "burst"]
SHAPE_KINDS: tuple[ShapeKind, ...] = get_args(ShapeKind)
NO_SHAPE = ("none", "", "0")
_ROUND: tuple[ShapeKind, ...] = ("sphere", "cylinder", "burst")
_LARGEST = 2000  # cells, which is more than any map has


class Shape(NamedTuple):
    """An area's shape. Its lengths are in cells."""

    kind: ShapeKind
    size: float  # a radius, a cube's side, or a length
    width: float = 1  # of a line
    from_actor: bool = False
    range: float = 0  # how far from the actor it can be placed; 0 for any distance
    through_walls: bool = False
    spares_allies: bool = False

    @property
    def is_round(self) -> bool:
        return self.kind in _ROUND

    @property
    def surrounds_actor(self) -> bool:
        """Whether it has only one place, so that there is nothing to aim."""
        return self.from_actor and self.is_round

    @property
    def can_be_turned(self) -> bool:
        """Whether it has a direction that does not follow from its place."""
        return self.kind in ("line", "cone") and not self.from_actor

    @property
    def reach(self) -> float:
        """The greatest distance at which it can strike someone, or 0 if there is none."""
        if self.from_actor:
            return self.size
        return self.range and self.range + self.size


def shape_of(area: Area | None, scope: Scope, span: Number) -> Shape | None:
    """Return the shape that an area's formulas give, if any. `span` is the length of a cell."""
    if area is None or area.shape is None:
        return None

    def cells(length: Formula | None) -> float:
        return min(_LARGEST, max(0, float(length.number(scope) / span))) if length else 0

    kind = show_value(area.shape.value(scope)).strip().lower()
    if kind in NO_SHAPE:
        return None
    if kind not in SHAPE_KINDS:
        raise Refusal(unknown_shape(kind))
    if not (size := cells(area.size)):
        return None
    return Shape(
        kind,
        size,
        width=max(1, cells(area.width)),  # any thinner, and it would pass between creatures
        from_actor=area.from_actor is not None and is_true(area.from_actor.value(scope)),
        range=cells(area.range),
        through_walls=area.through_walls,
        spares_allies=area.spares_allies is not None and is_true(area.spares_allies.value(scope)),
    )


def unknown_shape(name: str) -> str:
    return f"“{name[:40]}” is no shape. An area is a {listed(SHAPE_KINDS, 'or')}, or else none."
