"""Arithmetic on dice that are not yet rolled: adding them up, and doubling them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rules.dice.nodes import DiceError
from rules.words import plain_signs

_MOST_TIMES = 100
_PLAIN_DICE = r"(?i)(\d{0,7})\s*d\s*(\d{1,7})"
_ANY_DIE = r"(?i)(?<![a-z])d\s*[\d%f(]"
_NUMBER = ""  # as a kind of term


@lru_cache(maxsize=1024)
def added_dice(dice: str, more: str, times: int) -> str:
    """Return a roll with another added some times: 8d6 and twice 1d6 are 10d6."""
    if abs(times) > _MOST_TIMES:
        raise DiceError(f"Dice can be added {_MOST_TIMES} times at most.")
    if not times or more.strip() in ("", "0"):
        return dice
    terms = Counter[tuple[str, bool]]()
    for text, repeats in ((dice, 1), (more, times)):
        for kind, count in _terms_of(text):
            count *= repeats
            # d4 − d4 is not 0, so dice that are taken away are a kind of their own.
            terms[kind, kind != _NUMBER and count < 0] += count
    return _written(terms)


@lru_cache(maxsize=1024)
def doubled_dice(dice: str) -> str:
    """Return a roll with each of its dice twice, and its numbers once: 1d8+3 is 2d8+3."""
    terms = Counter[tuple[str, bool]]()
    for kind, count in _terms_of(dice):
        terms[kind, kind != _NUMBER and count < 0] += count * (
            2 if re.search(_ANY_DIE, kind) else 1
        )
    return _written(terms)


def _terms_of(text: str) -> Iterator[tuple[str, int]]:
    """Yield each term of a sum as its kind and how many: 2d6 is two of "d6".

    A term that is more than plain dice or a whole number, such as 4d6kh3, is one of its own kind.
    """
    for sign, term in _split_at_signs(plain_signs(text)):
        if re.fullmatch("[0-9]{1,12}", term):
            yield _NUMBER, sign * int(term)
        elif plain := re.fullmatch(_PLAIN_DICE, term):
            yield f"d{plain[2]}", sign * int(plain[1] or 1)
        elif term:
            yield term, sign


def _split_at_signs(text: str) -> Iterator[tuple[int, str]]:
    sign = 1
    term = ""
    depth = 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if depth or letter not in "+-" or term.rstrip().endswith(tuple("*/×÷<>=")):
            term += letter
            continue
        if term.strip():
            yield sign, term.strip()
            sign = 1
        sign *= -1 if letter == "-" else 1
        term = ""
    yield sign, term.strip()


def _written(terms: Counter[tuple[str, bool]]) -> str:
    """Write the dice in the order in which they came, and the number last."""
    text = ""
    for (kind, _), count in sorted(terms.items(), key=lambda each: each[0][0] == _NUMBER):
        sign = "-" if count < 0 else "+"
        if kind == _NUMBER or re.fullmatch(_PLAIN_DICE, kind):
            text += f"{sign}{abs(count)}{kind}" if count else ""
        else:
            text += f"{sign}{kind}" * abs(count)
    return text.removeprefix("+") or "0"
