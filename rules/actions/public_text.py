"""A system file's text as the players may read it: without the numbers of an enemy's sheet."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from rules.actions.flow import Flow
from rules.actions.scope import ActionScope, owner_of
from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import Node
from rules.dice.totals import tested_part
from rules.dice.values import DiceText, Value, as_list
from rules.errors import Refusal
from rules.schema.formulas import Formula, TextTemplate, holds
from rules.schema.steps import GM, ChooseStep, LookupStep, RollStep, RunStep
from rules.sheets.sheet import Sheet

_WITHHELD = "?"
_WRITE_NUMBERS = ("join", "plural", "listed", "signed")  # the functions that make a text of them
# Of the parameters that an action is given by the one, or the zone, that runs it:
GIVEN_SECRETS = "given from closed sheets"
_GIVEN_OWN = "given from its actor's own sheet"


def public_text(template: TextTemplate, flow: Flow, scope: ActionScope, whole: bool = False) -> str:
    """Fill a text in, withholding each value that gives away a sheet that is not open.

    Such a value becomes a question mark. At the start of the text it is left out, so that
    "16 misses" reads "Misses". Of a text that must be `whole`, nothing is left then.
    """
    text = ""
    start_cut = False
    for part in template.parts:
        if isinstance(part, str):
            text += part
        elif not _gives_away(part, flow, scope):
            text += part.worded(scope)
        elif whole:
            return ""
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


def is_own_roll(step: RollStep | LookupStep, flow: Flow, scope: ActionScope) -> bool:
    """Return whether all the numbers of a roll are its roller's, so that a hero's can be shown."""
    if step.by == GM:
        return False
    return step.dice is None or _is_own(step.dice, scope.sheet(step.by), flow, scope)


def is_players_choice(
    step: ChooseStep, options: Iterable[Value], flow: Flow, scope: ActionScope
) -> bool:
    """Return whether a choice is not the GM's, and its options tell nothing of a closed sheet."""
    if step.by == GM:
        return False
    texts = (
        each.text for each in step.options if not isinstance(each, str) and holds(each.when, scope)
    )
    if any(public_text(each, flow, scope) != each.fill(scope) for each in texts):
        return False
    are_characters = all(isinstance(each, Sheet) for each in options)
    return step.of is None or are_characters or not reads_closed_sheet(step.of, flow, scope)


def reads_closed_sheet(formula: Formula, flow: Flow, scope: ActionScope) -> bool:
    """Return whether a formula's value depends on a sheet that is not open, even as yes or no."""
    return _reads_closed_sheet(flow.first_hand(formula), flow, scope)


def counts_openly(step: RollStep | LookupStep) -> bool:
    """Return whether a roll counts its dice by a test that reads no sheet, only house rules."""
    terms = n.walk(step.dice.tree) if step.dice else ()
    modifiers = (each for term in terms if isinstance(term, n.Dice) for each in term.modifiers)
    tests = [each.test.value for each in modifiers if isinstance(each, n.Count)]
    refs = (node for test in tests for node in n.walk(test) if isinstance(node, n.Ref))
    return bool(tests) and all(ref.path[0] == "rule" for ref in refs)


def sums_openly(step: RollStep | LookupStep, dice: Node, flow: Flow, scope: ActionScope) -> bool:
    """Return whether a roll's dice and bonuses, apart from any number to beat, hold no secret.

    `dice` is the roll as it is bound. A number that the GM has typed on the card counts as secret.
    """
    if step.dice is None:
        return False
    for node in n.walk(tested_part(dice)):
        counts = isinstance(node, n.Dice | n.Group) and n.Count in map(type, node.modifiers)
        if isinstance(node, n.Compare) or (counts and not counts_openly(step)):
            return False
    written = n.bare(step.dice.tree)
    bound = n.bare(dice)
    if isinstance(bound, n.Compare):
        if not isinstance(written, n.Compare):
            return False
        written = written.left if n.has_dice(bound.left) else written.right
    refs = _refs_shown_by(written, flow, scope)
    typed = {ref.path[0] for ref in refs} & flow.spec.params.keys() - {"modifier"}
    is_typed = any(isinstance(scope.find(name), int | Fraction) for name in typed)
    return not (is_typed or _reads_closed_sheet(refs, flow, scope))


def with_secrecy_of(step: RunStep, flow: Flow, scope: ActionScope) -> dict[str, Value]:
    """Return the names by which an action that is run knows whose numbers it is given."""
    runner = scope.sheet(step.who)
    given = step.given.items()
    return {
        GIVEN_SECRETS: tuple(key for key, each in given if _gives_away(each, flow, scope)),
        _GIVEN_OWN: tuple(key for key, each in given if _is_own(each, runner, flow, scope)),
    }


def _is_own(formula: Formula, sheet: Sheet, flow: Flow, scope: ActionScope) -> bool:
    """Return whether a formula reads nothing but one character's sheet, items and modifier."""
    is_actor = sheet is scope.find("actor")
    given_own = as_list(scope.find(_GIVEN_OWN) or ()) if is_actor else ()
    for ref in flow.first_hand(formula):
        name = ref.path[0]
        is_own_item = is_actor and name in flow.single_items - flow.shared_items
        if name == "modifier" or name in given_own or is_own_item:
            continue
        if name == "table" and name not in formula.reads:
            continue
        if set(_sheets_behind(ref, scope)) != {sheet}:
            return False
    return True


def _gives_away(formula: Formula, flow: Flow, scope: ActionScope) -> bool:
    """Return whether a formula's value shows a number from a sheet that is not open."""
    if not _has_numbers(formula.value(scope)) and not _writes_numbers(formula, flow):
        return False
    return _reads_closed_sheet(_refs_shown_by(formula.tree, flow, scope), flow, scope)


def _reads_closed_sheet(refs: Iterable[n.Ref], flow: Flow, scope: ActionScope) -> bool:
    given_secrets = as_list(scope.find(GIVEN_SECRETS) or ())
    for ref in refs:
        name = ref.path[0]
        if name in given_secrets:
            return True
        sheets: Iterable[Sheet] = _sheets_behind(ref, scope)
        if name in flow.items - flow.shared_items:  # a stand-in is the actor's too
            sheets = [scope.sheet("actor"), *sheets]
        elif name in flow.run_names:
            sheets = scope.sheets.values()
        if not all(each.who.open for each in sheets):
            return True
    return False


def _has_numbers(value: Value) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_numbers, value))
    return isinstance(value, int | Fraction | DiceText)


def _writes_numbers(formula: Formula, flow: Flow) -> bool:
    """Return whether a text that a formula gives may have been made out of numbers."""
    sources = flow.all_sources(formula.reads)
    formulas = [formula, *(each for name in sources for each in flow.formulas.get(name, ()))]
    nodes = (node for each in formulas for node in n.walk(each.tree))
    return any(isinstance(node, n.Call) and node.name in _WRITE_NUMBERS for node in nodes)


def _sheets_behind(ref: n.Ref, scope: ActionScope) -> Iterator[Sheet]:
    """Yield each sheet that a reference reads, be it on its way or through an item."""
    with suppress(Refusal):
        for length in range(1, len(ref.path) + 1):
            for each in as_list(Evaluator(scope).value(n.Ref(ref.path[:length]))):
                if owner := owner_of(each):
                    yield owner


def _refs_shown_by(tree: Node, flow: Flow, scope: ActionScope) -> set[n.Ref]:
    """Return the references whose numbers show in a formula's value, however indirectly.

    The damage dealt and a table's row are what came of the action, and so are public.
    """
    found: set[n.Ref] = set()
    waiting = list(_refs_shown_in(tree))
    while waiting:
        ref = waiting.pop()
        name = ref.path[0]
        is_outcome = name in flow.run_names and ref.path[1:] in (("success",), ("damage",))
        if ref in found or is_outcome or name in flow.row_names or name in flow.damage_names:
            continue
        found.add(ref)
        for source in flow.formulas.get(name, ()):
            waiting += _refs_shown_in(source.tree)
        if not owner_of(scope.find(name) or 0):  # or else it can be asked whose it is
            for source in flow.picked_from.get(name, ()):
                waiting += _refs_shown_in(source.tree)
    return found


def _refs_shown_in(node: Node) -> Iterator[n.Ref]:
    """Yield the references whose numbers show in a formula's value.

    A test shows only yes or no, and dice show only what the players saw them roll.
    """
    match node:
        case n.Ref():
            yield node
        case n.Compare() | n.Dice() | n.Call("and" | "or" | "not" | "has"):
            return
        case n.Call("if", (_, then, otherwise)):
            yield from _refs_shown_in(then)
            yield from _refs_shown_in(otherwise)
        case _:
            for child in n.children(node):
                yield from _refs_shown_in(child)
