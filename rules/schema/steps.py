"""The steps that a system file's actions are made of.

A step's `do` key picks its class. Steps run in order, and later ones read the `name` of an earlier
one as @name.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec

from rules.schema.formulas import Formula, Spec, TextTemplate


class _Step(Spec, frozen=True, kw_only=True, tag_field="do"):
    """What every step has."""

    when: Formula | None = None  # the step is skipped unless this holds; its name is then 0


class RollStep(_Step, frozen=True, tag="roll"):
    """Asks for a roll and names its total, or its success if the dice have a comparison."""

    name: str
    dice: Formula
    label: TextTemplate | None = None  # what the prompt and the log call the roll; else its name
    by: str = "actor"  # who rolls: "actor" or "target"


class LookupStep(_Step, frozen=True, tag="lookup"):
    """Rolls on one of the game's tables, and names the row that comes up."""

    name: str
    table: str  # a key of `System.tables`
    dice: Formula
    label: TextTemplate | None = None  # what the prompt and the log call the roll; else its name
    by: str = "actor"  # who rolls: "actor" or "target"
    bands: bool = False  # the odds show each row's chance


class ResultStep(_Step, frozen=True, tag="result"):
    """Names a value that the rules work out, and that the GM may change from the log."""

    name: str
    value: Formula
    label: str = ""  # what the GM sees it called
    type: Literal["number", "flag"] = "number"  # a flag is yes or no


class ChooseStep(_Step, frozen=True, tag="choose"):
    """Asks for a choice in the middle of an action, and names the text of the option taken.

    The odds and the lab take the first option.
    """

    name: str
    options: Annotated[list[str], msgspec.Meta(min_length=1)]
    label: str = ""  # what the prompt calls the choice
    by: str = "actor"  # who chooses: "actor" or "target"


class ChangeStep(_Step, frozen=True, tag="change"):
    """Sets a field of a character or an item, stopping at the field's `min` and `max`."""

    field: str  # the field's key
    to: Formula  # its new value
    who: str = "actor"  # "actor", "target", or a parameter that picks an item


class TallyStep(_Step, frozen=True, tag="tally"):
    """Adds 1 to a count on several of the actor's items, such as their uses, or clears it."""

    items: Formula  # which ones: a parameter that picks some, or a whole list such as @actor.spells
    field: str  # the key of the items' field that holds the count
    where: str = ""  # the key of another of their fields: items for which it is 0 are left alone
    clear: bool = False  # the count goes back to 0


class ConditionStep(_Step, frozen=True, tag="condition"):
    """Puts a condition on a character, or takes one off."""

    name: TextTemplate  # the condition's key or label
    rounds: Formula | None = None  # how long it lasts; without this, until it is removed
    remove: bool = False
    who: str = "actor"  # "actor" or "target"


class SayStep(_Step, frozen=True, tag="say"):
    """Adds a line to the log."""

    text: TextTemplate
    secret: bool = False  # only the GM reads it


class BranchStep(_Step, frozen=True, tag="branch"):
    """Runs the steps of `then` if the test holds, and else those of `otherwise`."""

    test: Formula
    then: list[Step] = []
    otherwise: list[Step] = []


class RepeatStep(_Step, frozen=True, tag="repeat"):
    """Runs the same steps several times, as for a burst of bullets, and adds up the tries.

    The tries change nothing themselves: only the totals come out of them.
    """

    times: Formula
    steps: list[Step]
    totals: dict[str, Formula]  # by name, what each try adds to that total


class RetryStep(_Step, frozen=True, tag="retry"):
    """Makes some rolls afresh until a test holds, as for breaking a tie."""

    steps: list[RollStep]
    until: Formula


Step = (
    RollStep
    | LookupStep
    | ResultStep
    | ChooseStep
    | ChangeStep
    | TallyStep
    | ConditionStep
    | SayStep
    | BranchStep
    | RepeatStep
    | RetryStep
)


def all_steps(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield each step, followed by the steps within it."""
    for step in steps:
        yield step
        if isinstance(step, BranchStep):
            yield from all_steps((*step.then, *step.otherwise))
        elif isinstance(step, RepeatStep | RetryStep):
            yield from all_steps(step.steps)


def names_of(step: Step) -> list[str]:
    """Return the names that a step gives values to."""
    if isinstance(step, RollStep | LookupStep | ResultStep | ChooseStep):
        return [step.name]
    return list(step.totals) if isinstance(step, RepeatStep) else []
