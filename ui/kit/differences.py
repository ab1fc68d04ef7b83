"""Where two lists differ, so that a view of one is patched into a view of the other."""

from collections.abc import Iterable


def common_start(old: Iterable[object], new: Iterable[object]) -> int:
    """Return how many items two lists share before they first differ."""
    count = 0
    for one, other in zip(old, new, strict=False):
        if one != other:
            break
        count += 1
    return count
