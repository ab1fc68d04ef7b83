"""Runs anything that rolls, and asks for real dice wherever a person throws them."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import Protocol, cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLayout

from rules.actions.answers import Answer
from rules.actions.cup import Cup, RollingJob
from rules.actions.dice_line import DiceLine, describe_later, read_line
from rules.actions.outlook import Outlook, outlook_of
from rules.actions.requests import Choose, Roll
from rules.actions.typed_answers import read_answer
from rules.actions.victims_rolls import is_called_out, rolls_alongside
from rules.actions.waiting import Waiting
from rules.dice.called import totals_and_words
from rules.dice.real_dice import MoreDice
from rules.errors import Refusal
from rules.sheets.sheet import Identity
from ui.controls.called_totals import CalledTotals
from ui.controls.prompt_words import other_answers, placeholder_for, question_for
from ui.kit.flow import FlowLayout
from ui.kit.keys import ENTER, RESULT_KEYS, is_ctrl_enter
from ui.kit.widgets import Label, LineEntry, button, column, framed, growing, row, styled
from ui.state.live_campaign import LiveCampaign
from vtt.queries.situations import rolls_real_dice
from vtt.text.key_names import native_keys


class Details(Protocol):
    """What the words after a called total fill in, as "fire" does the type of its damage."""

    def meaning_of(self, words: list[str]) -> str:
        """Say what they stand for, or refuse them."""

    def take_words(self, words: list[str]) -> None: ...


class DicePrompt(QFrame):
    """A panel that runs a rolling job, and asks a person for each real die or choice that it needs.

    The job is run again from its start after each answer, so nothing is saved until the last one is
    in. One line may hold the roller's later dice too. The panel is hidden unless it is waiting.
    """

    opened = Signal()
    finished = Signal()
    closed = Signal()  # after it was open, whether finished or not

    def __init__(self, live: LiveCampaign) -> None:
        super().__init__()
        self._live = live
        self._job: RollingJob | None = None
        self._cup = Cup()
        self._usually_real = self._cup.real  # whose dice are typed, unless the GM asks for all
        self._outlook = Outlook()
        self.details: Details | None = None
        self.waiting: Waiting | None = None
        self._is_answer_sent = False  # by a player, and not typed here
        self.running = False  # what changes meanwhile is the job's own doing
        self.so_far = Label(role="muted", wrap=True)
        self._question = Label(role="strong", wrap=True)
        self.following = Label(role="muted", wrap=True)
        self.entry = LineEntry("Real dice", "roll")
        self.echo = Label(role="muted", wrap=True)
        self.entry.textChanged.connect(self._echo_answer)
        self.entry.installEventFilter(self)
        self.entry.escaped.connect(self.cancel)
        rest = button(
            "Roll the rest", self._roll_the_rest, hint="The program rolls all that is left"
        )
        self.all_dice = QCheckBox("Type the GM’s dice too")
        self.all_dice.setToolTip(native_keys("Or the program rolls for monsters.  (Ctrl+Enter)"))
        self.all_dice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.all_dice.toggled.connect(self._ask_for_all_dice)
        entry_row = row(growing(self.entry), rest)
        self._dice_row = framed(
            column(self.following, entry_row, self.echo, self.all_dice, spacing=4)
        )
        self.options = FlowLayout()
        self.totals = CalledTotals()
        self.totals.finished.connect(partial(self._take_totals, rest_too=False))
        self.totals.rest_wanted.connect(partial(self._take_totals, rest_too=True))
        self.totals.escaped.connect(self.entry.escaped)
        self.totals.settled.connect(live.prompts_changed)
        parts = self.so_far, self._question, self._dice_row, self.totals, self.options
        self._column = column(*parts, spacing=4)
        self.setLayout(self._column)
        self.hide()

    def add_heading(self, heading: QLayout) -> None:
        self._column.insertLayout(0, heading)

    @property
    def answers(self) -> list[Answer]:
        """The answers that the current job has been given so far."""
        return self._cup.transcript

    @property
    def line(self) -> LineEntry:
        """The line in which the next answer is typed."""
        return self.entry if self.totals.isHidden() else self.totals.entry

    def cup(self, known: Iterable[Answer] = (), all_real: bool = False) -> Cup:
        """Return a cup that asks for the dice of whoever rolls real ones, or for all dice."""
        usual = partial(rolls_real_dice, self._live.campaign)
        return Cup(real=lambda who: all_real or usual(who), known=known, asks_choices=True)

    def cup_for(self, rollers: Collection[int | None], known: Iterable[Answer] = ()) -> Cup:
        """Return a cup that asks for the dice of these characters and of all heroes.

        It is for a GM who has begun to type dice. None stands for the rolls that are nobody's.
        """

        def is_real(who: Identity | None) -> bool:
            if rolls_real_dice(self._live.campaign, who):
                return True
            return None in rollers if who is None else who.hero or who.id in rollers

        return Cup(real=is_real, known=known, asks_choices=True)

    def run(self, job: RollingJob, cup: Cup | None = None, take_focus: bool = True) -> None:
        """Start a job, with the usual cup unless one is given."""
        self._job = job
        self._cup = cup or self.cup()
        self._usually_real = self._cup.real
        self.all_dice.setChecked(False)
        self.totals.forget()
        self._run_job(take_focus)

    def cancel(self) -> None:
        """Drop the job, and hide."""
        was_open = self.waiting is not None
        self._job = None
        self.waiting = None
        if was_open:
            self._announce()
            self.closed.emit()  # while still shown, or Qt would first pass the focus on by itself
        self.hide()

    def wants_of(self, hero_id: int) -> Roll | Choose | None:
        """Return what a hero has yet to answer here, if anything."""
        if self.waiting is None:
            return None
        if not self.totals.isHidden():
            return self.totals.wants(hero_id)
        request = self.waiting.request
        return request if request.who and request.who.id == hero_id else None

    def is_typing_for(self, hero_id: int) -> bool:
        """Return whether the GM has begun to type what is wanted of a hero."""
        if not self.totals.isHidden():
            return self.totals.is_typing_for(hero_id)
        return not self._dice_row.isHidden() and bool(self.entry.text().strip())

    def take_sent(self, hero_id: int, answer: str) -> None:
        """Go on with the answer that a hero's player has sent. With "", the program rolls."""
        assert self.waiting is not None
        self._is_answer_sent = True
        try:
            if self.totals.isHidden():
                self._cup.tell(self.waiting, answer)
                self._run_job()
            else:
                self.totals.take_sent(hero_id, answer)
        finally:
            self._is_answer_sent = False

    def _announce(self) -> None:
        """Say what the table waits for: this prompt's question, or else that of another."""
        others = [each for each in open_prompts(self._live) if each is not self]
        prompts = [*others, self] if self.waiting else others
        self._live.open_prompts = list(prompts)
        self._live.awaited.emit(prompts[-1].waiting if prompts else None)
        self._live.prompts_changed.emit()

    def _run_job(self, take_focus: bool = True) -> None:
        """Run the job with the answers so far, and ask for the next if it needs one."""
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
            self._live.refused.emit(str(refusal))
        else:
            self.cancel()
            if left_over := self._cup.left_over:
                self._live.said.emit(f"Not needed: {'; '.join(map(str, left_over))}")
            self.finished.emit()
        finally:
            self.running = False

    def _ask(self, waiting: Waiting, take_focus: bool) -> None:
        had_keyboard = self.isAncestorOf(self.window().focusWidget() or self.window())
        self.waiting = waiting
        request = waiting.request
        if isinstance(request, Roll) and self.totals.was_left(request):
            self._cup.tell(waiting, "")
            self._run_job(take_focus)
            return
        are_totals = isinstance(request, Roll) and is_called_out(request)
        # Of an area's victims, only the one who is asked about has a bearing on the question.
        victim = request.about if isinstance(request, Roll) else None
        told = [each for each in self._cup.lines if each.about in (None, victim) and not each.fate]
        self.so_far.say("\n".join(line.text for line in told[-2:]))

        options = request.options if isinstance(request, Choose) else ()
        self.options.fill(button(each, partial(self._choose, each), "option") for each in options)
        self.options.setVisible(bool(options))
        self._question.setText(question_for(request))
        if isinstance(request, Roll) and are_totals:
            self._question.setText(request.label[:1].upper() + request.label[1:])
            self.totals.ask_for(rolls_alongside(self._cup, request))
        elif isinstance(request, Roll):
            self._prepare_entry(request)
        self.totals.setVisible(are_totals)
        self._dice_row.setHidden(bool(options) or are_totals)
        self._announce()
        self.opened.emit()
        self.show()
        if take_focus and (had_keyboard or not self._is_answer_sent):
            self.take_keyboard()

    def take_keyboard(self) -> None:
        """Put the focus where the open question is answered."""
        first = self.options.chips[0] if self.options.chips else self.line
        first.setFocus(Qt.FocusReason.TabFocusReason)
        self.entry.end(False)  # the focus selects any dice that it starts with

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Take a click beside the line as one on it, or the die would be typed to the map."""
        self.take_keyboard()

    def _prepare_entry(self, request: Roll) -> None:
        """Say what may follow the roll, and start the line with any dice already typed for it."""
        self._outlook = outlook_of(self._cup, request)
        later = describe_later(self._outlook.later)
        self.following.say(f"May follow in the same line: {later}." if later else "")
        program_rolls_some = not all(map(self._usually_real, self._outlook.others))
        self.all_dice.setVisible(program_rolls_some)
        self.entry.setPlaceholderText(placeholder_for(request))
        begun = self._cup.ahead.typed_for(request)
        self.entry.setText(f"{begun} " if begun else "")
        self._echo_answer(begun)

    def _ask_for_all_dice(self, wanted: bool) -> None:
        self._cup.real = (lambda who: True) if wanted else self._usually_real

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take Enter in the entry as the answer. Ctrl+Enter also asks for the GM's dice.

        The key must end here, or it would go on to answer whatever is asked next.
        """
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() in RESULT_KEYS and not (event.text().isascii() or self.entry.text()):
            self.entry.insert(RESULT_KEYS[Qt.Key(event.key())])
            return True
        if event.key() in ENTER:
            if is_ctrl_enter(event):
                self.all_dice.setChecked(True)
            if self.entry.text().strip() or not is_ctrl_enter(event):
                self._submit_answer()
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
            self._run_job()

    def _echo_answer(self, text: str) -> None:
        """Show how the text would be understood as an answer, or what is wrong with it."""
        if self.waiting is None or isinstance(self.waiting.request, Choose):
            return
        request = self.waiting.request
        role = "muted"
        try:
            said = self._reading_of(request, text)
        except MoreDice as error:
            said = str(error)
        except Refusal as error:
            said = str(error)
            role = "problem"
        styled(self.echo, role).setText(said)

    def _reading_of(self, request: Roll, text: str) -> str:
        """Return the working of an answer, and what each die after it is kept for."""
        if not text.strip():
            kept = f"Already typed: {self._cup.ahead}\n" if self._cup.ahead else ""
            return kept + other_answers(request)
        text, words = self._without_details(request, text)
        line = read_line(request, self._outlook.later, text)
        said = [read_answer(request, line.answer).told]
        said += [f"Then {line.ahead}"] if line.ahead else []
        said += [self.details.meaning_of(words)] if self.details and words else []
        return "\n".join(said)

    def _without_details(self, request: Roll, text: str) -> tuple[str, list[str]]:
        return totals_and_words(text) if request.called and self.details else (text, [])

    def _typed_line(self, request: Roll) -> DiceLine:
        """Read the entry, and hand on any words that follow its totals."""
        text, words = self._without_details(request, self.entry.text())
        line = read_line(request, self._outlook.later, text)
        if self.details and words:
            self.details.take_words(words)
        return line

    def _submit_answer(self) -> None:
        if self.waiting is None or isinstance(self.waiting.request, Choose):
            return
        try:
            line = self._typed_line(self.waiting.request)
            self._cup.tell(self.waiting, line.answer, line.ahead)
        except MoreDice:
            self.entry.setText(self.entry.text().rstrip() + " ")
        except Refusal:
            self.entry.selectAll()
        else:
            self._run_job()

    def _take_totals(self, rest_too: bool) -> None:
        if self.waiting:
            self._cup.tell(self.waiting, *self.totals.answers())
            if rest_too:
                self._cup.real = lambda who: False
            self._run_job()

    def _roll_the_rest(self) -> None:
        if self.waiting is None or isinstance(self.waiting.request, Choose):
            return
        try:
            line = self._typed_line(self.waiting.request)
        except MoreDice:
            line = DiceLine(self.entry.text())
        except Refusal:
            self.entry.selectAll()
            return
        self._cup.take_over(self.waiting, line.answer, line.ahead)
        self._run_job()


def open_prompts(live: LiveCampaign) -> list[DicePrompt]:
    """Return the prompts that are waiting for an answer, the latest last."""
    return cast(list[DicePrompt], live.open_prompts)
