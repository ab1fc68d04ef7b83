"""The values and lists of a player's own sheet, as a phone shows them."""

from collections.abc import Mapping
from contextlib import suppress

from rules.dice.nodes import Call, walk
from rules.dice.values import as_number, show_value
from rules.errors import Refusal
from rules.numbers import Number
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.field_texts import field_text, filled_keys
from rules.sheets.fields import NUMERIC
from rules.sheets.player_fields import limits_of, player_fields
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values, applies, item_summary
from vtt.drawables.phones.rolls import RollRef
from vtt.drawables.phones.sheet import (
    Gauge,
    ItemRef,
    Option,
    Preset,
    ShownItem,
    ShownList,
    ShownValue,
)
from vtt.text.note_markup import without_secrets

Rolls = Mapping[tuple[str, int | None], RollRef]  # by field, and by the place of an item
_PLAIN_FUNCTIONS = {"floor", "ceil", "round", "min", "max"}
_NAMED_BY = 60  # characters of an item's name that a request repeats


def shown_value(
    system: System, values: Values, key: str, by_player: bool, roll: RollRef | None = None
) -> ShownValue:
    """Return a single value of a sheet or of an item."""
    spec = values.specs[key]
    value = values.value(key)
    text = field_text(system, values, key)
    word = ""
    gauge = None
    if spec.type in NUMERIC and value is not None:
        text = show_value(value)
        word = spec.words.get(text, "")
        if spec.style or by_player:
            least, most = limits_of(values, key)
            gauge = Gauge(float(as_number(value)), _figure(least), _figure(most), spec.style)
    altered = values.altered(key) if isinstance(values, Sheet) else ""
    return ShownValue(
        key,
        spec.label,
        spec.type,
        text,
        word,
        help=tuple(
            filter(None, (without_secrets(spec.help).strip(), altered or _working(values, key)))
        ),
        gauge=gauge,
        roll=roll,
        by_player=by_player,
        options=options_of(system, spec) if by_player else (),
        is_set=spec.type == "flag" and bool(value),
        is_altered=bool(altered),
    )


def _working(values: Values, key: str) -> str:
    """Return how a derived number comes about, if that is plain arithmetic."""
    spec = values.specs[key]
    if spec.formula is None or spec.type not in NUMERIC or values.typed_over(key):
        return ""
    called = {node.name for node in walk(spec.formula.tree) if isinstance(node, Call)}
    return values.explain(key) if called <= _PLAIN_FUNCTIONS else ""


def options_of(system: System, spec: Field) -> tuple[Option, ...]:
    return tuple(
        Option(key, spec.words.get(key) or system.choice_label(key)) for key in spec.choices
    )


def shown_list(sheet: Sheet, key: str, rolls: Rolls) -> ShownList:
    spec = sheet.specs[key]
    by_player = player_fields(sheet.game.system).on_sheet(key)
    items = tuple(
        _shown_item(sheet, item_ref(key, place, item), item, rolls.get((key, place)))
        for place, item in enumerate(sheet.items(key))
    )
    presets = tuple(open_presets(spec)) if by_player else ()
    help_text = without_secrets(spec.help).strip()
    return ShownList(key, spec.label, help_text, items, by_player, presets, spec.stacks)


def item_ref(key: str, place: int, item: Values) -> ItemRef:
    return ItemRef(key, place, item.name[:_NAMED_BY])


def open_presets(spec: Field) -> dict[Preset, Mapping[str, object]]:
    """Return a list's ready-made items, less any whose whole name is a secret."""
    found: dict[Preset, Mapping[str, object]] = {}
    for stored in spec.presets:
        shelf = show_value(Values(spec.fields, stored, {}).value(spec.shelf) or "")
        if name := without_secrets(str(stored.get("name", ""))).strip():
            found.setdefault(Preset(name, without_secrets(shelf).strip()), stored)
    return found


def _shown_item(sheet: Sheet, ref: ItemRef, item: Values, roll: RollRef | None) -> ShownItem:
    system = sheet.game.system
    spec = sheet.specs[ref.list]
    fields = player_fields(system)
    values = {
        key: shown_value(system, item, key, fields.on_item(ref.list, key))
        for key, part in spec.fields.items()
        if (part.style or fields.on_item(ref.list, key)) and applies(part.show, item)
    }
    others = (key for key in filled_keys(item) if key not in values)
    details = tuple((item.label(key), field_text(system, item, key)) for key in others)
    summary = ""
    if not (spec.summary or spec.stacks):
        summary = " · ".join(f"{label}: {text}" for label, text in details)
    with suppress(Refusal):  # the GM's sheet says what is broken
        summary = item_summary(spec, item) or summary
    in_hand = bool(item.value(spec.held)) if spec.held and fields.on_sheet(ref.list) else None
    return ShownItem(ref, item.name, summary, tuple(values.values()), details, in_hand, roll)


def _figure(number: Number | None) -> float | None:
    return None if number is None else float(number)
