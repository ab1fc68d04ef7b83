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


def set_skills(sheet: Sheet, changes: Mapping[Values, Mapping[str, Any]]) -> Emit:
    """Return the request that changes some skills, adding those not yet on the sheet."""
    skills = dict.fromkeys([*sheet.items("skills"), *changes])
    changed = ({**skill.stored, **changes.get(skill, {})} for skill in skills)
    return set_items(sheet, "skills", changed)


def _show_score(score: Number) -> str:
    """Return a score cut off, not rounded, at one decimal."""
    return f"{int(score * 10) / 10:g}"


def _describe_gain(skill: Values, score: Number) -> str:
    was = _show_score(number(skill, "score"))
    return f"{skill.name}: {was} → {_show_score(score)}, BCS {bcs(score)}"


def _weeks_asked(attempt: Attempt) -> int:
    weeks = int(number(attempt.scope, "weeks"))
    if weeks > _MOST_WEEKS:
        raise Refusal(f"Plan at most {_MOST_WEEKS:,} weeks at a time.")
    return max(0, weeks)


class Study(Rule):
    """The rule of a new hero's starting weeks: spend some on a skill, or enough to reach a BCS."""

    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._skill = picked(attempt, "skill")
        goal = min(20, number(attempt.scope, "goal"))
        rate = number(self._skill, "blr")
        most = int(max(0, number(self._actor, "etw"))) if goal else _weeks_asked(attempt)
        self._score = number(self._skill, "score")
        self._weeks = 0
        while self._weeks < min(most, _MOST_WEEKS) and bcs(self._score) < (goal or 20):
            self._score = trained(self._score, rate)
            self._weeks += 1

    def price(self) -> str:
        return f"BCS {self._skill.value('bcs')} → {bcs(self._score)}"

    def notes(self) -> list[str]:
        skill = self._skill
        basis = ", ".join(
            self._actor.label(text(skill, key)) for key in ("first", "second", "third")
        )
        rate = f"{basis}; {text(skill, 'difficulty')}: {float(number(skill, 'blr')):.3g} a week"
        left = plural(int(number(self._actor, "etw")), "starting week")
        return [f"{_describe_gain(skill, self._score)}, for {self._weeks} of {left}", rate]

    def unmet(self) -> list[str]:
        left = number(self._actor, "etw")
        reasons = []
        if self._weeks > left:
            reasons.append(f"Only {left} starting weeks are left.")
        if self._weeks == 0:
            reasons.append("It would gain nothing.")
        return reasons

    def play(self) -> Action[Outcome]:
        ledger = Ledger([self._actor])
        score = self._score
        yield set_skills(self._actor, {self._skill: {"score": stored_number(score)}})
        spent = plural(self._weeks, "week")
        yield say_numbers(self._actor, lambda: f"{_describe_gain(self._skill, score)}, for {spent}")
        ledger.add(self._actor, "etw_spent", self._weeks)
        return ledger.outcome()


class Cram(Rule):
    """The rule that buys a week's training in a skill with five hero points and a night's rest."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._skill = picked(attempt, "skill")
        self._score = trained(number(self._skill, "score"), number(self._skill, "blr"))

    def notes(self) -> list[str]:
        return [
            _describe_gain(self._skill, self._score),
            "5 hero points and a night’s rest are one week",
        ]

    def play(self) -> Action[Outcome]:
        actor = self._attempt.actor
        ledger = Ledger([self._attempt.actor])
        yield set_skills(actor, {self._skill: {"score": stored_number(self._score)}})
        yield say_numbers(actor, lambda: _describe_gain(self._skill, self._score))
        yield from spend_time(self._attempt, [actor], 8 * 3600)
        ledger.set(actor, hero_points=max(0, number(actor, "hero_points") - 5))
        return ledger.outcome()


@dataclass
class _Course:
    """One skill in a plan of training, and how it grows week by week."""

    skill: Values
    teacher: int  # the teacher's BCS
    private: bool
    weeks: list[Week]  # the first is how things stand now

    def run(self, weeks: int) -> None:
        """Work out that many weeks, in place of any worked out before."""
        rate = number(self.skill, "blr")
        self.weeks[1:] = islice(weeks_of(self.weeks[0], rate, self.teacher, self.private), weeks)

    @property
    def weeks_taught(self) -> int:
        return sum(week.taught for week in self.weeks)

    @property
    def fee(self) -> tuple[int, str]:
        return fee(text(self.skill, "difficulty"), self.teacher, self.private)

    def summary(self) -> str:
        """Return the gain in words, with the weeks that were taught and their fee."""
        amount, coin = self.fee
        gain = _describe_gain(self.skill, self.weeks[-1].score)
        if not self.weeks_taught:
            return f"{gain}; alone"
        how = "in private" if self.private else f"in a class of {class_size(self.teacher)}"
        summary = f"{gain}; {plural(self.weeks_taught, 'week')} {how} at {amount}{coin}"
        alone = len(self.weeks) - 1 - self.weeks_taught
        if alone:
            summary += f", then {alone} alone"
        return summary


class Train(Rule):
    """The rule of training in play: up to three skills side by side, taught or alone.

    It runs for some weeks, or until the first skill reaches a BCS. The fees are told, and not taken
    off the sheet.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        scope = attempt.scope
        self._courses = []
        for suffix in ("", "_2", "_3"):
            skill = picked(attempt, f"skill{suffix}")
            if not skill.name:
                break
            now = Week(number(skill, "score"), taught=False, half=bool(skill.value("half_week")))
            teacher = min(int(number(scope, f"teacher{suffix}")), 20)
            private = bool(scope.find(f"private{suffix}"))
            self._courses.append(_Course(skill, teacher, private, weeks=[now]))
        goal = number(scope, "goal")
        self._weeks = self._weeks_to_reach(goal) if goal else _weeks_asked(attempt)
        for course in self._courses:
            course.run(self._weeks)

    def _weeks_to_reach(self, goal: Number) -> int:
        """Return the weeks that the first skill needs to reach a BCS."""
        first = self._courses[0]
        first.run(_MOST_WEEKS)
        reached = (place for place, week in enumerate(first.weeks) if bcs(week.score) >= goal)
        weeks = next(reached, None)
        if weeks is None:
            raise Refusal(f"{first.skill.name} would not reach BCS {goal} in fifty years.")
        return weeks

    def notes(self) -> list[str]:
        """Return the plan's length and cost, then a line for each course."""
        costs: Counter[str] = Counter()
        for course in self._courses:
            amount, coin = course.fee
            costs[coin] += amount * course.weeks_taught
        cost = " and ".join(f"{amount:,}{coin}" for coin, amount in sorted(costs.items()) if amount)
        price = f"for {cost}" if cost else "at no cost"
        total = f"{plural(self._weeks, 'week')}, {price}"
        if teacher := self._attempt.cast.get("target"):
            total += f", with {teacher.name}"
        return [total, *(course.summary() for course in self._courses)]

    def unmet(self) -> list[str]:
        """Return what is wrong with the plan: a skill twice, or several physical ones."""
        skills = [course.skill for course in self._courses]
        physical = [skill.name for skill in skills if skill.value("physical")]
        twice = len({skill.name for skill in skills}) < len(skills)
        if twice:
            return ["No skill can be trained twice in a week."]
        if len(physical) > 1:
            return [f"{listed(physical)} are physical: one a week is the most."]
        return []

    def plot(self) -> Plot:
        lines = {each.skill.name: [week.score for week in each.weeks] for each in self._courses}
        return Plot("weeks", "score", lines)

    def play(self) -> Action[Outcome]:
        """Put each course's last score on the sheet, and let the weeks pass."""
        by_name = {course.skill.name: course for course in self._courses}
        ends = {course.skill: course.weeks[-1] for course in by_name.values()}
        changes = {
            skill: {"score": stored_number(week.score), "half_week": week.half}
            for skill, week in ends.items()
        }
        actor = self._attempt.actor
        yield set_skills(actor, changes)
        for note in self.notes():
            yield say_numbers(actor, partial(str, note))
        yield from spend_time(self._attempt, [actor], self._weeks * _WEEK)
        return Outcome()
