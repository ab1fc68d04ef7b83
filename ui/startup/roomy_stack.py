"""Spares the program a fault of Python's that makes some calls ten times as slow.

Python keeps its frames in blocks of 16 kB. It asks the system for a block at each call that
overflows the last one, and gives it back at the return. So a loop that happens to run at the edge
of a block pays two system calls a turn, and imports and nested signals cross many edges.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_FRAME_SIZE = 2**15  # words. Its block is twice as large, and takes memory only where it is used.


def with_roomy_stack(job: Callable[[], T]) -> T:
    """Run a job under one frame so large that the rest of its block holds all the job's frames."""

    def run() -> T:
        return job()

    run.__code__ = run.__code__.replace(co_stacksize=_FRAME_SIZE)
    return run()
