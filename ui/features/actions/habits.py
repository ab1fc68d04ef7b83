"""Guesses which action the GM means, and with what, from what each character did last."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from rules.errors import Refusal
from ui.state.focus import Aim
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records import ActionCall, Character


class Habits:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._actions: dict[tuple[int, bool], str] = {}  # by actor, and whether at an ally
        self._params: dict[tuple[int, str], dict[str, Any]] = {}

    def likely_action(self, aim: Aim, scene_id: int | None) -> str | None:
        """The fittest for this target; among equals, the one last used."""
        at_ally = self._at_ally(aim.actor, aim.target)

        def rank(key: str) -> tuple[int, ...]:
            if not self._fits(key, at_ally):
                return ()
            deed = call_on_map(self._campaign, scene_id, ActionCall(key, aim.actor, aim.target))
            attempt = attempt_of(self._campaign, deed)
            last = self._actions.get((aim.actor, at_ally))
            return attempt.fitness, key == last, attempt.preferred

        return max(self._campaign.sheet(aim.actor).actions(), key=rank, default=None)

    def usual_params(self, deed: ActionCall) -> dict[str, Any]:
        """As last time, but with another item if only that one would do, as for a far target."""
        usual = self._params.get((deed.actor, deed.action), {})
        attempt = replace(attempt_of(self._campaign, deed), params=usual)
        with suppress(Refusal):
            for key, field in attempt.fields.items() if attempt.unmet() else ():
                for item in attempt.options(key) if field.type == "item" else ():
                    if not replace(attempt, params={**usual, key: [item.name]}).unmet():
                        return {**usual, key: [item.name]}
        return usual

    def underfoot(self, aim: Aim, scene_id: int | None) -> int | None:
        """What lies in the actor's own cell, if the action is made for it."""
        suits = self._campaign.game.system.actions[aim.action].suits if aim.action else None
        if scene_id is None or suits is None or not aim.action:
            return None
        others = (
            t.character_id for t in self._campaign.tokens(scene_id) if t.character_id != aim.actor
        )
        for target in others if self._campaign.token_of(aim.actor, scene_id) else ():
            deed = call_on_map(self._campaign, scene_id, ActionCall(aim.action, aim.actor, target))
            if deed.distance == 0 and attempt_of(self._campaign, deed).fitness >= 0:
                return target
        return None

    def note(self, deed: ActionCall, chosen: bool) -> None:
        """A guess that the GM only went along with is no habit."""
        at_ally = self._at_ally(deed.actor, deed.target)
        if chosen and self._fits(deed.action, at_ally):
            self._actions[deed.actor, at_ally] = deed.action
        own = self._campaign.game.system.actions[deed.action].params
        self._params[deed.actor, deed.action] = {
            key: value for key, value in deed.params.items() if key in own and not own[key].start
        }

    def _at_ally(self, actor: int, target: int | None) -> bool:
        first, second = (self._campaign.get(Character, each) for each in (actor, target or actor))
        return first.side == second.side

    def _fits(self, action: str, at_ally: bool) -> bool:
        """Whether T may open with it: help for an ally, an attack for anyone else."""
        wanted = "self" if at_ally else "required"
        return self._campaign.game.system.actions[action].target == wanted
