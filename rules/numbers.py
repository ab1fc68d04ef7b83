"""Exact game numbers (whole where they can be, else fractions), and how they are worded."""

from collections.abc import Callable, Sequence
from fractions import Fraction

Number = int | Fraction


def exact(value: Number) -> Number:
    """Return a whole fraction as an int, and any other number as it is."""
    return value.numerator if value.denominator == 1 else value


def show_number(value: Number) -> str:
    """Write a number as 17, 17.5 or 5/3: whichever is short and loses nothing."""
    if value.denominator != 1 and 1000 % value.denominator == 0 and -1e12 < value < 1e12:
        return str(float(value))
    return str(value)


def json_number(value: Number) -> int | float:
    return value.numerator if value.denominator == 1 else float(value)


def show_chance(chance: float, is_exact: bool = True) -> str:
    """Write a chance as a percentage, never rounding a possibility to 0% or a risk to 100%.

    An estimate has ≈ before it, and no more digits than samples can give.
    """
    if not is_exact:
        return f"≈{chance:.0%}"
    if chance <= 0 or chance >= 1 - 1e-12:
        return f"{max(chance, 0):.0%}"
    if chance < 0.001:
        return "<0.1%"
    if chance > 0.999:
        return ">99.9%"
    if 0.095 <= chance <= 0.985:
        return f"{chance:.0%}"
    return f"{chance:.1%}".replace(".0%", "%")


def plural(count: int, noun: str, nouns: str = "") -> str:
    """Write a count with its noun: "1 die", "3 dice". `nouns` is for an irregular plural."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Join words as a sentence does: "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def show_steps(across: int, down: int, length: Callable[[int], str]) -> str:
    """Return a leg in words, such as "10 ft down, 5 ft left". `length` words a count of cells."""
    parts = []
    if down:
        parts.append(f"{length(abs(down))} {'down' if down > 0 else 'up'}")
    if across:
        parts.append(f"{length(abs(across))} {'right' if across > 0 else 'left'}")
    return ", ".join(parts)
