"""Faults of a system file, and the lines that they are on.

The standard TOML reader does not say where a key stands, so the text is scanned again here.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

Path = tuple[str | int, ...]  # the keys and list places that lead to a value: ("sheet", 0, "tab")
# A comment, a string in any of TOML's four quotings, a sign or a line's end, or a bare word.
_TOKEN = re.compile(
    r"""#[^\n]*|"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'"""
    r"""|[][{}=,.\n]|[^][{}=,.#"'\s]+""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Fault:
    """Something wrong in a system file, placed by the path of its key."""

    path: Path
    cause: str
    is_warning: bool = False


@dataclass(frozen=True, order=True)
class Mistake:
    """Something wrong in a system file, placed by its line, as a person is told it."""

    line: int
    cause: str
    is_warning: bool = False  # it can be meant, and so stops nothing

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"


def located(text: str, faults: list[Fault]) -> list[Mistake]:
    """Return the faults as mistakes on lines of the text, which must be sound TOML, in order.

    A key that the text lacks gets the line of the nearest table around it.
    """
    lines = _KeyScanner(text).lines if faults else {}

    def line_of(path: Path) -> int:
        while path and path not in lines:
            path = path[:-1]
        return lines.get(path, 1)

    return sorted({Mistake(line_of(each.path), each.cause, each.is_warning) for each in faults})


class _KeyScanner:
    """Reads sound TOML, and notes in `lines` the line on which each path first appears."""

    def __init__(self, text: str) -> None:
        self.lines: dict[Path, int] = {}
        self._line = 1
        self._tokens = self._tokenise(text)
        self._array_lengths = Counter[Path]()  # of each [[array of tables]] so far
        table = Path()
        for token in self._tokens:
            if token == "[":
                table = self._read_header()
            elif token not in ("\n", "]"):
                self._read_pair(table, token, ("\n",))

    def _tokenise(self, text: str) -> Iterator[str]:
        for found in _TOKEN.finditer(f"{text}\n"):
            if not found[0].startswith("#"):
                yield found[0]
            self._line += found[0].count("\n")

    def _note_line(self, path: Path) -> None:
        for length in range(1, len(path) + 1):
            self.lines.setdefault(path[:length], self._line)

    def _read_header(self) -> Path:
        """Read a [table] or [[table]] from after its first bracket, and return its path."""
        token = next(self._tokens)
        is_array = token == "["
        if is_array:
            token = next(self._tokens)
        *parents, last = self._read_dotted_key(token, "]")
        table = Path()
        for key in parents:
            table += (key,)
            if table in self._array_lengths:  # under an array of tables, its latest is meant
                table += (self._array_lengths[table] - 1,)
        table += (last,)
        if is_array:
            self._array_lengths[table] += 1
            table += (self._array_lengths[table] - 1,)
        self._note_line(table)
        return table

    def _read_dotted_key(self, token: str, end: str) -> list[str]:
        keys = []
        while token != end:
            if token != ".":
                keys.append(token.strip("\"'"))
            token = next(self._tokens)
        return keys

    def _read_pair(self, table: Path, token: str, ends: tuple[str, ...]) -> str:
        """Read the `key = value` that starts at `token`, and return which of `ends` follows it."""
        path = (*table, *self._read_dotted_key(token, "="))
        return self._read_value(path, next(self._tokens), ends)

    def _read_value(self, path: Path, token: str, ends: tuple[str, ...]) -> str:
        """Read the value that starts at `token`, and return which of `ends` follows it."""
        self._note_line(path)
        closer = {"[": "]", "{": "}"}.get(token)
        place = 0
        while closer and token != closer:
            token = next(self._tokens)
            if token in ("\n", closer):
                continue
            if closer == "]":
                token = self._read_value((*path, place), token, (",", closer))
                place += 1
            else:
                token = self._read_pair(path, token, (",", closer))
        if closer:
            token = next(self._tokens)
        while token not in ends:
            token = next(self._tokens)
        return token
