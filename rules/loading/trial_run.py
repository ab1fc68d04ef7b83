"""All of a system file's mistakes, with those that show only when it is played."""

from collections.abc import Callable, Iterator

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.lines import Fault, Mistake, located
from rules.loading.references import unknown_names
from rules.loading.system_files import UnreadableSystem, read_system
from rules.schema.system import System
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Identity, Sheet


def mistakes_in(text: str, cancelled: Callable[[], bool] = lambda: False) -> list[Mistake]:
    try:
        system = read_system(text)
    except UnreadableSystem as refusal:
        return refusal.mistakes
    return located(text, list(unknown_names(system)) or list(_tried(system, cancelled)))


def _tried(system: System, cancelled: Callable[[], bool]) -> Iterator[Fault]:
    """On its first ready-made character, or else on a new one."""
    game = make_game(system)
    ready = system.ready_made[0].values if system.ready_made else {}
    values = {key: from_presets(system.fields[key], value) for key, value in ready.items()}
    actor, target = (Sheet(game, Identity(name, name), values) for name in ("Actor", "Target"))
    sound = True
    for kind in ("fields", "conditions", "budgets"):
        for key in getattr(system, kind):
            try:
                actor.find(key)
            except Refusal as refusal:
                sound = False
                yield Fault((kind, key), str(refusal))
    try:
        prepare(system.turns.initiative.tree, actor)
    except Refusal as refusal:
        yield Fault(("turns", "initiative"), str(refusal))
    for key, action in system.actions.items() if sound else ():
        attempt = Attempt(key, actor, target, distance=1)
        needed = (name for name, param in action.params.items() if param.type == "item")
        try:
            if action.steps and all(attempt.options(n) or action.params[n].default for n in needed):
                action_odds(attempt, cancelled)
        except Refusal as refusal:
            yield Fault(("actions", key), f"When {key} is tried: {refusal}")
