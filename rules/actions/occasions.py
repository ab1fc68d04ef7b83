"""Which of a character's actions and items an occasion opens, as far as its sheet alone tells."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rules.errors import Refusal
from rules.numbers import Number
from rules.schema.actions import ActionSpec, Occasion, OccasionKind
from rules.schema.formulas import holds
from rules.schema.system import System
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values, applies


class Response(NamedTuple):
    """An action, and the item for it, with which a character could answer an occasion."""

    action: str
    item: str
    occasion: Occasion
    reach: Number | None  # in the game's unit; None is one cell


def params_with(spec: ActionSpec, item: str) -> dict[str, Any]:
    """Return the parameters that point an action at an item."""
    return {spec.item_param: [item]} if item and spec.item_param else {}


@lru_cache(maxsize=16)
def occasions_in(system: System) -> frozenset[OccasionKind]:
    """Return the kinds of occasion to which any of a game's actions answers."""
    return frozenset(each.on for spec in system.actions.values() for each in spec.occasions)


def has_opportunities(system: System) -> bool:
    """Return whether a game ever offers a fighter something, be it only a blow that was left."""
    return bool(occasions_in(system)) or any(each.aimed_loop for each in system.actions.values())


@lru_cache(maxsize=4096)  # the lab asks about the same sheets over and over
def responses_of(sheet: Sheet, on: str) -> tuple[Response, ...]:
    """Return all that a character has for an occasion. A broken formula gives nothing."""
    found = []
    for action, spec in sheet.game.system.actions.items():
        for occasion in spec.occasions:
            if occasion.on == on and applies(spec.when, sheet):
                found += _responses(sheet, action, spec, occasion)
    return tuple(found)


def _responses(sheet: Sheet, action: str, spec: ActionSpec, occasion: Occasion) -> list[Response]:
    try:
        return [
            Response(
                action, name, occasion, occasion.reach.number(means) if occasion.reach else None
            )
            for name, means in _means(sheet, spec)
            if holds(occasion.where, means)
        ]
    except Refusal:
        return []


def _means(sheet: Sheet, spec: ActionSpec) -> Iterator[tuple[str, Values]]:
    """Yield each item that an action can pick, or its stand-in, or the sheet if it takes none."""
    if not spec.item_param:
        yield "", sheet
        return
    param = spec.params[spec.item_param]
    items = [each for each in sheet.items(param.of) if holds(param.where, each)]
    yield from ((each.name, each) for each in items)
    if not items and param.default is not None:
        yield "", Values(sheet.specs[param.of].fields, param.default, {"owner": sheet})
