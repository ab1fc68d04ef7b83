"""The driver that plays an action: with random dice, real ones, or those of an earlier try."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from random import SystemRandom
from typing import Any, TypeVar

import msgspec

from rules.actions.requests import (
    Action,
    Choose,
    Effect,
    Emit,
    Happening,
    Lookup,
    Offer,
    Repeat,
    Request,
    Retry,
    Roll,
    Ruling,
    Say,
)
from rules.dice.nodes import DiceError, Labelled, Literal, walk
from rules.dice.real_dice import complete_typed, read_typed
from rules.dice.roll import Die, FaceSource, Rolled, random_faces, roll
from rules.dice.totals import nearest_total
from rules.dice.write import write
from rules.errors import Refusal
from rules.numbers import Number, listed, show_number
from rules.sheets import fields
from rules.sheets.sheet import Identity

T = TypeVar("T")
TRAY_LABEL = "roll"
_MAX_RETRIES = 1000
_DICE_LOGGED = 100
_DICE_TERM = re.compile(r"[0-9]*d[0-9F]+")


class Answer(msgspec.Struct, frozen=True):
    """One line of a transcript, as it would be typed. `key` says whose, what and which time."""

    key: str
    label: str
    text: str
    # A roll is by "program", "table" (real dice), "both" or "corrected"; a choice by "chosen";
    # a ruling by "rules" or "gm"; an offer by "offer".
    by: str
    asked: str = ""
    options: tuple[str, ...] = ()  # of an offer; its text is the one taken, if any

    @property
    def is_ruling(self) -> bool:
        return self.by in ("rules", "gm")


OUTCOMES = "result", "summary", "condition"  # the kinds of line that say what came of it


class Line(msgspec.Struct, frozen=True):
    """One line of the log."""

    text: str
    kind: str = "note"  # or "roll", "result", "summary", "condition" or "story"
    public: str = ""  # what the players may read of it
    dice: tuple[Die, ...] = ()
    by: str = ""  # as in an answer


class Waiting(Exception):
    """A person has to answer this. The action is then played again from its start."""

    def __init__(self, key: str, request: Roll | Choose) -> None:
        super().__init__(key)
        self.key = key
        self.request = request


def first_key(whose: str, label: str) -> str:
    """The key of someone's first roll with that label, for an answer given before it is asked."""
    return f"{whose}/{label}/1"


def read_answer(request: Roll, text: str) -> Rolled:
    """Read what a person typed as the answer to a roll."""
    return read_typed(request.dice, text, request.later_bonus())


class Cup:
    """Remembers every answer, so that playing an action again asks only for what is new."""

    def __init__(
        self,
        source: FaceSource | None = None,
        real: Callable[[Identity | None], bool] = lambda who: False,
        known: Iterable[Answer] = (),
        asks_choices: bool = False,
    ) -> None:
        self._source = source or random_faces(SystemRandom())
        self._known = {answer.key: answer for answer in known}
        self._left_to_program: set[str] = set()
        self._seen: Counter[str] = Counter()
        self.real = real
        self._asks_choices = asks_choices
        self.transcript: list[Answer] = []
        self.lines: list[Line] = []
        self.emitted: list[Effect | Happening] = []

    def tell(self, waiting: Waiting, text: str) -> None:
        """Takes a choice, or real dice. Without any text, the program rolls."""
        if isinstance(waiting.request, Choose):
            self._known[waiting.key] = Answer(waiting.key, "", text, "chosen")
        elif text.strip():
            read_answer(waiting.request, text)
            self._known[waiting.key] = Answer(waiting.key, "", text.strip(), "table")
        else:
            self._left_to_program.add(waiting.key)

    def take_over(self, waiting: Waiting, text: str) -> None:
        """The program rolls all that is left, from the middle of this roll on."""
        assert isinstance(waiting.request, Roll)
        if text.strip() and (faces := complete_typed(waiting.request.dice, text, self._source)):
            self._known[waiting.key] = Answer(waiting.key, "", faces, "both")
        else:
            self.tell(waiting, text)
        self.real = lambda who: False

    def rewind(self) -> None:
        self._seen.clear()
        self.transcript = []

    def play(self, action: Action[T]) -> T:
        """`lines` and `emitted` then hold what this action adds to the log and the sheets."""
        self.lines = []
        self.emitted = []
        return self._drive(action)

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
            case Repeat():
                state = request.start
                for number in range(1, request.times + 1):
                    if request.done(state):
                        break
                    state = request.fold(state, self._drive(request.step(number)))
                return state
            case Ruling():
                return self._rule(request)
            case Say():
                return self._say(request)
            case Retry():
                for _ in range(_MAX_RETRIES):
                    if (result := self._drive(request.attempt())) is not None:
                        return result
                    self.lines.append(Line("Undecided: rolled again", public="Rolled again"))
                raise Refusal("This roll could never be decided.")

    def _key(self, whose: str, label: str) -> str:
        self._seen[name := f"{whose}/{label}"] += 1
        return f"{name}/{self._seen[name]}"

    def _say(self, request: Say) -> None:
        text = request.text()
        if request.secret:
            public = ""
        elif request.public_text:
            public = request.public_text()
        else:
            public = text
        self.lines.append(Line(text, "summary" if request.summary else "result", public))

    def _look_up(self, request: Lookup[T]) -> T | None:
        """Roll on a table. A called total past both dice and table takes the dice's last row."""
        total = self._roll(request.roll)
        row = request.row(total)
        if row is None:
            return request.row(nearest_total(request.roll.dice, total))
        return row

    def _roll(self, request: Roll) -> Number:
        key = self._key(request.who.key if request.who else "", request.label)
        label = f"{request.who.name}, {request.label}" if request.who else request.label
        known = self._known.get(key)
        rolled = _read_known(known, request, label) if known else None
        if rolled is None or known is None:
            rolled = self._throw(key, request)
            thrown = rolled.called or " ".join(str(die.face) for die in rolled.dice)
            known = Answer(key, "", thrown, "program")
            self._known[key] = known
        if known.text:
            self.transcript.append(Answer(key, label, known.text, known.by, write(request.dice)))
            faces = ", ".join(str(die.face) for die in rolled.dice[:12])
            public = f"{request.who.name} rolls {faces}" if request.who and faces else ""
            # A roll whose terms have no names says nothing of itself, so it gets its label.
            named = any(
                isinstance(part, Labelled) and part.inner != Literal(0)
                for part in walk(request.dice)
            )
            whose = request.who.name if request.who and named else label
            text = rolled.working if whose == TRAY_LABEL else f"{whose}: {rolled.working}"
            if request.own and request.who and request.who.open:
                public = text
            self.lines.append(Line(text, "roll", public, rolled.dice[:_DICE_LOGGED], known.by))
        return rolled.total

    def _throw(self, key: str, request: Roll) -> Rolled:
        def source(faces: range) -> int:
            # Asked at the first die, so that a roll without dice never waits.
            if self.real(request.who) and key not in self._left_to_program:
                raise Waiting(key, request)
            return self._source(faces)

        return roll(request.dice, source)

    def _choose(self, request: Choose) -> str:
        key = self._key(request.who.key, request.label)
        label = f"{request.who.name}, {request.label.rstrip('?:')}"
        known = self._known.get(key)
        if known is None and self._asks_choices:
            raise Waiting(key, request)
        wanted = known.text.casefold() if known else ""
        if (
            choice := next(
                (each for each in request.options if each.casefold().startswith(wanted)), None
            )
        ) is None:
            raise Refusal(f"{label}: choose {listed(request.options, 'or')}.")
        choice = next((each for each in request.options if each.casefold() == wanted), choice)
        self.transcript.append(Answer(key, label, choice, "chosen", listed(request.options, "or")))
        self.lines.append(Line(f"{label}: {choice}"))
        return choice

    def _offer(self, request: Offer) -> str | None:
        key = self._key("", f"offer {request.label}")
        known = self._known.get(key)
        taken = known.text if known and known.text in request.options else ""
        self.transcript.append(Answer(key, request.label, taken, "offer", "", request.options))
        return taken or None

    def _rule(self, request: Ruling) -> Number:
        key = self._key("", request.label)
        given = _show_ruling(request, request.value)
        known = self._known.get(key)
        value = _read_ruling(request, known.text) if known and known.by == "gm" else request.value
        changed = value != request.value
        text = _show_ruling(request, value)
        self.transcript.append(
            Answer(key, request.label, text, "gm" if changed else "rules", given)
        )
        if changed:
            self.lines.append(
                Line(f"{request.label} set to {text} by the GM (the rules gave {given})")
            )
        return value


def _read_known(known: Answer, request: Roll, label: str) -> Rolled | None:
    """Read an earlier answer again. Return None if it no longer answers this roll.

    That happens when a correction further up changes the dice that are asked for here.
    """
    dice_now = _DICE_TERM.findall(write(request.dice))
    same_dice = not known.asked or _DICE_TERM.findall(known.asked) == dice_now
    corrected = known.by == "corrected"
    try:
        rolled = read_answer(request, known.text)
    except DiceError as error:
        if corrected and same_dice:
            raise Refusal(f"{label}: {error}") from None
        return None
    if rolled.called and not same_dice and not corrected:
        return None
    return rolled


def _show_ruling(request: Ruling, value: Number) -> str:
    return ("yes" if value else "no") if request.flag else show_number(value)


def _read_ruling(request: Ruling, text: str) -> Number:
    if request.flag:
        return int(fields.read_flag(text, request.label))
    return fields.read_total(text, request.label)
