"""Tests, challenges, tasks and checks."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.ledger import Ledger
from rules.actions.requests import Action, Choose, Emit, Lookup, Outcome, Roll, Rule, Say, Wait
from rules.actions.rule import number, picked, text
from rules.dice.prepare import prepare
from rules.numbers import Number
from rules.systems.abde.luck import FAILURE, GRADES, SUCCESS, Luck, grade
from rules.systems.abde.tables import LOCATIONS, location_rows, written_tables


def _own_test(attempt: Attempt, luck: Luck) -> Action[Number]:
    scope, stat = attempt.scope, text(attempt.scope, "stat")
    label = picked(attempt, "skill").name if stat == "skills" else attempt.actor.label(stat)
    value = number(scope, "value") + number(scope, "modifier")
    return (yield from luck.test(attempt.actor, label, value, attempt.cast.get("target")))


def test(attempt: Attempt) -> Action[Outcome]:
    luck = Luck()
    result = GRADES[grade(margin := (yield from _own_test(attempt, luck)))]
    yield Say(lambda: result, summary=True)
    return Outcome(margin >= 0, 0, luck.effects(), result)


def challenge(attempt: Attempt) -> Action[Outcome]:
    actor, target, scope, luck = attempt.actor, attempt.cast["target"], attempt.scope, Luck()
    ours = yield from _own_test(attempt, luck)
    stat = text(scope, "defender_stat")
    label = text(scope, "defender_skill") if stat == "skills" else target.label(stat)
    theirs = yield from luck.test(target, label, number(scope, "defender_value"), actor)
    won = ours >= 0 and ours > theirs
    yield Say(lambda: f"Margins: {ours} against {theirs}", secret=True)
    yield Say(lambda: f"{(actor if won else target).name} wins", summary=True)
    return Outcome(won, 0, luck.effects())


class Task(Rule):
    """One test at a time, so that it can be broken off, taken up again, and helped by luck."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt, self._actor = attempt, attempt.actor
        self._what, self._size = text(attempt.scope, "what"), number(attempt.scope, "size")
        same = text(self._actor, "task") == self._what
        self._done = number(self._actor, "task_done") if same else 0

    def notes(self) -> list[str]:
        return [f"{self._done} of {self._size} done"]

    def play(self) -> Action[Outcome]:
        actor, luck, ledger = self._actor, Luck(), Ledger([self._actor])
        gain = max(0, (yield from _own_test(self._attempt, luck)))
        done, finished = self._done + gain, self._done + gain >= self._size
        yield Emit(Wait(max(0, round(60 * number(self._attempt.scope, "minutes")))))
        yield Say(lambda: "Finished" if finished else f"{done} of {self._size} done")
        ledger.set(actor, task="" if finished else self._what, task_size=self._size)
        ledger.set(actor, task_done=0 if finished else done)
        result = "Finished" if finished else "Progress" if gain else "No progress"
        return Outcome(finished, 0, ledger.outcome().effects + luck.effects(), result)


def check(attempt: Attempt) -> Action[Outcome]:
    actor, luck = attempt.actor, Luck()
    roll = Roll("check", prepare("d100 <= @chance + @modifier", attempt.scope), actor.who)
    step = SUCCESS if (yield roll) else FAILURE
    step = yield from luck.sway("check", step, {SUCCESS: GRADES[SUCCESS]}, actor, None)
    yield Say(lambda: GRADES[step])
    return Outcome(step == SUCCESS, 0, luck.effects())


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
