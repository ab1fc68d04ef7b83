"""The encounter lab's page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from rules.errors import Refusal
from rules.numbers import plural, show_chance
from ui.features.lab.setup import LabSetup, roll_call
from ui.kit import theme
from ui.kit.forms import spin
from ui.kit.widgets import Label, button, column, empty, framed, growing, row
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.lab.arena import MOST_ROUNDS
from vtt.lab.match import Match, Tally
from vtt.lab.workers import Lab

_COLORS = theme.ACCENT, theme.SIDES["party"], theme.GOOD, theme.SIDES["neutral"]
_SEARCH_RUNS = 300
_HOW = (
    "Fighters close the distance on open ground and use their best attack on the nearest enemy, as"
    " a horde does on the map, reloading when they must. Nobody heals, flees, spends luck or uses"
    " walls or blasts. The fallen of the losing side count as dead. A fight with no end in"
    f" {MOST_ROUNDS} rounds is a draw. Margins are for 95%. The campaign is not touched."
)


@dataclass
class Trial:
    """Its worker writes to it, and the page reads it."""

    letter: str
    match: Match
    rules: list[str]
    runs: int
    tally: Tally = field(default_factory=Tally)
    tried: dict[int, float] = field(default_factory=dict)  # the party's share, by enemies


class LabPage(QDialog):
    def __init__(self, table: LiveCampaign, focus: Focus, parent: QWidget) -> None:
        from ui.features.lab.plots import LabPlots

        super().__init__(parent)
        self.setWindowTitle("Encounter lab")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._worker = Worker(self)
        self._count = 0
        self.trials: list[Trial] = []
        self.setup = LabSetup(table, focus)
        self.plots = LabPlots()
        self.chance = spin("The party’s chance to win", 1, 99, 80)
        self.chance.setSuffix("%")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self._running = framed(row(self.progress, button("Cancel", self._stop, "option")))
        self.answer = Label(role="accent", wrap=True)
        self._legend = column(spacing=1)
        run = button("Run", partial(self._start, False), "primary", "Up to four are compared")
        run.setDefault(True)
        find = button("How many enemies for", partial(self._start, True))
        left = framed(
            column(
                self.setup, row(find, self.chance), row(button("Clear", self._clear), growing(run))
            )
        )
        left.setFixedWidth(310)
        right = column(
            self._legend, self.answer, self._running, self.plots, Label(_HOW, "muted", True)
        )
        right.setStretchFactor(self.plots, 1)
        self.setLayout(row(left, right, spacing=14, margins=(14, 12)))
        self._watch = QTimer(self, interval=250)
        self._watch.timeout.connect(self._show)
        self.setup.told.connect(self.answer.say)
        self.finished.connect(self._worker.close)
        self.resize(min(1180, parent.width() - 40), min(700, parent.height() - 40))
        self._stop()
        self.answer.say(
            "Pick the sides and press Run. Then change something, and run it again to compare."
        )

    def _start(self, searching: bool) -> None:
        self._stop()
        try:
            match = self.setup.match()
        except Refusal as refusal:
            self.answer.say(str(refusal))
            return
        runs = self.setup.runs.value()
        seed = self.setup.seed.value()
        trial = Trial(chr(ord("A") + self._count % 26), match, self.setup.changed_rules(), runs)
        self.trials = [*self.trials, trial][-len(_COLORS) :]
        self._count = self._count + 1
        chance = self.chance.value() / 100

        def work(cancelled: Callable[[], bool]) -> None:
            with Lab(cancelled) as lab:
                if searching:
                    for count, tally in lab.balance(match, chance, min(runs, _SEARCH_RUNS), seed):
                        trial.tried = trial.tried | {count: tally.share("party")}
                    best = min(trial.tried, key=lambda n: (abs(trial.tried[n] - chance), -n))
                    trial.match = match.with_enemies(best)
                for tally in lab.run(trial.match, runs, seed):
                    trial.tally = tally

        self._worker.run(work, lambda _: self._stop(), self._fail)
        self.answer.say("")
        self._running.show()
        self._watch.start()
        self._show()

    def _fail(self, refusal: Refusal) -> None:
        self._stop()
        self.answer.say(f"The lab has stopped. {refusal}")

    def _stop(self) -> None:
        self._worker.cancel()
        self._watch.stop()
        self._running.hide()
        self.trials = [each for each in self.trials if each.tally.runs]
        self._show()

    def _clear(self) -> None:
        self.trials = []
        self._count = 0
        self.answer.say("")
        self._stop()

    def _show(self) -> None:
        shown = [
            (t, t.tally, color)
            for t, color in zip(self.trials, _COLORS, strict=False)
            if t.tally.runs
        ]
        self.plots.display(
            [(each.letter, color, each.match, tally) for each, tally, color in shown]
        )
        empty(self._legend)
        for each, tally, color in shown:
            against = ", ".join([roll_call(each.match.enemies), *each.rules])
            figures = f"party wins {tally.in_words('party')}, in {tally.mean_rounds:.1f} rounds"
            played = f"{tally.runs:,} of " * (tally.runs < each.runs) + plural(each.runs, "fight")
            line = Label(f"{each.letter}  {against}: {figures} ({played})", wrap=True)
            line.setStyleSheet(f"color: {color}")
            self._legend.addWidget(line)
        for last in self.trials[-1:]:
            self.progress.setMaximum(last.runs if last.tally.runs else 0)
            self.progress.setValue(last.tally.runs)
            if last.tried:
                tried = ", ".join(
                    f"{show_chance(share)} against {n}" for n, share in sorted(last.tried.items())
                )
                nearest = f"The nearest is {len(last.match.enemies)}. " * bool(last.tally.runs)
                self.answer.say(f"{nearest}The party wins {tried}.")
