"""The small chart of an action's damage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from rules.dice.odds import Bar, Distribution
from rules.numbers import show_chance
from ui.kit.widgets import column

if TYPE_CHECKING:
    from ui.controls.odds_chart import OddsChart


class DamageChart(QWidget):
    """A bar chart of the damage of a hit. Its plot is made when first needed, as that is slow."""

    def __init__(self) -> None:
        super().__init__()
        self.plot: OddsChart | None = None
        self._odds: Distribution | None = None
        self.setFixedHeight(54)
        self.hide()

    def show_odds(self, damage: Distribution | None) -> None:
        """Chart the damage, or hide if there is none.

        Misses are left out: their one bar would flatten all the others.
        """
        self._odds = damage
        self.setVisible(damage is not None)
        if damage is None:
            return
        if self.plot is None:
            from ui.controls.odds_chart import OddsChart

            self.plot = OddsChart()
            self.plot.pointed.connect(self._explain)
            self.setLayout(column(self.plot))
        harm = sum(chance for value, chance in damage.items() if value)
        hits = {value: chance / harm for value, chance in damage.items() if value}
        self.plot.plot_odds(Distribution.of(hits, damage.exact), [], None)

    def _explain(self, bar: Bar | None) -> None:
        if bar and self._odds:
            chance = show_chance(self._odds.at_least(bar.low), self._odds.exact)
            self.setToolTip(f"{bar.label} damage or more: {chance}")
