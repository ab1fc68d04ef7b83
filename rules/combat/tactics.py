"""How a fighter that nobody steers picks its attack: the one that does most harm on average."""

import math
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.errors import Refusal
from rules.sheets.sheet import Sheet

USUAL_MOVE = 6  # cells, in a game that sets none
_MOST_WAYS = 12  # of one action
_UNTRIED = (math.inf,)


class Tactics:
    """Odds are worked out once for each kind of attacker and target, near and far."""

    def __init__(self) -> None:
        self._worth: dict[Hashable, tuple[Any, ...]] = {}

    def best(
        self, situation: Attempt, kinds: Hashable, typical: Sheet | None = None
    ) -> tuple[Attempt, float] | None:
        """The situation with an action that the rules allow, and its mean damage.

        `typical` stands for the attacker in the odds, so that it does not matter who asks first.
        """
        if situation.actor.game.system.turns.move is None and situation.distance > 1:
            return None  # a game without moves has no ranges either, so all is hand to hand
        best = None
        near = min(situation.distance, 2)
        ways = {
            (kinds, near, action, repr(params)): (action, params)
            for action, params in _ways(situation)
        }
        # The best so far come first, so that the rest need not be looked at.
        for key in sorted(ways, key=lambda each: self._worth.get(each, _UNTRIED), reverse=True):
            if self._worth.get(key, _UNTRIED) <= (best[1] if best else (0, 0)):
                break
            attempt = replace(situation, action=ways[key][0], params=ways[key][1])
            with suppress(Refusal):
                if allowed(attempt):
                    if key not in self._worth:
                        usual = replace(attempt, actor=typical or attempt.actor, distance=near)
                        odds = action_odds(replace(usual, engaged=int(near < 2)))
                        # The last part settles ties the same way, whatever was asked before.
                        self._worth[key] = (
                            (odds.damage.mean, odds.kill, key[2:])
                            if odds.damage.mean or odds.kill
                            else (0, 0)
                        )
                    if self._worth[key] > (best[1] if best else (0, 0)):
                        best = attempt, self._worth[key]
        return (best[0], best[1][0]) if best else None


def allowed(attempt: Attempt) -> bool:
    return not (attempt.unmet() or attempt.objections())


def _ways(situation: Attempt) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each attack, with each weapon that it could be made with."""
    exchange = situation.actor.game.system.turns.exchange
    for key, spec in situation.actor.actions().items():
        if spec.target == "required" and not (spec.area and spec.area.struck):
            attempt = replace(situation, action=key, params={})
            picks = dict[str, list[Any]]()
            for name, field in spec.params.items():
                if field.type in ("item", "items") and (options := attempt.options(name)):
                    picks[name] = [[]] * (field.type == "items") + [[item.name] for item in options]
                elif exchange and (key, name) == (exchange.like, exchange.choice):
                    picks[name] = field.choices
            for chosen in islice(product(*picks.values()), _MOST_WAYS):
                yield key, dict(zip(picks, chosen, strict=True))
