"""The encounter lab's page: the settings, the running trial, and the last trials' results."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from string import ascii_uppercase

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QTabWidget, QWidget

from rules.errors import Refusal
from ui.features.lab.fates_table import FatesTable
from ui.features.lab.legend import LegendLine
from ui.features.lab.plots import LabPlots
from ui.features.lab.replay import ReplayDialog
from ui.features.lab.series import Series
from ui.features.lab.setup import LabSetup
from ui.features.lab.trial import Trial, remarks_on
from ui.kit import theme
from ui.kit.forms import spin
from ui.kit.widgets import Label, button, column, framed, growing, row
from ui.kit.worker import Worker
from ui.render.map_pictures import MapArt
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.lab.tally import Tally
from vtt.lab.workers import Lab

_COLORS = theme.ACCENT, theme.SIDES["party"], theme.GOOD, theme.SIDES["neutral"]
_SEARCH_RUNS = 300


class LabPage(QDialog):
    """The dialog that runs trials in the background, and compares the last four."""

    def __init__(self, live: LiveCampaign, focus: Focus, art: MapArt, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Encounter lab")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._live = live
        self._art = art
        self._worker = Worker(self)
        self._trials_started = 0
        self.trials: list[Trial] = []
        self._drawn: list[Series] | None = None
        self.setup = LabSetup(live, focus)
        self.plots = LabPlots()
        actions = live.campaign.game.system.actions
        self.fates = FatesTable({key: action.label for key, action in actions.items()})
        self.results = QTabWidget(documentMode=True)
        self.results.tabBar().setAccessibleName("The lab’s results")
        self.results.addTab(self.plots, "Chances")
        self.results.addTab(self.fates, "Who did what")
        self.chance = spin("The party’s chance to win", 1, 99, 80)
        self.chance.setSuffix("%")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self._running = framed(row(self.progress, button("Cancel", self._stop, "option")))
        self.answer = Label(role="accent", wrap=True)
        self.remarks = Label(role="muted", wrap=True)
        self.legend = [LegendLine(color) for color in _COLORS]
        for line in self.legend:
            line.watch_wanted.connect(self._watch)
        run = button(
            "Run", partial(self._start, searching=False), "primary", "Up to four are compared"
        )
        run.setDefault(True)
        hint = "Vary the number of the kind that is picked above, and keep the other enemies"
        find = button("Find how many for", partial(self._start, searching=True), hint=hint)
        left = framed(
            column(
                self.setup, row(find, self.chance), row(button("Clear", self._clear), growing(run))
            )
        )
        left.setFixedWidth(310)
        right = column(*self.legend, self.remarks, self.answer, self.results, self._running)
        right.setStretchFactor(self.results, 1)
        self.setLayout(row(left, right, spacing=14, margins=(14, 12)))
        self._redraw_timer = QTimer(self, interval=250)
        self._redraw_timer.timeout.connect(self._show)
        self.setup.told.connect(self.answer.say)
        self.finished.connect(self._worker.close)
        self.finished.connect(self._close_replay)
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
        kind = self.setup.kind.currentData()
        remarks = self.setup.remarks(match)
        trial = Trial(letter, match, self.setup.changes(), remarks, runs, seed, kind)
        self.trials = [*self.trials, trial][-len(_COLORS) :]
        self._trials_started += 1
        chance = self.chance.value() / 100

        def work(cancelled: Callable[[], bool]) -> None:
            with Lab(cancelled) as lab:
                if searching:
                    each_count = min(runs, _SEARCH_RUNS)
                    for count, tally in lab.balance(match, chance, each_count, seed, kind):
                        trial.tried = trial.tried | {count: tally.share("party")}
                    trial.match = match.with_enemies(trial.nearest_count(chance), kind)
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

    def _watch(self, trial: Trial, number: int, title: str) -> None:
        """Open the replay of one of a trial's fights, in place of any that is open."""
        self._close_replay()
        replay = ReplayDialog(f"{title} (run {trial.letter})", self._live.gm_views, self._art, self)
        replay.load(trial.match, trial.seed, number)
        replay.show()

    def _close_replay(self) -> None:
        for replay in self.findChildren(ReplayDialog):
            replay.close()

    def _show(self) -> None:
        series = []
        for trial, color, line in zip_longest(self.trials, _COLORS, self.legend):
            # Read once: the worker may put another in its place.
            tally = trial.tally if trial else Tally()
            if tally.runs:
                series.append(Series(trial.letter, color, trial.match, tally))
                line.display(trial, tally)
            else:
                line.hide()
        if series != self._drawn:
            self._drawn = series
            self.plots.display(series)
            self.fates.display(series)
        self.remarks.say(remarks_on(self.trials))
        if self.trials:
            self._show_progress(self.trials[-1])

    def _show_progress(self, trial: Trial) -> None:
        self.progress.setMaximum(trial.runs if trial.tally.runs else 0)
        self.progress.setValue(trial.tally.runs)
        if found := trial.search_in_words():
            self.answer.say(found)
