"""Tests, challenges, tasks and checks."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Choose, Emit, Lookup, Outcome, Roll, Rule, Say, Wait
from rules.dice.prepare import prepare
from rules.numbers import Number
from rules.systems.abde.luck import (
    CRITICAL,
    FAILURE,
    GRADES,
    SUCCESS,
    Luck,
    grade,
    step_down,
    step_up,
    testing,
)
from rules.systems.abde.tables import LOCATIONS, location_rows, written_tables
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, picked, text


def _own_test(attempt: Attempt) -> Action[Number]:
    """Gives its margin."""
    scope = attempt.scope
    stat = text(attempt.scope, "stat")
    label = picked(attempt, "skill").name if stat == "skills" else attempt.actor.label(stat)
    value = number(scope, "value") + number(scope, "modifier")
    die: Number = yield testing(attempt.actor, label, value)
    return value - die


def test(attempt: Attempt) -> Action[Outcome]:
    luck = Luck()
    words = dict(enumerate(map(str.lower, GRADES)))
    margin = yield from luck.sway("test", (yield from _own_test(attempt)), attempt.actor, words)
    yield Say(lambda: GRADES[grade(margin)], summary=True)
    return Outcome(margin >= 0, 0, luck.effects(), GRADES[grade(margin)])


def _wins(ours: Number, theirs: Number) -> bool:
    return ours >= 0 and ours > theirs


def challenge(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    target = attempt.cast["target"]
    scope = attempt.scope
    luck = Luck()
    ours = yield from _own_test(attempt)
    stat = text(scope, "defender_stat")
    label = text(scope, "defender_skill") if stat == "skills" else target.label(stat)
    value = number(scope, "defender_value")
    theirs = value - (yield testing(target, label, value))
    yield Say(lambda: f"Margins: {ours} against {theirs}", secret=True)
    # The loser is offered a point on either die, if that would turn it round.
    won = _wins(ours, theirs)
    own, other = (step_down, step_up) if won else (step_up, step_down)
    if won != _wins(own(ours), theirs) or won != _wins(ours, other(theirs)):
        won ^= bool(
            (yield from luck.offer("challenge", [(target if won else actor, "wins", True)]))
        )
    yield Say(lambda: f"{(actor if won else target).name} wins", summary=True)
    return Outcome(won, 0, luck.effects())


class Task(Rule):
    """One test at a time, so that it can be broken off, taken up again, and helped by luck."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._actor = attempt.actor
        self._what = text(attempt.scope, "what")
        self._size = number(attempt.scope, "size")
        same = text(self._actor, "task") == self._what
        self._done = number(self._actor, "task_done") if same else 0

    def notes(self) -> list[str]:
        return [f"{self._done} of {self._size} done"]

    def play(self) -> Action[Outcome]:
        actor = self._actor
        luck = Luck()
        ledger = Ledger([self._actor])
        margin = yield from _own_test(self._attempt)
        # A success that luck makes has a margin of 0, and so would add nothing.
        gain = max(0, (yield from luck.sway("task", margin, actor, {CRITICAL: "10 done"})))
        done = self._done + gain
        finished = self._done + gain >= self._size
        yield Emit(Wait(max(0, round(60 * number(self._attempt.scope, "minutes")))))
        result = "Finished" if finished else "Progress" if gain else "No progress"
        progress = result if finished else f"{done} of {self._size} done"
        # Beside its die, what a test gained gives away the skill.
        yield Say(lambda: progress, public_text=lambda: progress if actor.who.open else result)
        ledger.set(actor, task="" if finished else self._what, task_size=self._size)
        ledger.set(actor, task_done=0 if finished else done)
        return Outcome(finished, 0, ledger.outcome().effects + luck.effects(), result)


def check(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    luck = Luck()
    chance = number(attempt.scope, "chance") + number(attempt.scope, "modifier")
    happens = yield Roll("check", prepare(f"d100 <= {chance}"), actor.who)
    happens = happens or (yield from luck.offer("check", [(actor, "success", True)]))
    yield Say(lambda: GRADES[SUCCESS if happens else FAILURE], summary=True)
    return Outcome(bool(happens), 0, luck.effects())


def table(attempt: Attempt) -> Action[Outcome]:
    game = attempt.actor.game
    tables = {"Hit location": [(highest, LOCATIONS[key]) for highest, key in location_rows(game)]}
    for name, rows in written_tables(game, "tables").items():
        tables[name] = sorted((highest, words) for words, highest in rows)
    name = yield Choose("table", tuple(tables), attempt.actor.who)
    dice = prepare(
        "max(1, min(100, d100 + @modifier))" if attempt.scope.find("modifier") else "d100",
        attempt.scope,
    )
    row = yield Lookup(Roll(name, dice), tuple(tables[name]))
    yield Say(partial("{}: {}".format, name, row or "nothing"))
    return Outcome()
