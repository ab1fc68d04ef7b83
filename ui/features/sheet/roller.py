"""The die beside a value or a skill, which rolls it at a click."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QToolButton

from rules.actions.odds import action_odds
from rules.errors import Refusal
from ui.kit import theme
from ui.kit.widgets import tip
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.actions import resolve_action
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.log import ActionCall


class SheetRoller(QToolButton):
    """A die button that rolls an action at a click, and opens its card at a right click.

    `make_call` gives the action, for the character who is shown at that moment.
    """

    def __init__(
        self, live: LiveCampaign, focus: Focus, make_call: Callable[[], ActionCall]
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._make_call = make_call
        self.setIcon(theme.icon("dice-d20-outline"))
        self.setProperty("role", "flat")
        self.setObjectName("roller")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has the action's own button
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.clicked.connect(self._roll)
        self.customContextMenuRequested.connect(self._open_card)

    def event(self, event: QEvent) -> bool:
        """Work out the chance for the tooltip, only when that is about to be shown."""
        if event.type() == QEvent.Type.ToolTip:
            try:
                attempt = attempt_of(self._live.campaign, self._make_call())
                said = f"{attempt.title}: {action_odds(attempt).success_text}"
            except Refusal as refusal:
                said = str(refusal)
            self.setToolTip(tip(f"{said}\nRight-click to add a modifier."))
        return super().event(event)

    def _roll(self) -> None:
        campaign = self._live.campaign
        scene_id = self._focus.scene_id
        call = call_on_map(campaign, scene_id, self._make_call())
        self._live.play(partial(resolve_action, campaign, scene_id, call))

    def _open_card(self) -> None:
        call = self._make_call()
        self._focus.take_aim(Aim(call.actor, None, call.action, tuple(call.params.items())))
