"""Tests, challenges, tasks and checks."""

from rules.actions.attempt import Attempt
from rules.actions.happenings import Wait
from rules.actions.requests import Action, Choose, Emit, Lookup, Outcome, Roll, Rule, Say
from rules.dice.prepare import prepare
from rules.numbers import Number
from rules.systems.abde.luck import (
    CRITICAL,
    FAILURE,
    GRADES,
    SUCCESS,
    Luck,
    grade,
    roll_against,
    step_down,
    step_up,
)
from rules.systems.abde.tables import LOCATIONS, location_rows, written_tables
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, picked, text


def _roll_margin(attempt: Attempt) -> Action[Number]:
    """Roll the actor's test of a skill or an attribute, and return its margin."""
    scope = attempt.scope
    stat = text(attempt.scope, "stat")
    label = picked(attempt, "skill").name if stat == "skills" else attempt.actor.label(stat)
    value = number(scope, "value") + number(scope, "modifier")
    die: Number = yield roll_against(attempt.actor, label, value)
    return value - die


def test(attempt: Attempt) -> Action[Outcome]:
    """Play a test: a d20 against a skill or an attribute, graded by its margin."""
    luck = Luck()
    words = dict(enumerate(map(str.lower, GRADES)))
    margin = yield from _roll_margin(attempt)
    margin = yield from luck.sway("test", margin, attempt.actor, words)
    yield Say(lambda: GRADES[grade(margin)], summary=True)
    return Outcome(margin >= 0, effects=luck.effects(), band=GRADES[grade(margin)])


def _wins(ours: Number, theirs: Number) -> bool:
    return ours >= 0 and ours > theirs


def challenge(attempt: Attempt) -> Action[Outcome]:
    """Play a challenge: both sides test, and the actor must pass by the greater margin."""
    actor = attempt.actor
    target = attempt.cast["target"]
    scope = attempt.scope
    luck = Luck()
    ours = yield from _roll_margin(attempt)
    stat = text(scope, "defender_stat")
    label = text(scope, "defender_skill") if stat == "skills" else target.label(stat)
    value = number(scope, "defender_value")
    die = yield roll_against(target, label, value)
    theirs = value - die
    yield Say(lambda: f"Margins: {ours} against {theirs}", secret=True)
    # The loser is offered a point on either die, if that would turn it round.
    won = _wins(ours, theirs)
    sway_ours = step_down if won else step_up
    sway_theirs = step_up if won else step_down
    if won != _wins(sway_ours(ours), theirs) or won != _wins(ours, sway_theirs(theirs)):
        loser = target if won else actor
        turned_round = yield from luck.offer("challenge", [(loser, "wins", True)])
        if turned_round:
            won = not won
    yield Say(lambda: f"{(actor if won else target).name} wins", summary=True)
    return Outcome(won, effects=luck.effects())


class Task(Rule):
    """The rule of a long task: the margins of passed tests add up until they reach its size.

    It is played one test at a time, so that it can be broken off, taken up again, and helped by
    luck.
    """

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
        """Make one test, let its time pass, and keep the progress on the sheet."""
        actor = self._actor
        luck = Luck()
        ledger = Ledger([self._actor])
        margin = yield from _roll_margin(self._attempt)
        # A success that luck makes has a margin of 0, and so would add nothing.
        margin = yield from luck.sway("task", margin, actor, {CRITICAL: "10 done"})
        gain = max(0, margin)
        done = self._done + gain
        finished = done >= self._size
        yield Emit(Wait(max(0, round(60 * number(self._attempt.scope, "minutes")))))
        if finished:
            result = "Finished"
        elif gain:
            result = "Progress"
        else:
            result = "No progress"
        progress = result if finished else f"{done} of {self._size} done"
        # Beside its die, what a test gained gives away the skill.
        yield Say(lambda: progress, public_text=lambda: progress if actor.who.open else result)
        ledger.set(actor, task="" if finished else self._what, task_size=self._size)
        ledger.set(actor, task_done=0 if finished else done)
        return Outcome(finished, effects=ledger.outcome().effects + luck.effects(), band=result)


def check(attempt: Attempt) -> Action[Outcome]:
    """Play a check: a d100 against a flat chance. Luck can turn a failure into a success."""
    actor = attempt.actor
    luck = Luck()
    chance = number(attempt.scope, "chance") + number(attempt.scope, "modifier")
    happens = yield Roll("check", prepare(f"d100 <= {chance}"), actor.who)
    if not happens:
        happens = yield from luck.offer("check", [(actor, "success", True)])
    yield Say(lambda: GRADES[SUCCESS if happens else FAILURE], summary=True)
    return Outcome(bool(happens), effects=luck.effects())


def table(attempt: Attempt) -> Action[Outcome]:
    """Roll a d100 on the hit locations, or on a table that is written under House rules."""
    game = attempt.actor.game
    tables = {"Hit location": [(highest, LOCATIONS[key]) for highest, key in location_rows(game)]}
    for name, rows in written_tables(game, "tables").items():
        tables[name] = sorted((highest, words) for words, highest in rows)
    name = yield Choose("table", tuple(tables), attempt.actor.who)
    notation = "max(1, min(100, d100 + @modifier))" if attempt.scope.find("modifier") else "d100"
    row = yield Lookup(Roll(name, prepare(notation, attempt.scope)), tuple(tables[name]))
    yield Say(lambda: f"{name}: {row or 'nothing'}")
    return Outcome()
