"""Faults of a system file, and the lines that they are on."""

import msgspec

from rules.loading.spans import Path as Path
from rules.loading.spans import spans_of


class Fault(msgspec.Struct, frozen=True):
    """Something wrong in a system file, placed by the path of its key."""

    path: Path
    cause: str
    is_warning: bool = False


def warning(path: Path, cause: str) -> Fault:
    return Fault(path, cause, is_warning=True)


class Mistake(msgspec.Struct, frozen=True, order=True):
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
    lines = first_lines(text) if faults else {}

    def line_of(path: Path) -> int:
        while path and path not in lines:
            path = path[:-1]
        return lines.get(path, 1)

    return sorted({Mistake(line_of(each.path), each.cause, each.is_warning) for each in faults})


def first_lines(text: str) -> dict[Path, int]:
    """Return the line on which each path first appears."""
    lines: dict[Path, int] = {}
    line, counted = 1, 0
    for span in spans_of(text):
        line += text.count("\n", counted, span.start)
        counted = span.start
        for length in range(1, len(span.path) + 1):
            lines.setdefault(span.path[:length], line)
    return lines
