"""Biohazard's tables: the number to hit, where a bullet lands, and what that does to damage."""

from bisect import bisect_left
from fractions import Fraction

from rules.numbers import Number

LEVELS = range(1, 6)
AREAS = ("head", "torso", "vitals", "arms", "legs")
MULTIPLIERS: dict[str, Number] = {
    "torso": Fraction(5, 2),
    "vitals": 4,
    "arms": Fraction(3, 2),
    "legs": 2,
}

# Both tables have a row for each level of training. The columns of _HITS are ranges of Dexterity,
# which end at _DEXTERITY_TOPS; those of _SHARES are the AREAS.
_DEXTERITY_TOPS = (8, 11, 14, 17)
_HITS = (
    (2, 3, 4, 5, 6),
    (3, 5, 6, 7, 8),
    (5, 7, 8, 9, 10),
    (7, 8, 10, 12, 13),
    (9, 10, 12, 14, 15),
)
_SHARES = (
    (5, 40, 10, 15, 30),
    (10, 35, 15, 10, 20),
    (20, 30, 20, 10, 20),
    (35, 25, 25, 5, 10),
    (50, 10, 25, 5, 10),
)


def hit_number(level: int, dexterity: Number) -> int:
    """Return the highest d20 that hits, for a level of training and a Dexterity."""
    return _HITS[level - 1][bisect_left(_DEXTERITY_TOPS, dexterity)]


def area_shares(level: int, aim: str, gap_to_legs: bool) -> dict[str, int]:
    """Return the percentage of hits that land on each body area.

    The area that is aimed at swaps shares with the head. Level 2's row adds up to 90, which a house
    rule settles: the rest goes to the legs, or is rolled again.
    """
    shares = dict(zip(AREAS, _SHARES[level - 1], strict=True))
    if gap_to_legs:
        shares["legs"] += 100 - sum(shares.values())
    if aim in shares:
        shares["head"], shares[aim] = shares[aim], shares["head"]
    return shares
