"""How a fighter that nobody steers picks its attack: the one that does most harm on average."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.errors import Refusal
from rules.sheet import Sheet

USUAL_MOVE = 6  # cells, in a game that sets none
_MOST_WAYS = 12  # of one action


class Tactics:
    """Odds are worked out once for each kind of attacker and target, as they were at first."""

    def __init__(self) -> None:
        self._worth: dict[Hashable, tuple[float, float]] = {}

    def best(self, situation: Attempt, kinds: Hashable) -> tuple[Attempt, float] | None:
        """The situation with an action that the rules allow, and its mean damage."""
        if situation.actor.game.system.turns.move is None and situation.distance > 1:
            return None  # a game without moves has no ranges either, so all is hand to hand
        best = None
        for attempt in _ways(situation):
            with suppress(Refusal):
                if not (attempt.unmet() or attempt.objections()):
                    key = kinds, attempt.action, repr(attempt.params), attempt.distance > 1
                    if key not in self._worth:
                        odds = action_odds(attempt)
                        self._worth[key] = odds.damage.mean, odds.kill
                    if self._worth[key] > (best[1] if best else (0, 0)):
                        best = attempt, self._worth[key]
        return (best[0], best[1][0]) if best else None


def _ways(situation: Attempt) -> Iterator[Attempt]:
    """Each attack, with each item that it could be made with."""
    actor: Sheet = situation.actor
    for key, spec in actor.actions().items():
        if spec.target == "required" and not (spec.area and spec.area.struck):
            attempt = replace(situation, action=key, params={})
            picks = {
                name: [[item.name] for item in attempt.options(name)]
                for name, field in spec.params.items()
                if field.type == "item" and attempt.options(name)
            }
            for chosen in islice(product(*picks.values()), _MOST_WAYS):
                yield replace(attempt, params=dict(zip(picks, chosen, strict=True)))
