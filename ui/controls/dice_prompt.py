"""Runs anything that rolls, and asks for real dice wherever a person throws them."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from rules.actions.cup import Answer, Cup, Waiting, read_answer
from rules.actions.requests import Choose, Roll
from rules.dice.nodes import Dice, DiceError, Literal, walk
from rules.dice.real_dice import MoreDice, is_test
from rules.dice.write import write
from rules.errors import Refusal
from ui.kit.flow import FlowLayout
from ui.kit.keys import ENTER
from ui.kit.widgets import Label, LineEntry, button, column, framed, growing, row, styled
from ui.state.live_campaign import LiveCampaign
from vtt.queries.situations import rolls_real_dice

RollingJob = Callable[[Cup], object]


class DicePrompt(QFrame):
    """Hidden unless it is waiting. Nothing is saved until the last die is in."""

    opened = Signal()
    finished = Signal()
    closed = Signal()  # after it was open, whether finished or not

    def __init__(self, table: LiveCampaign) -> None:
        super().__init__()
        self._table = table
        self._job: RollingJob | None = None
        self._cup = Cup()
        self.waiting: Waiting | None = None
        self.running = False  # what changes meanwhile is the job's own doing
        self.so_far = Label(role="muted", wrap=True)
        self._question = Label(role="strong", wrap=True)
        self.entry = LineEntry("Real dice", "roll")
        self.echo = Label(role="muted", wrap=True)
        self.entry.textChanged.connect(self._read)
        self.entry.installEventFilter(self)
        self.entry.escaped.connect(self.cancel)
        rest = button(
            "Roll the rest", self._roll_the_rest, hint="The program rolls all that is left"
        )
        self._dice = framed(column(row(growing(self.entry), rest), self.echo, spacing=4))
        self.options = FlowLayout()
        self.setLayout(column(self.so_far, self._question, self._dice, self.options, spacing=4))
        self.hide()

    @property
    def answers(self) -> list[Answer]:
        return self._cup.transcript

    def cup(self, known: Iterable[Answer] = (), all_real: bool = False) -> Cup:
        usual = partial(rolls_real_dice, self._table.campaign)
        return Cup(real=lambda who: all_real or usual(who), known=known, asks_choices=True)

    def run(self, job: RollingJob, cup: Cup | None = None, take_focus: bool = True) -> None:
        self._job, self._cup = job, cup or self.cup()
        self._try(take_focus)

    def cancel(self) -> None:
        was_open = self.waiting is not None
        self._job = self.waiting = None
        if was_open:
            self._table.awaited.emit(None)
            self.closed.emit()  # while still shown, or Qt would first pass the focus on by itself
        self.hide()

    def _try(self, take_focus: bool = True) -> None:
        if (job := self._job) is None:
            return
        self._cup.rewind()
        self.running = True
        try:
            job(self._cup)
        except Waiting as waiting:
            self._ask(waiting, take_focus)
        except Refusal as refusal:
            self.cancel()
            self._table.refused.emit(str(refusal))
        else:
            self.cancel()
            self.finished.emit()
        finally:
            self.running = False

    def _ask(self, waiting: Waiting, take_focus: bool) -> None:
        self.waiting = waiting
        request = waiting.request
        self.so_far.say("\n".join(line.text for line in self._cup.lines[-2:]))
        whose = (
            f"{request.who.name}, {request.label}" if request.who else request.label.capitalize()
        )
        options = request.options if isinstance(request, Choose) else ()
        self.options.fill(button(each, partial(self._choose, each), "option") for each in options)
        self.options.setVisible(bool(options))
        if isinstance(request, Choose):
            self._question.setText(whose)
        else:
            asked = write(request.later_bonus().added_to(request.dice))
            whose = request.who.name if request.who and request.label in asked else whose
            self._question.setText(f"{whose}: {asked}")
            terms = [node for node in walk(request.dice) if isinstance(node, Dice)]
            one = len(terms) == 1 and terms[0].count == Literal(1)
            self.entry.setPlaceholderText("The die" if one else "As in 6 1 3")
        self.entry.clear()
        self._read("")
        self._dice.setHidden(bool(options))
        self._table.awaited.emit(waiting)
        self.opened.emit()
        self.show()
        if take_focus:
            (self.options.chips[0] if options else self.entry).setFocus(
                Qt.FocusReason.TabFocusReason
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter ends here, or it would go on to answer whatever is asked next."""
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in ENTER:
            self._answer()
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.waiting is None or not isinstance(self.waiting.request, Choose):
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Escape:
            self.cancel()
        elif event.key() in ENTER:
            pairs = zip(self.waiting.request.options, self.options.chips, strict=True)
            for option in [option for option, chip in pairs if chip.hasFocus()]:
                self._choose(option)

    def _choose(self, option: str) -> None:
        if self.waiting:
            self._cup.tell(self.waiting, option)
            self._try()

    def _read(self, text: str) -> None:
        if self.waiting is None or isinstance(self.waiting.request, Choose):
            return
        request = self.waiting.request
        role = "muted"
        try:
            said = read_answer(request, text).working if text.strip() else _other_answers(request)
        except MoreDice as error:
            said = str(error)
        except DiceError as error:
            said = str(error)
            role = "problem"
        styled(self.echo, role).setText(said)

    def _answer(self) -> None:
        if self.waiting is None:
            return
        try:
            self._cup.tell(self.waiting, self.entry.text())
        except MoreDice:
            self.entry.setText(self.entry.text().rstrip() + " ")
        except DiceError:
            self.entry.selectAll()
        else:
            self._try()

    def _roll_the_rest(self) -> None:
        if self.waiting is None:
            return
        try:
            self._cup.take_over(self.waiting, self.entry.text())
        except DiceError:
            self.entry.selectAll()
        else:
            self._try()


def _other_answers(request: Roll) -> str:
    """Say what can be typed instead of the dice."""
    if not request.later_bonus().known:
        return "The dice alone, with nothing added. Enter alone rolls it."
    if is_test(request.dice):
        return "Or = and the total, or hit or miss. Enter alone rolls it."
    return "Or = and the total. Enter alone rolls it."
