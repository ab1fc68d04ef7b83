"""Finds and reads system files. The shipped games are this package's folders."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from rules.errors import Refusal, suggest
from rules.loading.lines import Mistake, located
from rules.loading.shape import converted, faults_in, oddities
from rules.loading.soundness import needing_python, unsound
from rules.loading.toml_errors import misspelling
from rules.schema.outline import GameOutline, read_outline
from rules.schema.system import System

FILE = "system.toml"
_SHIPPED = Path(__file__).parents[1] / "systems"
_LONGEST = 500_000
_MOST_TOLD = 5
_TOO_DEEP = "This is nested too deeply."
# TOML takes time and memory in the square of a dotted key's parts, so a long one is not parsed.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{64}}")


class UnreadableSystem(Refusal):
    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__(
            "\n".join(["The system file has a mistake.", *map(str, mistakes[:_MOST_TOLD])])
        )
        self.mistakes = mistakes


@cache
def shipped_ids() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{FILE}"))


def starting_points() -> list[str]:
    """The shipped games that are data alone, and so can be copied and changed."""
    return [each for each in shipped_ids() if not (_SHIPPED / each / "actions.py").exists()]


def system_text(name: str) -> str:
    """The file of a shipped game's id, of a folder, or that file itself."""
    path = _SHIPPED / name.lower() if name.lower() in shipped_ids() else Path(name)
    try:
        path = path / FILE if path.is_dir() else path
        with path.open(encoding="utf-8-sig") as file:
            return file.read(_LONGEST + 1)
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
    data = _data(text)
    if not (faults := list(oddities(data))):
        try:
            system: System = converted(data, System)
        except msgspec.ValidationError:
            faults = faults_in(data, System)
        else:
            shipped = _is_shipped(system, text)
            if not (faults := [*unsound(system), *(() if shipped else needing_python(system))]):
                return system
    raise UnreadableSystem(located(text, faults))


@lru_cache(maxsize=16)
def outline_of(text: str) -> GameOutline:
    """Return what saved values depend on in a system file, even one that has mistakes."""
    try:
        return read_outline(_data(text))
    except UnreadableSystem:
        return GameOutline()


def to_carry(text: str) -> str | None:
    """What a campaign keeps of its game: nothing of a shipped one, which later releases mend."""
    return None if _is_shipped(read_system(text), text) else text


def _is_shipped(system: System, text: str) -> bool:
    return system.id in shipped_ids() and text == system_text(system.id)


def load_system(name: str) -> System:
    return read_system(system_text(name))


def _data(text: str) -> dict[str, object]:
    if len(text) > _LONGEST:
        raise UnreadableSystem([Mistake(1, f"The file is over {_LONGEST:,} characters long.")])
    if found := _LONG_KEY.search(text):
        raise UnreadableSystem([Mistake(text.count("\n", 0, found.start()) + 1, _TOO_DEEP)])
    try:
        return tomllib.loads(text)
    except RecursionError:
        deepest = max(enumerate(text.split("\n"), 1), key=lambda pair: _openings(pair[1]))
        raise UnreadableSystem([Mistake(deepest[0], _TOO_DEEP)]) from None
    except ValueError as error:
        raise UnreadableSystem([misspelling(text, error)]) from None


def _openings(line: str) -> int:
    return line.count("[") + line.count("{")
