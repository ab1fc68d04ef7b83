"""What a command answers, for people and for programs."""

import sys
from typing import Any, NamedTuple


class Reply(NamedTuple):
    """A command's answer: `text` for people, `data` for `--json`, and the exit status."""

    text: str
    data: Any
    status: int = 0


def complain(message: str) -> None:
    """Print a message on standard error, under the program's name."""
    print(f"vtt: {message}", file=sys.stderr)


def warn(message: str) -> None:
    complain(f"warning: {message}")
