"""Checks that the keys of an action's area fit together."""

from collections.abc import Iterator

from rules.actions.shapes import NO_SHAPE, SHAPE_KINDS, unknown_shape
from rules.dice.nodes import Literal, bare
from rules.loading.lines import Fault, Path
from rules.schema.actions import ActionSpec


def area_faults(action: ActionSpec, path: Path) -> Iterator[Fault]:
    """Yield what is wrong with an action's shape, or with the keys that only a shape has."""
    area = action.area
    here = (*path, "area")
    if area is None:
        return
    if area.shape is None:
        for key in area.measures.keys() - {"radius"}:
            yield Fault(
                (*here, key), f"Only an area with a shape has “{key}”. Add shape = \"'sphere'\"."
            )
        return
    named = bare(area.shape.tree)
    if isinstance(named, Literal) and str(named.value).lower() not in (*SHAPE_KINDS, *NO_SHAPE):
        yield Fault((*here, "shape"), unknown_shape(str(named.value)))
    if area.size is None:
        yield Fault((*here, "shape"), "A shape needs a size: its radius, its side or its length.")
    if area.party or not area.struck:
        message = "A shape strikes those who are in it, so it goes with no “party” or “struck”."
        yield Fault((*here, "shape"), message)
    if action.target not in ("required", "optional"):
        message = 'Those in a shape are its targets. Give the action target = "required".'
        yield Fault((*here, "shape"), message)
