"""Learning skills: a new hero's starting weeks, the planner, and hero points."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Outcome, Plot, Rule
from rules.errors import Refusal
from rules.numbers import Number, listed, plural
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.systems.abde.downtime import party_of, spend_time
from rules.systems.abde.healing import spend_days
from rules.systems.abde.learning import Week, bcs, class_size, fee, places, trained, weeks_of
from rules.systems.abde.purses import Money, can_pay, pay, purse_of
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, picked, say_numbers, set_items, text
from rules.words import slug

_MOST_WEEKS = 2600


def _set_skills(sheet: Sheet, changes: Mapping[Values, Mapping[str, Any]]) -> Emit:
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
        yield _set_skills(self._actor, {self._skill: {"score": stored_number(score)}})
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
        yield _set_skills(actor, {self._skill: {"score": stored_number(self._score)}})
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

    @property
    def cost(self) -> Money:
        amount, coin = self.fee
        total = amount * self.weeks_taught
        return Money(gold=total) if coin == "gc" else Money(silver=total)

    def weeks_to_reach(self, goal: Number) -> int:
        """Return the weeks that it takes to reach a BCS."""
        start = self.weeks[0]
        later = weeks_of(start, number(self.skill, "blr"), self.teacher, self.private)
        for count, week in enumerate(chain([start], islice(later, _MOST_WEEKS))):
            if bcs(week.score) >= goal:
                return count
        raise Refusal(f"{self.skill.name} would not reach BCS {goal} in fifty years.")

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


class _Student:
    """One who trains, and their courses."""

    def __init__(self, attempt: Attempt, sheet: Sheet) -> None:
        self.sheet = sheet
        self.courses = []
        scope = attempt.scope
        own = {slug(each.name): each for each in replace(attempt, actor=sheet).options("skill")}
        for suffix in ("", "_2", "_3"):
            chosen = picked(attempt, f"skill{suffix}")
            if not chosen.name:
                break
            unlearnt = {**chosen.stored, "score": 0, "half_week": False}
            skill = own.get(slug(chosen.name)) or Values(chosen.specs, unlearnt, {"owner": sheet})
            now = Week(number(skill, "score"), taught=False, half=bool(skill.value("half_week")))
            teacher = min(int(number(scope, f"teacher{suffix}")), 20)
            private = bool(scope.find(f"private{suffix}"))
            self.courses.append(_Course(skill, teacher, private, weeks=[now]))

    @property
    def cost(self) -> Money:
        return sum((course.cost for course in self.courses), Money())

    def summary(self) -> str:
        """Return all of the courses in one line, with the BCS that each ends at."""
        ends = (f"{each.skill.name} {bcs(each.weeks[-1].score)}" for each in self.courses)
        price = f", for {self.cost}" if self.cost else ""
        return f"{self.sheet.name}: {', '.join(ends)}{price}"

    def set_scores(self) -> Emit:
        """Return the request that puts each course's last score on the sheet."""
        by_name = {course.skill.name: course for course in self.courses}
        ends = {course.skill: course.weeks[-1] for course in by_name.values()}
        changes = {
            skill: {"score": stored_number(week.score), "half_week": week.half}
            for skill, week in ends.items()
        }
        return _set_skills(self.sheet, changes)


class Train(Rule):
    """The rule of training in play: up to three skills side by side, taught or alone.

    One hero or the whole party takes the courses, for some weeks or until all have reached a BCS
    in the first. Each pays their own fees, and the weeks heal as rest does.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._teacher = attempt.cast.get("target")
        actor, *others = party_of(attempt)
        if self._teacher:
            others = [each for each in others if each.who.id != self._teacher.who.id]
        self._students = [_Student(attempt, sheet) for sheet in (actor, *others)]
        if goal := number(attempt.scope, "goal"):
            self._weeks = max(each.courses[0].weeks_to_reach(goal) for each in self._students)
        else:
            self._weeks = _weeks_asked(attempt)
        for student in self._students:
            for course in student.courses:
                course.run(self._weeks)

    def notes(self) -> list[str]:
        """Return the length and cost, then a line a student, or a line a course for a lone one."""
        cost = sum((student.cost for student in self._students), Money())
        price = f"for {cost}" if cost else "at no cost"
        total = f"{plural(self._weeks, 'week')}, {price}"
        if self._teacher:
            total += f", with {self._teacher.name}"
        if len(self._students) > 1:
            return [total, *(student.summary() for student in self._students)]
        return [total, *(course.summary() for course in self._students[0].courses)]

    def unmet(self) -> list[str]:
        """Return what is wrong with the plan, and who cannot pay for it."""
        return self._faults_of_plan() + [
            f"{each.sheet.name} has {purse_of(each.sheet)}, and the fees are {each.cost}."
            for each in self._students
            if not can_pay(each.sheet, each.cost)
        ]

    def _faults_of_plan(self) -> list[str]:
        """Return any of: a skill twice, several physical ones, more students than places."""
        courses = self._students[0].courses
        physical = [course.skill.name for course in courses if course.skill.value("physical")]
        if len({course.skill.name for course in courses}) < len(courses):
            return ["No skill can be trained twice in a week."]
        if len(physical) > 1:
            return [f"{listed(physical)} are physical: one a week is the most."]
        faults = []
        for course in courses:
            most = 1 if course.private else places(course.teacher)
            if course.teacher and len(self._students) > most:
                faults.append(f"The {course.skill.name} teacher has {plural(most, 'place')}.")
        return faults

    def plot(self) -> Plot | None:
        """Return a line for each skill of a lone student. A party's would be too many to read."""
        if len(self._students) > 1:
            return None
        courses = self._students[0].courses
        lines = {each.skill.name: [week.score for week in each.weeks] for each in courses}
        return Plot("weeks", "score", lines)

    def play(self) -> Action[Outcome]:
        """Put the new scores on the sheets, pay the fees, and let the weeks pass."""
        ledger = Ledger(self._attempt.cast.values())
        for note in self.notes():
            yield say_numbers(self._attempt.actor, partial(str, note))
        for student in self._students:
            yield student.set_scores()
            pay(ledger, student.sheet, student.cost, self._teacher)
        party = [student.sheet for student in self._students]
        yield from spend_days(self._attempt, ledger, party, 7 * self._weeks)
        return ledger.outcome()
