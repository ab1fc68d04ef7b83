"""What an action is likely to do, shown before it is rolled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.actions.attempt import Attempt
from rules.actions.odds import ActionOdds, odds_in_area
from rules.actions.requests import Plot
from rules.dice.odds import Distribution
from rules.numbers import listed, show_chance
from rules.sheets.sheet import Sheet
from ui.features.actions.bands import Bands
from ui.features.actions.damage_chart import DamageChart
from ui.kit.widgets import Label, column
from ui.kit.worker import Worker

if TYPE_CHECKING:
    from ui.features.actions.line_chart import LineChart


_NO_ODDS = ActionOdds(
    success=1, kill=0, down=0, damage=Distribution.of({0: 1.0}, True), exact=True, bands={}
)


class Forecast(QWidget):
    """The part of the action card that shows chances, damage and any plot."""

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
        """Work out an attempt's odds in the background, and then show them.

        `rolls` says whether it has dice. `more` are the same action at further targets.
        """
        self._more = more
        self._worker.cancel()
        if not (attempt.spec.success_label or attempt.bands or "target" in attempt.cast):
            self._show(attempt, rolls, [_NO_ODDS])
            return
        self.chance.say("…" if rolls else "")
        self.detail.say(self.detail.text() or " ")
        self._worker.run(
            partial(
                _odds_on_each, [attempt, *map(attempt.blows_at, _struck_besides(attempt)), *more]
            ),
            partial(self._show, attempt, rolls),
            lambda refusal: self.refused.emit(str(refusal)),
        )

    def describe(self, attempt: Attempt) -> None:
        """Show an attempt's notes and no odds, since its bonuses are on paper or it has a shape."""
        self.clear()
        self.detail.say(
            "\n".join(attempt.summaries()) or (attempt.spec.help if attempt.shape else "")
        )

    def clear(self, instruction: str = "") -> None:
        """Show no odds, but only an instruction, if one is given."""
        self._worker.cancel()
        self.chance.say(instruction)
        self.detail.say("")
        self.bands.show_bands({})
        self._show_plot(None)
        self.chart.show_odds(None)

    def _show_plot(self, plot: Plot | None) -> None:
        if plot and self.lines is None:
            from ui.features.actions.line_chart import LineChart

            self.lines = LineChart()
            self._column.addWidget(self.lines)
        if self.lines:
            self.lines.setVisible(plot is not None)
            if plot:
                self.lines.show_plot(plot)

    def _show(self, attempt: Attempt, rolls: bool, all_odds: list[ActionOdds]) -> None:
        """Show the odds against the first target, and the kills expected among all."""
        odds = all_odds[0]
        chances = _describe_chances(attempt, odds, rolls)
        self.chance.say(chances if odds.exact else f"{chances}   (estimate)".lstrip())
        amounts = [value for value in odds.damage.values if value]
        self.chart.show_odds(odds.damage if len(amounts) > 1 else None)
        self.bands.show_bands(odds.bands, odds.exact)
        self._show_plot(attempt.plot())
        details = attempt.summaries() or [attempt.spec.help]
        if odds.damage.mean:
            details.append(_mean_damage(odds.damage))
        for victim, each in zip(_struck_besides(attempt), all_odds[1:], strict=False):
            details.append(f"At {victim.name}: {_mean_damage(each.damage).lower()}")
        if attempt.target is None and attempt.spec.target != "none":
            details.append(f"Click a token to make it the {attempt.spec.target_label}.")
        if attempt.strikes_area or self._more:
            others = [each.target for each in self._more if each.target] or attempt.others
            names = listed([other.name for other in others]) or "nobody"
            kills = sum(each.kill for each in all_odds)
            about = "" if all(each.exact for each in all_odds) else "≈"
            details.append(f"Also in the area: {names}. Kills expected: {about}{kills:.1f}")
        self.detail.say("\n".join(filter(None, details)))


def _struck_besides(attempt: Attempt) -> list[Sheet]:
    """Return those other than its target for whom any of an attempt's blows is meant."""
    firsts = {blow.targets[0].who.id: blow.targets[0] for blow in attempt.blows if blow.targets}
    return [each for each in firsts.values() if attempt.target and each.who != attempt.target.who]


def _odds_on_each(attempts: list[Attempt], cancelled: Callable[[], bool]) -> list[ActionOdds]:
    return [odds for each in attempts for odds in odds_in_area(each, cancelled)]


def _mean_damage(damage: Distribution) -> str:
    about = "" if damage.exact else "≈"
    text = f"Mean damage {about}{damage.mean:.1f}"
    wounds = 1 - damage.at_most(0)
    if wounds > 0 and f"{damage.mean / wounds:.1f}" != f"{damage.mean:.1f}":
        text += f", or {about}{damage.mean / wounds:.1f} if it wounds"
    return text


def _describe_chances(attempt: Attempt, odds: ActionOdds, rolls: bool) -> str:
    """Return the chances of success, downing and killing, less any that would say nothing new."""
    chances = {}
    if attempt.spec.has_chance and (rolls or odds.success < 1):
        chances[attempt.spec.success_label] = odds.success
    target = attempt.cast.get("target")
    if (odds.damage.mean or odds.kill) and target and not target.out:
        repeats = any(abs(odds.down - other) < 1e-9 for other in (odds.kill, odds.success))
        if odds.down and not (target.stopped_by or repeats):
            chances["Down"] = odds.down
        if odds.kill:
            chances["Kill"] = odds.kill
    shown = (f"{name} {show_chance(chance, odds.exact)}" for name, chance in chances.items())
    return "   ".join(shown)
