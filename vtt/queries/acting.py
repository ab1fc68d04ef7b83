"""Which one of those who share a turn is acting."""

from collections.abc import Callable, Iterable, Sequence

from rules.sheets.sheet import Sheet


def acting_member(
    members: Sequence[int], sheet_of: Callable[[int], Sheet], picked: Iterable[int]
) -> int | None:
    """Return a member who can act, and if possible one of those that the GM has picked."""
    if len(members) == 1:
        return members[0]
    standing = [each for each in members if not sheet_of(each).out]
    able = [each for each in standing if not sheet_of(each).stopped_by]
    return next(iter([each for each in picked if each in able] or able or standing), None)
