"""What a system file has for a value that is typed into a form."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

from rules.errors import Refusal
from rules.schema.fields import Field
from rules.sheets.fields import read_field, read_number

_FLAGS = {"yes": True, "true": True, "no": False, "false": False}


def field_value(field: Field, text: str) -> Any:
    """Return a value for a field, or None for no text. Refuse one that it cannot have."""
    if not text.strip():
        return None
    value = read_field(field, text)
    is_decimal = field.type == "number" and isinstance(value, str) and "/" not in text
    return float(Fraction(value)) if is_decimal else value


def cell_value(text: str) -> bool | int | float | str:
    """Return a table's cell as a yes or no, or as a number, if it reads as one."""
    if "/" not in text:
        with suppress(Refusal):
            number = read_number(text, "", whole=False)
            return int(number) if number.denominator == 1 else float(number)
    return _FLAGS.get(text.casefold(), text)
