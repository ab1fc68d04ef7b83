"""A system file's text as the players may read it: without the numbers of an enemy's sheet."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from rules.actions.flow import Flow
from rules.actions.scope import ActionScope
from rules.dice import nodes as n
from rules.dice.evaluate import DiceText, Value, show_value
from rules.dice.nodes import Node
from rules.schema.formulas import Formula, TextTemplate
from rules.schema.steps import LookupStep, RollStep
from rules.sheets.sheet import Sheet

_WITHHELD = "?"


def public_text(template: TextTemplate, flow: Flow, scope: ActionScope) -> str:
    """Fill a text in, withholding each value that gives away a sheet that is not open.

    Such a value becomes a question mark. At the start of the text it is left out, so that
    "16 misses" reads "Misses".
    """
    text = ""
    start_cut = False
    for part in template.parts:
        if isinstance(part, str):
            text += part
        elif not _gives_away(part, flow, scope):
            text += show_value(part.value(scope))
        elif text:
            text += _WITHHELD
        else:
            start_cut = True
    if start_cut:
        text = text.lstrip(" :,")
        return text[:1].upper() + text[1:]
    return text


def roll_label(step: RollStep | LookupStep, flow: Flow, scope: ActionScope) -> str:
    """Return what a roll is called. The players are asked for it by that name."""
    if step.label:
        return public_text(step.label, flow, scope)
    return step.name.replace("_", " ")


def _gives_away(formula: Formula, flow: Flow, scope: ActionScope) -> bool:
    """Return whether a formula's value shows a number from a sheet that is not open."""
    if not _has_numbers(formula.value(scope)):
        return False
    sources = flow.sources(formula.reads, partial(_names_shown_by, flow))
    sheets = (scope.find(role) for role in flow.roles_in(sources))
    return any(isinstance(sheet, Sheet) and not sheet.who.open for sheet in sheets)


def _has_numbers(value: Value) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_numbers, value))
    return isinstance(value, int | Fraction | DiceText)


def _names_shown_by(flow: Flow, name: str) -> Iterator[str]:
    """Yield the names whose numbers show in a name's value.

    The damage dealt and a table's row are what came of the action, and so are public.
    """
    is_row = any(isinstance(step, LookupStep) and step.name == name for step in flow.rolls)
    if not is_row and name not in flow.damage_names:
        for formula in flow.formulas.get(name, ()):
            yield from _names_shown_in(formula.tree)


def _names_shown_in(node: Node) -> Iterator[str]:
    """Yield the names whose numbers show in a formula's value.

    A test shows only yes or no, and dice show only what the players saw them roll.
    """
    match node:
        case n.Ref(path):
            yield path[0]
        case n.Compare() | n.Dice() | n.Call("and" | "or" | "not" | "has"):
            return
        case n.Call("if", (_, then, otherwise)):
            yield from _names_shown_in(then)
            yield from _names_shown_in(otherwise)
        case _:
            for child in n.children(node):
                yield from _names_shown_in(child)
