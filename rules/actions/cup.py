"""The driver that plays an action: with random dice, real ones, or those of an earlier try."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.dice_ahead import DiceAhead
from rules.actions.happenings import Happening
from rules.actions.log_lines import Line, LineKind, roll_line
from rules.actions.requests import (
    Action,
    Choose,
    Effect,
    Emit,
    Lookup,
    Offer,
    Outcome,
    Request,
    Retry,
    Roll,
    Ruling,
    Say,
)
from rules.actions.typed_answers import (
    matching_option,
    read_answer,
    read_known,
    read_ruling,
    show_ruling,
)
from rules.actions.waiting import Waiting
from rules.dice.real_dice import complete_typed
from rules.dice.roll import CHANCE, Die, FaceSource, Rolled, random_faces, roll
from rules.dice.totals import nearest_total
from rules.dice.write import write
from rules.errors import Refusal
from rules.numbers import Number, listed
from rules.sheets.sheet import Identity

T = TypeVar("T")
_MAX_RETRIES = 1000


Thrown = dict[tuple[str, str], tuple[Die, ...]]  # the dice of answers, by their `asked` and `text`
Guide = Callable[[Attempt], Action[Outcome]]  # plays an attempt, with advice on its decisions


class Cup:
    """The driver that plays an action, answers its requests and writes its log lines.

    It remembers every answer, so that playing an action again asks only for what is new. `real`
    says whether someone rolls real dice, for which the action must wait. With `asks_choices`
    a person is there, who is also asked for the totals that are called from paper.
    """

    def __init__(
        self,
        source: FaceSource | None = None,
        real: Callable[[Identity | None], bool] = lambda who: False,
        known: Iterable[Answer] = (),
        asks_choices: bool = False,
    ) -> None:
        self._source = source or random_faces(CHANCE)
        self._known = {answer.key: answer for answer in known}
        self._left_to_program: set[str] = set()
        self._times_asked: Counter[str] = Counter()
        self.real = real
        self.guide: Guide | None = None
        self._asks_choices = asks_choices
        self._asks_totals = asks_choices  # of those whose sheets are on paper
        self.transcript: list[Answer] = []
        self.thrown: Thrown = {}
        self.lines: list[Line] = []
        self.emitted: list[Effect | Happening] = []
        self._program_rolls: list[Roll] = []  # that it threw in this action
        # A step may play several actions. Dice typed ahead stay with theirs, by its number.
        self._actions_played = 0
        self._ahead: dict[int, DiceAhead] = {}
        self._answered: dict[str, Rolled] = {}  # the rolls of the present action so far, by key
        self._restart: Callable[[], Action[Outcome]] | None = None  # of the present action
        self._asked_before: Counter[str] = Counter()  # the present action began

    @property
    def ahead(self) -> DiceAhead:
        """The dice that have been typed for later rolls of the present action."""
        return self._ahead.get(self._actions_played) or DiceAhead()

    @property
    def left_over(self) -> list[DiceAhead]:
        """The dice that were typed ahead and have not been used, for each action that has any."""
        return [each for each in self._ahead.values() if each]

    def asks_for(self, request: Roll) -> bool:
        """Return whether a person answers a roll, with real dice or a total from paper."""
        return self.real(request.who) or (request.called and self._asks_totals)

    def tell(self, waiting: Waiting, text: str, ahead: DiceAhead | None = None) -> None:
        """Take a person's answer: a choice, or real dice. Without any text, the program rolls.

        `ahead` are dice for later rolls of the same action.
        """
        if isinstance(waiting.request, Choose):
            self._known[waiting.key] = Answer(waiting.key, "", text, "chosen")
            return
        if text.strip():
            read_answer(waiting.request, text)
            self._known[waiting.key] = Answer(waiting.key, "", text.strip(), "table")
        else:
            self._left_to_program.add(waiting.key)
        self.ahead.drop(waiting.request)  # too few to answer it, so they were shown to finish
        if ahead:
            self._ahead.setdefault(self._actions_played, DiceAhead()).extend(ahead)

    def take_over(self, waiting: Waiting, text: str, ahead: DiceAhead | None = None) -> None:
        """Let the program roll all that is left, keeping the faces typed so far."""
        assert isinstance(waiting.request, Roll)
        are_faces = text.strip() and not waiting.request.called
        faces = complete_typed(waiting.request.dice, text, self._source) if are_faces else ""
        if faces:
            self._known[waiting.key] = Answer(waiting.key, "", faces, "both")
            self.ahead.drop(waiting.request)
        else:
            self.tell(waiting, text, ahead)
        self.real = lambda who: False
        self._asks_totals = False

    @contextmanager
    def guided_by(self, guide: Guide) -> Iterator[None]:
        """Have the attempts that are resolved meanwhile played with a guide's advice."""
        earlier, self.guide = self.guide, guide
        try:
            yield
        finally:
            self.guide = earlier

    def rewind(self) -> None:
        """Get ready to play from the start again, keeping the answers given so far."""
        self._times_asked.clear()
        self.transcript = []
        self._actions_played = 0

    def play(self, action: Action[T]) -> T:
        """Play an action to its end, and return its result.

        `lines` and `emitted` then hold what this action adds to the log and the sheets.
        """
        self.lines = []
        self.emitted = []
        self._program_rolls = []
        self._answered = {}
        self._actions_played += 1
        self._restart = None
        return self._drive(action)

    def play_restartable(self, start: Callable[[], Action[Outcome]]) -> Outcome:
        """Play the action that `start` begins, and log any dice typed for it that were not used.

        If it has to wait, `try_out` can look beyond that roll, so later dice can be typed ahead.
        """
        asked_before = self._times_asked.copy()
        try:
            outcome = self.play(start())
        except Waiting:
            self._restart = start
            self._asked_before = asked_before
            raise
        if self.ahead:
            self.lines.append(Line(f"Typed, but not needed: {self.ahead}"))
        return outcome

    def try_out(self, source: FaceSource) -> tuple[Outcome, list[Roll]] | None:
        """Finish the waiting action on the side, with these dice for all that is unanswered.

        Return its outcome and the rolls that were thrown, or None if it cannot be restarted.
        """
        if self._restart is None:
            return None
        trial = _TrialCup(source, self)
        return trial.play(self._restart()), trial._program_rolls

    def _drive(self, action: Action[T]) -> T:
        answer = None
        while True:
            try:
                request = action.send(answer)
            except StopIteration as done:
                result: T = done.value
                return result
            answer = self._answer(request)

    def _answer(self, request: Request) -> Any:
        match request:
            case Roll(with_faces=True):
                return self._roll_faces(request)
            case Roll():
                return self._roll(request)
            case Lookup():
                return self._look_up(request)
            case Choose():
                return self._choose(request)
            case Offer():
                return self._offer(request)
            case Emit():
                return self.emitted.append(request.effect)
            case Ruling():
                return self._settle_ruling(request)
            case Say():
                return self._say(request)
            case Retry():
                return self._retry(request)

    def _retry(self, request: Retry[T]) -> T:
        for _ in range(_MAX_RETRIES):
            result = self._drive(request.attempt())
            if result is not None:
                return result
            self.lines.append(Line("Undecided: rolled again", public="Rolled again"))
        raise Refusal("This roll could never be decided.")

    def _next_key(self, who: Identity | None, label: str) -> str:
        """Count one more asking of a request, and return the key of its answer."""
        name = f"{who.id if who else ''}/{label}"
        self._times_asked[name] += 1
        return f"{name}/{self._times_asked[name]}"

    def _say(self, request: Say) -> None:
        text = request.text()
        if request.secret:
            public = ""
        elif request.public_text:
            public = request.public_text()
        else:
            public = text
        kind: LineKind = "summary" if request.summary else "result"
        if request.fate:
            kind = "note"  # its words are only a name
        self.lines.append(Line(text, kind, public, about=request.about, fate=request.fate))

    def _look_up(self, request: Lookup[T]) -> T | None:
        """Roll on a table. A called total past both dice and table takes the dice's last row."""
        total = self._roll(request.roll)
        row = request.row(total)
        if row is None:
            return request.row(nearest_total(request.roll.dice, total))
        return row

    def _roll(self, request: Roll) -> Number:
        return self._rolled(request).total

    def _roll_faces(self, request: Roll) -> tuple[Number, tuple[int, ...]]:
        rolled = self._rolled(request)
        return rolled.total, rolled.faces

    def _rolled(self, request: Roll) -> Rolled:
        return self._answer_roll(self._next_key(request.who, request.label), request)

    def _answer_roll(self, key: str, request: Roll) -> Rolled:
        """Answer a roll from what is known or typed ahead, or else throw it, and log it."""
        label = f"{request.who.name}, {request.label}" if request.who else request.label
        known = self._known.get(key)
        rolled = read_known(known, request, label) if known else None
        if rolled is None and (known := self._typed_ahead(key, request)):
            rolled = read_answer(request, known.text)
            self._known[key] = known
        if rolled is None or known is None:
            rolled = self._throw(key, request)
            if rolled.dice:
                self._program_rolls.append(request)
            thrown = rolled.called or " ".join(str(die.face) for die in rolled.dice)
            known = Answer(key, "", thrown, "program")
            self._known[key] = known
        self._answered[key] = rolled
        if known.text:
            self._log_roll(request, label, rolled, known)
        return rolled

    def _log_roll(self, request: Roll, label: str, rolled: Rolled, answer: Answer) -> None:
        asked = write(request.dice)
        self.transcript.append(Answer(answer.key, label, answer.text, answer.by, asked))
        self.thrown[asked, answer.text] = () if rolled.called else rolled.dice
        if not request.dealt:
            self.lines.append(roll_line(request, label, rolled, answer))

    def _typed_ahead(self, key: str, request: Roll) -> Answer | None:
        """Answer a roll with dice typed earlier. With too few, whoever rolls must finish it."""
        ahead = self._ahead.get(self._actions_played)
        if not ahead:
            return None
        if text := ahead.take_answer(request):
            return Answer(key, "", text, "table")
        begun = ahead.typed_for(request)
        if not begun or request.called or self.real(request.who):
            return None
        if faces := complete_typed(request.dice, begun, self._source):
            ahead.drop(request)
            return Answer(key, "", faces, "both")
        return None

    def _throw(self, key: str, request: Roll) -> Rolled:
        """Roll the dice, or raise `Waiting` if a person rolls them."""

        def source(faces: range) -> int:
            # Asked at the first die, so that a roll without dice never waits.
            if self.asks_for(request) and not (request.dealt or key in self._left_to_program):
                raise Waiting(key, request)
            return self._source(faces)

        return roll(request.dice, source)

    def _choose(self, request: Choose) -> str:
        key = self._next_key(request.who, request.label)
        label = f"{request.who.name}, {request.label.rstrip('?:')}"
        known = self._known.get(key)
        if known is None and self._asks_choices and not request.advice:
            raise Waiting(key, request)
        choice = matching_option(request.options, known.text if known else request.advice or "")
        if choice is None:
            raise Refusal(f"{label}: choose {listed(request.options, 'or')}.")
        self.transcript.append(Answer(key, label, choice, "chosen", listed(request.options, "or")))
        self.lines.append(Line(f"{label}: {choice}"))
        return choice

    def _offer(self, request: Offer) -> str | None:
        key = self._next_key(None, f"offer {request.label}")
        known = self._known.get(key)
        wanted = known.text if known else request.advice or ""
        taken = wanted if wanted in request.options else ""
        self.transcript.append(
            Answer(key, request.label, taken, "offer", "", request.options, request.takers())
        )
        return taken or None

    def _settle_ruling(self, request: Ruling) -> Number:
        """Return the value that the rules gave, or the one that the GM has put in its place."""
        key = self._next_key(None, request.label)
        given = show_ruling(request, request.value)
        known = self._known.get(key)
        value = read_ruling(request, known.text) if known and known.by == "gm" else request.value
        changed = value != request.value
        text = show_ruling(request, value)
        self.transcript.append(
            Answer(key, request.label, text, "gm" if changed else "rules", given)
        )
        if changed:
            self.lines.append(
                Line(f"{request.label} set to {text} by the GM (the rules gave {given})")
            )
        return value


class _TrialCup(Cup):
    """A cup that finishes another's waiting action on the side.

    A prompt takes a score of these, so it words nothing, and reads no earlier roll again.
    """

    def __init__(self, source: FaceSource, waiting: Cup) -> None:
        super().__init__(source, known=waiting._known.values())
        self._so_far = waiting._answered
        self._times_asked = waiting._asked_before.copy()
        self._ahead[1] = DiceAhead()
        self._ahead[1].extend(waiting.ahead)

    def _answer_roll(self, key: str, request: Roll) -> Rolled:
        return self._so_far.get(key) or super()._answer_roll(key, request)

    def _log_roll(self, request: Roll, label: str, rolled: Rolled, answer: Answer) -> None:
        pass

    def _say(self, request: Say) -> None:
        pass


RollingJob = Callable[[Cup], object]  # it is run again from its start after each answer
