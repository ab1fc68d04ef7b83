"""The form in which the heroes' saves against one area are typed, as their players call them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from rules.actions.dice_ahead import DiceAhead, purpose_of
from rules.actions.requests import Roll
from rules.actions.typed_answers import read_answer
from rules.actions.victims_rolls import as_total
from rules.dice.real_dice import is_test
from rules.errors import Refusal
from ui.kit.keys import ENTER
from ui.kit.widgets import Label, LineEntry, button, column, empty, framed, growing, row, styled
from vtt.text.key_names import native_keys

_HINT = native_keys("Totals, in any order: ↑ and ↓ pick a hero. Enter alone rolls it here.")


@dataclass
class _Row:
    """One hero's roll."""

    roll: Roll
    entry: LineEntry
    echo: Label
    is_left: bool = False  # to the program
    sent: str = ""  # by the hero's player. What the GM types comes first.
    is_entered: bool = False  # the GM has pressed Enter since the last key

    @property
    def answer(self) -> str:
        return as_total(self.entry.text()) or self.sent

    @property
    def mistake(self) -> str:
        try:
            if self.answer:
                read_answer(self.roll, self.answer)
        except Refusal as refusal:
            return str(refusal)
        return ""

    @property
    def is_settled(self) -> bool:
        return not self.mistake if self.answer else self.is_left


class CalledTotals(QWidget):
    """A line for each hero. Enter goes on to one who has not called yet, or else ends it."""

    finished = Signal()
    rest_wanted = Signal()  # the program is to roll whatever has not been typed
    escaped = Signal()
    settled = Signal()  # one hero's roll has been, and others are still wanted

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[_Row] = []
        self._left: list[Roll] = []
        self._lines = column(spacing=3)
        self._hint = Label(_HINT, "muted", wrap=True)
        rest = button(
            "Roll the rest", self._roll_the_rest, hint="The program rolls all that is left"
        )
        self.setLayout(column(self._lines, self._hint, row(None, rest), spacing=4))
        self.hide()

    @property
    def entry(self) -> LineEntry:
        """The line that is being typed in, or else the first that is still wanted."""
        rows = sorted(self._rows, key=lambda each: (not each.entry.hasFocus(), each.is_settled))
        return rows[0].entry

    def ask_for(self, rolls: Sequence[Roll]) -> None:
        empty(self._lines)
        self._rows = []
        for roll in rolls:
            name = roll.who.name if roll.who else ""
            each = _Row(roll, LineEntry(name, placeholder="total"), Label())
            each.entry.setFixedWidth(64)
            each.entry.installEventFilter(self)
            each.entry.escaped.connect(self.escaped)
            each.entry.textChanged.connect(partial(self._edited, each))
            each.echo.setFixedWidth(70)
            line = framed(row(growing(Label(name)), each.entry, each.echo))
            self._lines.addWidget(line)
            line.show()
            self._rows.append(each)
        styled(self._hint, "muted").setText(_HINT)

    def wants(self, hero_id: int) -> Roll | None:
        """Return a hero's roll, if it is on the form and has yet to be answered."""
        found = self._row_of(hero_id)
        is_done = found and (found.sent or (found.is_settled and found.is_entered))
        return found.roll if found and not is_done else None

    def is_typing_for(self, hero_id: int) -> bool:
        found = self._row_of(hero_id)
        return bool(found and found.entry.text().strip())

    def take_sent(self, hero_id: int, answer: str) -> None:
        """Fill in what a player has sent. The form ends with the last, unless the GM is typing."""
        found = self._row_of(hero_id)
        assert found is not None
        found.sent = answer
        found.is_left = not answer
        found.is_entered = True
        found.entry.setPlaceholderText("sent" if answer else "total")
        self._echo(found)
        if all(each.is_settled and each.is_entered for each in self._rows):
            self.finished.emit()
        else:
            self.settled.emit()

    def _row_of(self, hero_id: int) -> _Row | None:
        rows = (each for each in self._rows if each.roll.who and each.roll.who.id == hero_id)
        return next(rows, None)

    def answers(self) -> tuple[str, DiceAhead]:
        """Return the answer to the first roll, and those to the others."""
        first, *others = self._rows
        ahead = DiceAhead()
        for each in others:
            if each.answer:
                ahead.add(purpose_of(each.roll), each.answer.split())
        self._left = [each.roll for each in others if not each.answer]
        return first.answer, ahead

    def was_left(self, roll: Roll) -> bool:
        """Return whether a roll was left to the program. It says so once."""
        earlier = self._left
        self._left = [each for each in earlier if purpose_of(each) != purpose_of(roll)]
        return len(self._left) < len(earlier)

    def forget(self) -> None:
        self._left = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take Enter and the arrows. Enter must end here, or it would answer what is asked next."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        place = next((at for at, each in enumerate(self._rows) if each.entry is watched), 0)
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step:
            self._go_to(self._rows[(place + step) % len(self._rows)])
        elif event.key() in ENTER:
            self._go_on(place)
        return bool(step) or event.key() in ENTER

    def _go_on(self, place: int) -> None:
        present = self._rows[place]
        present.is_left = not present.answer
        present.is_entered = True
        self._echo(present)
        in_turn = self._rows[place:] + self._rows[:place]
        if wanted := next((each for each in in_turn if not each.is_settled), None):
            self._go_to(wanted)
            self.settled.emit()
        else:
            self.finished.emit()

    def _roll_the_rest(self) -> None:
        if wrong := next((each for each in self._rows if each.mistake), None):
            self._go_to(wrong)
        else:
            self.rest_wanted.emit()

    def _go_to(self, wanted: _Row) -> None:
        wanted.entry.setFocus(Qt.FocusReason.TabFocusReason)
        wanted.entry.selectAll()

    def _edited(self, each: _Row, _: str) -> None:
        each.is_entered = False
        self._echo(each)

    def _echo(self, each: _Row) -> None:
        """Say beside a total what it comes to, or under the form what is wrong with it."""
        mistake = each.mistake
        styled(self._hint, "problem" if mistake else "muted").setText(mistake or _HINT)
        said = "rolled here" if each.is_left and not each.answer else ""
        if each.answer and not mistake and is_test(each.roll.dice):
            said = "succeeds" if read_answer(each.roll, each.answer).total else "fails"
        styled(each.echo, "problem" if said == "fails" else "muted").setText(said)
