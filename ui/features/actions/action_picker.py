"""The top of the action card, where another action or power is picked."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from ui.controls.deed_chips import DeedChips, begin_deed
from ui.kit.shortlist import Shortlist
from ui.kit.widgets import column
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.repertoire import MORE, Deed, has_powers, repertoire


class ActionPicker(QWidget):
    """Chips for the actor's powers, in a game that has those, and else for its actions."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._actions = live.campaign.game.system.offered_actions
        self._action = ""
        self._deed: Deed | None = None
        self.actions_offered = Shortlist(MORE)
        self.deeds = DeedChips()
        self.setLayout(column(self.actions_offered, self.deeds))
        self.actions_offered.picked.connect(self._choose_action)
        self.deeds.picked.connect(self._choose_deed)

    def picks_powers(self, action: str) -> bool:
        """Return whether an action's item is picked here, so that it needs no chips of its own."""
        return has_powers(self._live.campaign.game.system) and not self._actions[action].group

    def show_choice(self, action: str, params: Mapping[str, Any]) -> None:
        """Offer all that the actor can do, and mark the action with these parameters."""
        assert self._focus.aim is not None
        self._action = action
        by_power = self.picks_powers(action)
        self.deeds.setVisible(by_power)
        self.actions_offered.setHidden(by_power)
        if by_power:
            self.deeds.offer(repertoire(self._live.campaign, self._focus.aim.actor))
            alike = (each for each in self.deeds.deeds if each.action == action)
            self._deed = next((e for e in alike if dict(e.params).items() <= params.items()), None)
            self.deeds.mark(self._deed)
            return
        group = self._actions[action].group
        options = {
            key: (each.label, each.help)
            for key, each in self._actions.items()
            if each.group == group
        }
        # Those that the actor is not offered are in a menu, for the GM to overrule.
        self.actions_offered.offer(options, self._siblings())
        self.actions_offered.mark(action)

    def step(self, step: int) -> None:
        """Go to the next choice (1) or the one before (-1)."""
        if not self.picks_powers(self._action):
            keys = self._siblings()
            self._choose_action(keys[(keys.index(self._action) + step) % len(keys)])
        elif deeds := [e for e in self.deeds.deeds if e.heading != MORE or e == self._deed]:
            place = deeds.index(self._deed) + step if self._deed else 0
            self._choose_deed(deeds[place % len(deeds)])

    def _siblings(self) -> list[str]:
        """Return the actions in the current one's group that the actor is offered, and that one."""
        assert self._focus.aim is not None
        actor = self._live.campaign.sheet(self._focus.aim.actor)
        offered = actor.actions(self._actions[self._action].group)
        return [key for key in self._actions if key in offered or key == self._action]

    def _choose_action(self, action: str) -> None:
        if self._focus.aim:
            self._focus.take_aim(replace(self._focus.aim, action=action, params=()))

    def _choose_deed(self, deed: Deed) -> None:
        if self._focus.aim:
            begin_deed(self._live.campaign, self._focus, self._focus.aim.actor, deed)
            self.deeds.mark(self._deed)  # a click on the checked chip has unchecked it
