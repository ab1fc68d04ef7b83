"""What an action is likely to do, shown before it is rolled."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.actions.attempt import Attempt
from rules.actions.odds import ActionOdds, odds_in_area
from rules.actions.requests import Plot
from rules.dice.odds import Distribution
from rules.numbers import listed, show_chance
from ui.features.actions.bands import Bands
from ui.features.actions.damage_chart import DamageChart
from ui.kit.widgets import Label, column
from ui.kit.worker import Worker

if TYPE_CHECKING:
    from ui.features.actions.line_chart import LineChart


_NO_ODDS = ActionOdds(1, 0, 0, Distribution.of({0: 1.0}, True), True, {})


class Forecast(QWidget):
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._worker = Worker(self)
        self._more: Sequence[Attempt] = ()
        self.chance = Label(role="accent", wrap=True)
        self.detail = Label(role="muted", wrap=True)
        self.chart = DamageChart()
        self.bands = Bands()
        self.lines: LineChart | None = None
        self._column = column(self.chance, self.bands, self.detail, self.chart, spacing=0)
        self.setLayout(self._column)

    def weigh(self, attempt: Attempt, rolls: bool, more: Sequence[Attempt] = ()) -> None:
        """`more` are the same action at further targets."""
        self._more = more
        self._worker.cancel()
        if not (attempt.spec.success_label or attempt.bands or "target" in attempt.cast):
            self._show(attempt, rolls, [_NO_ODDS])
            return
        self.chance.say("…" * rolls)
        self.detail.say(self.detail.text() or " ")
        self._worker.run(
            lambda gone: [odds for each in (attempt, *more) for odds in odds_in_area(each, gone)],
            partial(self._show, attempt, rolls),
            lambda refusal: self.refused.emit(str(refusal)),
        )

    def clear(self, instruction: str = "") -> None:
        self._worker.cancel()
        self.chance.say(instruction)
        self.detail.say("")
        self.bands.show_bands({})
        self._plot(None)
        self.chart.show_odds(None)

    def _plot(self, plot: Plot | None) -> None:
        if plot and self.lines is None:
            from ui.features.actions.line_chart import LineChart

            self.lines = LineChart()
            self._column.addWidget(self.lines)
        if self.lines:
            self.lines.setVisible(plot is not None)
            if plot:
                self.lines.show_plot(plot)

    def _show(self, attempt: Attempt, rolls: bool, each: list[ActionOdds]) -> None:
        odds = each[0]
        self.chance.say(_chances(attempt, odds, rolls) + "   (estimate)" * (not odds.exact))
        self.chart.show_odds(odds.damage if sum(map(bool, odds.damage.values)) > 1 else None)
        self.bands.show_bands(odds.bands)
        self._plot(attempt.plot())
        details = attempt.summaries() or [attempt.spec.help]
        if odds.damage.mean:
            harms = 1 - odds.damage.at_most(0)
            landed = (
                f", or {odds.damage.mean / harms:.1f} if it wounds" if 0 < harms < 0.999 else ""
            )
            details.append(f"Mean damage {odds.damage.mean:.1f}{landed}")
        if attempt.target is None and attempt.spec.target != "none":
            details.append(f"Click a token to make it the {attempt.spec.target_label}.")
        if attempt.strikes_area or self._more:
            others = [each.target for each in self._more if each.target] or attempt.others
            names = listed([other.name for other in others]) or "nobody"
            kills = sum(part.kill for part in each)
            details.append(f"Also in the area: {names}. Kills expected: {kills:.1f}")
        self.detail.say("\n".join(filter(None, details)))


def _chances(attempt: Attempt, odds: ActionOdds, rolls: bool) -> str:
    """Only those that say something."""
    chances = {}
    if attempt.spec.success_label and (rolls or odds.success < 1):
        chances[attempt.spec.success_label] = odds.success
    if (
        (odds.damage.mean or odds.kill)
        and (target := attempt.cast.get("target"))
        and not target.out
    ):
        told = any(abs(odds.down - other) < 1e-9 for other in (odds.kill, odds.success))
        harm = {"Down": 0 if target.stopped_by or told else odds.down, "Kill": odds.kill}
        chances |= {name: chance for name, chance in harm.items() if chance}
    return "   ".join(f"{name} {show_chance(chance)}" for name, chance in chances.items())
