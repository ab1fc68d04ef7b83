"""The campaign's house rules, each with its line of explanation."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from rules.errors import Refusal
from ui.controls.field_editors import FieldForm
from ui.kit.widgets import Label, button, column, row, scrolled, window_title
from ui.state.live_campaign import LiveCampaign
from vtt.operations.settings import set_house_rule


class HouseRules(QDialog):
    """A form of the game's house rules.

    It is not modal, and each change is saved as it is made: sheets follow while it is open.
    """

    def __init__(self, live: LiveCampaign, parent: QWidget) -> None:
        super().__init__(parent)
        self._live = live
        system = live.campaign.game.system
        self.setWindowTitle(window_title(f"House rules for {system.name}"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(560, min(560, 130 + 70 * len(system.house_rules)))
        self.form = FieldForm(system.house_rules, system, explained=True)
        self._problem = Label(
            "" if system.house_rules else "This game has none.", "problem", wrap=True
        )
        self.setLayout(
            column(
                scrolled(column(self.form, None)),
                self._problem,
                row(None, button("Close", self.close)),
                margins=(16, 14),
            )
        )
        self.form.typed.connect(self._save_rule)
        self.finished.connect(self.form.commit)
        live.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.form.display(self._live.campaign.game.rules)

    def _save_rule(self, key: str, text: str) -> None:
        self._problem.clear()
        try:
            set_house_rule(self._live.campaign, key, text)
        except Refusal as refusal:
            self._problem.setText(str(refusal))
        self._refresh()
