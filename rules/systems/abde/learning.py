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
    return int(score // 5)


def trained(score: Number, rate: Number, weeks: int = 1) -> Number:
    """After so many effective training weeks."""
    for _ in range(weeks):
        slower = 1 + sum(score >= mark for mark in _HARDER_AT)
        gained = score + Fraction(rate, slower)
        score = exact(gained) if gained < 100 else max(score, 100)
    return score


def class_size(teacher: int) -> int:
    return teacher // 2


def fee(difficulty: str, teacher: int, private: bool) -> tuple[int, str]:
    """For a week, and its coin. Private tuition buys all of the teacher's places."""
    amount, coin = _FEES[difficulty]
    return amount * (max(1, class_size(teacher)) * _CLASSES_A_DAY if private else 1), coin


@dataclass(frozen=True)
class Week:
    score: Number
    taught: bool
    half: bool  # a week alone is in hand, waiting for a second


def weeks_of(start: Week, rate: Number, teacher: int, private: bool) -> Iterator[Week]:
    """Without end. Once the teacher would no longer be ahead, the student goes on alone."""
    score = start.score
    half = start.half
    while True:
        taught = False
        for _ in range(max(1, teacher // 5) if private else 1):
            if bcs(better := trained(score, rate)) < teacher:
                score = better
                taught = True
        if not taught:
            score = trained(score, rate, half)
            half = not half
        yield Week(score, taught, half)
