"""The encounter lab's page: the settings, the running trial, and the last trials' results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from rules.errors import Refusal
from rules.numbers import plural, show_chance
from ui.features.lab.series import Series
from ui.features.lab.setup import LabSetup, list_fighters
from ui.kit import theme
from ui.kit.forms import spin
from ui.kit.widgets import Label, button, column, empty, framed, growing, row
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.lab.arena import MOST_ROUNDS
from vtt.lab.match import Match
from vtt.lab.tally import Tally
from vtt.lab.workers import Lab

_COLORS = theme.ACCENT, theme.SIDES["party"], theme.GOOD, theme.SIDES["neutral"]
_SEARCH_RUNS = 300
_HOW = (
    "Fighters close the distance and use their best attack on the nearest enemy, as a horde does on"
    " the map, reloading when they must. A scene keeps its walls and closed doors; the library’s"
    " sides meet on open ground. Nobody heals, flees, spends luck or uses blasts. The fallen of the"
    f" losing side count as dead. A fight with no end in {MOST_ROUNDS} rounds is a draw. Margins"
    " are for 95%. The campaign is not touched."
)


@dataclass
class Trial:
    """One press of Run and its results so far. Its worker writes to it, and the page reads it."""

    letter: str
    match: Match
    rules: list[str]  # the house rules that differ from the campaign's, in words
    runs: int
    tally: Tally = field(default_factory=Tally)
    tried: dict[int, float] = field(default_factory=dict)  # the party's share, by enemies

    def nearest_count(self, chance: float) -> int:
        """Return the number of enemies, of those tried, that came nearest to giving that chance."""
        return min(self.tried, key=lambda count: (abs(self.tried[count] - chance), -count))


class LabPage(QDialog):
    """The dialog that runs trials in the background, and compares the last four."""

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QWidget) -> None:
        from ui.features.lab.plots import LabPlots  # slow to import

        super().__init__(parent)
        self.setWindowTitle("Encounter lab")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._worker = Worker(self)
        self._trials_started = 0
        self.trials: list[Trial] = []
        self.setup = LabSetup(live, focus)
        self.plots = LabPlots()
        self.chance = spin("The party’s chance to win", 1, 99, 80)
        self.chance.setSuffix("%")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self._running = framed(row(self.progress, button("Cancel", self._stop, "option")))
        self.answer = Label(role="accent", wrap=True)
        self._legend = column(spacing=1)
        run = button(
            "Run", partial(self._start, searching=False), "primary", "Up to four are compared"
        )
        run.setDefault(True)
        find = button("How many enemies for", partial(self._start, searching=True))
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
        self._redraw_timer = QTimer(self, interval=250)
        self._redraw_timer.timeout.connect(self._show)
        self.setup.told.connect(self.answer.say)
        self.finished.connect(self._worker.close)
        self.resize(min(1180, parent.width() - 40), min(700, parent.height() - 40))
        self._stop()
        self.answer.say(
            "Pick the sides and press Run. Then change something, and run it again to compare."
        )

    def _start(self, searching: bool) -> None:
        """Start a trial. One that is `searching` first finds how many enemies give the chance."""
        self._stop()
        try:
            match = self.setup.match()
        except Refusal as refusal:
            self.answer.say(str(refusal))
            return
        runs = self.setup.runs.value()
        seed = self.setup.seed.value()
        letter = ascii_uppercase[self._trials_started % len(ascii_uppercase)]
        trial = Trial(letter, match, rules=self.setup.changed_rules(), runs=runs)
        self.trials = [*self.trials, trial][-len(_COLORS) :]
        self._trials_started += 1
        chance = self.chance.value() / 100

        def work(cancelled: Callable[[], bool]) -> None:
            with Lab(cancelled) as lab:
                if searching:
                    for count, tally in lab.balance(match, chance, min(runs, _SEARCH_RUNS), seed):
                        trial.tried = trial.tried | {count: tally.share("party")}
                    trial.match = match.with_enemies(trial.nearest_count(chance))
                for tally in lab.run(trial.match, runs, seed):
                    trial.tally = tally

        self._worker.run(work, lambda _: self._stop(), self._fail)
        self.answer.say("")
        self._running.show()
        self._redraw_timer.start()
        self._show()

    def _fail(self, refusal: Refusal) -> None:
        self._stop()
        self.answer.say(f"The lab has stopped. {refusal}")

    def _stop(self) -> None:
        self._worker.cancel()
        self._redraw_timer.stop()
        self._running.hide()
        self.trials = [each for each in self.trials if each.tally.runs]
        self._show()

    def _clear(self) -> None:
        self.trials = []
        self._trials_started = 0
        self.answer.say("")
        self._stop()

    def _show(self) -> None:
        series = []
        empty(self._legend)
        for trial, color in zip(self.trials, _COLORS, strict=False):
            tally = trial.tally  # read once: the worker may put another in its place
            if tally.runs:
                series.append(Series(trial.letter, color, trial.match, tally))
                line = Label(_legend_line(trial, tally), wrap=True)
                line.setStyleSheet(f"color: {color}")
                self._legend.addWidget(line)
        self.plots.display(series)
        if self.trials:
            self._show_progress(self.trials[-1])

    def _show_progress(self, trial: Trial) -> None:
        self.progress.setMaximum(trial.runs if trial.tally.runs else 0)
        self.progress.setValue(trial.tally.runs)
        if not trial.tried:
            return
        tried = sorted(trial.tried.items())
        chances = ", ".join(f"{show_chance(share)} against {count}" for count, share in tried)
        answer = f"The party wins {chances}."
        if trial.tally.runs:
            answer = f"The nearest is {len(trial.match.enemies)}. {answer}"
        self.answer.say(answer)


def _legend_line(trial: Trial, tally: Tally) -> str:
    against = ", ".join([list_fighters(trial.match.enemies), *trial.rules])
    figures = f"party wins {tally.in_words('party')}, in {tally.mean_rounds:.1f} rounds"
    played = plural(trial.runs, "fight")
    if tally.runs < trial.runs:
        played = f"{tally.runs:,} of {played}"
    return f"{trial.letter}  {against}: {figures} ({played})"
