"""A condition as it is on one character."""

from collections.abc import Callable, Iterable

import msgspec

MAX_ROUNDS = 9999  # that a condition can last


class Tie(msgspec.Struct, frozen=True):
    """What has something last only while a character has a condition, such as concentrating."""

    condition: str
    keeper: int | None = None  # None until the action that made it is over


class Applied(msgspec.Struct, frozen=True):
    """A condition that was put on someone: one of the game's, or any text."""

    name: str  # the key of one of the game's conditions, or free text
    rounds: int | None = None  # how many are left; None if it lasts until it is removed
    fresh: bool = False  # put on during the bearer's own turn, which then does not count
    secret: bool = False  # the players do not know of it
    due: int | None = None  # when its timer runs out, on the campaign clock
    roused: bool = False  # its timer waited for someone to come near, and someone has passed
    by: tuple[int, ...] = ()  # the ids of those who cause it, such as the holders of a grapple
    ties: tuple[Tie, ...] = ()  # if it has any, it lasts only while one of them holds
    keeps: bool = False  # conditions or zones are tied to it


def with_other_keepers(
    conditions: Iterable[Applied], successor: Callable[[int], int | None]
) -> tuple[Applied, ...]:
    """Return conditions whose ties and causes each name their successor, or nobody."""

    def handed_over(held: Applied) -> Applied:
        ties = (Tie(tie.condition, tie.keeper and successor(tie.keeper)) for tie in held.ties)
        by = (successor(each) or each for each in held.by)
        return msgspec.structs.replace(held, ties=tuple(ties), by=tuple(by))

    return tuple(map(handed_over, conditions))
