"""Learning skills: a new hero's starting weeks, the planner, and hero points."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Outcome, Plot, Rule
from rules.errors import Refusal
from rules.numbers import Number, listed, plural
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.systems.abde.downtime import spend_time
from rules.systems.abde.learning import Week, bcs, class_size, fee, trained, weeks_of
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, picked, say_numbers, set_items, text

_MOST_WEEKS = 2600
_WEEK = 7 * 86_400


def with_skills(sheet: Sheet, changes: Mapping[Values, Mapping[str, Any]]) -> Emit:
    """A skill that is not on the sheet yet is added."""
    skills = dict.fromkeys([*sheet.items("skills"), *changes])
    return set_items(sheet, "skills", ({**s.stored, **changes.get(s, {})} for s in skills))


def _gain(skill: Values, score: Number) -> str:
    was, now = (f"{int(each * 10) / 10:g}" for each in (number(skill, "score"), score))
    return f"{skill.name}: {was} → {now}, BCS {bcs(score)}"


def _weeks(attempt: Attempt) -> int:
    if (weeks := int(number(attempt.scope, "weeks"))) > _MOST_WEEKS:
        raise Refusal(f"Plan at most {_MOST_WEEKS:,} weeks at a time.")
    return max(0, weeks)


class Study(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._skill = picked(attempt, "skill")
        goal = min(20, number(attempt.scope, "goal"))
        rate = number(self._skill, "blr")
        most = int(max(0, number(self._actor, "etw"))) if goal else _weeks(attempt)
        self._score = number(self._skill, "score")
        self._weeks = 0
        while self._weeks < min(most, _MOST_WEEKS) and bcs(self._score) < (goal or 20):
            self._score = trained(self._score, rate)
            self._weeks = self._weeks + 1

    def price(self) -> str:
        return f"BCS {self._skill.value('bcs')} → {bcs(self._score)}"

    def notes(self) -> list[str]:
        skill = self._skill
        basis = ", ".join(
            self._actor.label(text(skill, key)) for key in ("first", "second", "third")
        )
        rate = f"{basis}; {text(skill, 'difficulty')}: {float(number(skill, 'blr')):.3g} a week"
        left = plural(int(number(self._actor, "etw")), "starting week")
        return [f"{_gain(skill, self._score)}, for {self._weeks} of {left}", rate]

    def unmet(self) -> list[str]:
        left = number(self._actor, "etw")
        too_many = [f"Only {left} starting weeks are left."] * (self._weeks > left)
        return too_many + ["It would gain nothing."] * (self._weeks == 0)

    def play(self) -> Action[Outcome]:
        ledger = Ledger([self._actor])
        score = self._score
        yield with_skills(self._actor, {self._skill: {"score": stored_number(score)}})
        spent = plural(self._weeks, "week")
        yield say_numbers(self._actor, lambda: f"{_gain(self._skill, score)}, for {spent}")
        ledger.add(self._actor, "etw_spent", self._weeks)
        return ledger.outcome()


class Cram(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._skill = picked(attempt, "skill")
        self._score = trained(number(self._skill, "score"), number(self._skill, "blr"))

    def notes(self) -> list[str]:
        return [_gain(self._skill, self._score), "5 hero points and a night’s rest are one week"]

    def play(self) -> Action[Outcome]:
        actor = self._attempt.actor
        ledger = Ledger([self._attempt.actor])
        yield with_skills(actor, {self._skill: {"score": stored_number(self._score)}})
        yield say_numbers(actor, lambda: _gain(self._skill, self._score))
        yield from spend_time(self._attempt, [actor], 8 * 3600)
        ledger.set(actor, hero_points=max(0, number(actor, "hero_points") - 5))
        return ledger.outcome()


@dataclass
class _Course:
    skill: Values
    teacher: int
    private: bool
    weeks: list[Week]  # from how things stand now

    def run(self, weeks: int) -> None:
        rate = number(self.skill, "blr")
        self.weeks[1:] = islice(weeks_of(self.weeks[0], rate, self.teacher, self.private), weeks)

    @property
    def taught(self) -> int:
        return sum(week.taught for week in self.weeks)

    @property
    def fee(self) -> tuple[int, str]:
        return fee(text(self.skill, "difficulty"), self.teacher, self.private)

    def summary(self) -> str:
        (amount, coin) = self.fee
        gain = _gain(self.skill, self.weeks[-1].score)
        if not self.taught:
            return f"{gain}; alone"
        how = "in private" if self.private else f"in a class of {class_size(self.teacher)}"
        alone = len(self.weeks) - 1 - self.taught
        rest = f", then {alone} alone" * bool(alone)
        return f"{gain}; {plural(self.taught, 'week')} {how} at {amount}{coin}{rest}"


class Train(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        scope = attempt.scope
        self._courses = []
        for end in ("", "_2", "_3"):
            if not (skill := picked(attempt, f"skill{end}")).name:
                break
            now = Week(number(skill, "score"), False, bool(skill.value("half_week")))
            teacher = int(number(scope, f"teacher{end}"))
            private = scope.find(f"private{end}")
            self._courses.append(_Course(skill, min(teacher, 20), bool(private), [now]))
        self._weeks = self._until(goal) if (goal := number(scope, "goal")) else _weeks(attempt)
        for course in self._courses:
            course.run(self._weeks)

    def _until(self, goal: Number) -> int:
        first = self._courses[0]
        first.run(_MOST_WEEKS)
        reached = (place for place, week in enumerate(first.weeks) if bcs(week.score) >= goal)
        if (weeks := next(reached, None)) is None:
            raise Refusal(f"{first.skill.name} would not reach BCS {goal} in fifty years.")
        return weeks

    def notes(self) -> list[str]:
        costs: Counter[str] = Counter()
        for course in self._courses:
            amount, coin = course.fee
            costs[coin] += amount * course.taught
        cost = " and ".join(f"{amount:,}{coin}" for coin, amount in sorted(costs.items()) if amount)
        total = f"{plural(self._weeks, 'week')}, {f'for {cost}' if cost else 'at no cost'}"
        total += f", with {teacher.name}" if (teacher := self._attempt.cast.get("target")) else ""
        return [total, *(course.summary() for course in self._courses)]

    def unmet(self) -> list[str]:
        skills = [course.skill for course in self._courses]
        physical = [skill.name for skill in skills if skill.value("physical")]
        twice = len({skill.name for skill in skills}) < len(skills)
        if twice:
            return ["No skill can be trained twice in a week."]
        return [f"{listed(physical)} are physical: one a week is the most."] * (len(physical) > 1)

    def plot(self) -> Plot:
        lines = {c.skill.name: [week.score for week in c.weeks] for c in self._courses}
        return Plot("weeks", "score", lines)

    def play(self) -> Action[Outcome]:
        by_name = {course.skill.name: course for course in self._courses}
        ends = {course.skill: course.weeks[-1] for course in by_name.values()}
        changes = {
            s: {"score": stored_number(w.score), "half_week": w.half} for s, w in ends.items()
        }
        actor = self._attempt.actor
        yield with_skills(actor, changes)
        for note in self.notes():
            yield say_numbers(actor, partial(str, note))
        yield from spend_time(self._attempt, [actor], self._weeks * _WEEK)
        return Outcome()
