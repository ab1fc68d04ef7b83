"""vtt roll. It imports nothing of the odds unless a roll needs them, since they bring numpy."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from rules.dice.nodes import DiceError, Node
from rules.dice.prepare import prepare
from rules.dice.roll import CHANCE, FaceSource, Rolled, random_faces, roll
from rules.dice.typed import read_roll
from rules.errors import Refusal
from rules.numbers import json_number
from ui.cli.reply import Reply, warn


@contextmanager
def face_source(options: Namespace) -> Iterator[FaceSource]:
    """Yield the faces that `--dice` lists, or else random ones. Warn of any left over."""
    if options.dice is None:
        yield random_faces(CHANCE if options.seed is None else Random(options.seed))
        return
    from rules.dice.real_dice import TypedFaces

    typed = TypedFaces(options.dice)
    yield typed
    if typed.left:
        warn(f"dice left over: {', '.join(typed.left)}")


@contextmanager
def pointing_at_errors(text: str) -> Iterator[None]:
    """Add the expression to a dice error, with a caret under the mistake."""
    try:
        yield
    except DiceError as error:
        if error.at is None:
            raise
        start = max(0, error.at - 50)
        shown = "".join(c if c.isprintable() else " " for c in text[start : error.at + 25])
        raise Refusal(f"{error}\n  {shown}\n  {' ' * (error.at - start)}^") from None


def _read_real_dice(dice: Node, source: FaceSource) -> Rolled:
    """Return a roll as `--dice` gives it: by its faces, or by its total."""
    from rules.dice.real_dice import TypedFaces, read_typed

    if isinstance(source, TypedFaces) and source.total_is_next:
        return read_typed(dice, source.left.popleft())
    return roll(dice, source)


def run_roll(options: Namespace) -> Reply:
    """Roll an expression, and show its working."""
    text = " ".join(options.expression)
    with pointing_at_errors(text), face_source(options) as source:
        typed = read_roll(text)
        throw = roll if options.dice is None else _read_real_dice
        rolled = throw(prepare(typed.tree), source)
    dice = [{"sides": die.sides or "F", "face": die.face, "kept": die.kept} for die in rolled.dice]
    data = {"total": json_number(rolled.total), "dice": dice, "label": typed.label}
    return Reply(f"{typed.label}: {rolled.working}" if typed.label else rolled.working, data)
