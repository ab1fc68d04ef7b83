"""Finds out which rolls may follow the one that a person is asked for.

A rule is a program, and cannot be read for its rolls. So the rest of the action is tried out a few
times, with seeded dice: the same question always has the same outlook.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

import msgspec

from rules.actions.cup import Cup
from rules.actions.dice_ahead import Purpose, purpose_of
from rules.actions.requests import Roll
from rules.dice import nodes
from rules.dice.roll import FaceSource
from rules.dice.write import write
from rules.errors import Refusal
from rules.sheets.sheet import Identity

_RANDOM_TRIALS = 16
_LONGEST_STREAK = 60  # of lowest or highest faces. An endless one would explode for ever.


class LaterRolls(msgspec.Struct, frozen=True):
    """The rolls of one purpose that may still come, such as the body areas of a burst."""

    purpose: Purpose
    rolls: tuple[Roll, ...]  # the most that there can be
    varies: bool = False  # how many dice they take depends on earlier ones


class Outlook(msgspec.Struct, frozen=True):
    """What may follow a roll, within its action."""

    # The roller's own, in the order in which they are typed. Only the last can vary.
    later: tuple[LaterRolls, ...] = ()
    others: tuple[Identity | None, ...] = ()  # who else may roll; None is a roll of nobody's


class _Trial(msgspec.Struct, frozen=True):
    """One way in which the action went on."""

    success: bool
    rolls: dict[Purpose, dict[str, Roll]]  # by label, so a roll that is made again counts once


def outlook_of(cup: Cup, asked: Roll) -> Outlook:
    """Return what may follow the roll that a cup is waiting for."""
    randoms = [Random(seed).choice for seed in range(_RANDOM_TRIALS)]
    streaks = [streak(pick, length) for pick in (min, max) for length in (1, _LONGEST_STREAK)]
    usual = list(_trials(cup, randoms))
    trials = [*usual, *_trials(cup, streaks)]
    present = purpose_of(asked)
    others = {
        roll.who: None
        for trial in trials
        for purpose, rolls in trial.rolls.items()
        for roll in rolls.values()
        if purpose.roller != present.roller
    }
    order = _commonest_order(usual, present) or _commonest_order(trials, present)
    return Outlook(tuple(_later_rolls(trials, asked, order)), tuple(others))


def streak(pick: Callable[[range], int], length: int) -> FaceSource:
    """Return dice that all show their lowest or highest face at first, and are then random."""
    left = iter(range(length))
    rng = Random(0)
    return lambda faces: rng.choice(faces) if next(left, None) is None else pick(faces)


def _trials(cup: Cup, sources: Sequence[FaceSource]) -> Iterator[_Trial]:
    for source in sources:
        try:
            tried = cup.try_out(source)
        except Refusal:
            continue
        if tried is None:
            return
        outcome, thrown = tried
        rolls: dict[Purpose, dict[str, Roll]] = {}
        for roll in thrown:
            rolls.setdefault(purpose_of(roll), {})[roll.label] = roll
        yield _Trial(outcome.success, rolls)


def _commonest_order(trials: list[_Trial], present: Purpose) -> tuple[Purpose, ...]:
    """Return what else the roller most often rolls for on the way to a success."""
    orders = Counter(
        tuple(each for each in trial.rolls if each.roller == present.roller and each != present)
        for trial in trials
        if trial.success
    )
    return next((order for order, _ in orders.most_common() if order), ())


def _later_rolls(
    trials: list[_Trial], asked: Roll, order: tuple[Purpose, ...]
) -> Iterator[LaterRolls]:
    """Yield the repeats of the roll that is asked for, then the rolls for each other purpose.

    Nothing comes after rolls that vary, since nobody could tell where their dice end.
    """
    present = purpose_of(asked)
    repeats = max(_runs(trials, present), key=len, default=())[1:]
    if repeats:
        yield LaterRolls(present, repeats)
    for purpose in order:
        runs = _runs(trials, purpose)
        varies = len({_dice_terms(run) for run in runs}) > 1 and not asked.called
        yield LaterRolls(purpose, max(runs, key=len), varies)
        if varies:
            return


def _runs(trials: list[_Trial], purpose: Purpose) -> list[tuple[Roll, ...]]:
    """Return the rolls for a purpose in each trial that has any."""
    return [tuple(trial.rolls[purpose].values()) for trial in trials if purpose in trial.rolls]


def _dice_terms(rolls: tuple[Roll, ...]) -> tuple[str, ...]:
    parts = (part for roll in rolls for part in nodes.walk(roll.dice))
    return tuple(write(part) for part in parts if isinstance(part, nodes.Dice))
