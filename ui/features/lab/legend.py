"""The lines above the lab's results: one for each trial, with the buttons that replay it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ui.features.lab.trial import Trial
from ui.kit.widgets import Label, button, growing, row
from vtt.lab.tally import Tally


class LegendLine(QWidget):
    """One trial's summary in its colour. It stays in place while the figures in it change."""

    watch_wanted = Signal(object, int, str)  # the trial, a fight's number, and what that fight is

    def __init__(self, color: str) -> None:
        super().__init__()
        self._shown: tuple[Trial, Tally] | None = None
        self.summary = Label(wrap=True)
        self.summary.setStyleSheet(f"color: {color}")
        hint = "Replay a fight than which half went better for the party, and half worse"
        typical = button("Watch one", partial(self._watch, worst=False), "option", hint)
        hint = "Replay the fight that went worst for the party"
        worst = button("Watch the worst", partial(self._watch, worst=True), "option", hint)
        self.setLayout(row(growing(self.summary), typical, worst, spacing=4))
        self.hide()

    def display(self, trial: Trial, tally: Tally) -> None:
        self._shown = trial, tally
        self.summary.setText(trial.summary(tally))
        self.show()

    def _watch(self, worst: bool) -> None:
        assert self._shown
        trial, tally = self._shown
        if worst:
            self.watch_wanted.emit(trial, tally.worst_fight, f"The worst of {tally.runs:,} fights")
        else:
            self.watch_wanted.emit(trial, tally.typical_fight, "A typical fight")
