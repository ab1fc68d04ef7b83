"""Finds and reads system files. The shipped games are this package's folders."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from rules.dice.nodes import DiceError
from rules.errors import Refusal, suggest
from rules.spec import Formula, System, Template

_SHIPPED = Path(__file__).parent
_FILE = "system.toml"


def shipped_ids() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{_FILE}"))


def system_text(name: str) -> str:
    """The file of a shipped game's id, or of a folder."""
    folder = _SHIPPED / name.lower() if name.lower() in shipped_ids() else Path(name)
    try:
        return (folder / _FILE).read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        if folder.is_dir():
            raise Refusal(f"{folder / _FILE} cannot be read: {error}") from None
        known = ", ".join(shipped_ids())
        hint = suggest(name, shipped_ids()) or f" The games are: {known}."
        raise Refusal(f"There is no game or folder called “{name}”.{hint}") from None


@cache
def read_system(text: str) -> System:
    try:
        system = msgspec.toml.decode(text, type=System, dec_hook=_expression)
    except msgspec.MsgspecError as error:
        raise Refusal(f"The system file has a mistake: {error}") from None
    _check_names(system)
    return system


def load_system(name: str) -> System:
    return read_system(system_text(name))


def _expression(kind: type, value: Any) -> Formula | Template:
    try:
        return Template(str(value)) if kind is Template else Formula(str(value))
    except DiceError as error:
        raise ValueError(f"in “{value}”: {error}") from None


def _check_names(system: System) -> None:
    params = [param for action in system.actions.values() for param in action.params.values()]
    fields = ["hp", "max_hp", *(key for section in system.sheet for key in section.fields)]
    fields += [key for each in system.ready_made for key in each.values]
    fields += [step.field for step in system.creation]
    fields += [key for each in system.conditions.values() for key in each.changes]
    fields += [each.follows for each in system.conditions.values()]
    started = [each.timer.then for each in system.conditions.values() if each.timer]
    started += [
        system.turns.on_move,
        system.turns.time_passes,
        *(each.then for each in system.conditions.values()),
        *(section.rolls for section in system.sheet),
        *(step.action for step in system.creation),
    ]
    uses: list[tuple[str, list[str], dict[str, Any]]] = [
        ("field", fields + [param.of for param in params], system.fields),
        ("budget", [key for section in system.sheet for key in section.budgets], system.budgets),
        ("action", [system.turns.turn_start, system.turns.fight_end, *started], system.actions),
        (
            "allowance",
            [c for a in system.actions.values() for c in a.costs] + list(system.turns.move_costs),
            system.turns.allowance,
        ),
    ]
    for kind, names, known in uses:
        for name in names:
            if name and name not in known:
                raise Refusal(f"The system file has no {kind} “{name}”.{suggest(name, known)}")
