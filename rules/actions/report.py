"""Plays an attempt to its end, and says in words what it changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup, Line
from rules.actions.requests import ClearCondition, Effect, Happening, Outcome, sheets_after
from rules.dice.values import show_value
from rules.numbers import listed, plural
from rules.schema.system import Field
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values


@dataclass(frozen=True)
class Report:
    """An attempt that has been played: its outcome, the new sheets and the lines for the log."""

    outcome: Outcome
    sheets: Mapping[int, Sheet]  # afterwards, by character id
    narrative: list[Line]  # its rolls, and what the rule said
    changes: list[Line]  # to the sheets
    happenings: list[Happening]

    @property
    def lines(self) -> list[Line]:
        return self.narrative + self.changes


def resolve(attempt: Attempt, cup: Cup) -> Report:
    """Play an attempt with a cup, and report what came of it. Nothing is saved."""
    outcome = cup.play_restartable(attempt.play)
    before = {sheet.who.id: sheet for sheet in attempt.cast.values()}
    sheets, happenings = apply_outcome(attempt, outcome, cup.emitted)
    changes = [line for key, sheet in sheets.items() for line in describe(before[key], sheet)]
    return Report(outcome, sheets, cup.lines, changes, happenings)


def apply_outcome(
    attempt: Attempt, outcome: Outcome, emitted: Sequence[Effect | Happening]
) -> tuple[Mapping[int, Sheet], list[Happening]]:
    """Return the sheets after an attempt, by character id, and what is left for the tabletop to do.

    An action with a cost uses up the condition that grants a free one, if the actor has it.
    """
    effects = [each for each in emitted if not isinstance(each, Happening)]
    if attempt.actor.free_action and attempt.costs:
        effects.insert(0, ClearCondition(attempt.actor.who.id, attempt.actor.free_action))
    happenings = [each for each in emitted if isinstance(each, Happening)]
    return sheets_after(attempt.cast.values(), [*effects, *outcome.effects]), happenings


def describe(before: Sheet, now: Sheet) -> list[Line]:
    """Return log lines that say how a sheet has changed.

    The players may read the party's own numbers, and any condition that is no secret.
    """
    lines = _describe_fields(before, now)
    if now.who.open:
        lines = [replace(line, public=line.text) for line in lines]
    return lines + _describe_conditions(before, now)


def describe_hand(before: Sheet, now: Sheet, key: str) -> list[Line]:
    """Return a line on a change of which item of a list is in hand, if there is one."""
    held = now.specs[key].held
    if not held:
        return []
    old = [item.name for item in before.items(key) if item.value(held)]
    new = [item.name for item in now.items(key) if item.value(held)]
    if old == new:
        return []
    return [Line(f"{now.name}: in hand {listed(old) or 'nothing'} → {listed(new) or 'nothing'}")]


def _describe_fields(before: Sheet, now: Sheet) -> list[Line]:
    """Describe the fields that were written, are shown on the sheet, and are not quiet."""
    lines = []
    on_sheet = {key for section in now.game.system.sheet for key in section.fields}
    for key, field in now.specs.items():
        old = before.value(key)
        new = now.value(key)
        written = before.stored.get(key) != now.stored.get(key)
        if not written or old == new or key not in on_sheet or _is_quiet(field):
            continue
        if field.type == "list":
            lines += _describe_items(now.name, before.items(key), now.items(key))
            lines += describe_hand(before, now, key)
        elif field.type == "flag":
            lines.append(Line(f"{now.name}: {'now' if new else 'no longer'} {field.label.lower()}"))
        elif old is not None and new is not None:
            change = f"{show_value(old) or 'none'} → {show_value(new)}"
            lines.append(Line(f"{now.name}: {field.label.lower()} {change}"))
    return lines


def _is_quiet(field: Field) -> bool:
    """Return whether a field's changes go unlisted. Another character's id would say nothing."""
    return field.quiet or field.type == "character"


def _describe_conditions(before: Sheet, now: Sheet) -> list[Line]:
    """Describe the conditions that began or were made longer, then those that ended."""
    lines = []
    system = now.game.system
    had = {each.name: each for each in before.conditions}
    has = {each.name: each for each in now.conditions}
    for name, held in has.items():
        if name not in had or (held.rounds or 0) > (had[name].rounds or 0):
            unit = "more action" if system.condition(name).takes_turns else "round"
            lasting = f" for {plural(held.rounds, unit)}" if held.rounds else ""
            text = f"{now.name}: {system.condition(name).label}"
            if held.secret:
                lines.append(Line(f"{text}{lasting}, in secret", "condition"))
            else:
                lines.append(Line(text + lasting, "condition", public=text))
    for name, held in had.items():
        # "No longer dying" would read as good news about the dead.
        if name not in has and not now.out and not system.condition(name).quiet:
            text = f"{now.name}: no longer {system.condition(name).label}"
            lines.append(Line(text, "result", public="" if held.secret else text))
    return lines


def _describe_items(whose: str, before: list[Values], now: list[Values]) -> list[Line]:
    """Describe the items that are gone or have changed. Items are matched by name."""
    lines = []
    unmatched = list(now)
    for old in before:
        new = next((item for item in unmatched if item.name == old.name), None)
        if new is None:
            lines.append(Line(f"{whose}: no longer has {old.name}"))
            continue
        unmatched.remove(new)
        for key in new.specs:
            was = old.value(key)
            value = new.value(key)
            written = old.stored.get(key) != new.stored.get(key) and not _is_quiet(new.specs[key])
            if written and was is not None and value is not None and was != value:
                change = f"{new.label(key).lower()} {show_value(was)} → {show_value(value)}"
                lines.append(Line(f"{whose}, {new.name}: {change}"))
    return lines
