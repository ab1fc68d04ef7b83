"""Lines that an action plots, such as a skill's score against weeks. Slow to import."""

from html import escape
from itertools import cycle

import pyqtgraph as pg
from PySide6.QtCore import Qt

from rules.actions.requests import Plot
from ui.kit import theme

_PENS = (
    (theme.ACCENT, Qt.PenStyle.SolidLine),
    (theme.SIDES["party"], Qt.PenStyle.DashLine),
    (theme.GOOD, Qt.PenStyle.DotLine),
)


class LineChart(pg.PlotWidget):  # type: ignore[misc]
    """A chart of up to three named lines, with a legend."""

    def __init__(self) -> None:
        super().__init__(background=theme.PANEL, enableMenu=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedHeight(150)
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.showGrid(x=False, y=True, alpha=0.3)
        plot.addLegend(offset=(2, 1), labelTextColor=theme.TEXT, colCount=len(_PENS))
        for side in ("left", "bottom"):
            plot.getAxis(side).setPen(theme.EDGE)
            plot.getAxis(side).setTextPen(theme.MUTED)
            plot.getAxis(side).setStyle(tickFont=theme.font(11), maxTickLevel=0)
            plot.getAxis(side).setTickDensity(2)

    def show_plot(self, wanted: Plot) -> None:
        """Replace the lines and the axes' labels."""
        plot = self.getPlotItem()
        plot.clear()
        self.setAccessibleName(f"{wanted.up} against {wanted.across}")
        # Labels and the legend are rich text.
        for side, words in (("left", wanted.up), ("bottom", wanted.across)):
            plot.setLabel(side, escape(words), color=theme.MUTED)
        for (name, values), (color, style) in zip(wanted.lines.items(), cycle(_PENS), strict=False):
            pen = pg.mkPen(color, width=2, style=style)
            plot.plot(list(map(float, values)), pen=pen, name=escape(name), antialias=True)
        heights = [float(value) for values in wanted.lines.values() for value in values]
        low, high = min(heights), max(heights)
        plot.enableAutoRange(x=True)
        plot.setYRange(low, high + max(1, high - low) * 0.45)  # room for the legend
