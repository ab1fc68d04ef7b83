"""An attack's choice, such as of weapon or aim, as chips: one click, where a list takes two."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from rules.actions.attempt import Attempt
from rules.actions.rule import text
from rules.values import applies
from ui.kit.flow import Flow
from ui.kit.widgets import Label, button, no_mnemonic, row

MOST_CHIPS = 9


class ChoiceChips(QWidget):
    picked = Signal(str)

    def __init__(self, key: str, label: str) -> None:
        super().__init__()
        self._key, self._others = key, QMenu(self)
        self._offered: list[str] = []
        self._flow, name = Flow(), Label(label, "muted")
        name.setFixedSize(name.sizeHint().width() + 2, 24)
        self.setLayout(layout := row(name, self._flow))
        layout.setAlignment(name, Qt.AlignmentFlag.AlignTop)

    def display(self, attempt: Attempt) -> None:
        """Those with objections of their own wait in a menu, for the GM to overrule."""
        field, now = attempt.fields[self._key], text(attempt.scope, self._key)
        self.setVisible(applies(field.show, attempt.scope.params))
        unmet = {
            each: len(replace(attempt, params={**attempt.params, self._key: each}).unmet())
            for each in field.choices
        }
        offered = [each for each in unmet if unmet[each] == min(unmet.values()) or each == now]
        if offered != self._offered:
            self._offered, label = offered, attempt.actor.game.system.choice_label
            chips = [
                button(label(each), partial(self.picked.emit, each), "option", field.help)
                for each in offered
            ]
            self._others.clear()
            for each in (each for each in unmet if each not in offered):
                # Queued, because choosing it empties this menu.
                self._others.addAction(no_mnemonic(label(each))).triggered.connect(
                    lambda _=False, each=each: self.picked.emit(each),
                    Qt.ConnectionType.QueuedConnection,
                )
            if not self._others.isEmpty():
                chips.append(button("Other", lambda: None, "option"))
                chips[-1].setMenu(self._others)
            self._flow.fill(chips)
        for each, chip in zip(offered, self._flow.chips, strict=False):
            chip.setCheckable(True)
            chip.setChecked(each == now)
