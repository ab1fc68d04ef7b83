"""vtt roll and vtt odds."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from rules.dice.describe import read_aloud
from rules.dice.nodes import DiceError
from rules.dice.odds import Distribution, distribution
from rules.dice.prepare import prepare
from rules.dice.real_dice import TypedFaces, read_typed
from rules.dice.roll import CHANCE, FaceSource, random_faces, roll
from rules.dice.typed import read_roll
from rules.errors import Refusal
from rules.numbers import json_number, show_chance
from ui.cli.reply import Reply, warn

_MOST_ROWS = 40
_LONGEST_BAR = 40


@contextmanager
def face_source(options: Namespace) -> Iterator[FaceSource]:
    """Yield the faces that `--dice` lists, or else random ones. Warn of any left over."""
    if options.dice is None:
        yield random_faces(CHANCE if options.seed is None else Random(options.seed))
        return
    typed = TypedFaces(options.dice)
    yield typed
    if typed.left:
        warn(f"dice left over: {', '.join(typed.left)}")


@contextmanager
def _pointing_at_errors(text: str) -> Iterator[None]:
    """Add the expression to a dice error, with a caret under the mistake."""
    try:
        yield
    except DiceError as error:
        if error.at is None:
            raise
        start = max(0, error.at - 50)
        shown = "".join(c if c.isprintable() else " " for c in text[start : error.at + 25])
        raise Refusal(f"{error}\n  {shown}\n  {' ' * (error.at - start)}^") from None


def run_roll(options: Namespace) -> Reply:
    """Roll an expression, and show its working."""
    text = " ".join(options.expression)
    with _pointing_at_errors(text), face_source(options) as source:
        typed = read_roll(text)
        if isinstance(source, TypedFaces) and source.total_is_next:
            rolled = read_typed(prepare(typed.tree), source.left.popleft())
        else:
            rolled = roll(prepare(typed.tree), source)
    dice = [{"sides": die.sides or "F", "face": die.face, "kept": die.kept} for die in rolled.dice]
    data = {"total": json_number(rolled.total), "dice": dice, "label": typed.label}
    return Reply(f"{typed.label}: {rolled.working}" if typed.label else rolled.working, data)


def run_odds(options: Namespace) -> Reply:
    text = " ".join(options.expression)
    with _pointing_at_errors(text):
        dice = prepare(read_roll(text).tree)
        odds = distribution(dice)
    data = {"mean": odds.mean, "distribution": chances_json(odds), "exact": odds.exact}
    return Reply(f"{read_aloud(dice)}\n{text_chart(odds)}", data)


def chances_json(odds: Distribution) -> dict[str, float]:
    """Return the chance of each value, keyed by that value as JSON writes it."""
    chances: dict[str, float] = {}
    for value, chance in odds.items():
        key = str(json_number(value))  # two close fractions can share a float
        chances[key] = chances.get(key, 0.0) + chance
    return chances


def text_chart(odds: Distribution) -> str:
    """Return a summary of the odds, and a bar chart of them in characters."""
    bars = odds.bars(_MOST_ROWS)
    tallest = max(bar.chance for bar in bars)
    width = max(len("value"), *(len(bar.label) for bar in bars))
    lines = [odds.summary().capitalize(), f"{'value':>{width}}  chance  at least"]
    for bar in bars:
        chance = f"{bar.chance:.2%}" if odds.exact else f"≈{bar.chance:.1%}"
        chances = f"{chance:>7}  {show_chance(odds.at_least(bar.low), odds.exact):>8}"
        lines.append(
            f"{bar.label:>{width}} {chances}  {'#' * round(_LONGEST_BAR * bar.chance / tallest)}"
        )
    return "\n".join(line.rstrip() for line in lines)
