"""An action about to be tried: who takes part, with what, and what stands in its way."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import to_builtins

from rules.actions.barrier_kinds import (
    BARRIER_NAMES,
    BEYOND_REACH,
    STOP_BLASTS,
    STOP_SHOTS,
    Barrier,
    DoorState,
)
from rules.actions.flow import ROLES, Flow, flow_of
from rules.actions.frames import Frame
from rules.actions.interpreter import StepsRule
from rules.actions.many_targets import ALL_TARGETS, flow_for_many
from rules.actions.public_text import public_text
from rules.actions.requests import Action, Outcome, Plot, Rule
from rules.actions.scope import ActionScope, Params, Sheets
from rules.actions.step_effects import stored_form
from rules.dice.values import NOTHING, Named, Value
from rules.errors import Refusal, suggest
from rules.numbers import Number, exact
from rules.schema.actions import ActionSpec
from rules.schema.fields import Field
from rules.schema.formulas import holds
from rules.sheets.lazy import lazy
from rules.sheets.sheet import SHARED_ID, Sheet
from rules.sheets.tables import row_at
from rules.sheets.values import Values, item_problems, item_summary
from rules.words import slug

MODIFIER = Field(label="modifier", help="A one-off bonus or penalty for this action.")


@dataclass(frozen=True, eq=False)
class Attempt:
    """An action about to be tried, with all of its inputs.

    With the answers to its requests, they settle all that happens.
    """

    action: str
    actor: Sheet
    target: Sheet | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    # What the table knows:
    distance: Number = 0  # cells to the target
    engaged: int = 0  # opponents who hold the actor in melee
    others: tuple[Sheet, ...] = ()  # who else takes part
    clock: int = 0
    span: Number = 1  # of a cell, in the game's unit
    fighting: bool = False  # the actor is in a fight
    barrier: Barrier = ""  # between the actor and the target
    door: DoorState | None = None  # for an action that is done at one
    # By id, how many cells across and down from the actor each of the others stands.
    offsets: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    distances: Mapping[int, Number] = field(default_factory=dict)  # to each of the others, by id
    linked: tuple[Sheet, ...] = ()  # those whom the fields of all these name
    shared: Sheet | None = None  # the campaign's own sheet
    # By id: what each has spent of its turn's allowance, and which row of the deck it holds.
    spent: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    cards: Mapping[int, int] = field(default_factory=dict)
    given: Mapping[str, Value] = field(default_factory=dict)  # items, by an action that runs this

    @lazy
    def spec(self) -> ActionSpec:
        """The action as the system file describes it. An unknown one is refused."""
        actions = self.actor.game.system.actions
        if self.action not in actions:
            offered = [key for key, action in actions.items() if action.offered]
            hint = suggest(self.action, offered) or f" Its actions are: {', '.join(offered)}."
            raise Refusal(f"{self.actor.game.system.name} has no action “{self.action}”.{hint}")
        return actions[self.action]

    @lazy
    def flow(self) -> Flow:
        """What can be told of the action from its text, as it is played on this many targets."""
        system = self.actor.game.system
        for_many = flow_for_many(system, self.action) if self.spec.steps and self.others else None
        return for_many or flow_of(system, self.action)

    @lazy
    def fields(self) -> dict[str, Field]:
        """The action's parameters, with the one-off modifier if it takes one."""
        return self.spec.params | ({"modifier": MODIFIER} if self.spec.modifier else {})

    @property
    def asked_fields(self) -> dict[str, Field]:
        """The fields that a card asks for: no quiet one, nor a modifier that changes nothing."""
        fields = self.fields if self.flow.reads_modifier else self.spec.params
        return {key: field for key, field in fields.items() if not field.quiet}

    @lazy
    def cast(self) -> dict[str, Sheet]:
        """Who takes part, by role."""
        if self.spec.target == "required" and self.target is None:
            raise Refusal(f"{self.spec.label} needs a target.")
        target = self.target or (self.actor if self.spec.target == "self" else None)
        cast = {"actor": self.actor}
        if target is not None and self.spec.target != "none":
            cast["target"] = target
        for place, sheet in enumerate((*self.others, *self.linked)):
            cast[f"other {place}"] = sheet
        if self.actor.game.system.shared.fields and "shared" in self.flow.words:
            cast["shared"] = self._shared_sheet
        return cast

    @lazy
    def _shared_sheet(self) -> Sheet:
        return self.shared or self.actor.game.shared_sheet({})

    def list_owner(self, param: Field) -> Sheet:
        """Return the sheet with the list that a parameter picks from."""
        return self._shared_sheet if param.picks_shared else self.actor

    def _list_of(self, param: Field) -> Field:
        return self.list_owner(param).specs[param.list_key]

    @lazy
    def scope(self) -> ActionScope:
        """What the action's formulas can read: sheets, house rules, tables and parameters."""
        names = self._situation()
        plain = {}
        for key, param in self.fields.items():
            if param.of:
                names[key] = self._items_of(key)
            else:
                plain[key] = param
        sheets = {sheet.who.id: sheet for sheet in reversed(self.cast.values())}
        params = Params(plain | self.flow.lets, self.params, names, sheets, self.flow.step_labels)
        return ActionScope(names, params, sheets)

    def _situation(self) -> dict[str, Value]:
        """Return the names that come from the table, and not from the action."""
        game = self.actor.game
        roles: dict[str, Value] = {role: self.cast[role] for role in ROLES if role in self.cast}
        targets = (*([roles["target"]] if "target" in roles else []), *self.others)
        door = self.door and Named({"name": "door", **to_builtins(self.door)})
        # An action may have a name of its own for any of these.
        unless_taken: dict[str, Value] = {
            "targets": targets,
            "others": self.others,
            "clock": self.clock,
            "door": door or NOTHING,
            "shared": self.cast.get("shared", NOTHING),
            "fighting": int(self.fighting),
            **self._names_from_the_turn(),
        }
        for names in (self.fields, self.spec.let, self.flow.names):
            for name in unless_taken.keys() & names:
                del unless_taken[name]
        return {
            **unless_taken,
            **roles,
            ALL_TARGETS: targets,
            "rule": game.rules,
            "table": game.tables,
            "targeted": int("target" in roles),
            "distance": self.distance,
            "length": exact(self.distance * self.span),
            "engaged": self.engaged,
        }

    def _names_from_the_turn(self) -> dict[str, Value]:
        """Return what the actor has spent and the card that it holds, if the action reads them."""
        system = self.actor.game.system
        names: dict[str, Value] = {}
        if "spent" in self.flow.words:
            spent = self.spent.get(self.actor.who.id, {})
            names["spent"] = Named({part: spent.get(part, 0) for part in system.turns.allowance})
        if "card" in self.flow.words and system.turns.deck:
            deck = system.tables[system.turns.deck]
            names["card"] = row_at(deck, self.cards.get(self.actor.who.id, 0))
        return names

    def _items_of(self, key: str) -> Value:
        """Return the item or items that a parameter picks, or a stand-in where one is lacking."""
        param = self.fields[key]
        if key in self.given:
            return self.given[key]
        picked = self.picked(key)
        if param.type == "items":
            return tuple(picked)
        if picked:
            return picked[0]
        if param.default is None:
            raise Refusal(f"{self.list_owner(param).name} has no {param.label.lower()} to use.")
        return Values(self._list_of(param).fields, param.default, {"owner": self.list_owner(param)})

    def facts_about(self, target: Sheet) -> dict[str, Value]:
        """Return what follows from who the target is, for any of those who take part."""
        distance = self._distance_to(target)
        return {"distance": distance, "length": exact(distance * self.span)}

    def _distance_to(self, other: Sheet) -> Number:
        if other.who == self.actor.who:
            return 0
        return self.distances.get(other.who.id, self.distance)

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
            distance=self._distance_to(partner),
            others=tuple(sheets[each.who.id] for each in others),
            linked=tuple(sheets.values()),
            shared=sheets.get(SHARED_ID),
        )

    @property
    def strikes_area(self) -> bool:
        """Whether those who take part besides are targets as much as the first."""
        return bool(self.others or self.spec.area) and self.takes_many_at_once

    @property
    def radius(self) -> float:
        """How many cells the action's own area reaches, or 0, as it is while it lacks a target."""
        area = self.spec.area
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
        costs = self.spec.costs.items()
        return {name: max(0, math.ceil(each.number(self.scope))) for name, each in costs}

    @property
    def title(self) -> str:
        """The heading of the action's entry in the log."""
        if self.spec.title:
            return self.spec.title.fill(self.scope) + self._and_more
        title = f"{self.actor.name}: {self.spec.label}"
        target = self.cast.get("target", self.actor)
        if target is not self.actor:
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

    def options(self, key: str) -> list[Values]:
        """Return the items that a parameter can pick from, the preferred ones first.

        A preset need not be owned yet.
        """
        param = self.fields[key]
        owner = self.list_owner(param)
        items = owner.items(param.list_key)
        if param.type == "preset":
            spec = self._list_of(param)
            presets = (Values(spec.fields, each, {"owner": owner}) for each in spec.presets)
            items = list({slug(item.name): item for item in (*presets, *items)}.values())
        usable = (item for item in items if holds(param.where, item))
        return sorted(usable, key=lambda item: not holds(param.prefer, item))

    def picked(self, key: str) -> list[Values]:
        """Return the items that a parameter names. One that needs an item defaults to the first."""
        options = self.options(key)
        wanted = self.params.get(key)
        if not wanted:
            param = self.fields[key]
            needs_one = param.type == "item" or (param.type == "preset" and not param.optional)
            return options[:1] if needs_one and not self._is_spelt_out(key) else []
        by_name = {form(item.name): item for form in (slug, str) for item in reversed(options)}
        names = [wanted] if isinstance(wanted, str) else wanted
        picked = []
        for name in names:
            item = by_name.get(name) or by_name.get(slug(name))
            if item is None:
                hint = suggest(name, (slug(each.name) for each in options))
                owner = self.list_owner(self.fields[key])
                raise Refusal(f"{owner.name} has no “{name}” for {self.spec.label}.{hint}")
            if item not in picked:
                picked.append(item)
        return picked

    def _is_spelt_out(self, key: str) -> bool:
        """Return whether the dice are given that an optional item would, so that none is meant."""
        given = (self.fields[name] for name in self.params.keys() & self.fields.keys())
        return self.fields[key].optional and any(
            each.type == "dice" and each.start and key in each.start.reads for each in given
        )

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
        deliberate = self.spec.offered and (self.spec.costs or not self.spec.group)
        if deliberate and self.actor.stopped_by:
            found.append(f"{self.actor.name} is {self.actor.stopped_by.lower()} and cannot act.")
        for key, spec in self._item_lists().items():
            for item in self.picked(key):
                found += item_problems(spec, item)
        return found + [problem.message for problem in self.scope.params.field_problems()]

    def unmet(self) -> list[str]:
        """Return what it lacks in this situation: an item, ammunition, range, a clear line."""
        if lacking := self._params_without_item():
            return [
                f"{self.list_owner(each).name} has no {each.label.lower()}." for each in lacking
            ]
        if self.target and self._is_walled_off():
            between = f"{self.actor.name} and {self.target.name}"
            return [f"{BARRIER_NAMES[self.barrier]} is between {between}.", *self._failed_checks()]
        return self._failed_checks()

    def _failed_checks(self) -> list[str]:
        failed = (check for check in self.spec.requires if not holds(check.that, self.scope))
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

    @property
    def fitness(self) -> int:
        """A rank of how likely the GM means this action, or -1 if it does not suit the target.

        Being made for the target counts most, then being possible, then having the items.
        """
        try:
            if not holds(self.spec.suits, self.scope):
                return -1
            rank = 0
            if self.spec.suits is not None:
                rank += 4
            if not self.unmet():
                rank += 2
            if not self._params_without_item():
                rank += 1
            return rank
        except Refusal:
            return -1

    @property
    def preferred(self) -> bool:
        """Whether the action has a `prefer` formula, and it holds."""
        try:
            return self.spec.prefer is not None and holds(self.spec.prefer, self.scope)
        except Refusal:
            return False

    def _params_without_item(self) -> list[Field]:
        """Return the parameters that need an item, and for which the actor has none."""
        return [
            param
            for key, param in self.fields.items()
            if param.type == "item" and not param.optional and not self.options(key)
        ]

    def play(self) -> Action[Outcome]:
        return self._rule.play()

    def play_quietly(self) -> Action[Outcome]:
        return self._rule.play_quietly()

    @lazy
    def frame(self) -> Frame | None:
        """Its steps, ready to be played or weighed, or None for a rule in Python."""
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
