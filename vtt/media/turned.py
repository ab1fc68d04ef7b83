"""How a picture that was turned with its scene is stored: a short mark, and then its own file.

The file is never encoded again. So it loses nothing and grows no larger, and after a whole turn it
is the same stored picture as before. Only `vtt.media` can read the marked form.
"""

_MARK = b"Lantern Table, quarter turns clockwise: "
_MARKS = {quarters: b"%s%d\n" % (_MARK, quarters) for quarters in (1, 2, 3)}


def file_and_turns(stored: bytes) -> tuple[bytes, int]:
    """Return a stored picture's own file, and the quarter turns clockwise that it is shown at."""
    for quarters, mark in _MARKS.items():
        if stored.startswith(mark):
            return stored.removeprefix(mark), quarters
    return stored, 0


def with_turns(stored: bytes, quarters: int) -> bytes:
    """Return a stored picture, turned further by so many quarters clockwise."""
    file, before = file_and_turns(stored)
    return _MARKS.get((before + quarters) % 4, b"") + file
