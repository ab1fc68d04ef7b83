"""One action among those that run one another: how it begins, and what it hands back."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from rules.actions.blows import Blow
from rules.actions.flow import Flow
from rules.actions.progress import Progress
from rules.actions.requests import Outcome
from rules.actions.scope import AIMED, BAND, DEALT, ActionScope, Sheets
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.dice.values import NOTHING, Named, Value, as_number, member, show_value
from rules.numbers import Number
from rules.schema.formulas import Formula, holds
from rules.schema.steps import RunStep
from rules.sheets.sheet import Sheet


class Setting(Protocol):
    """What a frame needs to know of the attempt that it plays."""

    @property
    def clock(self) -> int: ...

    @property
    def scope(self) -> ActionScope: ...

    @property
    def flow(self) -> Flow: ...

    @property
    def victims(self) -> Sequence[Sheet]: ...

    @property
    def action(self) -> str: ...

    @property
    def params(self) -> Mapping[str, Any]: ...

    @property
    def item_name(self) -> str: ...

    @property
    def blows(self) -> Sequence[Blow]: ...

    def unmet(self) -> list[str]: ...

    def facts_about(self, target: Sheet) -> Mapping[str, Value]: ...

    def running(
        self,
        action: str,
        actor: Sheet,
        target: Sheet | None,
        given: Mapping[str, Value],
        sheets: Sheets,
    ) -> Setting: ...


class RunResult(NamedTuple):
    """What came of an action that another has run."""

    played: Progress
    named: Named
    aimed: int  # the id of whom its damage is for
    damage: Number

    def handed_back(self, step: RunStep, before: Progress) -> Progress:
        """Return how things then stand for the other action."""
        names: dict[str, Value] = {step.name: self.named} if step.name else {}
        if self.damage and self.aimed == before.scope.names[AIMED]:
            names[DEALT] = as_number(before.scope.names[DEALT]) + self.damage
        return before.after(self.played).naming(names)


class Frame:
    """An action's steps, ready to be played or weighed from their start."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.flow = setting.flow
        scope = setting.scope
        aimed = scope.find("actor" if self.flow.is_damage_action else "target")
        self._aimed = aimed.who.id if isinstance(aimed, Sheet) else 0
        # What a skipped step would have named is 0, so that later ones need not ask.
        unset: dict[str, Value] = {
            name: NOTHING for name in self.flow.names if scope.find(name) is None
        }
        self.start = Progress(
            scope.with_names(
                {
                    **unset,
                    **_values_of_lets(self.flow, scope),
                    BAND: "",
                    AIMED: self._aimed,
                    DEALT: 0,
                }
            )
        )
        self._dice: dict[Hashable, Node] = {}

    def dice(self, formula: Formula, scope: ActionScope) -> Node:
        """Return a roll with the scope's values filled in, which is most of a roll's cost."""
        key = formula, *map(scope.find, formula.reads), *scope.sheets.values()
        if key not in self._dice:
            self._dice[key] = prepare(formula.tree, scope)
        return self._dice[key]

    def called(self, step: RunStep, scope: ActionScope) -> Frame | None:
        """Return the frame of the action that a step runs, or None if nobody is there to run it."""
        actor = scope.someone(step.who)
        if actor is None:
            return None
        if step.on:
            target = scope.someone(step.on)
            if target is None:
                return None
        else:
            other = scope.find("target" if step.who == "actor" else "actor")
            target = other if isinstance(other, Sheet) else None
        given = {key: formula.value(scope) for key, formula in step.given.items()}
        return Frame(self.setting.running(step.action, actor, target, given, scope.sheets))

    def result(self, played: Progress) -> RunResult:
        """Return what the action that ran this one is told of it."""
        scope = played.scope
        damage = self.flow.damage.number(scope)
        named = {name: member(scope, name) for name in self.flow.names}
        success = int(holds(self.flow.spec.success, scope))
        told = Named({**named, "success": success, "damage": damage})
        return RunResult(played, told, self._aimed, damage)

    def outcome(self, played: Progress) -> Outcome:
        scope = played.scope
        return Outcome(
            success=holds(self.flow.spec.success, scope),
            damage=self.flow.damage.number(scope),
            effects=played.effects,
            band=show_value(scope.names[BAND]),
        )


def _values_of_lets(flow: Flow, scope: ActionScope) -> dict[str, Value]:
    """Return an action's `let` as names, so that the items among them follow its changes."""
    values = {name: scope.params.value(name) for name in flow.lets}
    return {name: value for name, value in values.items() if value is not None}
