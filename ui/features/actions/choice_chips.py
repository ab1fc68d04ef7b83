"""An attack's choice, such as of weapon or aim, as chips: one click, where a list takes two."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from rules.actions.attempt import Attempt
from rules.sheets.values import applies
from rules.systems.toolkit import text
from ui.kit.shortlist import Shortlist
from ui.kit.widgets import Label, row

MOST_CHIPS = 9


class ChoiceChips(QWidget):
    """A label, and a chip for each choice of one parameter."""

    picked = Signal(str)

    def __init__(self, key: str, label: str) -> None:
        super().__init__()
        self._key = key
        self._offered: list[str] = []
        self._chips = Shortlist("Other")
        name = Label(label, "muted")
        self._chips.picked.connect(self.picked)
        name.setFixedSize(name.sizeHint().width() + 2, 24)
        layout = row(name, self._chips)
        self.setLayout(layout)
        layout.setAlignment(name, Qt.AlignmentFlag.AlignTop)

    def display(self, attempt: Attempt) -> None:
        """Show the choices that the rules object to least, and the current one.

        The others wait in a menu, for the GM to overrule.
        """
        field = attempt.fields[self._key]
        now = text(attempt.scope, self._key)
        self.setVisible(applies(field.show, attempt.scope.params))
        unmet = {
            each: _objections(replace(attempt, params={**attempt.params, self._key: each}))
            for each in field.choices
        }
        offered = [each for each in unmet if unmet[each] == min(unmet.values()) or each == now]
        if offered != self._offered:
            self._offered = offered
            label = attempt.actor.game.system.choice_label
            self._chips.offer({each: (label(each), field.help) for each in unmet}, offered)
        self._chips.mark(now)


def _objections(attempt: Attempt) -> int:
    """Return how much the rules have against an attempt. A target can still be picked."""
    return 0 if attempt.lacks_target else len(attempt.unmet())
