"""The blows of a multiattack on its card, each with whom it is at."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.actions.attempt import Attempt
from rules.actions.blows import Blow
from ui.kit.flow import FlowLayout
from ui.kit.widgets import Label, button, column
from ui.state.focus import Focus


class BlowRows(QWidget):
    """A chip for each blow. A click on a token gives the checked one to it.

    The check starts at the last blow and moves forward, so each click takes one more off the
    action's own target.
    """

    changed = Signal()

    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self._focus = focus
        self._aims: tuple[int | None, ...] = ()
        self._names: list[str] = []
        self._blows: tuple[Blow, ...] = ()
        self._target = 0  # the action's own
        self._next = 0
        self.chips = FlowLayout()
        self._hint = Label(role="muted", wrap=True)
        self.setLayout(column(self._hint, self.chips, spacing=2))
        self.hide()

    @property
    def aims(self) -> tuple[int | None, ...]:
        """For each blow, whom it was given to, or None if that is nobody who is still there."""
        return tuple(each if self._focus.token_of(each) else None for each in self._aims)

    def clear(self) -> None:
        self._aims = ()
        self._names = []
        self._focus.await_targets(None)
        self.hide()

    def display(self, attempt: Attempt) -> None:
        """Show an attempt's blows, and take the clicks on tokens if it has several."""
        blows = self._blows = attempt.blows
        self._target = attempt.target.who.id if attempt.target else 0
        if len(blows) < 2:
            self.clear()
            return
        if (names := [each.name for each in blows]) != self._names:
            self._names = names
            self._next = len(blows) - 1
        self.chips.fill(
            button(_words(each), partial(self._pick, place), "option", " ".join(each.unmet))
            for place, each in enumerate(blows)
        )
        self._check(self._next)
        struck = (each.targets[0].who.id for each in blows if each.targets)
        within_reach = (target.who.id for each in blows for target in each.targets)
        self._focus.await_targets(
            self._give, tuple(dict.fromkeys(struck)), tuple(dict.fromkeys(within_reach))
        )
        self.show()

    def _pick(self, place: int) -> None:
        """Check a blow. One that is checked already goes to the next who is in its reach."""
        targets = [each.who.id for each in self._blows[place].targets]
        if place == self._next and targets:
            ring = sorted({self._target, *targets})
            self._give(ring[(ring.index(targets[0]) + 1) % len(ring)], moves_on=False)
        else:
            self._check(place)

    def _check(self, place: int) -> None:
        self._next = place
        for each, chip in enumerate(self.chips.chips):
            chip.setCheckable(True)
            chip.setChecked(each == place)
        self._hint.setText(f"Click a token to give it the marked {self._names[place]}.")

    def _give(self, character_id: int, moves_on: bool = True) -> None:
        aims = [*self.aims, *[None] * len(self._names)][: len(self._names)]
        aims[self._next] = character_id
        self._aims = tuple(aims)
        self._next = (self._next - moves_on) % len(self._names)
        self.changed.emit()


def _words(blow: Blow) -> str:
    return f"{blow.name} → {blow.targets[0].name if blow.targets else 'nobody in reach'}"
