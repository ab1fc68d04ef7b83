"""The inputs of an action about to be tried: its sheets, its parameters and their items."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.actions.circumstances import Circumstances
from rules.actions.flow import ROLES, Flow, flow_of
from rules.actions.many_targets import ALL_TARGETS, flow_for_many
from rules.actions.param_items import items_named, items_to_pick
from rules.actions.scope import ActionScope, Params
from rules.dice.values import NOTHING, Value, show_value
from rules.errors import Refusal, suggest
from rules.schema.actions import ActionSpec
from rules.schema.fields import Field
from rules.sheets.lazy import lazy
from rules.sheets.paper import is_on_paper
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.words import slug

MODIFIER = Field(label="modifier", help="A one-off bonus or penalty for this action.")


@dataclass(frozen=True, eq=False)
class AttemptInputs(Circumstances):
    """Who takes part in an action and with what, and so all that its formulas can read."""

    action: str
    actor: Sheet
    target: Sheet | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    aims: tuple[int | None, ...] = ()  # for each of its blows, whom it is at, if not the target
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
        if self.spec.target == "required" and self.target is None and not self.spec.may_have_shape:
            raise self._no_target()
        target = self.target or (self.actor if self.spec.target == "self" else None)
        cast = {"actor": self.actor}
        if target is not None and self.spec.target != "none":
            cast["target"] = target
        for place, sheet in enumerate((*self.others, *self.linked)):
            cast[f"other {place}"] = sheet
        if self.actor.game.system.shared.fields and "shared" in self.flow.words:
            cast["shared"] = self._shared_sheet
        return cast

    def _no_target(self) -> Refusal:
        return Refusal(f"{self.spec.label} needs a target.")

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
        # An action may have a name of its own for any of these.
        unless_taken: dict[str, Value] = {
            "targets": targets,
            "shared": self.cast.get("shared", NOTHING),
            **self._names_of_the_moment(self.actor, self.flow.words),
        }
        for name in unless_taken.keys() & self.flow.own_names:
            del unless_taken[name]
        return {
            **unless_taken,
            **self._surroundings_of(roles.get("target", NOTHING)),
            **({"target": NOTHING} if self.spec.may_have_shape else {}),
            **roles,
            ALL_TARGETS: targets,
            "rule": game.rules,
            "table": game.tables,
            "targeted": int("target" in roles),
            **self._names_for(self.distance),
            "engaged": self.engaged,
        }

    def _surroundings_of(self, target: Value) -> dict[str, Value]:
        """Return who stands beside a target, and whether it can be seen."""
        who = target.who.id if isinstance(target, Sheet) else None
        allies = () if who is None else self.allies_beside.get(who, ())
        facts = {"allies_beside": len(allies), "obscured": int(who in self.obscured)}
        return {name: fact for name, fact in facts.items() if name in self.flow.facts_of_target}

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

    def options(self, key: str) -> list[Values]:
        """Return the items that a parameter can pick from, the preferred ones first."""
        return items_to_pick(self.list_owner(self.fields[key]), self.fields[key])

    def picked(self, key: str) -> list[Values]:
        """Return the items that a parameter names. One that needs an item defaults to the first."""
        options = self.options(key)
        wanted = self.params.get(key)
        if not wanted:
            param = self.fields[key]
            needs_one = param.type == "item" or (param.type == "preset" and not param.optional)
            return options[:1] if needs_one and not self._is_spelt_out(key) else []
        owner = self.list_owner(self.fields[key])
        return items_named([*options, *self.on_paper_only(key)], wanted, owner, self.spec.label)

    def on_paper_only(self, key: str) -> list[Values]:
        """Return the presets that a hero on paper can name too, since the paper may have any.

        What is carried is not among them: it would have to be used up.
        """
        param = self.fields[key]
        if param.type != "item" or param.picks_shared or not is_on_paper(self.actor):
            return []
        if self._list_of(param).carried:
            return []
        owned = {slug(item.name) for item in self.actor.items(param.list_key)}
        presets = items_to_pick(self.actor, param, with_presets=True)
        return [item for item in presets if slug(item.name) not in owned]

    def named_from_paper(self, key: str) -> list[str]:
        """Return what a parameter names that is only on the actor's paper, and not on its sheet."""
        wanted = self.params.get(key)
        return [item.name for item in self.on_paper_only(key) if wanted == [item.name]]

    @lazy
    def item_name(self) -> str:
        """The name of the item that it is done with, or "" for none or a stand-in."""
        key = self.spec.item_param
        picked = [self.given[key]] if key in self.given else self.picked(key) if key else []
        return show_value(picked[0]) if picked else ""

    def _is_spelt_out(self, key: str) -> bool:
        """Return whether the dice are given that an optional item would, so that none is meant."""
        given = (self.fields[name] for name in self.params.keys() & self.fields.keys())
        return self.fields[key].optional and any(
            each.type == "dice" and each.start and key in each.start.reads for each in given
        )

    def params_without_item(self) -> list[Field]:
        """Return the parameters that need an item, and for which the actor has none."""
        return [
            param
            for key, param in self.fields.items()
            if param.type == "item" and not param.optional and not self.options(key)
            if not (self.params.get(key) and self.on_paper_only(key))
        ]
