"""How a fighter that nobody steers picks its attack: the one that does most harm on average."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.errors import Refusal
from rules.sheet import Sheet

USUAL_MOVE = 6  # cells, in a game that sets none
_MOST_WAYS = 12  # of one action


class Tactics:
    """Odds are worked out once for each kind of attacker and target, near and far."""

    def __init__(self) -> None:
        self._worth: dict[Hashable, tuple[float, float]] = {}

    def best(
        self, situation: Attempt, kinds: Hashable, typical: Sheet | None = None
    ) -> tuple[Attempt, float] | None:
        """The situation with an action that the rules allow, and its mean damage.

        `typical` stands for the attacker in the odds, so that it does not matter who asks first.
        """
        if situation.actor.game.system.turns.move is None and situation.distance > 1:
            return None  # a game without moves has no ranges either, so all is hand to hand
        best, near = None, min(situation.distance, 2)
        for attempt in _ways(situation):
            with suppress(Refusal):
                if allowed(attempt):
                    key = kinds, attempt.action, repr(attempt.params), near
                    if key not in self._worth:
                        actor = typical or attempt.actor
                        odds = action_odds(
                            replace(attempt, actor=actor, distance=near, engaged=int(near < 2))
                        )
                        self._worth[key] = odds.damage.mean, odds.kill
                    if self._worth[key] > (best[1] if best else (0, 0)):
                        best = attempt, self._worth[key]
        return (best[0], best[1][0]) if best else None


def allowed(attempt: Attempt) -> bool:
    return not (attempt.unmet() or attempt.objections())


def _ways(situation: Attempt) -> Iterator[Attempt]:
    """Each attack, with each weapon that it could be made with."""
    exchange = situation.actor.game.system.turns.exchange
    for key, spec in situation.actor.actions().items():
        if spec.target == "required" and not (spec.area and spec.area.struck):
            attempt, picks = replace(situation, action=key, params={}), dict[str, list[Any]]()
            for name, field in spec.params.items():
                if field.type in ("item", "items") and (options := attempt.options(name)):
                    picks[name] = [[]] * (field.type == "items") + [[item.name] for item in options]
                elif exchange and (key, name) == (exchange.like, exchange.choice):
                    picks[name] = field.choices
            for chosen in islice(product(*picks.values()), _MOST_WAYS):
                yield replace(attempt, params=dict(zip(picks, chosen, strict=True)))
