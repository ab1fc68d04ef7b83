"""The line on which each key of a TOML text stands. The standard reader does not say."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

Path = tuple[str | int, ...]
_TOKEN = re.compile(
    r"""#[^\n]*|"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'"""
    r"""|[][{}=,.\n]|[^][{}=,.#"'\s]+""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Fault:
    path: Path
    cause: str


@dataclass(frozen=True, order=True)
class Mistake:
    line: int
    cause: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"


def located(text: str, faults: list[Fault]) -> list[Mistake]:
    """The text must be sound TOML. A key that it lacks gets the line of the nearest that it has."""
    lines = _Scanner(text).lines if faults else {}

    def line(path: Path) -> int:
        return next((lines[path[:n]] for n in range(len(path), 0, -1) if path[:n] in lines), 1)

    return sorted({Mistake(line(each.path), each.cause) for each in faults})


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: dict[Path, int] = {}
        self._line, self._tokens = 1, self._read(text)
        counts = Counter[Path]()
        table = Path()
        for token in self._tokens:
            if token == "[":
                listed = (token := next(self._tokens)) == "["
                *parents, last = self._keys(next(self._tokens) if listed else token, "]")
                table = ()
                for key in parents:  # under an array of tables, its latest is meant
                    table += (key,)
                    table += (counts[table] - 1,) * (table in counts)
                table += (last,)
                if listed:
                    counts[table] += 1
                    table += (counts[table] - 1,)
                self._note(table)
            elif token not in ("\n", "]"):
                self._pair(table, token, ("\n",))

    def _read(self, text: str) -> Iterator[str]:
        for found in _TOKEN.finditer(f"{text}\n"):
            if not found[0].startswith("#"):
                yield found[0]
            self._line += found[0].count("\n")

    def _note(self, path: Path) -> None:
        for length in range(1, len(path) + 1):
            self.lines.setdefault(path[:length], self._line)

    def _keys(self, token: str, end: str) -> list[str]:
        keys = []
        while token != end:
            keys += [token.strip("\"'")] * (token != ".")
            token = next(self._tokens)
        return keys

    def _pair(self, table: Path, token: str, ends: tuple[str, ...]) -> str:
        return self._value((*table, *self._keys(token, "=")), next(self._tokens), ends)

    def _value(self, path: Path, token: str, ends: tuple[str, ...]) -> str:
        """Gives the one of `ends` that follows it."""
        self._note(path)
        close = {"[": "]", "{": "}"}.get(token)
        place = 0
        while close and token != close:
            if (token := next(self._tokens)) in ("\n", close):
                continue
            if close == "]":
                token = self._value((*path, place), token, (",", close))
                place = place + 1
            else:
                token = self._pair(path, token, (",", close))
        token = next(self._tokens) if close else token
        while token not in ends:
            token = next(self._tokens)
        return token
