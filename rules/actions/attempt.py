"""An action about to be tried: whom it strikes, what stands in its way, and what plays it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.actions.attempt_inputs import AttemptInputs
from rules.actions.barrier_kinds import (
    BARRIER_NAMES,
    BEYOND_REACH,
    STOP_BLASTS,
    STOP_SHOTS,
)
from rules.actions.blow_aiming import aimed_blows
from rules.actions.blows import NOBODY, Blow
from rules.actions.frames import Frame
from rules.actions.interpreter import StepsRule
from rules.actions.many_targets import flow_for_many
from rules.actions.occasions import responses_of
from rules.actions.public_text import public_text
from rules.actions.requests import Action, Outcome, Plot, Rule
from rules.actions.scope import Sheets
from rules.actions.shapes import Shape, shape_of
from rules.actions.step_effects import stored_form
from rules.dice.values import Value
from rules.errors import Refusal
from rules.numbers import plural
from rules.schema.actions import Occasion
from rules.schema.fields import Field
from rules.schema.formulas import holds
from rules.sheets.lazy import lazy
from rules.sheets.sheet import SHARED_ID, Sheet
from rules.sheets.values import item_problems, item_summary


@dataclass(frozen=True, eq=False)
class Attempt(AttemptInputs):
    """An action about to be tried: whom it strikes, what stands in its way, and its playing.

    With the answers to its requests, its inputs settle all that happens.
    """

    def facts_about(self, target: Sheet) -> dict[str, Value]:
        """Return what follows from who the target is, for any of those who take part."""
        distance = self._distance_between(self.actor, target)
        return self._names_for(distance) | self._surroundings_of(target)

    def running(
        self,
        action: str,
        actor: Sheet,
        target: Sheet | None,
        given: Mapping[str, Value],
        sheets: Sheets,
    ) -> Attempt:
        """Return the attempt of an action that this one runs, on the sheets as they have become."""
        called = Attempt(action, actor)
        fields = called.fields
        items = {key: v for key, v in given.items() if fields[key].of and not isinstance(v, str)}
        params = {key: stored_form(fields[key], v) for key, v in given.items() if key not in items}
        partner = target if target and actor.who == self.actor.who else actor
        others = self.others if called.spec.area else ()
        return replace(
            self,
            action=action,
            actor=actor,
            target=target,
            params=params,
            given=items,
            aims=(),
            spares=(),
            occasion="",
            barrier=""
            if target and self.target and target.who != self.target.who
            else self.barrier,
            distance=self._distance_between(self.actor, partner),
            others=tuple(sheets[each.who.id] for each in others),
            allies_beside=self.allies_beside if actor.who == self.actor.who else {},
            obscured=self._obscured_from(actor, self.actor),
            linked=tuple(sheets.values()),
            shared=sheets.get(SHARED_ID),
        )

    @property
    def strikes_area(self) -> bool:
        """Whether those who take part besides are targets as much as the first."""
        return bool(self.others or self.spec.area) and self.takes_many_at_once

    @property
    def lacks_target(self) -> bool:
        """Whether it needs a target and has none. A shape may well catch nobody."""
        return self.spec.target == "required" and self.target is None and self.shape is None

    @property
    def victims(self) -> tuple[Sheet, ...]:
        """All whom it strikes, if it strikes an area."""
        first = [self.cast["target"]] if "target" in self.cast else []
        return (*first, *self.others) if self.strikes_area else ()

    def on_one(self, victim: Sheet) -> Attempt:
        """Return the attempt as it would be if it struck only one of its victims."""
        if self.spec.target == "none":
            return replace(self, others=(victim,))
        return replace(self, target=victim, others=())

    @lazy
    def shape(self) -> Shape | None:
        """The shape of its area, if it has one with these parameters. A fault is an objection."""
        try:
            return self._find_shape()
        except Refusal:
            return None

    def _find_shape(self) -> Shape | None:
        return shape_of(self.spec.area, self.scope, self.span) if self.spec.may_have_shape else None

    @property
    def radius(self) -> float:
        """How many cells the action's own area reaches, or 0, as it is while it lacks a target."""
        area = None if self.shape else self.spec.area
        try:
            return float(area.radius.number(self.scope) / self.span) if area and area.radius else 0
        except Refusal:
            return 0

    @property
    def takes_many_at_once(self) -> bool:
        """Whether several targets are struck by one playing of it, and not by one each."""
        if self.spec.area:
            return self.spec.area.struck
        return bool(self.spec.steps and flow_for_many(self.actor.game.system, self.action))

    @property
    def named_characters(self) -> list[int]:
        """The ids of those besides whom it may reach, through the fields of those who take part."""
        system = self.actor.game.system
        if self.flow.words.isdisjoint(system.character_fields):
            return []
        sheets = [each for each in (self.actor, self.target, *self.others, self.shared) if each]
        named = dict.fromkeys(each for sheet in sheets for each in sheet.named_characters)
        return [each for each in named if all(sheet.who.id != each for sheet in sheets)]

    @property
    def costs(self) -> dict[str, int]:
        """What it uses of a turn's allowance. Even a cost of 0 makes it part of a turn."""
        if self.occasion == "unmade":
            return {}
        instead = self.answered.costs if self.answered else None
        costs = (self.spec.costs if instead is None else instead).items()
        return {name: max(0, math.ceil(each.number(self.scope))) for name, each in costs}

    @property
    def moves(self) -> float:
        """How many whole moves it adds to its actor's turn. Under 0, it uses that much of one."""
        return float(self.spec.moves.number(self.scope)) if self.spec.moves else 0

    @lazy
    def answered(self) -> Occasion | None:
        """The occasion of its action's on which it is made, if it meets all that that asks."""
        for each in responses_of(self.actor, self.occasion) if self.occasion else ():
            is_same = (each.action, each.item) == (self.action, self.item_name)
            if is_same and holds(each.occasion.when, self.scope):
                return each.occasion
        return None

    @lazy
    def blows(self) -> tuple[Blow, ...]:
        """Its blows, if it has several that are each aimed, and a target."""
        loop = self.flow.aimed_loop
        if loop is None or self.target is None or self.frame is None:
            return ()
        return aimed_blows(self.frame, loop, self.aims, self.spares)

    def blows_at(self, victim: Sheet) -> Attempt:
        """Return the attempt with only those of its blows that are meant for one character."""
        who = victim.who.id
        first = (each.targets[0].who.id if each.targets else NOBODY for each in self.blows)
        return replace(
            self,
            target=victim,
            distance=self._distance_between(self.actor, victim),
            aims=tuple(who if each == who else NOBODY for each in first),
            spares=(),
            linked=tuple(each for each in self.linked if each.who.id not in self.spares),
        )

    @property
    def title(self) -> str:
        """The heading of the action's entry in the log."""
        if self.spec.title:
            return self.spec.title.fill(self.scope) + self._and_more
        title = f"{self.actor.name}: {self.spec.label}"
        target = self.cast.get("target", self.actor)
        if target is not self.actor and not self.shape:
            title += f", {target.name}"
        return title + self._and_more

    @property
    def _and_more(self) -> str:
        """What a title adds that was written for one target, when there are several."""
        return f" and {len(self.others)} more" if self.strikes_area and not self.spec.area else ""

    @property
    def public_title(self) -> str:
        """The title as the players may read it: without any number of an enemy's."""
        if self.spec.title:
            return public_text(self.spec.title, self.flow, self.scope) + self._and_more
        return self.title

    @property
    def bands(self) -> list[str]:
        """The names of the action's degrees of success."""
        return self.actor.game.system.bands_of(self.spec)

    def summaries(self) -> list[str]:
        """Return what each picked item does, then the rule's own notes."""
        lists = self._item_lists()
        return [
            f"{item.name}: {summary}"
            for key in lists
            for item in self.picked(key)
            if (summary := item_summary(lists[key], item))
        ] + self._notes()

    def _notes(self) -> list[str]:
        shown = (each for each in self.spec.notes if holds(each.when, self.scope))
        return [each.text.fill(self.scope) for each in shown] + self._rule.notes()

    def plot(self) -> Plot | None:
        return self._rule.plot()

    def price(self) -> str:
        return self._rule.price()

    def _item_lists(self) -> dict[str, Field]:
        """Return, by parameter, the list of owned items that it picks from."""
        return {
            key: self._list_of(param)
            for key, param in self.fields.items()
            if param.type in ("item", "items")
        }

    def objections(self) -> list[str]:
        """Return what is wrong with the actor's state or the parameters, whatever the situation."""
        found = []
        self._find_shape()
        deliberate = self.spec.offered and (self.spec.costs or not self.spec.group)
        if deliberate and self.actor.stopped_by:
            found.append(f"{self.actor.name} is {self.actor.stopped_by.lower()} and cannot act.")
        for key, spec in self._item_lists().items():
            for item in self.picked(key):
                found += item_problems(spec, item)
        if awaited := self.awaited_param():
            found.append(f"{self.fields[awaited].label} is not given.")
        return found + [problem.message for problem in self.scope.params.field_problems()]

    def awaited_param(self) -> str | None:
        """Return the first parameter that is needed and has not been given, if any is."""
        for key, param in self.spec.params.items():
            if param.needed and key not in self.params and holds(param.needed, self.scope):
                return key
        return None

    def unmet(self) -> list[str]:
        """Return what it lacks in this situation: an item, ammunition, range, a clear line."""
        if lacking := self.params_without_item():
            return [
                f"{self.list_owner(each).name} has no {each.label.lower()}." for each in lacking
            ]
        found = []
        goal = "that place" if self.placed else self.target and self.target.name
        if goal and self._is_walled_off():
            found.append(f"{BARRIER_NAMES[self.barrier]} is between {self.actor.name} and {goal}.")
        if goal and self._is_beyond_its_shape():
            found.append(f"{goal[0].upper()}{goal[1:]} is out of range.")
        found += self._failed_checks()
        return found + [each for each in self._unmet_by_blows() if each not in found]

    def _unmet_by_blows(self) -> list[str]:
        """Return what the blows lack that will be made all the same."""
        found: list[str] = []
        for place, blow in enumerate(self.blows):
            aim = self.aims[place] if place < len(self.aims) else None
            if (
                blow.targets
                and self.target
                and blow.targets[0].who.id == (aim or self.target.who.id)
            ):
                found += blow.unmet
        if self.blows and len(self.aims) > len(self.blows):
            found.append(f"{self.spec.label} has only {plural(len(self.blows), 'attack')}.")
        return list(dict.fromkeys(found))

    def _is_beyond_its_shape(self) -> bool:
        """Return whether its place is too far off, or else its target for any place at all."""
        if self.trusted or self.shape is None or (self.placed and self.shape.from_actor):
            return False
        return 0 < (self.shape.range if self.placed else self.shape.reach) < self.distance

    def _failed_checks(self) -> list[str]:
        checks = self.flow.checks_of_target if self.trusted else self.spec.requires
        failed = (check for check in checks if not holds(check.that, self.scope))
        return [check.message.fill(self.scope) for check in failed] + self._rule.unmet()

    def _is_walled_off(self) -> bool:
        """Return whether the barrier before the target stops this action.

        No game says which of its actions are done by hand. They are those that its own checks
        would refuse from a little further off.
        """
        if not self.barrier or self.spec.through_walls or self.spec.target == "none":
            return False
        if self.barrier in (STOP_BLASTS if self.strikes_area else STOP_SHOTS):
            return True
        if self.distance >= BEYOND_REACH:
            return False
        further = replace(self, distance=BEYOND_REACH)
        return len(further._failed_checks()) > len(self._failed_checks())

    def play(self) -> Action[Outcome]:
        return self._rule.play()

    def play_quietly(self) -> Action[Outcome]:
        return self._rule.play_quietly()

    @lazy
    def frame(self) -> Frame | None:
        """Its steps, ready to be played or weighed, or None for a rule in Python."""
        if self.lacks_target:
            raise self._no_target()
        return Frame(self) if self.spec.steps else None

    @lazy
    def _rule(self) -> Rule:
        """The rule that plays the action: its steps, or else a shipped game's Python.

        It is never a GM's code.
        """
        if self.frame:
            return StepsRule(self.frame)
        known = self.actor.game.python_rules
        if self.action not in known:
            raise Refusal(f"The action “{self.action}” has no steps.")
        rule: Rule = known[self.action](self)
        return rule
