"""An action about to be tried: who takes part, with what, and what stands in its way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rules.actions.flow import flow_of
from rules.actions.interpreter import Steps
from rules.actions.public_text import public_text
from rules.actions.requests import Action, Outcome, Plot, Rule
from rules.actions.scope import ActionScope
from rules.dice.evaluate import Value
from rules.errors import Refusal, suggest
from rules.numbers import Number, exact
from rules.schema.formulas import holds
from rules.schema.system import ActionSpec, Field
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values, item_problems, item_summary
from rules.words import slug

MODIFIER = Field(label="modifier", help="A one-off bonus or penalty for this action.")


@dataclass(frozen=True, eq=False)
class Attempt:
    """An action's inputs. With the answers to its requests, they settle all that happens."""

    action: str
    actor: Sheet
    target: Sheet | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    # What the table knows:
    distance: Number = 0  # cells to the target
    engaged: int = 0  # opponents next to the actor
    others: tuple[Sheet, ...] = ()  # who else takes part
    clock: int = 0
    span: Number = 1  # of a cell, in the game's unit
    fighting: bool = False  # the actor is in a fight

    @cached_property
    def spec(self) -> ActionSpec:
        actions = self.actor.game.system.actions
        if self.action not in actions:
            offered = [key for key, action in actions.items() if action.offered]
            hint = suggest(self.action, offered) or f" Its actions are: {', '.join(offered)}."
            raise Refusal(f"{self.actor.game.system.name} has no action “{self.action}”.{hint}")
        return actions[self.action]

    @property
    def fields(self) -> dict[str, Field]:
        return self.spec.params | ({"modifier": MODIFIER} if self.spec.modifier else {})

    @cached_property
    def cast(self) -> dict[str, Sheet]:
        """Who takes part, by role."""
        if self.spec.target == "required" and self.target is None:
            raise Refusal(f"{self.spec.label} needs a target.")
        target = self.target or (self.actor if self.spec.target == "self" else None)
        others = {f"other {place}": sheet for place, sheet in enumerate(self.others)}
        if target is None or self.spec.target == "none":
            return {"actor": self.actor, **others}
        return {"actor": self.actor, "target": target, **others}

    @cached_property
    def scope(self) -> ActionScope:
        names: dict[str, Value] = {**self.cast, "rule": self.actor.game.rules}
        names["table"] = self.actor.game.tables
        names |= {
            "targeted": int("target" in self.cast),
            "distance": self.distance,
            "length": exact(self.distance * self.span),
            "engaged": self.engaged,
        }
        for key, param in self.fields.items():
            if param.type == "items":
                names[key] = tuple(self.picked(key))
            elif param.of:
                if picked := self.picked(key):
                    names[key] = picked[0]
                elif param.default is not None:  # a stand-in, for one who lacks the item
                    names[key] = Values(self.actor.specs[param.of].fields, param.default, {})
                else:
                    raise Refusal(f"{self.actor.name} has no {param.label.lower()} to use.")
        plain = {key: param for key, param in self.fields.items() if not param.of}
        return ActionScope(names, Values(plain, self.params, names))

    @property
    def strikes_area(self) -> bool:
        return self.spec.area is not None and self.spec.area.struck

    @property
    def title(self) -> str:
        if self.spec.title:
            return self.spec.title.fill(self.scope)
        target = self.cast.get("target", self.actor)
        return f"{self.actor.name}: {self.spec.label}" + f", {target.name}" * (
            target is not self.actor
        )

    @property
    def public_title(self) -> str:
        """The title as the players may read it: without any number of an enemy's."""
        if self.spec.title:
            return public_text(self.spec.title, flow_of(self.spec), self.scope)
        return self.title

    @property
    def bands(self) -> list[str]:
        return self.actor.game.system.bands_of(self.spec)

    def options(self, key: str) -> list[Values]:
        """The actor's items that a parameter can pick from. A preset need not be owned yet."""
        param = self.fields[key]
        items = self.actor.items(param.of)
        if param.type == "preset":
            spec = self.actor.specs[param.of]
            presets = (Values(spec.fields, each, {"owner": self.actor}) for each in spec.presets)
            items = list({slug(item.name): item for item in (*presets, *items)}.values())
        usable = (item for item in items if holds(param.where, item))
        return sorted(usable, key=lambda item: not holds(param.prefer, item))

    def picked(self, key: str) -> list[Values]:
        options = self.options(key)
        if not (wanted := self.params.get(key)):
            param = self.fields[key]
            needs_one = param.type == "item" or (param.type == "preset" and not param.optional)
            return options[:needs_one]
        by_name = {form(item.name): item for form in (slug, str) for item in reversed(options)}
        picked = []
        for name in [wanted] if isinstance(wanted, str) else wanted:
            if (item := by_name.get(name) or by_name.get(slug(name))) is None:
                hint = suggest(name, (slug(each.name) for each in options))
                raise Refusal(f"{self.actor.name} has no “{name}” for {self.spec.label}.{hint}")
            picked += [item] * (item not in picked)
        return picked

    def summaries(self) -> list[str]:
        """What each picked item does, and the rule's own notes."""
        lists = self._owned()
        return [
            f"{item.name}: {item_summary(lists[key], item)}"
            for key in lists
            for item in self.picked(key)
        ] + self._rule.notes()

    def plot(self) -> Plot | None:
        return self._rule.plot()

    def price(self) -> str:
        return self._rule.price()

    def _owned(self) -> dict[str, Field]:
        """The lists that parameters take the actor's own items from."""
        picking = ((key, p) for key, p in self.fields.items() if p.type in ("item", "items"))
        return {key: self.actor.specs[param.of] for key, param in picking}

    def objections(self) -> list[str]:
        """Why the rules would not allow it. The GM may go ahead anyway."""
        found = []
        deliberate = self.spec.offered and (self.spec.costs or not self.spec.group)
        if deliberate and (stopped := self.actor.stopped_by):
            found.append(f"{self.actor.name} is {stopped.lower()} and cannot act.")
        for key, spec in self._owned().items():
            for item in self.picked(key):
                found += item_problems(spec, item)
        return found + [problem.message for problem in self.scope.params.field_problems()]

    def unmet(self) -> list[str]:
        """What it lacks at the table: an item, ammunition, range. The GM may go ahead anyway."""
        if lacking := self._lacking():
            return [f"{self.actor.name} has no {param.label.lower()}." for param in lacking]
        failed = (check for check in self.spec.requires if not holds(check.that, self.scope))
        return [check.message.fill(self.scope) for check in failed] + self._rule.unmet()

    @property
    def fitness(self) -> int:
        """How likely the GM means this action: made for the target, possible, equipped."""
        try:
            suits = holds(self.spec.suits, self.scope)
            made_for_it = suits and self.spec.suits is not None
            return (
                (4 * made_for_it + 2 * (not self.unmet()) + (not self._lacking())) if suits else -1
            )
        except Refusal:
            return -1

    @property
    def preferred(self) -> bool:
        try:
            return self.spec.prefer is not None and holds(self.spec.prefer, self.scope)
        except Refusal:
            return False

    def _lacking(self) -> list[Field]:
        needed = ((key, p) for key, p in self.fields.items() if p.type == "item" and not p.optional)
        return [param for key, param in needed if not self.options(key)]

    def play(self) -> Action[Outcome]:
        return self._rule.play()

    @cached_property
    def _rule(self) -> Rule:
        """An action without steps is one of a shipped game's Python rules. Never a GM's code."""
        if self.spec.steps:
            return Steps(self.spec, self.scope)
        known = self.actor.game.python_rules
        if self.action not in known:
            raise Refusal(f"The action “{self.action}” has no steps.")
        rule: Rule = known[self.action](self)
        return rule
