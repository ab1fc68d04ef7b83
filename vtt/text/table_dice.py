"""Works out which dice a table is rolled with, and says so where that is a guess."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rules.dice.odds import Distribution, distribution
from rules.dice.prepare import prepare
from rules.dice.typed import read_roll
from vtt.text.table_rows import OPEN_END, PastedRow, Reading

# W6 is German for d6, and k6 Polish. Obsidian's d66% is d66.
_TERM = r"(?:[1-9]\d?)?[dwkк](?:[1-9]\d{0,2}|1000|%|00)%?"
_DIE = rf"(?<![\w.+]){_TERM}(?: ?\+ ?{_TERM}){{0,2}}(?:[-+]\d{{1,2}})?(?!\w)"
_ANY_DIE = re.compile(_DIE, re.IGNORECASE)
# Dice that are plainly for the table below, and not for some damage that is mentioned.
_ORDERED_DIE = re.compile(
    rf"^(?:dice: ?)?({_DIE})|\b(?:roll|throw)s?:? (?:an? |on )?\(?({_DIE})|[(\[]({_DIE})[)\]]:?$",
    re.IGNORECASE,
)
USUAL_SIDES = {2, 4, 6, 8, 10, 12, 20, 100}
_CERTAIN_SUMS = {(2, 8): "2d4", (2, 12): "2d6", (3, 18): "3d6"}  # by the least and the most
_LIKELY_SUMS = {(2, 16): "2d8", (2, 20): "2d10", (3, 12): "3d4", (4, 24): "4d6", (2, 24): "2d12"}
_DIGIT_DICE = ("d66", "d666", "d4*10+d4", "d8*10+d8", "d4*10+d6", "d6*10+d4", "d6*10+d8")


@dataclass(frozen=True)
class TableDice:
    """The dice of a table, and how they are known."""

    dice: str
    is_named: bool = False  # the table's own words gave them
    doubt: str = ""


@lru_cache(maxsize=256)
def odds_of(dice: str) -> Distribution:
    return distribution(prepare(read_roll(dice).tree))


@lru_cache(maxsize=256)
def chances_of(dice: str) -> dict[int, float]:
    """Return the chance of each total that some dice can give."""
    return {int(total): chance for total, chance in odds_of(dice).items() if chance > 0}


def dice_in(words: str) -> list[str]:
    """Return all the dice that some words name, as we write them."""
    return [_our_spelling(each) for each in _ANY_DIE.findall(words)]


def ordered_dice(words: str) -> str:
    """Return the dice that some words tell one to roll, as in "Weather (d6)", or ""."""
    found = _ORDERED_DIE.search(words)
    return _our_spelling(found[found.lastindex or 0]) if found else ""


def without_dice(title: str) -> str:
    """Return a title less the dice before or after it: "Weather (d6)" is "Weather"."""
    order = rf"[(\[]?(?:roll |dice: ?)?{_DIE}[)\]]?"
    return re.sub(rf"(?i)^{order}|{order}[.:]?$", "", title).strip(" :-–—")


def fits(dice: str, rows: list[PastedRow]) -> bool:
    """Return whether some dice reach from a table's first row to its last, and no further."""
    totals = chances_of(dice).keys()
    first = min(rows, key=lambda row: row.low)
    last = max(rows, key=lambda row: row.high)
    starts = first.low == min(totals) or (first.low == -OPEN_END and min(totals) <= first.high)
    ends = last.high == max(totals) or (last.high == OPEN_END and last.low <= max(totals))
    return starts and ends and _ends_of(rows) <= totals


def dice_for(reading: Reading) -> TableDice:
    """Return the dice that a table names, or else those that fit its rows."""
    rows = reading.rows
    if reading.dice:
        return TableDice(reading.dice, is_named=bool(dice_in(reading.heading)))
    nearest_first = reading.titles[::-1]
    ordered = [*dice_in(reading.heading), *filter(None, map(ordered_dice, nearest_first))]
    mentioned = [each for words in nearest_first + reading.columns for each in dice_in(words)]
    # A heading's dice are never overruled by some that are only mentioned.
    for named in ordered or mentioned:
        for dice in _meanings_of(named):
            if fits(dice, rows):
                return TableDice(dice, is_named=True)
    guess = _guessed_dice(rows)
    if not ordered:
        return guess
    if ordered[0] == "2d6" and guess.dice == "d66":
        return TableDice("d66", True, "it names 2d6, but its rows are those of d66, which is used")
    return TableDice(ordered[0], is_named=True)


def one_die(sides: int) -> str:
    """Return how a die of so many sides is written. A bare d66 would be two d6."""
    return f"d({sides})" if sides in (66, 666) else f"d{sides}"


def _meanings_of(named: str) -> list[str]:
    """Return the ways in which named dice may be meant: d100 may count from 00 to 99."""
    if not (single := re.fullmatch(r"d(\d+)", named)):
        return [named]
    as_digits = [f"{named[:2]}*10+d{named[2]}"] if re.fullmatch("d[468][468]", named) else []
    plain = one_die(int(single[1]))
    return [named, plain, f"{plain}-1"] if named == "d66" else [*as_digits, named, f"{plain}-1"]


def _guessed_dice(rows: list[PastedRow]) -> TableDice:
    ends = _ends_of(rows)
    least = min(ends)
    most = max(*ends, 1)
    is_open = any(OPEN_END in (-row.low, row.high) for row in rows)
    for dice in _DIGIT_DICE:
        if least > 10 and fits(dice, rows):
            return TableDice(dice)
    if (least, most) in _CERTAIN_SUMS:
        return TableDice(_CERTAIN_SUMS[least, most])
    if least == 0 and not is_open:
        dice = f"{one_die(most + 1)}-1"
        is_certain = most + 1 in USUAL_SIDES
    elif is_open:
        usual = ("2d6", *(f"d{sides}" for sides in sorted(USUAL_SIDES)))
        dice = next((each for each in usual if fits(each, rows)), one_die(most))
        is_certain = False
    else:
        dice = _LIKELY_SUMS.get((least, most), one_die(most))
        is_certain = least == 1 and most in USUAL_SIDES
    if is_certain or len(rows) == most == 1:
        return TableDice(dice)
    return TableDice(dice, doubt=f"it names no die, so {dice} is a guess from its rows")


def _ends_of(rows: list[PastedRow]) -> set[int]:
    return {end for row in rows for end in (row.low, row.high) if abs(end) != OPEN_END}


def _our_spelling(dice: str) -> str:
    dice = re.sub("[wkк]", "d", dice.lower().replace(" ", ""))
    dice = re.sub("d(?:%|00)", "d100", dice).replace("%", "")
    return re.sub(r"(?<!\d)1d", "d", dice)
