"""What a command answers, for people and for programs."""

import sys
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reply:
    text: str
    data: Any
    status: int = 0


def complain(message: str) -> None:
    print(f"vtt: {message}", file=sys.stderr)


def warn(message: str) -> None:
    complain(f"warning: {message}")
