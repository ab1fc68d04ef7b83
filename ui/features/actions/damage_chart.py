"""The small chart of an action's damage."""

from rules.dice.odds import Bar, Distribution
from rules.numbers import show_chance
from ui.controls.odds_chart import OddsChart


class DamageChart(OddsChart):
    """A bar chart of the damage of a hit."""

    def __init__(self) -> None:
        super().__init__()
        self._damage: Distribution | None = None
        self.pointed.connect(self._explain)
        self.setFixedHeight(54)
        self.hide()

    def show_odds(self, damage: Distribution | None) -> None:
        """Chart the damage, or hide if there is none.

        Misses are left out: their one bar would flatten all the others.
        """
        self._damage = damage
        self.setVisible(damage is not None)
        if damage is None:
            return
        harm = sum(chance for value, chance in damage.items() if value)
        hits = {value: chance / harm for value, chance in damage.items() if value}
        self.plot_odds(Distribution.of(hits, damage.exact), [], None)

    def _explain(self, bar: Bar | None) -> None:
        if bar and self._damage:
            chance = show_chance(self._damage.at_least(bar.low), self._damage.exact)
            self.setToolTip(f"{bar.label} damage or more: {chance}")
