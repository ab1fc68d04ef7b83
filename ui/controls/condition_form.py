"""The form that adds a condition."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from rules.sheets.fields import read_number
from ui.kit.flow import FlowLayout
from ui.kit.popup import Popup
from ui.kit.widgets import LineEntry, button, column, growing, row
from vtt.campaign.campaign import Campaign
from vtt.operations.sheets import add_condition


def ask_condition(parent: QWidget, campaign: Campaign, character_ids: Sequence[int]) -> None:
    """Open a popup that puts a condition on these characters."""
    name = LineEntry("Condition", placeholder="Any text, or pick below")
    rounds = LineEntry("Rounds", placeholder="Rounds")
    rounds.setFixedWidth(70)
    rounds.setToolTip("Leave it empty for a condition that lasts until it is removed")

    public = QCheckBox("The players see it")
    system = campaign.game.system

    def guess_public(text: str) -> None:
        """Tick "The players see it" only for one of the game's own conditions.

        The GM's own words stay private unless the GM says otherwise.
        """
        public.setChecked(system.condition_name(text) in system.conditions)

    name.textChanged.connect(guess_public)
    public.clicked.connect(
        lambda: name.textChanged.disconnect(guess_public), Qt.ConnectionType.SingleShotConnection
    )

    def pick(label: str) -> None:
        name.setText(label)
        rounds.setFocus()

    def accept() -> None:
        lasting = int(read_number(rounds.text(), "Rounds")) if rounds.text().strip() else None
        secret = not public.isChecked()
        add_condition(campaign, character_ids, name.text(), lasting, secret)

    known = FlowLayout()
    conditions = system.conditions.values()
    known.fill(
        button(each.label, partial(pick, each.label), "chip")
        for each in conditions
        if not each.prop
    )
    whom = ", ".join(campaign.sheet(each).name for each in character_ids)
    form = column(row(growing(name), rounds), known, public)
    Popup(parent, f"A condition for {whom}", form, "Add", accept).open(name)
