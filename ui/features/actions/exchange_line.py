"""One fighter's row in the grid of a melee exchange."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.requests import Roll
from rules.actions.typed_answers import read_answer
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from ui.controls.field_editors import Choice
from ui.kit.widgets import Label, LineEntry, growing, styled
from vtt.board.exchanges import ExchangeRow
from vtt.campaign.campaign import Campaign
from vtt.queries.exchanges import Plan, blow_call
from vtt.queries.situations import attempt_of

_NARROW = 54  # pixels, for a chance or a die


class FighterLine:
    """The widgets of one row: whether it takes part, its target and weapon, its chance and die."""

    def __init__(
        self, campaign: Campaign, scene_id: int, plan: Plan, changed: Callable[[], None]
    ) -> None:
        system = campaign.game.system
        assert system.turns.exchange is not None
        self._campaign = campaign
        self._scene_id = scene_id
        self._spec = system.turns.exchange
        self._sheet = campaign.sheet(plan.actor)
        self._changed = changed
        self._choices = (*plan.choices, *plan.instead)
        self._targets: tuple[int, ...] = ()
        self._ruling: bool | None = None  # the GM's, on whether the target is off guard
        self.plan = plan
        self.name = self._sheet.name
        self.hero = self._sheet.who.hero
        self.attempt: Attempt | None = None  # its blow, as if it were alone
        self._first_roll: Waiting | None = None  # the one that its die answers
        self.odds = ""

        self.included = QCheckBox()
        self.included.setChecked(True)
        self.included.setToolTip("Untick to leave this fighter out. They keep their turn.")
        self._label = Label(self.name, "strong" if self.hero else "muted")
        self.target = Choice()
        self.choice = Choice()
        blow = system.actions[self._spec.like]
        picks_items = self._spec.choice in blow.params and blow.params[self._spec.choice].of
        labels = (each if picks_items else system.choice_label(each) for each in plan.choices)
        self.choice.addItems([each or blow.label for each in labels])
        self.choice.addItems([system.actions[each].label for each in plan.instead])
        self.off_guard = QCheckBox(self._spec.off_guard_label)
        self.off_guard.setToolTip("Its target fights another, and is struck from behind.")
        self.chance = Label(role="accent")
        self.die = LineEntry(f"{self.name}’s die", placeholder="roll")
        self.chance.setFixedWidth(_NARROW)
        self.chance.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.die.setFixedWidth(_NARROW)
        self.included.setAccessibleName(f"{self.name} takes part")
        self.target.setAccessibleName(f"{self.name}’s target")
        self.choice.setAccessibleName(f"{self.name}’s weapon")
        self.off_guard.setAccessibleName(f"{self.name}’s target is {self.off_guard.text().lower()}")
        for box in (self.included, self.off_guard):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the dice
        self._list_targets()

        self.included.clicked.connect(lambda: changed())
        self.choice.activated.connect(self._choose)
        self.target.activated.connect(lambda: self._rule(None))
        self.off_guard.clicked.connect(self._rule)

    @property
    def widgets(self) -> tuple[QWidget, ...]:
        """Its widgets, from left to right."""
        wide = growing(self._label), growing(self.choice), growing(self.target)
        return self.included, *wide, self.off_guard, self.chance, self.die

    @property
    def row(self) -> ExchangeRow:
        target = self._targets[self.target.currentIndex()]
        return ExchangeRow(self.plan.actor, target, self._chosen, self._ruling)

    @property
    def strikes(self) -> bool:
        """Whether it has a die to roll."""
        return self._acts and self._chosen not in self.plan.instead

    def refresh(self, is_off_guard: bool, modifier: int) -> None:
        """Enable what applies to the row as it now stands, and make its `attempt`."""
        for widget in (self._label, self.target, self.choice):
            widget.setEnabled(self._acts)
        self.off_guard.setVisible(self.strikes and bool(self._spec.off_guard))
        self.die.setVisible(self.strikes)
        self.off_guard.setChecked(is_off_guard and self.strikes)
        self.attempt = self._lone_attempt(is_off_guard, modifier) if self.strikes else None
        self._first_roll = self._own_first_roll(self.attempt) if self.attempt else None
        if self.attempt is None:
            styled(self.chance, "muted").setText(self._sheet.stopped_by)

    def answer(self) -> Answer | None:
        """Return its typed die as the answer to its first roll, or refuse an impossible one."""
        typed = self.die.text().strip()
        if not typed or self._first_roll is None:
            return None
        assert isinstance(self._first_roll.request, Roll)
        read_answer(self._first_roll.request, typed)
        return Answer(self._first_roll.key, "", typed, "table")

    def show_thrown(self, answers: Iterable[Answer]) -> None:
        """Fill in its die, if that is among the answers."""
        for answer in answers:
            if self._first_roll and answer.key == self._first_roll.key:
                self.die.setText(answer.text)

    @property
    def _acts(self) -> bool:
        return self.included.isChecked() and not self._sheet.stopped_by

    @property
    def _chosen(self) -> str:
        return self._choices[self.choice.currentIndex()]

    def _lone_attempt(self, is_off_guard: bool, modifier: int) -> Attempt:
        call = blow_call(self._campaign, self._scene_id, self.row, is_off_guard, modifier)
        return attempt_of(self._campaign, call)

    def _own_first_roll(self, attempt: Attempt) -> Waiting | None:
        """Return the roll with which a blow begins, if that is its striker's."""
        try:
            Cup(real=lambda who: True).play(attempt.play())
        except Waiting as waiting:
            return waiting if waiting.request.who == self._sheet.who else None
        except Refusal:
            pass
        return None

    def _choose(self) -> None:
        self._list_targets()
        self._changed()

    def _list_targets(self) -> None:
        """Offer opponents for a blow, and friends for an action that is taken instead."""
        targets = self.plan.instead.get(self._chosen, self.plan.targets)
        if targets != self._targets:
            self._targets = targets
            self.target.clear()
            self.target.addItems([self._campaign.sheet(each).name for each in targets])

    def _rule(self, is_off_guard: bool | None) -> None:
        self._ruling = is_off_guard
        self._changed()
