"""How a score grows, week by week, and what its teacher charges."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from rules.numbers import Number, exact

_HARDER_AT = (60, 80, 90, 95)
_FEES = {
    "simple": (8, "ss"),
    "easy": (16, "ss"),
    "average": (32, "ss"),
    "hard": (3, "gc"),
    "impossible": (7, "gc"),
}
_CLASSES_A_DAY = 3


def bcs(score: Number) -> int:
    """Return a skill's BCS, the number to roll under on a d20: a fifth of its score."""
    return int(score // 5)


def trained(score: Number, rate: Number, weeks: int = 1) -> Number:
    """Return a score after some effective weeks of training, at `rate` a week.

    Learning slows at each mark that the score has passed, and stops at 100.
    """
    for _ in range(weeks):
        slower = 1 + sum(score >= mark for mark in _HARDER_AT)
        gained = score + Fraction(rate, slower)
        score = exact(gained) if gained < 100 else max(score, 100)
    return score


def rebased(score: Number, old_base: int, new_base: int) -> Number:
    """Return the score that the training above one base score would have made of another."""
    effort = max(0, _effort(score) - _effort(old_base)) + _effort(new_base)
    result: Number = 0
    for slower, mark in enumerate((*_HARDER_AT, 100), 1):
        gain = min(mark - result, Fraction(effort, slower))
        result += gain
        effort -= gain * slower
    return exact(result)


def _effort(score: Number) -> Number:
    """Return the training that a score takes, as what it would add if learning never slowed."""
    return score + sum(max(0, score - mark) for mark in _HARDER_AT)


def places(teacher: int) -> int:
    """Return how many students a teacher of that BCS takes in all of a day's classes."""
    return max(1, class_size(teacher)) * _CLASSES_A_DAY


def class_size(teacher: int) -> int:
    """Return how many students a teacher of that BCS takes at a time."""
    return teacher // 2


def fee(difficulty: str, teacher: int, private: bool) -> tuple[int, str]:
    """Return a week's fee and its coin. Private tuition buys all of the teacher's places."""
    amount, coin = _FEES[difficulty]
    if private:
        amount *= places(teacher)
    return amount, coin


@dataclass(frozen=True)
class Week:
    """How a student stands at the end of a week."""

    score: Number
    taught: bool
    half: bool  # a week alone is in hand, waiting for a second


def weeks_of(start: Week, rate: Number, teacher: int, private: bool) -> Iterator[Week]:
    """Yield each week of a course, without end. `teacher` is the teacher's BCS.

    A private week counts as several. Once the teacher would no longer be ahead, the student goes on
    alone, where two weeks count as one.
    """
    score = start.score
    half = start.half
    effective_weeks = max(1, teacher // 5) if private else 1
    while True:
        taught = False
        for _ in range(effective_weeks):
            better = trained(score, rate)
            if bcs(better) < teacher:
                score = better
                taught = True
        if not taught:
            if half:
                score = trained(score, rate)
            half = not half
        yield Week(score, taught, half)
