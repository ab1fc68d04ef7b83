"""A field's value in words, for a sheet that is only read."""

from rules.dice.values import show_value
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.values import Values, applies, item_summary


def field_text(system: System, values: Values, key: str) -> str:
    """Return a value as it is written, or its word if the field has one for it."""
    spec = values.specs[key]
    value = values.value(key)
    if value is None:
        return ""
    if spec.type == "flag":
        return "yes" if value else "no"
    text = show_value(value)
    return spec.words.get(text) or (system.choice_label(text) if spec.type == "choice" else text)


def filled_keys(item: Values) -> list[str]:
    """Return the keys of an item's shown fields that hold something, but its name and its boxes."""
    return [
        key
        for key, part in item.specs.items()
        if key != "name" and not part.style and applies(part.show, item)
        if show_value(item.value(key) or "") not in ("", "0")  # as dice are until they are typed
    ]


def item_line(system: System, spec: Field, item: Values) -> str:
    """Return an item's summary, or else its filled fields in one line."""
    return item_summary(spec, item) or " · ".join(
        f"{item.label(key)}: {field_text(system, item, key)}" for key in filled_keys(item)
    )
