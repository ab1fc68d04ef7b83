"""Checks one formula or text against the names that can be read where it stands."""

import re
from collections.abc import Iterator

from rules.dice.nodes import Call, Compare, DiceError, Literal, Node, Ref, bare, has_dice, walk
from rules.dice.write import write
from rules.errors import suggest
from rules.loading.known_names import near_miss
from rules.loading.lines import Fault, Path, warning
from rules.loading.name_trees import (
    Anything,
    Faces,
    Holder,
    NameTree,
    RunResult,
    Total,
    names_within,
    texts_of,
)
from rules.numbers import listed
from rules.schema.formulas import Formula, TextTemplate
from rules.words import slug

_KEYS_THAT_ROLL = ("dice", "initiative")
_KEYS_THAT_TEST = ("when", "test", "until", "where", "success")
_TABLES_OF_VALUES = ("given", "values", "let", "totals", "sets", "changes")  # any key may be in one
_PLACE_OF_COLUMN = {"lookup": 2, "only": 1, "field": 1}  # among the function's values
# How an action comes by the names that not all have.
_HOW_TO_HAVE = {
    "shared": " The game has no shared sheet: give it some [shared.fields].",
    "door": " Only an action with at_door = true has a door.",
    "target": ' This action has no target. Give it target = "required".',
}


def check_formula(formula: Formula, path: Path, known: NameTree) -> Iterator[Fault]:
    is_a_value = len(path) > 1 and path[-2] in _TABLES_OF_VALUES
    if (is_a_value or path[-1] not in _KEYS_THAT_ROLL) and has_dice(formula.tree):
        cause = f"“{formula.text[:40]}” rolls dice, which only a roll or a lookup can."
        cure = " To pass dice on unrolled, put them in single quotes." if is_a_value else ""
        yield Fault(path, cause + cure)
    if path[-1] in _KEYS_THAT_TEST and not is_a_value:
        yield from _check_test(formula.tree, path, known)
    for node in walk(formula.tree):
        if isinstance(node, Compare):
            yield from _check_comparison(node.left, node.right, path, known)
            yield from _check_comparison(node.right, node.left, path, known)
        elif isinstance(node, Ref):
            yield from _check_reference(node, path, known)
        elif isinstance(node, Call):
            yield from _check_call(node, path, known)
            yield from _check_sought(node, formula, path, known)


def check_text(text: TextTemplate, path: Path, known: NameTree) -> Iterator[Fault]:
    """Check a text's values, and warn of what looks like one but would be shown as it is typed."""
    for part in text.parts:
        if isinstance(part, Formula):
            yield from check_formula(part, path, known)
        else:
            yield from (warning(path, cause) for cause in _unfilled_in(part, known))


def _unfilled_in(words: str, known: NameTree) -> Iterator[str]:
    for found in re.finditer(r"\{([^{}]*)\}|@(\w+)(?:\.\w+)*", words):
        shown = f"“{found[0][:40]}” is shown as it is typed."
        braced, name = found.groups()
        if braced is None:
            if name.lower() in known:
                yield f"{shown} For its value, write {{{found[0]}}}, with both braces."
        elif "@" in braced:
            yield f"{shown} {_why_no_formula(braced)}"
        elif re.fullmatch(r"[\w.]+", braced):
            first, dot, rest = braced.lower().partition(".")
            if meant := (first if first in known else near_miss(first, known)):
                yield f"{shown} For a value, write {{@{meant}{dot}{rest}}}."


def _why_no_formula(text: str) -> str:
    try:
        Formula(text)
    except DiceError as error:
        return f"It is no formula: {error}"
    return "A text cannot roll dice: name them with a roll step."


def _check_reference(ref: Ref, path: Path, known: NameTree) -> Iterator[Fault]:
    within = known
    for place, name in enumerate(ref.path):
        if isinstance(within, Anything):
            return
        if name not in within:
            start = "@" + "".join(f"{each}." for each in ref.path[:place])
            yield Fault(path, f"There is no {start}{name} here.{_hint(name, start, within)}")
            return
        within = within[name]


def _hint(name: str, start: str, within: NameTree) -> str:
    # The usual slip is to leave out whose it is.
    if holder := next((key for key in within if name in within[key]), None):
        return f" Did you mean {start}{holder}.{name}?"
    if "actor" in within and name in _HOW_TO_HAVE:
        return _HOW_TO_HAVE[name]
    if name in ("actor", "target", "shared") and start == "@":
        return f" Only an action reads @{name}. A sheet’s own values need only their key."
    if spelt := next((key for key in within if slug(key) == name), None):
        return f" Call “{spelt}” {name}: a name has small letters, digits and _."
    return suggest(name, within, start)


def _check_comparison(one: Node, other: Node, path: Path, known: NameTree) -> Iterator[Fault]:
    """Yield a fault if `one` is a reference, and `other` something that it can never be."""
    if not (isinstance(one, Ref) and isinstance(other, Literal)):
        return
    names = names_within(one, known)
    texts = texts_of(names)
    if isinstance(names, Faces):
        cure = f"count({write(one)}, {write(other)}) or max({write(one)})"
        yield Fault(path, f"{write(one)} is a list of faces, and no number. Write {cure}.")
    elif isinstance(other.value, str) and texts and other.value not in ("", *texts):
        hint = suggest(other.value, texts) or f" It is {listed(texts[:6], 'or')}."
        yield Fault(path, f"{write(one)} is never “{other.value}”.{hint}")


def _check_test(node: Node, path: Path, known: NameTree) -> Iterator[Fault]:
    if isinstance(test := bare(node), Ref) and isinstance(names_within(test, known), RunResult):
        name = write(test)
        cause = f"{name} holds whenever its action was run. Did you mean {name}.success?"
        yield warning(path, cause)


def _check_call(call: Call, path: Path, known: NameTree) -> Iterator[Fault]:
    if call.name in ("and", "or", "not", "if"):
        for test in call.args[:1] if call.name == "if" else call.args:
            yield from _check_test(test, path, known)
    if call.name in ("count", "has") or (call.name in ("min", "max") and len(call.args) == 1):
        yield from _check_list(call, path, known)
    if call.name in _PLACE_OF_COLUMN:
        yield from _check_column(call, path, known)


def _check_list(call: Call, path: Path, known: NameTree) -> Iterator[Fault]:
    """Yield a fault if a function that goes through a list is given one number."""
    given = bare(call.args[0])
    subject = given.left if isinstance(given, Compare) else given
    is_counted = call.name in ("count", "has")
    names = names_within(subject, known)
    if isinstance(names, Total) and (is_counted or subject is given):
        example = f"{call.name}(@faces{', 6' if is_counted else ''})"
        yield Fault(
            path,
            f"{write(subject)} is the roll’s total, so {call.name}() sees only that one number. "
            f'For each die, give the roll faces = "faces", and write {example}.',
        )
    elif call.name == "count" and subject is not given and not isinstance(names, Faces):
        yield Fault(path, "count() of a test is always 1. Write count(LIST, VALUE).")


def _check_column(call: Call, path: Path, known: NameTree) -> Iterator[Fault]:
    """Check the column or field that a function is given in quotes."""
    columns = names_within(call.args[0], known)
    column = _text_in(call.args[_PLACE_OF_COLUMN[call.name]])
    if columns and column is not None and column not in columns:
        hint = suggest(column, columns) or f" It has {listed(sorted(columns)[:12])}."
        yield Fault(path, f"{write(call.args[0])[:40]} has no “{column}”.{hint}")


def _check_sought(call: Call, formula: Formula, path: Path, known: NameTree) -> Iterator[Fault]:
    """Warn of a text that is looked for among rows, choices or presets, and is not there."""
    if call.name not in ("lookup", "has", "only"):
        return
    among = names_within(call.args[0], known)
    wanted = _text_in(call.args[2 if call.name == "only" else 1])
    if call.name == "only" and (column := _text_in(call.args[1])) != "name":
        among = among.get(column or "", {})
    texts = texts_of(among)
    if not wanted:
        return
    if texts and slug(wanted) not in map(slug, texts):
        hint = suggest(wanted, texts) or f" There is {listed(texts[:6], 'or')}."
        yield warning(path, f"“{wanted}” is never found.{hint}")
    elif isinstance(among, Holder) and (preset := near_miss(wanted, among.presets)):
        allows_both_spellings = preset in map(_text_in, walk(formula.tree))
        if not allows_both_spellings:
            yield warning(path, f"“{wanted}” is no preset. Did you mean {preset}?")


def _text_in(node: Node) -> str | None:
    return node.value if isinstance(node, Literal) and isinstance(node.value, str) else None
