"""Every @name in a system's formulas, against what it can read where it stands."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from rules.dice.nodes import Compare, Literal, Node, Ref, has_dice, walk
from rules.errors import suggest
from rules.loading.lines import Fault, Path
from rules.loading.soundness import placed_steps
from rules.numbers import listed
from rules.schema.formulas import Formula, TextTemplate
from rules.schema.steps import ChooseStep, LookupStep, names_of
from rules.schema.system import ActionSpec, Field, System, Table

Known = dict[str, Any]  # each name, to the names within it
_ROLLED = ("dice", "initiative", "die")
_FACTS = ("targeted", "distance", "length", "engaged", "modifier")


class _Texts(Known):
    """For a value that is always one of these."""

    def __init__(self, texts: Iterable[object], within: Known | None = None) -> None:
        super().__init__(within or {})
        self.texts = [each for each in texts if isinstance(each, str)]


def _row(table: Table) -> Known:
    names = {"upto", *(name for row in table.rows for name in row)}
    columns: Known = {name: _Texts(row.get(name) for row in table.rows) for name in names}
    return _Texts((row.get("name") for row in table.rows), columns)


def _leaves(fields: Mapping[str, Field]) -> Known:
    return {key: _Texts(field.choices) for key, field in fields.items()}


def unknown_names(system: System) -> Iterator[Fault]:
    rules = _leaves(system.house_rules)
    tables = {key: _row(each) for key, each in system.tables.items()}
    sheet: Known = {key: {} for key in (*system.conditions, *system.budgets, "id", "hero")}
    sheet |= {"rule": rules, "table": tables}
    for key, field in system.fields.items():
        sheet[key] = (
            _leaves(field.fields) | {"owner": sheet} if field.fields else _Texts(field.choices)
        )
    for key, field in system.fields.items():
        yield from _field(field, ("fields", key), sheet, sheet[key])
    yield from _read(system.house_rules, ("house_rules",), rules)
    yield from _read(system.turns, ("turns",), sheet | {"engaged": {}})
    for key, each in system.conditions.items():
        yield from _read(each, ("conditions", key), sheet, but=("changes",))
        yield from _read(
            each.changes, ("conditions", key, "changes"), {"value": {}, "owner": sheet}
        )
    for name in ("budgets", "senses", "resources", "creation", "ammunition"):
        yield from _read(getattr(system, name), (name,), sheet)
    for key, action in system.actions.items():
        yield from _action(action, ("actions", key), sheet)


def _field(field: Field, path: Path, around: Known, item: Known) -> Iterator[Fault]:
    of_items = "fields", "checks", "summary", "where", "prefer"
    yield from _read(field, path, around, but=of_items)
    for name in of_items:
        yield from _read(getattr(field, name), (*path, name), item)


def _action(action: ActionSpec, path: Path, sheet: Known) -> Iterator[Fault]:
    known: Known = {key: {} for key in _FACTS} | {key: sheet[key] for key in ("rule", "table")}
    known |= dict.fromkeys(("actor",) if action.target == "none" else ("actor", "target"), sheet)
    known |= {
        key: sheet.get(param.of, _Texts(param.choices)) for key, param in action.params.items()
    }
    yield from _read(action.when, (*path, "when"), sheet)
    yield from _read(action, path, known, but=("when", "params", "steps", "success", "area"))
    for key, param in action.params.items():
        yield from _field(param, (*path, "params", key), known, known[key])
    for step, here in placed_steps(action.steps, (*path, "steps")):
        # These are worked out after the steps within.
        yield from _read(step, here, known, but=("steps", "then", "otherwise", "until", "totals"))
        inner = placed_steps(getattr(step, "steps", ()), here)
        for each in (step, *(one for one, _ in inner)):
            row = sheet["table"].get(each.table, {}) if isinstance(each, LookupStep) else {}
            if isinstance(each, ChooseStep):  # two branches may each offer their own
                row = _Texts([*each.options, *getattr(known.get(each.name), "texts", ())])
            known |= dict.fromkeys(names_of(each), row)
        for name in ("until", "totals"):
            yield from _read(getattr(step, name, None), (*here, name), known)
    yield from _read(action.success, (*path, "success"), known)


def _read(value: Any, path: Path, known: Known, but: tuple[str, ...] = ()) -> Iterator[Fault]:
    if isinstance(value, Formula):
        yield from _formula(value, path, known)
    elif isinstance(value, TextTemplate):
        yield from (fault for each in value.formulas for fault in _formula(each, path, known))
    elif isinstance(value, msgspec.Struct | Mapping | list):
        value = msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else value
        for key, part in enumerate(value) if isinstance(value, list) else value.items():
            if key not in but:
                yield from _read(part, (*path, key), known)


def _formula(formula: Formula, path: Path, known: Known) -> Iterator[Fault]:
    if path[-1] not in _ROLLED and has_dice(formula.tree):
        yield Fault(path, f"“{formula.text[:40]}” rolls dice, which only a roll or a lookup can.")
    for node in walk(formula.tree):
        if isinstance(node, Compare):
            yield from _never_equal(node.left, node.right, path, known)
            yield from _never_equal(node.right, node.left, path, known)
    for ref in (node for node in walk(formula.tree) if isinstance(node, Ref)):
        within = known
        for place, name in enumerate(ref.path):
            if name not in within:
                start = "@" + "".join(f"{each}." for each in ref.path[:place])
                # The usual slip is to leave out whose it is.
                holder = next((key for key in within if name in within[key]), None)
                hint = (
                    f" Did you mean {start}{holder}.{name}?"
                    if holder
                    else suggest(name, within, start)
                )
                yield Fault(path, f"There is no {start}{name} here.{hint}")
                break
            within = within[name]


def _never_equal(one: Node, other: Node, path: Path, known: Known) -> Iterator[Fault]:
    if isinstance(one, Ref) and isinstance(other, Literal) and isinstance(other.value, str):
        for name in one.path:
            known = known.get(name, {})
        if (texts := getattr(known, "texts", ())) and other.value not in ("", *texts):
            hint = suggest(other.value, texts) or f" It is {listed(texts[:6], 'or')}."
            yield Fault(path, f"@{'.'.join(one.path)} is never “{other.value}”.{hint}")
