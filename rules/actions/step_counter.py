"""Bounds the work of one play of an action, since loops within loops multiply."""

from rules.dice import nodes as n
from rules.errors import Refusal

MOST_STEPS = 20_000  # in all the rounds of its loops, and in all the actions that it runs
_DICE_A_STEP = 10


class StepCounter:
    """Counts the steps of one play, and refuses to go on past the most that there can be."""

    def __init__(self) -> None:
        self._steps = 0

    def count(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise Refusal(f"That takes over {MOST_STEPS:,} steps. Its loops must be shorter.")

    def count_dice(self, roll: n.Node) -> None:
        """Count a prepared roll of many dice as that many more steps."""
        self.count(_steps_for(roll))


@n.by_identity
def _steps_for(roll: n.Node) -> int:
    counts = (node.count for node in n.walk(roll) if isinstance(node, n.Dice))
    return sum(int(n.fixed(each)) // _DICE_A_STEP for each in counts if isinstance(each, n.Literal))
