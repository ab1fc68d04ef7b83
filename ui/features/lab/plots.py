"""The lab's four plots, with a series for each trial. Slow to import."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from ui.kit import theme
from vtt.lab.match import RESULTS, Match, Tally

_LINES = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine
_TITLES = "Who wins, %", "Over by round, %", "Chance of dying, %", "Ammunition spent"
Series = tuple[str, str, Match, Tally]  # its letter and its colour first


class LabPlots(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.setBackground(theme.PANEL)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plots = [self.addPlot(*divmod(place, 2), enableMenu=False) for place in range(4)]
        for plot, title in zip(self.plots, _TITLES, strict=True):
            plot.setTitle(title, color=theme.TEXT, size="13px")
            plot.hideButtons()
            plot.setMouseEnabled(False, False)
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(theme.EDGE)
                plot.getAxis(side).setTextPen(theme.MUTED)
                plot.getAxis(side).setStyle(tickFont=theme.font(11), maxTickLevel=0)

    def display(self, series: Sequence[Series]) -> None:
        wins, length, deaths, ammunition = self.plots
        for plot in self.plots:
            plot.clear()
        heroes = list(dict.fromkeys(each.name for _, _, match, _ in series for each in match.party))
        for number, (_, color, match, tally) in enumerate(series):
            places = {each.name: place for place, each in enumerate(match.party)}
            xs = _bars(
                wins, series, number, {i: 100 * tally.share(r) for i, r in enumerate(RESULTS)}
            )
            low, high = 100 * np.array([tally.bounds(each) for each in RESULTS]).T
            whiskers = {"x": xs, "y": low, "top": high - low, "bottom": 0 * low}
            wins.addItem(pg.ErrorBarItem(**whiskers, beam=0.08, pen=theme.TEXT))
            rounds = np.arange(max(tally.rounds) + 1)
            over = np.cumsum([tally.rounds[each] for each in rounds.tolist()]) * 100 / tally.runs
            length.plot(
                rounds, over, pen=pg.mkPen(color, width=2, style=_LINES[number]), antialias=True
            )
            for plot, counts, scale in (
                (deaths, tally.deaths, 100),
                (ammunition, tally.ammunition, 1),
            ):
                means = {heroes.index(n): scale * counts[i] / tally.runs for n, i in places.items()}
                _bars(plot, series, number, means)
        longest = max(3, 44 // max(1, len(heroes)))
        names = [name if len(name) <= longest else f"{name[: longest - 1]}…" for name in heroes]
        for plot, labels in ((wins, [*RESULTS.values()]), (deaths, names), (ammunition, names)):
            plot.getAxis("bottom").setTicks([list(enumerate(labels))])
            plot.setXRange(-0.5, max(1, len(labels)) - 0.5, padding=0)
        most = max((n / t.runs for *_, t in series for n in t.ammunition.values()), default=0)
        ammunition.setVisible(bool(most))
        for plot, top in ((wins, 100), (length, 90), (deaths, 100), (ammunition, most or 1)):
            plot.setYRange(0, 1.2 * top, padding=0)


def _bars(
    plot: Any, series: Sequence[Series], number: int, heights: dict[int, float]
) -> np.ndarray:
    (letter, color, *_) = series[number]
    wide = 0.8 / len(series)
    xs = np.array(list(heights)) - 0.4 + wide * (number + 0.5)
    plot.addItem(
        pg.BarGraphItem(x=xs, height=[*heights.values()], width=wide * 0.9, brush=color, pen=None)
    )
    for x, height in zip(xs, heights.values(), strict=True):
        figure = f"{height:.1f}" if 0 < height < 10 or 99 < height < 100 else f"{height:.0f}"
        label = pg.TextItem(f"{letter}\n" * (len(series) > 1) + figure, color, anchor=(0.5, 1.1))
        label.setFont(theme.font(11 if len(series) * len(heights) <= 12 else 9))
        label.setPos(x, height)
        plot.addItem(label)
    return np.asarray(xs)
