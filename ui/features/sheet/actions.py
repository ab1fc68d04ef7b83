"""The sheet's actions, each with its chance against the current target."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from rules.actions.attempt import Attempt
from rules.actions.item_choice import workable_params
from rules.actions.odds import action_odds
from rules.errors import Refusal
from rules.schema.system import Section
from rules.sheets.paper import is_on_paper
from rules.sheets.sheet import Sheet
from ui.features.sheet.part import SheetPart
from ui.kit.fitted_rows import FittedRows
from ui.kit.while_shown import WhileShown
from ui.kit.widgets import Label, button, column, no_mnemonic, row
from ui.kit.worker import Worker
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.log import ActionCall


class ActionsPart(SheetPart):
    """A grid of buttons, one for each action of a section's group that the character is offered."""

    def __init__(self, live: LiveCampaign, focus: Focus, section: Section) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._worker = Worker(self)
        self._sheet: Sheet | None = None
        self._section = section
        known = live.campaign.game.system.actions.items()
        self._actions = {
            key: action for key, action in known if action.offered and action.group == section.group
        }
        self._offered: list[str] = []
        self._question: object = None  # all that the chances on the buttons depend on
        self.buttons = {
            key: button(action.label, partial(self._open_card, key), hint=action.help)
            for key, action in self._actions.items()
        }
        self._against = Label(role="muted")
        self._rows = FittedRows(section.columns, saves_rows=True)
        for each in self.buttons.values():
            each.setParent(self._rows)
            each.hide()
            each.setStyleSheet("padding: 3px; font-size: 12px")
        layout = column(self._rows, spacing=2)
        if section.title:
            layout.insertLayout(0, row(Label(section.title, "section"), None, self._against))
        self.setLayout(layout)
        focus.aim_changed.connect(WhileShown(self, self._show_chances).refresh)

    def display(self, sheet: Sheet) -> None:
        """Show a button for each action that this character is offered."""
        self._sheet = sheet
        self._offered = list(sheet.actions(self._section.group))
        self._show_chances()

    def _target(self) -> int | None:
        """Return whom this character is aiming at, if anyone."""
        aim = self._focus.aim
        return aim.target if aim and aim.actor == self.character_id else None

    def _open_card(self, key: str) -> None:
        self._focus.take_aim(Aim(self.character_id, self._target(), key))

    def _show_chances(self) -> None:
        """Start working out the chance of each action against the target, for its button."""
        campaign = self._live.campaign
        if self._sheet is None or self._sheet.who.id != self.character_id:
            return  # it is about to be shown another's
        has_numbers = not is_on_paper(self._sheet)
        target_id = self._target() if has_numbers else None
        opposed = [
            key
            for key in self._offered
            if self._actions[key].target in ("required", "optional")
            and self._actions[key].has_chance
        ]
        calls = [
            call_on_map(
                campaign, self._focus.scene_id, ActionCall(key, self.character_id, target_id)
            )
            for key in (() if target_id is None else opposed)
        ]
        target = "" if target_id is None else f"against {campaign.sheet(target_id).name}"
        self._against.setText(target)
        states = [campaign.sheet(each).state for call in calls for each in call.cast]
        question = campaign.game, self._offered, calls, states
        if question == self._question:
            return  # as when the card goes from one action to another
        self._question = question
        self._worker.cancel()
        self._label_buttons({})
        if not calls:
            return
        plain = (attempt_of(campaign, call) for call in calls)
        attempts = [replace(each, params=workable_params(each)) for each in plain]
        self._worker.run(partial(_chances, attempts), self._label_buttons, lambda refusal: None)

    def _label_buttons(self, chances: dict[str, str]) -> None:
        for key, each in self.buttons.items():
            each.setText(no_mnemonic(f"{self._actions[key].label}\n{chances.get(key, '')}".strip()))
        offered: list[QWidget] = [self.buttons[key] for key in self._offered]
        self._rows.arrange({each: each.sizeHint().width() for each in offered})


def _chances(attempts: list[Attempt], cancelled: Callable[[], bool]) -> dict[str, str]:
    """Return the chance of each attempt that the rules allow, as text, by its action."""
    chances = {}
    for attempt in attempts:
        try:
            if not attempt.unmet():
                chances[attempt.action] = action_odds(attempt, cancelled).success_text
        except Refusal:
            continue  # the card says why, if this action is picked
    return chances
