"""Times and lengths of time, as words. The campaign clock counts seconds from day 1."""

import re

from rules.errors import Refusal
from rules.numbers import Number
from rules.sheets.fields import read_number
from rules.words import plain_signs


def show_clock(seconds: int) -> str:
    """Return a time on the campaign clock, such as "Day 2, 08:30:00"."""
    days, rest = divmod(seconds, 86_400)
    return f"Day {days + 1}, {rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"


def show_time_of_day(seconds: int) -> str:
    """Return the hour and minute of a time on the campaign clock, such as "08:30"."""
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}"


def read_time_of_day(text: str) -> int:
    """Return the seconds past midnight in a text such as "19:30", "1930" or "7.30 pm"."""
    pattern = r"([0-9]{1,2})(?:[:.h ]?([0-5][0-9]))?\s*(?:([ap])\.?(?:m\.?)?)?"
    found = re.fullmatch(pattern, text.strip().lower())
    if not found or int(found[1]) > (12 if found[3] else 24):
        raise Refusal("Give a time of day, as in 19:30 or 7:30 pm.")
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1]) % 24
    return 3600 * hour + 60 * int(found[2] or 0)


def show_span(seconds: int) -> str:
    """Return a length of time in its two largest units, such as "1 h 30 min"."""
    parts = []
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1)):
        count, seconds = divmod(seconds, size)
        if count > 0:
            parts.append(f"{count} {unit}")
    return " ".join(parts[:2]) or "0 s"


def read_span(text: str, round_seconds: int, turn_seconds: int | None = None) -> int:
    """Return the seconds in a text such as "10 min", "1h 30m" or "3 rounds".

    A minus goes back. A unit may be cut short, and is then the first below that begins so. A turn
    is as long as a round, unless it is given a length of its own.
    """
    sizes = {
        "seconds": 1,
        "secs": 1,
        "rounds": round_seconds,
        "turns": turn_seconds or round_seconds,
        "minutes": 60,
        "mins": 60,
        "hours": 3600,
        "hrs": 3600,
        "days": 86_400,
        "weeks": 604_800,
    }
    plain = plain_signs(text).lower()
    part = r"([0-9]{1,6}(?:[.,][0-9]{1,2})?)\s*([a-z]+)"
    if not re.fullmatch(rf"[-+]?(\s*{part})+", plain):
        raise Refusal("Give an amount and a unit, as in 10 min, 2 h or 3 rounds.")
    total: Number = 0
    for amount, unit in re.findall(part, plain):
        size = next((sizes[name] for name in sizes if name.startswith(unit)), None)
        if size is None:
            raise Refusal(f"“{unit[:20]}” is not a unit of time. Use s, rounds, min, h or days.")
        total += read_number(amount, "The time", whole=False) * size
    return round(-total if plain.startswith("-") else total)
