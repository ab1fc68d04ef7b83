"""The lab's four plots, with a series for each trial. Slow to import."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from ui.features.lab.series import Series
from ui.kit import theme
from vtt.lab.fates import fates
from vtt.lab.tally import RESULTS

_LINES = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine
_TITLES = "Who wins, %", "Over by round, %", "Down at some point, %", "Dead at the end, %"


class LabPlots(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Who wins, how long it takes, and which of the party go down or die."""

    def __init__(self) -> None:
        super().__init__()
        self.setBackground(theme.PANEL)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plots = [
            self.addPlot(row, column, enableMenu=False) for row in (0, 1) for column in (0, 1)
        ]
        for plot, title in zip(self.plots, _TITLES, strict=True):
            plot.setTitle(title, color=theme.TEXT, size="13px")
            plot.hideButtons()
            plot.setMouseEnabled(False, False)
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(theme.EDGE)
                plot.getAxis(side).setTextPen(theme.MUTED)
                plot.getAxis(side).setStyle(tickFont=theme.font(11), maxTickLevel=0)

    def display(self, series: Sequence[Series]) -> None:
        """Draw all four plots afresh for these trials."""
        wins, length, downs, deaths = self.plots
        for plot in self.plots:
            plot.clear()
        parties = [fates(each.match, each.tally)[: len(each.match.party)] for each in series]
        heroes = list(dict.fromkeys(hero.name for party in parties for hero in party))
        for number, party in enumerate(parties):
            _plot_wins(wins, series, number)
            _plot_length(length, series[number], _LINES[number])
            placed = {heroes.index(hero.name): hero for hero in party}
            _plot_bars(downs, series, number, {at: 100 * hero.down for at, hero in placed.items()})
            _plot_bars(deaths, series, number, {at: 100 * hero.dead for at, hero in placed.items()})
        longest = max(3, 44 // max(1, len(heroes)))
        names = [name if len(name) <= longest else f"{name[: longest - 1]}…" for name in heroes]
        for plot, labels in ((wins, [*RESULTS.values()]), (downs, names), (deaths, names)):
            plot.getAxis("bottom").setTicks([list(enumerate(labels))])
            plot.setXRange(-0.5, max(1, len(labels)) - 0.5, padding=0)
        last = max((max(each.tally.rounds) for each in series), default=1)
        rounds = range(0, last + 1, 1 if last <= 12 else 5 * math.ceil(last / 40))
        length.getAxis("bottom").setTicks([[(each, str(each)) for each in rounds]])
        for plot in self.plots:
            plot.setYRange(0, 108 if plot is length else 130, padding=0)


def _plot_wins(plot: Any, series: Sequence[Series], number: int) -> None:
    """Draw one trial's share of each result, with its margin of error."""
    tally = series[number].tally
    shares = {place: 100 * tally.share(result) for place, result in enumerate(RESULTS)}
    low, high = 100 * np.array([tally.bounds(result) for result in RESULTS]).T
    xs = _plot_bars(plot, series, number, shares, labels_at=high.tolist())
    plot.addItem(
        pg.ErrorBarItem(x=xs, y=low, top=high - low, bottom=0 * low, beam=0.08, pen=theme.TEXT)
    )


def _plot_length(plot: Any, one: Series, style: Qt.PenStyle) -> None:
    """Draw the share of a trial's fights that are over by each round."""
    tally = one.tally
    rounds = np.arange(max(tally.rounds) + 1)
    over = np.cumsum([tally.rounds[each] for each in rounds.tolist()]) * 100 / tally.runs
    plot.plot(rounds, over, pen=pg.mkPen(one.color, width=2, style=style), antialias=True)


def _plot_bars(
    plot: Any,
    series: Sequence[Series],
    number: int,
    heights: dict[int, float],
    labels_at: Sequence[float] = (),
) -> np.ndarray:
    """Draw one trial's bars beside those of the others, and return where their middles are."""
    letter = series[number].letter
    color = series[number].color
    wide = 0.8 / len(series)
    xs = np.array(list(heights)) - 0.4 + wide * (number + 0.5)
    plot.addItem(
        pg.BarGraphItem(x=xs, height=[*heights.values()], width=wide * 0.9, brush=color, pen=None)
    )
    for x, height, y in zip(xs, heights.values(), labels_at or heights.values(), strict=True):
        text = f"{height:.1f}" if 0 < height < 10 or 99 < height < 100 else f"{height:.0f}"
        if len(series) > 1:
            text = f"{letter}\n{text}"
        label = pg.TextItem(text, color, anchor=(0.5, 1.1))
        label.setFont(theme.font(11 if len(series) * len(heights) <= 12 else 9))
        label.setPos(x, y)
        plot.addItem(label)
    return np.asarray(xs)
