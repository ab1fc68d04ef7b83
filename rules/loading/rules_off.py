"""A stand-in for a game whose file cannot be played: its sheets, and none of its rules."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_args

import msgspec

from rules.loading.shape import convert
from rules.schema.conditions import Condition
from rules.schema.fields import Field, FieldType
from rules.schema.outline import ConditionOutline, FieldOutline, GameOutline
from rules.schema.system import Section, SharedSheet, System
from rules.schema.turns import Turns
from rules.sheets.fields import NUMERIC, fits
from rules.sheets.sheet import Game, Identity, Sheet

_HIT_POINTS = {
    "hp": convert({"label": "Hit points", "start": "@max_hp"}, Field),
    "max_hp": convert({"label": "Maximum", "default": 10}, Field),
}
_SHEET_TYPES = set(get_args(FieldType)) - {"item", "items", "preset"}


def without_rules(game_id: str, outline: GameOutline) -> System:
    """Return a game with the outline's fields and no actions.

    A formula is kept as long as it can still be worked out, so that sheets read as they did.
    """
    fields = _readable_fields(outline.fields)
    # Where the outline is lost, nothing says that the game had none.
    hit_points = _HIT_POINTS if "hp" in outline.fields or not outline.fields else {}
    while True:
        for key, field in hit_points.items():
            if key not in fields or fields[key].type not in NUMERIC:
                fields[key] = field
        system = _system_with(game_id, outline, fields)
        blank = Sheet(Game(system), Identity(0, ""), {})
        broken = [key for key in fields if blank.value(key) is None]
        if not broken:
            return system
        fields = {key: field for key, field in fields.items() if key not in broken}


def _system_with(game_id: str, outline: GameOutline, fields: dict[str, Field]) -> System:
    """Return a game of these fields, with a plain sheet and a d20 for initiative."""
    lists = [key for key, field in fields.items() if field.type == "list"]
    others = [key for key in fields if key not in (*lists, *_HIT_POINTS)]
    sections = [
        Section(style="tiles", columns=2, fields=[key for key in _HIT_POINTS if key in fields]),
        Section(style="conditions"),
        Section(fields=others),
    ]
    sections += [Section(tab="Items", fields=[key]) for key in lists]
    return System(
        id=game_id,
        name=f"{outline.name or game_id}, rules off",
        turns=convert({"initiative": "d20"}, Turns),
        fields=fields,
        sheet=sections,
        shared=SharedSheet(
            name=outline.shared.name or SharedSheet().name,
            secret=True,  # the outline does not say
            fields=_readable_fields(outline.shared.fields),
        ),
        house_rules=_readable_fields(outline.house_rules),
        conditions={key: _inert_condition(key, each) for key, each in outline.conditions.items()},
    )


def _inert_condition(key: str, outline: ConditionOutline) -> Condition:
    """Return a condition that does nothing, except that the dead stay dead."""
    data: dict[str, Any] = {"label": outline.label or key}
    if outline.out:
        with suppress(msgspec.ValidationError):
            dead: Condition = convert(data | {"out": True, "when": outline.when}, Condition)
            return dead
    return Condition(**data)


def _readable_fields(outlines: Mapping[str, FieldOutline]) -> dict[str, Field]:
    fields = {key: _readable_field(key, outline) for key, outline in outlines.items()}
    return {key: field for key, field in fields.items() if field}


def _readable_field(key: str, outline: FieldOutline) -> Field | None:
    """Return the field that an outline describes, or None if this version cannot read it."""
    data: dict[str, Any] = msgspec.to_builtins(outline) | {"label": outline.label or key}
    data.pop("fields", None)
    try:
        field: Field = convert(data, Field)
    except msgspec.ValidationError:
        return None
    default_fits = field.default is None or fits(field, field.default)
    if field.type not in _SHEET_TYPES or not default_fits:
        return None
    if field.type != "list":
        return field
    of_items = {"name": Field(label="Name", type="text")} | _readable_fields(outline.fields)
    return msgspec.structs.replace(field, fields=of_items)
