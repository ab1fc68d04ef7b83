"""Making a game ready to play: its system, its house rules, and any rules written in Python."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rules.loading.system_files import shipped_ids
from rules.schema.system import System
from rules.sheets.sheet import Game, PythonRules


def make_game(system: System, house_rules: Mapping[str, Any] | None = None) -> Game:
    """Return the game that a table plays with this system and these house rules."""
    return Game(system, house_rules or {}, _python_rules(system.based_on))


@cache
def _python_rules(game_id: str) -> PythonRules:
    """Return a shipped game's rules that are written in Python. A GM's own code is never run."""
    module = f"rules.systems.{game_id}.actions"
    if game_id not in shipped_ids() or not find_spec(module):
        return {}
    rules: PythonRules = import_module(module).RULES
    return rules
