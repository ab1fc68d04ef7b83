"""Finds and reads system files. The shipped games are the folders of `rules/systems`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from rules.errors import Refusal, suggest
from rules.loading.built_in_rules import built_in_faults, with_built_in_parts
from rules.loading.known_names import check_optional
from rules.loading.lines import Mistake, located
from rules.loading.shape import convert, faults_in, odd_values
from rules.loading.soundness import soundness_faults
from rules.loading.toml_errors import syntax_mistake
from rules.schema.outline import GameOutline, read_outline
from rules.schema.system import System

FILE = "system.toml"
_SHIPPED = Path(__file__).parents[1] / "systems"
_MAX_CHARACTERS = 500_000
_MAX_MISTAKES_TOLD = 5
_TOO_DEEP = "This is nested too deeply."
# TOML takes time and memory in the square of a dotted key's parts, so a long one is not parsed.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{64}}")


class UnreadableSystem(Refusal):
    """A system file cannot be played. The message has its first mistakes, `mistakes` all."""

    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__(
            "\n".join(["The system file has a mistake.", *map(str, mistakes[:_MAX_MISTAKES_TOLD])])
        )
        self.mistakes = mistakes


@cache
def shipped_ids() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{FILE}"))


def system_text(name: str) -> str:
    """Return the text of a system file, given a shipped game's id, a folder or the file's path."""
    path = _SHIPPED / name.lower() if name.lower() in shipped_ids() else Path(name)
    try:
        path = path / FILE if path.is_dir() else path
        with path.open(encoding="utf-8-sig") as file:
            return file.read(_MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not saved as UTF-8.") from None
    except (OSError, ValueError) as error:
        if path.name == FILE:
            raise Refusal(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
        known = ", ".join(shipped_ids())
        hint = suggest(name, shipped_ids()) or f" The games are: {known}."
        raise Refusal(f"There is no game or folder called “{name}”.{hint}") from None


@lru_cache(maxsize=16)
def read_system(text: str) -> System:
    """Return the system that a file's text describes, or raise `UnreadableSystem`."""
    data = _parse_toml(text)
    if faults := list(odd_values(data)):
        raise UnreadableSystem(located(text, faults))
    try:
        system: System = convert(data, System)
    except msgspec.ValidationError:
        raise UnreadableSystem(located(text, faults_in(data, System))) from None
    faults = list(check_optional(("based_on",), system.based_on, "game", shipped_ids()))
    if not (faults or _is_shipped(system, text)):
        base = load_system(system.based_on) if system.based_on else None
        faults = list(built_in_faults(system, base))
        if base and not faults:
            system = with_built_in_parts(system, base)
    if faults := [*faults, *soundness_faults(system)]:
        raise UnreadableSystem(located(text, faults))
    return system


@lru_cache(maxsize=16)
def outline_of(text: str) -> GameOutline:
    """Return what saved values depend on in a system file, even one that has mistakes."""
    try:
        return read_outline(_parse_toml(text))
    except UnreadableSystem:
        return GameOutline()


def to_carry(text: str) -> str | None:
    """Return the text that a campaign keeps of its game, or None for a shipped game.

    A shipped game is read from the program each time, so that later releases can mend it.
    """
    return None if _is_shipped(read_system(text), text) else text


def _is_shipped(system: System, text: str) -> bool:
    return system.id in shipped_ids() and text == system_text(system.id)


def load_system(name: str) -> System:
    """Return the system of a shipped game's id, a folder or a file's path."""
    return read_system(system_text(name))


def _parse_toml(text: str) -> dict[str, object]:
    if len(text) > _MAX_CHARACTERS:
        raise UnreadableSystem(
            [Mistake(1, f"The file is over {_MAX_CHARACTERS:,} characters long.")]
        )
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise UnreadableSystem([Mistake(line, _TOO_DEEP)])
    try:
        return tomllib.loads(text)
    except RecursionError:
        depths = [_count_opening_brackets(each) for each in text.split("\n")]
        line = depths.index(max(depths)) + 1
        raise UnreadableSystem([Mistake(line, _TOO_DEEP)]) from None
    except ValueError as error:
        raise UnreadableSystem([syntax_mistake(text, error)]) from None


def _count_opening_brackets(line: str) -> int:
    return line.count("[") + line.count("{")
