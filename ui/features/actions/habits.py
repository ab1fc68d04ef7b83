"""Guesses which action the GM means, and with what, from what each character did last."""

from dataclasses import replace
from typing import Any

from rules.actions.fitness import fitness_of, is_preferred
from rules.actions.item_choice import workable_params
from rules.actions.own_checks import own_lacks
from rules.sheets.paper import is_on_paper
from ui.state.focus import Aim
from vtt.campaign.campaign import Campaign
from vtt.queries.exchanges import off_guard_params
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.characters import Character
from vtt.records.log import ActionCall


class Habits:
    """The action and parameters that each character last used, kept while the window is open."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._actions: dict[tuple[int, bool], str] = {}  # by actor, and whether at an ally
        self._params: dict[tuple[int, str], dict[str, Any]] = {}

    def likely_action(self, aim: Aim, scene_id: int | None) -> str | None:
        """Return the action that best fits this target; among equals, the one last used."""
        at_ally = self._at_ally(aim.actor, aim.target)

        def rank(key: str) -> tuple[int, ...]:
            if not self._fits(key, at_ally):
                return ()
            call = call_on_map(self._campaign, scene_id, ActionCall(key, aim.actor, aim.target))
            attempt = attempt_of(self._campaign, call)
            last = self._actions.get((aim.actor, at_ally))
            return fitness_of(attempt), key == last, is_preferred(attempt)

        return max(self._campaign.sheet(aim.actor).actions(), key=rank, default=None)

    def usual_params(self, call: ActionCall, scene_id: int | None) -> dict[str, Any]:
        """Return the parameters used last time.

        Another item takes the place of the usual one if only that would do, as for a far target.
        """
        usual = self._params.get((call.actor, call.action), {})
        usual = usual | off_guard_params(self._campaign, scene_id, call)
        return workable_params(replace(attempt_of(self._campaign, call), params=usual))

    def underfoot(self, aim: Aim, scene_id: int | None) -> int | None:
        """Return the character or prop in the actor's own cell, if the action is made for it."""
        suits = self._campaign.game.system.actions[aim.action].suits if aim.action else None
        if scene_id is None or suits is None or not aim.action:
            return None
        if not self._campaign.token_of(aim.actor, scene_id):
            return None
        for token in self._campaign.tokens(scene_id):
            target = token.character_id
            if target == aim.actor:
                continue
            call = call_on_map(self._campaign, scene_id, ActionCall(aim.action, aim.actor, target))
            if call.distance == 0 and fitness_of(attempt_of(self._campaign, call)) >= 0:
                return target
        return None

    def note(self, call: ActionCall, chosen: bool) -> None:
        """Remember an action's parameters, and the action too if it was `chosen`.

        A guess that the GM only went along with is no habit, nor is what was offered out of turn.
        Nor is a shape, which is not aimed at one target, or what has just been used up.
        A hero on paper attacks far more often than not, whatever they did last.
        """
        if call.occasion:
            return
        chosen = chosen and not is_on_paper(self._campaign.sheet(call.actor))
        attempt = attempt_of(self._campaign, call)
        chosen = chosen and call.area is None and not own_lacks(attempt)
        at_ally = self._at_ally(call.actor, call.target)
        if chosen and self._fits(call.action, at_ally):
            self._actions[call.actor, at_ally] = call.action
        system = self._campaign.game.system
        of_the_moment = system.turns.exchange.off_guard if system.turns.exchange else {}
        params = system.actions[call.action].params.items()
        habitual = {key for key, field in params if not field.start and key not in of_the_moment}
        self._params[call.actor, call.action] = {
            key: value
            for key, value in call.params.items()
            if key in habitual and not attempt.named_from_paper(key)
        }

    def _at_ally(self, actor: int, target: int | None) -> bool:
        first, second = (self._campaign.get(Character, each) for each in (actor, target or actor))
        return first.side == second.side

    def _fits(self, action: str, at_ally: bool) -> bool:
        """Return whether the card may open with an action: help for an ally, else an attack."""
        wanted = "self" if at_ally else "required"
        return self._campaign.game.system.actions[action].target == wanted
