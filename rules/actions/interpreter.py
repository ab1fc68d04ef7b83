"""Plays an action that a system file describes, yielding the same requests as Python would."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from rules.actions.bonus import find_later_bonus
from rules.actions.fates import about, fared
from rules.actions.frames import Frame, RunResult
from rules.actions.happenings import Unmade
from rules.actions.loops import Loop
from rules.actions.outcomes import is_damage_told, untold_damage, untold_in_round, untold_outcomes
from rules.actions.progress import Progress
from rules.actions.public_text import (
    counts_openly,
    is_own_roll,
    is_players_choice,
    public_text,
    roll_label,
    sums_openly,
    with_secrecy_of,
)
from rules.actions.requests import (
    Action,
    Choose,
    Emit,
    Lookup,
    Offer,
    Outcome,
    Retry,
    Roll,
    Rule,
    Ruling,
    Say,
    Strike,
)
from rules.actions.round_fates import fate_of
from rules.actions.scope import ActionScope
from rules.actions.step_counter import StepCounter
from rules.actions.step_effects import after_change
from rules.actions.step_happenings import happening_of
from rules.actions.step_values import die_for, names_for_row, options_of, rows_of, value_of
from rules.dice.nodes import Node, by_identity
from rules.dice.values import NOTHING, Value, is_true, member
from rules.numbers import Number
from rules.schema.formulas import Formula, holds
from rules.schema.steps import (
    GM,
    BranchStep,
    ChangeStep,
    ChangingStep,
    ChooseStep,
    FindStep,
    LetStep,
    LookupStep,
    LoopStep,
    NamingStep,
    RepeatStep,
    ResultStep,
    RetryStep,
    RollStep,
    RunStep,
    SayStep,
    Step,
)
from rules.sheets.paper import is_on_paper
from rules.sheets.sheet import Sheet

_Named = tuple[tuple[str, Value], ...]


class StepsRule(Rule):
    """The rule of an action that its system file describes as steps."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame

    def play(self) -> Action[Outcome]:
        play = _Play(self.frame, StepCounter())
        played = yield from play.whole(self.frame.start, tells_damage=True)
        yield from play.damage_lines
        return replace(self.frame.outcome(played), strikes=tuple(play.strikes))

    def play_quietly(self) -> Action[Outcome]:
        played = yield from _QuietPlay(self.frame, StepCounter()).whole(self.frame.start, False)
        return self.frame.outcome(played)


class _Play:
    """One play of an action's steps, or of one round of a loop among them.

    `numbering` has a place for a label, and tells the round of a `repeat` that it is in.
    """

    def __init__(self, frame: Frame, counter: StepCounter, numbering: str = "{}") -> None:
        self._frame = frame
        self._flow = frame.flow
        self._counter = counter
        self._numbering = numbering
        self._taken: list[Step] = []  # the steps that were not skipped
        # Held back, so that the damage of an action that is run follows the "Hit" which led to it.
        self.damage_lines: list[Say] = []
        self._damage_told: Number = 0  # by the actions that it ran, in words of their own
        self._runs: list[tuple[RunStep, RunResult]] = []
        self.strikes: list[Strike] = []  # what it ran at one other, and can fail

    def whole(
        self, start: Progress, tells_damage: bool, names_actor: bool = False
    ) -> Action[Progress]:
        """Play all of the action, and say what came of the tests that its steps left untold."""
        played = yield from self._steps(self._flow.spec.steps, start)
        outcome = self._frame.outcome(played)
        yield from untold_outcomes(self._flow, self._taken, played.scope, outcome, names_actor)
        if tells_damage and outcome.damage != self._damage_told:
            self.damage_lines += untold_damage(self._flow, self._taken, played.scope, outcome)
        return played

    def _steps(self, steps: Sequence[Step], progress: Progress) -> Action[Progress]:
        for step in steps:
            self._counter.count()
            if step.when is None or holds(step.when, progress.scope):
                self._taken.append(step)
                progress = yield from self._step(step, progress)
        return progress

    def _step(self, step: Step, progress: Progress) -> Action[Progress]:
        scope = progress.scope
        if isinstance(step, NamingStep):
            return progress.naming((yield from self._names(step, scope)))
        if isinstance(step, ChangingStep):
            return after_change(step, progress, self._frame.setting.clock)
        if isinstance(step, BranchStep):
            branch = step.then if holds(step.test, scope) else step.otherwise
            return (yield from self._steps(branch, progress))
        if isinstance(step, LoopStep):
            return (yield from self._loop(step, progress))
        if isinstance(step, RetryStep):
            return progress.naming(dict((yield Retry(partial(self._try_once, step, scope)))))
        if isinstance(step, RunStep):
            return (yield from self._run(step, progress))
        if isinstance(step, SayStep):
            yield from self._damage_so_far()
            for_players = partial(public_text, step.text, self._flow, scope, step.whole)
            yield Say(partial(step.text.fill, scope), step.secret, step.headline, for_players)
        elif happening := happening_of(step, scope):
            yield Emit(happening)
        return progress

    def _damage_so_far(self) -> list[Say]:
        """Give up the lines that are held back: what the author says next may follow from them."""
        lines, self.damage_lines = self.damage_lines, []
        return lines

    def _names(self, step: NamingStep, scope: ActionScope) -> Action[dict[str, Value]]:
        """Ask whatever a step asks, and return what it names."""
        match step:
            case RollStep():
                answer = yield self._roll(step, self._dice(step.dice, scope), scope)
                if step.faces:
                    return {step.name: answer[0], step.faces: answer[1]}
                return {step.name: answer}
            case LookupStep():
                rows = rows_of(step, scope)
                dice = self._dice(step.dice, scope) if step.dice else die_for(rows)
                return names_for_row(step, (yield Lookup(self._roll(step, dice, scope), rows)))
            case ResultStep():
                label = self._numbered(step.label or step.name.replace("_", " ").capitalize())
                value = step.value.number(scope)
                return {step.name: (yield Ruling(label, value, flag=step.type == "flag"))}
            case ChooseStep():
                return {step.name: (yield from self._choose(step, scope))}
            case LetStep() | FindStep():
                return {step.name: value_of(step, scope)}

    def _dice(self, formula: Formula, scope: ActionScope) -> Node:
        return self._frame.dice(formula, scope)

    def _secrecy_of(self, step: RunStep, scope: ActionScope) -> dict[str, Value]:
        return with_secrecy_of(step, self._flow, scope)

    def _untold_in_round(self, step: LoopStep, scope: ActionScope) -> Iterable[Say]:
        return untold_in_round(self._flow, step, self._taken, scope)

    def _roll(self, step: RollStep | LookupStep, dice: Node, scope: ActionScope) -> Roll:
        self._counter.count_dice(dice)
        is_main = step.by == "actor" and step.name in self._flow.deciding_rolls
        roller = None if step.by == GM else scope.sheet(step.by)
        with_faces = isinstance(step, RollStep) and bool(step.faces)
        return Roll(
            self._numbered(roll_label(step, self._flow, scope)),
            dice,
            who=roller.who if roller else None,
            own=is_own_roll(step, self._flow, scope),
            later_bonus=partial(find_later_bonus, self._flow, step, dice, scope),
            with_faces=with_faces,
            called=roller is not None and not with_faces and is_on_paper(roller),
            sums_openly=partial(sums_openly, step, dice, self._flow, scope),
            counts_openly=partial(counts_openly, step),
            aside=not is_main,
        )

    def _choose(self, step: ChooseStep, scope: ActionScope) -> Action[Value]:
        """Ask for a choice, unless its conditions have left nothing to choose between."""
        options = options_of(step, scope)
        label = public_text(step.label, self._flow, scope) if step.label else step.name
        is_players = partial(is_players_choice, step, options.values(), self._flow, scope)
        if not step.wait:

            def takers() -> tuple[int | None, ...]:
                return (scope.sheet(step.by).who.id if is_players() else None,) * len(options)

            planned = _planned(step, scope)
            offer = Offer(self._numbered(label), tuple(options), planned=planned, takers=takers)
            taken = (yield offer) if options else None
            return options.get(taken or "", NOTHING)
        if not options or (len(options) == 1 and list(options) != step.options):
            return next(iter(options.values()), NOTHING)
        chooser = scope.sheet("actor" if step.by == GM else step.by).who
        return options[(yield Choose(label, tuple(options), chooser, is_players=is_players))]

    def _loop(self, step: LoopStep, progress: Progress) -> Action[Progress]:
        loop = Loop(step, progress.scope, self._frame.setting)
        state = loop.start
        unmade = []
        for number in range(1, loop.rounds + 1):
            self._counter.count()
            if loop.is_over(state):
                break
            if blow := loop.unmade(state, number):
                unmade.append((blow.action, blow.item))
                yield Say(blow.why_unmade, public_text=partial("{}: not made".format, blow.name))
            elif start := loop.begin_round(state, number):
                inner = type(self)(
                    self._frame, self._counter, self._numbering_of(step, number, loop)
                )
                victim = self._victim_among(loop.subject(state, number))
                playing = inner._round(step, start)
                played = yield from (about(victim.who, playing) if victim else playing)
                if victim:
                    fate = fate_of(victim, self._flow, inner._taken, inner._runs, played.scope)
                    yield fared(victim.who, fate)
                self._taken += [each for each in inner._taken if isinstance(each, SayStep)]
                self.strikes += inner.strikes
                state = loop.after_round(state, loop.result(played))
        if loop.blows:
            yield Emit(Unmade(progress.scope.sheet("actor").who.id, tuple(unmade)))
        return loop.ended(progress, state)

    def _round(self, step: LoopStep, start: Progress) -> Action[Progress]:
        played = yield from self._steps(step.steps, start)
        yield from self._untold_in_round(step, played.scope)
        yield from self.damage_lines
        return played

    def _victim_among(self, subject: Value) -> Sheet | None:
        """Return what a round is about, if that is one whom the action's area strikes."""
        area = self._flow.spec.area
        if not isinstance(subject, Sheet) or (area and area.party):
            return None
        victims = self._frame.setting.victims
        return subject if any(each.who == subject.who for each in victims) else None

    def _numbering_of(self, step: LoopStep, number: int, loop: Loop) -> str:
        """Return how a round's labels are numbered. That keeps its dice its own in a correction."""
        if len(loop.blows) > 1:
            names = [each.name for each in loop.blows]
            name = names[number - 1]
            which = f" {names[:number].count(name)}" if names.count(name) > 1 else ""
            return self._numbered(f"{{}} ({name}{which})")
        if not isinstance(step, RepeatStep) or (step.label and loop.rounds == 1):
            return self._numbering
        return self._numbered(f"{step.label} {number}, {{}}" if step.label else f"{{}} {number}")

    def _numbered(self, label: str) -> str:
        return self._numbering.replace("{}", label, 1)

    def _try_once(self, step: RetryStep, scope: ActionScope) -> Action[_Named | None]:
        """Play a `retry`'s steps once. Return what they named, or None if that decides nothing."""
        played = yield from type(self)(self._frame, self._counter, self._numbering)._steps(
            step.steps, Progress(scope)
        )
        names = played.scope.names.items()
        changed = tuple((name, value) for name, value in names if value is not scope.find(name))
        return changed if holds(step.until, played.scope) else None

    def _run(self, step: RunStep, progress: Progress) -> Action[Progress]:
        called = self._frame.called(step, progress.scope)
        if called is None:
            return progress
        start = called.start.naming(self._secrecy_of(step, progress.scope))
        tells_damage = "damage" not in self._flow.names
        play = type(self)(called, self._counter, self._numbering)
        played = yield from play.whole(start, tells_damage, names_actor=step.who != "actor")
        self.damage_lines += play.damage_lines
        if not tells_damage and is_damage_told(play._flow, play._taken):
            self._damage_told += called.outcome(played).damage
        result = called.result(played)
        self._runs.append((step, result))
        spec = called.flow.spec
        is_blow = self._flow.aimed_loop and step.who == "actor" and result.aimed
        if is_blow and spec.success and not spec.area:
            success = is_true(member(result.named, "success"))
            self.strikes.append(Strike(result.aimed, success, result.damage))
        return result.handed_back(step, progress)


class _QuietPlay(_Play):
    """The same play for a driver that keeps no log, without the work of wording and secrecy."""

    def whole(
        self, start: Progress, tells_damage: bool, names_actor: bool = False
    ) -> Action[Progress]:
        return self._steps(self._flow.spec.steps, start)

    def _steps(self, steps: Sequence[Step], progress: Progress) -> Action[Progress]:
        """Play some steps. The commonest kinds are played in place, which saves two generators."""
        self._counter.count(len(steps))
        for step in steps:
            scope = progress.scope
            if type(step) is SayStep or (step.when and not is_true(step.when.value(scope))):
                continue
            if type(step) is LetStep:
                progress = progress.naming({step.name: step.value.value(scope)})
            elif type(step) is ResultStep:  # nobody is there to correct it
                progress = progress.naming({step.name: step.value.number(scope)})
            elif type(step) is RollStep and not step.faces:
                total = yield self._roll(step, self._dice(step.dice, scope), scope)
                progress = progress.naming({step.name: total})
            elif type(step) is BranchStep:
                branch = step.then if is_true(step.test.value(scope)) else step.otherwise
                progress = (yield from self._steps(branch, progress)) if branch else progress
            elif type(step) is ChangeStep:
                progress = after_change(step, progress, self._frame.setting.clock)
            else:
                progress = yield from self._step(step, progress)
        return progress

    def _victim_among(self, subject: Value) -> Sheet | None:
        return None

    def _dice(self, formula: Formula, scope: ActionScope) -> Node:
        return formula.as_quick_roll.prepared(scope)

    def _secrecy_of(self, step: RunStep, scope: ActionScope) -> dict[str, Value]:
        return {}

    def _untold_in_round(self, step: LoopStep, scope: ActionScope) -> Iterable[Say]:
        return ()

    def _roll(self, step: RollStep | LookupStep, dice: Node, scope: ActionScope) -> Roll:
        self._counter.count_dice(dice)
        if isinstance(step, RollStep) and step.faces:
            return Roll(step.name, dice, with_faces=True)
        return _bare_roll(dice)


def _planned(step: ChooseStep, scope: ActionScope) -> tuple[int, bool] | None:
    """Return whose an offer is and whether they take it unsteered, if the game says so."""
    if step.planned is None:
        return None
    return scope.sheet("actor" if step.by == GM else step.by).who.id, holds(step.planned, scope)


@by_identity
def _bare_roll(dice: Node) -> Roll:
    return Roll("", dice)
