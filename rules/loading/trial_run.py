"""All of a system file's mistakes, with those that show only when it is played."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from random import Random

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.merged_odds import merged_branches
from rules.dice.prepare import prepare
from rules.dice.work import TooLarge, Work
from rules.errors import Refusal
from rules.loading.doubts import doubts_about
from rules.loading.games import make_game
from rules.loading.icons import unknown_icons
from rules.loading.import_checks import import_faults
from rules.loading.lines import Fault, Mistake, first_lines, located
from rules.loading.presets import misspelt_presets
from rules.loading.references import formula_faults
from rules.loading.system_files import UnreadableSystem, read_system
from rules.schema.system import System
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Identity, Sheet

_TRIAL_WORK = 100_000
_TRIAL_PLAYS = 8
_TRIAL_ANSWERS = 1000  # after which a long action is not played again


def mistakes_in(text: str, cancelled: Callable[[], bool] = lambda: False) -> list[Mistake]:
    """Return a system file's mistakes, without those that are only warnings."""
    return [each for each in mistakes_and_warnings_in(text, cancelled) if not each.is_warning]


def mistakes_and_warnings_in(
    text: str, cancelled: Callable[[], bool] = lambda: False
) -> list[Mistake]:
    """Return a system file's mistakes, from the first check that finds any, and then its warnings.

    The file is read, then its @names are looked up, and then it is tried out. One that cannot be
    read has no warnings.
    """
    try:
        system = read_system(text)
    except UnreadableSystem as refusal:
        return refusal.mistakes
    faults = list(formula_faults(system))
    if all(each.is_warning for each in faults):
        faults += _faults_in_play(system, cancelled)
    faults += [*misspelt_presets(system), *unknown_icons(system), *import_faults(system)]
    faults += doubts_about(system, first_lines(text))
    return sorted(located(text, faults), key=lambda each: each.is_warning)


def _faults_in_play(system: System, cancelled: Callable[[], bool]) -> Iterator[Fault]:
    """Yield what fails when the game's first ready-made character, or a new one, is played."""
    game = make_game(system)
    ready = system.ready_made[0].values if system.ready_made else {}
    values = {key: from_presets(system.fields[key], value) for key, value in ready.items()}
    actor = Sheet(game, Identity(1, "Actor"), values)
    target = Sheet(game, Identity(2, "Target"), values)
    sheet_faults = list(_broken_values(system, actor))
    yield from sheet_faults
    try:
        prepare(system.turns.initiative.tree, actor)
    except Refusal as refusal:
        yield Fault(("turns", "initiative"), str(refusal))
    if not sheet_faults:  # or each action would only repeat them
        yield from _broken_actions(actor, target, cancelled)


def _broken_values(system: System, sheet: Sheet) -> Iterator[Fault]:
    parts: dict[str, Iterable[str]] = {
        "fields": system.fields,
        "conditions": system.conditions,
        "budgets": system.budgets,
    }
    for part, keys in parts.items():
        for key in keys:
            try:
                sheet.find(key)
            except Refusal as refusal:
                yield Fault((part, key), str(refusal))


def _broken_actions(actor: Sheet, target: Sheet, cancelled: Callable[[], bool]) -> Iterator[Fault]:
    """Work out the odds of each action that the actor has the items for, and yield what fails."""
    for key, action in actor.game.system.actions.items():
        attempt = Attempt(key, actor, target, distance=1)
        items_at_hand = (
            attempt.options(name) or param.default
            for name, param in action.params.items()
            if param.type == "item"
        )
        try:
            if all(items_at_hand) and action.steps:
                _try_out(attempt, cancelled)
        except Refusal as refusal:
            yield Fault(("actions", key), f"When {key} is tried: {refusal}")


def _try_out(attempt: Attempt, cancelled: Callable[[], bool]) -> None:
    """Go through as many of an action's branches as is quick, and play it a few times in full."""
    frame = attempt.frame
    assert frame is not None
    with suppress(TooLarge):
        for played, _ in merged_branches(frame, Work(_TRIAL_WORK, cancelled), every_step=True):
            frame.outcome(played)
    attempt.summaries()
    dice = Random(0)
    cup = Cup(dice.choice)
    for _ in range(_TRIAL_PLAYS):
        if len(cup.transcript) < _TRIAL_ANSWERS:
            cup.play(attempt.play())
