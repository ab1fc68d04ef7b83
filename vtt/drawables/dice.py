"""Dice as they are drawn, in the tray, in the log and on the players' screen."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.actions.log_lines import LoggedDie


@dataclass(frozen=True)
class DieView:
    """One die as it fell."""

    sides: int  # 0 for a Fudge die
    face: int
    kept: bool = True
    exploded: bool = False
    counted: bool = False


@dataclass(frozen=True)
class ThrowView:
    """One roll: whose it is, its dice, and their sum in words if the players may know that."""

    heading: str
    dice: tuple[DieView, ...]
    sum: str


def die_views(dice: Iterable[LoggedDie]) -> tuple[DieView, ...]:
    return tuple(DieView(die.sides, die.face, die.kept, die.exploded, die.counted) for die in dice)
