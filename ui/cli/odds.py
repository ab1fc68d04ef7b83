"""vtt odds, and the charts of odds that other commands print."""

from argparse import Namespace

from rules.dice.describe import read_aloud
from rules.dice.odds import Distribution, distribution
from rules.dice.prepare import prepare
from rules.dice.typed import read_roll
from rules.numbers import json_number, show_chance
from ui.cli.dice import pointing_at_errors
from ui.cli.reply import Reply

_MOST_ROWS = 40
_LONGEST_BAR = 40


def run_odds(options: Namespace) -> Reply:
    text = " ".join(options.expression)
    with pointing_at_errors(text):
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
