"""Converts a file's data to the classes of `rules.schema`, or says which keys do not fit.

msgspec's own error names neither the key at fault nor any fault after the first.
"""

import math
import re
import types
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from rules.dice.nodes import DiceError
from rules.errors import suggest
from rules.loading.lines import Fault, Path
from rules.numbers import listed
from rules.schema.formulas import Formula, TextTemplate

_DEEPEST = 16
_WORDS = re.compile(r"[^\W\d][\w ]{1,40}")
_PLAIN_TYPE_NAMES = {
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number with a point",
    "`bool`": "true or false",
    "`array`": "a list in [ ]",
    "`object`": "a table in { }",
    "`object | null`": "a table in { }",
}


def convert(value: Any, kind: Any) -> Any:
    """Return plain data as the type `kind`, with its formulas parsed."""
    return msgspec.convert(value, kind, dec_hook=_decode_expression)


def _decode_expression(kind: type, value: Any) -> Formula | TextTemplate:
    if isinstance(value, list | dict):
        raise ValueError("this needs text in quotes")
    text = str(int(value) if isinstance(value, bool) else value)
    try:
        return TextTemplate(text) if kind is TextTemplate else Formula(text)
    except DiceError as error:
        cure = f" For the text itself, write \"'{text}'\"." if _WORDS.fullmatch(text) else ""
        raise ValueError(f"in “{text[:60]}”: {error}{cure}") from None


def odd_values(value: Any, path: Path = ()) -> Iterator[Fault]:
    """Yield a fault for what TOML allows and no game needs: dates, huge numbers, deep nesting."""
    if len(path) > _DEEPEST:
        yield Fault(path, "This is nested too deeply.")
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from odd_values(part, (*path, key))
    elif not isinstance(value, str | int | float):
        yield Fault(path, "A date or a time needs quotes.")
    elif not isinstance(value, str) and (abs(value) >= 1e12 or math.isnan(value)):
        yield Fault(path, "A number can have 12 digits at most.")


def faults_in(value: Any, kind: Any, path: Path = ()) -> list[Fault]:
    """Return all that keeps data from converting to the type `kind`, each at its deepest key."""
    try:
        convert(value, kind)
    except msgspec.ValidationError as error:
        return list(_faults_within(value, kind, path)) or [_plain_fault(error, path)]
    return []


def _plain_fault(error: msgspec.ValidationError, path: Path) -> Fault:
    """Reword msgspec's complaint for someone who does not program."""
    cause = str(error).partition(" - at `")[0]
    cause = cause.replace("Expected", "this needs").replace(", got", ", not")
    for word, plain in _PLAIN_TYPE_NAMES.items():
        cause = cause.replace(word, plain)
    key = next((each for each in reversed(path) if isinstance(each, str)), "The file")
    return Fault(path, f"{key}: {cause.rstrip('.')}.")


def _faults_within(value: Any, kind: Any, path: Path) -> Iterator[Fault]:
    """Yield the faults in the parts of a value that does not convert."""
    origin = get_origin(kind)
    parts = [each for each in get_args(kind) if each is not type(None)]
    if origin is Annotated or (origin in (Union, types.UnionType) and len(parts) == 1):
        yield from _faults_within(value, parts[0], path)
    elif origin is Literal:
        yield _not_among(path, value, parts)
    elif origin is list and isinstance(value, list):
        for place, item in enumerate(value):
            yield from faults_in(item, parts[0], (*path, place))
    elif origin is dict and isinstance(value, dict):
        for key, item in value.items():
            yield from faults_in(item, parts[1], (*path, key))
    elif isinstance(value, dict):
        structs = [each for each in parts or [kind] if hasattr(each, "__struct_config__")]
        tagged = {each.__struct_config__.tag: each for each in structs}
        tag = str(value.get("do"))  # which kind of step it is
        if len(tagged) > 1 and tag not in tagged:
            yield _not_among((*path, "do"), value.get("do", ""), list(tagged))
        elif structs:
            yield from _faults_in_struct(value, tagged.get(tag, structs[0]), path)


def _faults_in_struct(value: dict[str, Any], kind: Any, path: Path) -> Iterator[Fault]:
    """Yield a table's unknown keys, the faults in its values, and its missing keys."""
    known = {each.encode_name: each for each in msgspec.structs.fields(kind)}
    unknown = [key for key in value if key not in known and key != kind.__struct_config__.tag_field]
    for key in unknown:
        hint = suggest(key, known) or f" Here there can be {listed(list(known), 'or')}."
        yield Fault((*path, key), f"“{key}” is no key of this table.{hint}")
    for key, field in known.items():
        if key in value:
            yield from faults_in(value[key], field.type, (*path, key))
        elif field.required and not unknown:  # an unknown key may be this one, misspelt
            yield Fault(path, f"“{key}” is missing{' here' if path else ''}.")


def _not_among(path: Path, value: Any, choices: list[str]) -> Fault:
    hint = suggest(str(value), choices)
    return Fault(path, f"{path[-1]} is {listed(choices, 'or')}, not “{str(value)[:30]}”.{hint}")
