"""The grid of a melee exchange. It takes the dice in whatever order they are called out."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.odds import action_odds
from rules.actions.outlook import streak
from rules.errors import Refusal
from rules.sheets.fields import read_number
from ui.controls.dice_prompt import DicePrompt
from ui.features.actions.exchange_line import FighterLine
from ui.kit.keys import ENTER
from ui.kit.widgets import (
    Label,
    LineEntry,
    button,
    column,
    empty,
    framed,
    growing,
    icon_button,
    row,
    styled,
)
from ui.kit.worker import Worker
from ui.kit.yielding_area import YieldingArea
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.exchanges import ExchangeRow
from vtt.operations.exchanges import resolve_exchange
from vtt.queries.exchanges import Plan, catching_off_guard, exchange_objections, plan_exchange
from vtt.text.key_names import native_keys

_ROW_HEIGHT = 30


class ExchangeGrid(QFrame):
    """A panel with a row for each fighter in melee: target, weapon, chance and die."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._worker = Worker(self)
        self._spec = live.campaign.game.system.turns.exchange
        self.lines: list[FighterLine] = []
        self._letters = ""  # of a name, typed in a row
        self.setProperty("role", "floating")
        self.setFixedWidth(600)
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        self._area = YieldingArea(column(self._grid, None))
        self.modifier = LineEntry("Heroes’ modifier", placeholder="Heroes ±")
        self.modifier.setFixedWidth(80)
        self.problem = Label(role="problem", wrap=True)
        self.prompt = DicePrompt(live)
        hint = Label(
            native_keys(
                "Enter takes a die. Type a name to jump to it. The rest are rolled or asked for."
            ),
            "muted",
            wrap=True,
        )
        self._foot = framed(
            row(
                growing(hint),
                self.modifier,
                button("Resolve", self._resolve, "primary", native_keys("Ctrl+Enter")),
            )
        )
        head = row(
            growing(Label("Melee exchange", "strong")),
            icon_button("close", "Close  (Esc)", self._close),
        )
        self.setLayout(
            column(head, self._area, self.problem, self._foot, self.prompt, margins=(11, 8))
        )
        self.modifier.textEdited.connect(self._update_odds)
        self.prompt.opened.connect(self._foot.hide)
        self.prompt.opened.connect(self._show_dice)
        self.prompt.closed.connect(self._foot.show)
        self.prompt.finished.connect(self._close)
        for signal in (live.changed, focus.scene_changed, focus.aim_changed):
            signal.connect(self._close_if_outdated)

    def open(self) -> None:
        """Show a row for everyone who can fight in this exchange, heroes first."""
        campaign = self._live.campaign
        spec = self._spec
        scene_id = self._focus.scene_id
        plans = [] if scene_id is None else plan_exchange(campaign, scene_id)
        if spec is None or not plans:
            self._live.refused.emit("Nobody with a turn left this round is next to an opponent.")
            return
        self._focus.take_aim(None)
        empty(self._grid)
        plans.sort(key=lambda plan: not campaign.sheet(plan.actor).who.hero)
        self.lines = [self._add_line(place, plan) for place, plan in enumerate(plans)]
        self._area.ask_for_height(min(len(plans), 10) * _ROW_HEIGHT + 4)
        self.modifier.clear()
        self.show()
        self._update_odds()
        self.activateWindow()
        dice = (line.die for line in self.lines if line.strikes)
        next(dice, self.modifier).setFocus()

    def _add_line(self, place: int, plan: Plan) -> FighterLine:
        assert self._focus.scene_id is not None
        line = FighterLine(self._live.campaign, self._focus.scene_id, plan, self._update_odds)
        for across, widget in enumerate(line.widgets):
            self._grid.addWidget(widget, place, across)
        line.die.installEventFilter(self)
        line.die.textChanged.connect(self._show_results)
        return line

    def _rows(self) -> list[ExchangeRow]:
        """Return who does what to whom, as the grid now stands."""
        return [line.row for line in self.lines if line.included.isChecked()]

    def _update_odds(self) -> None:
        """Show the rules' objections and who is off guard, and start working out the chances."""
        campaign = self._live.campaign
        scene_id = self._focus.scene_id
        assert scene_id is not None
        rows = self._rows()
        self.problem.say("\n".join(exchange_objections(campaign, scene_id, rows)[:3]))
        try:
            modifier = self._modifier()
        except Refusal:
            modifier = 0  # half typed
        from_behind = catching_off_guard(campaign, scene_id, rows)
        for line in self.lines:
            line.refresh(line.plan.actor in from_behind, modifier)
        self._worker.cancel()
        attempts = [line.attempt for line in self.lines]
        self._worker.run(partial(_chances, attempts), self._show_chances, lambda refusal: None)

    def _modifier(self) -> int:
        return int(read_number(self.modifier.text().strip() or "0", "The modifier"))

    def _show_chances(self, chances: list[str]) -> None:
        for line, chance in zip(self.lines, chances, strict=True):
            line.odds = chance
        self._show_results()

    def _show_results(self) -> None:
        """Show each row's chance until its die is in, and then whether the die hits."""
        for line in self.lines:
            if line.attempt is None:
                continue
            said = line.odds
            role = "accent"
            with suppress(Refusal):
                if (answer := line.answer()) and (hit := _is_hit(line.attempt, answer)) is not None:
                    said = line.attempt.spec.success_label if hit else "Miss"
                    role = "good" if hit else "muted"
            styled(line.chance, role).setText(said)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Move between the dice with Enter, Up, Down or the letters of a name."""
        if not isinstance(event, QKeyEvent) or event.type() not in (
            QEvent.Type.KeyPress,
            QEvent.Type.ShortcutOverride,
        ):
            return False
        entered = event.key() in ENTER
        if event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(entered)
            return entered
        lines = [line for line in self.lines if line.strikes]
        here = next(place for place, line in enumerate(lines) if line.die is watched)
        onward = lines[here + 1 :] + lines[: here + 1]
        typed = self._letters
        self._letters = ""
        if entered:
            waiting = [line for line in onward[:-1] if line.hero and not line.die.text()]
            forced = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if forced or not waiting or not lines[here].die.text():
                self._resolve()
                return True
            chosen = waiting[0]
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            chosen = onward[0] if event.key() == Qt.Key.Key_Down else lines[here - 1]
        elif event.text().isalpha():
            chosen = self._line_named(typed + event.text(), onward)
        else:
            return False
        chosen.die.setFocus(Qt.FocusReason.TabFocusReason)
        self._area.ensureWidgetVisible(chosen.die)
        return True

    def _line_named(self, letters: str, onward: list[FighterLine]) -> FighterLine:
        """Return the row whose name starts with `letters`, or else with the last of them.

        Those whose die is still to come are first, and heroes before others. The same letter again
        goes on to the next. `onward` is the rows after the current one, ending with it.
        """
        for start in (letters.casefold(), letters[-1].casefold()):
            named = [
                line
                for line in self.lines
                if line in onward and line.name.casefold().startswith(start)
            ]
            if named:
                self._letters = start
                again = len(start) == 1 and letters[:-1].casefold() == start
                order = onward if again else named
                return min(named, key=lambda line: (bool(line.die.text()), order.index(line)))
        return onward[-1]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()

    def _resolve(self) -> None:
        """Play the exchange with the dice typed so far, and ask for or roll the others."""
        assert self._spec is not None and self._focus.scene_id is not None
        if not self._rows():
            self.problem.say("Everyone is left out.")
            return
        known: list[Answer] = []
        try:
            modifier = self._modifier()
            for line in self.lines:
                if line.strikes and line.die.text().strip():
                    line.die.setFocus()
                    known += filter(None, [line.answer()])
        except Refusal as refusal:
            self.problem.say(str(refusal))
            return
        job = partial(
            resolve_exchange, self._live.campaign, self._focus.scene_id, self._rows(), modifier
        )
        self.prompt.run(job, self.prompt.cup(known))

    def _show_dice(self) -> None:
        """Fill in the dice rolled so far, so that a choice is made with all of them in view."""
        for line in self.lines:
            line.show_thrown(self.prompt.answers)

    def _close_if_outdated(self) -> None:
        """Close when the campaign or the focus changes, unless the exchange or a player did it."""
        if self.prompt.running:
            return
        if not self._focus.is_player_acting:
            self._close()
        elif self.isVisible() and not self.prompt.waiting:
            self._update_odds()

    def _close(self) -> None:
        self._worker.cancel()
        if self.isVisible():
            self.prompt.cancel()
            self._focus.map_wanted.emit()
            self.hide()


def _is_hit(attempt: Attempt, answer: Answer) -> bool | None:
    """Return whether a blow hits with that die, or None if later dice could change it."""
    extremes = (Cup(streak(pick, 4), known=[answer]) for pick in (min, max))
    results = {cup.play(attempt.play()).success for cup in extremes}
    return results.pop() if len(results) == 1 else None


def _chances(attempts: list[Attempt | None], cancelled: Callable[[], bool]) -> list[str]:
    return [action_odds(each, cancelled).success_text if each else "" for each in attempts]
