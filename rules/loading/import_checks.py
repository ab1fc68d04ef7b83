"""Checks a system's `[imports]`: its patterns, and every name that its readers use."""

import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import islice, product

from rules.dice.nodes import DiceError
from rules.errors import Refusal
from rules.loading.known_names import check_name, check_optional
from rules.loading.lines import Fault, Path
from rules.schema.fields import Field
from rules.schema.formulas import formula_of
from rules.schema.import_texts import FILTERS, Slot, as_text, parts_of, pattern_of
from rules.schema.imports import Clause, FillIn, Imports
from rules.schema.system import System
from rules.sheets.fields import read_field

_GIVEN_NAMES = ("text", "key", "number")  # a reader has these without any group
_MOST_READERS_DEEP = 20


def import_faults(system: System) -> Iterator[Fault]:
    """Yield all that would keep a game's readers from working."""
    imports = system.imports
    names = set(_GIVEN_NAMES)
    for path, pattern in _patterns(imports):
        try:
            names.update(pattern_of(pattern, imports).groupindex)
        except Refusal as refusal:
            yield Fault(path, str(refusal))
            names.update(re.findall(r"\(\?P?<(\w+)>", pattern))
    for _, clause in _clauses(imports):
        names.update(clause.let, clause.keep)
    for place, form in enumerate(imports.formats):
        path = ("imports", "formats", place)
        yield from check_name((*path, "use"), form.use, "reader", imports.readers)
        if bool(form.has) == bool(form.starts):
            yield Fault(path, "A format has either “has”, for JSON, or “starts”, for text.")
    for path, clause in _clauses(imports):
        yield from _check_clause(system, clause, path)
        for key, fill_in in _fill_ins(clause):
            yield from _check_fill_in(system, fill_in, names, (*path, key))
    texts = [key for key, each in system.fields.items() if each.type == "text" and not each.formula]
    yield from check_optional(("imports", "report_in"), imports.report_in, "text field", texts)
    yield from _check_nesting(imports)
    for path, clause, list_key in clauses_by_list(system):
        fields = system.fields[list_key].fields if list_key else system.fields
        yield from _check_values(imports, clause, fields, path)


def _clauses(imports: Imports) -> Iterator[tuple[Path, Clause]]:
    for key, clauses in imports.readers.items():
        for place, clause in enumerate(clauses):
            yield ("imports", "readers", key, place), clause


def _patterns(imports: Imports) -> Iterator[tuple[Path, str]]:
    for place, form in enumerate(imports.formats):
        yield ("imports", "formats", place, "starts"), form.starts
    for path, clause in _clauses(imports):
        for key in ("unless", "match", "every"):
            yield (*path, key), getattr(clause, key)
        for place, (pattern, _) in enumerate(clause.replace):
            yield (*path, "replace", place), pattern


def _fill_ins(clause: Clause) -> Iterator[tuple[str, FillIn]]:
    """Yield each fill-in of a clause, with the key that it stands under."""
    for key in ("of", "name", "like", "preset"):
        yield key, getattr(clause, key)
    yield from (("replace", fill_in) for _, fill_in in clause.replace)
    for key in ("let", "keep", "set", "append", "report"):
        yield from ((key, each) for pair in getattr(clause, key).items() for each in pair)


def _check_clause(system: System, clause: Clause, path: Path) -> Iterator[Fault]:
    lists = [key for key, field in system.fields.items() if field.type == "list"]
    yield from check_optional((*path, "use"), clause.use, "reader", system.imports.readers)
    yield from check_optional((*path, "add"), clause.add, "list", lists)
    if sum(map(bool, (clause.each, clause.every, clause.ways))) > 1:
        yield Fault(path, "A clause can have only one of “each”, “every” and “ways”.")
    if (clause.like or clause.preset) and not clause.add:
        yield Fault(path, "“like” and “preset” need “add”, which names their list.")
    if clause.like and clause.preset:
        yield Fault(path, "An item starts from “like” or from “preset”, and not from both.")


def _check_fill_in(system: System, fill_in: FillIn, names: set[str], path: Path) -> Iterator[Fault]:
    lists = [key for key, field in system.fields.items() if field.type == "list"]
    tables = [*system.imports.words, *lists, *FILTERS]
    parsed = parts_of(fill_in)
    for slot in parsed.slots:
        if slot.path is None:
            yield from check_name(path, slot.name, "group or name", names)
        yield from check_optional(path, slot.through, "table of words or list", tables)
    if parsed.is_formula:
        try:
            formula_of("".join("(1)" if isinstance(each, Slot) else each for each in parsed.parts))
        except DiceError as error:
            yield Fault(path, f"In “{as_text(fill_in)[:60]}”: {error}")


def _check_nesting(imports: Imports) -> Iterator[Fault]:
    """Check that no reader uses itself, or starts too long a chain of others."""
    uses = {key: {each.use for each in clauses} for key, clauses in imports.readers.items()}
    depths: dict[str, int] = {}
    try:
        for key in TopologicalSorter(uses).static_order():
            depths[key] = 1 + max((depths[each] for each in uses.get(key, ())), default=-1)
            if depths[key] == _MOST_READERS_DEEP + 1:
                message = f"Readers can use one another {_MOST_READERS_DEEP} deep at most."
                yield Fault(("imports", "readers", key), message)
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"These readers use one another in a circle: {' → '.join(circle)}."
        yield Fault(("imports", "readers", circle[0]), message)


def clauses_by_list(system: System) -> Iterator[tuple[Path, Clause, str]]:
    """Yield each clause that is used, once for each list whose item it fills. "" is the sheet."""
    waiting = {(form.use, "") for form in system.imports.formats}
    seen = set()
    while waiting:
        key, list_key = reached = waiting.pop()
        seen.add(reached)
        for place, clause in enumerate(system.imports.readers.get(key, ())):
            filled = clause.add or list_key
            if not filled or filled in system.fields:
                yield ("imports", "readers", key, place), clause, filled
                waiting |= {(clause.use, filled)} - seen


def _check_values(
    imports: Imports, clause: Clause, fields: Mapping[str, Field], path: Path
) -> Iterator[Fault]:
    for verb, values in (("set", clause.set), ("append", clause.append)):
        for key_fill_in, value in values.items():
            here = (*path, verb, key_fill_in)
            for key in _all_texts(imports, key_fill_in):
                yield from check_name(here, key, "field", fields)
                if key in fields:
                    yield from _check_value(imports, fields[key], verb, value, here)


def _check_value(
    imports: Imports, field: Field, verb: str, value: FillIn, path: Path
) -> Iterator[Fault]:
    if field.type in ("list", "character"):
        cure = " Use “add”." if field.type == "list" else ""
        yield Fault(path, f"{field.label} is a {field.type}, and cannot be set.{cure}")
    elif verb == "append" and field.type not in ("text", "notes"):
        yield Fault(path, f"{field.label} is no text, so nothing can be appended to it.")
    else:
        for text in _all_texts(imports, value):
            try:
                read_field(field, text)
            except Refusal as refusal:
                yield Fault(path, str(refusal))


def _all_texts(imports: Imports, fill_in: FillIn) -> list[str]:
    """Return what a fill-in can come to, if it has no slots but words of tables. Else nothing."""
    parsed = parts_of(fill_in)
    if parsed.is_formula or any(slot.through not in imports.words for slot in parsed.slots):
        return []
    choices = [
        [part] if isinstance(part, str) else map(as_text, imports.words[part.through].values())
        for part in parsed.parts
    ]
    return ["".join(each) for each in islice(product(*choices), 200)]
