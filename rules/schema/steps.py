"""The steps that a system file's actions are made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec

from rules.schema.formulas import Formula, Spec, TextTemplate


class _Step(Spec, frozen=True, kw_only=True, tag_field="do"):
    when: Formula | None = None


class RollStep(_Step, frozen=True, tag="roll"):
    name: str
    dice: Formula
    label: TextTemplate | None = None
    by: str = "actor"


class LookupStep(_Step, frozen=True, tag="lookup"):
    name: str
    table: str
    dice: Formula
    label: TextTemplate | None = None
    by: str = "actor"
    bands: bool = False  # the odds show each row's chance


class ResultStep(_Step, frozen=True, tag="result"):
    """A value that the rules give and the GM may change afterwards."""

    name: str
    value: Formula
    label: str = ""
    type: Literal["number", "flag"] = "number"


class ChooseStep(_Step, frozen=True, tag="choose"):
    name: str
    options: Annotated[list[str], msgspec.Meta(min_length=1)]
    label: str = ""
    by: str = "actor"


class ChangeStep(_Step, frozen=True, tag="change"):
    field: str
    to: Formula
    who: str = "actor"  # or the target, or a parameter that picks an item


class ConditionStep(_Step, frozen=True, tag="condition"):
    name: TextTemplate
    rounds: Formula | None = None
    remove: bool = False
    who: str = "actor"


class SayStep(_Step, frozen=True, tag="say"):
    text: TextTemplate
    secret: bool = False  # only the GM reads it


class BranchStep(_Step, frozen=True, tag="branch"):
    test: Formula
    then: list[Step] = []
    otherwise: list[Step] = []


class RepeatStep(_Step, frozen=True, tag="repeat"):
    """Like tries, such as bullets. All that comes out of them is what `totals` adds up."""

    times: Formula
    steps: list[Step]
    totals: dict[str, Formula]


class RetryStep(_Step, frozen=True, tag="retry"):
    """Rolls that are made afresh until a test holds, as for a tie."""

    steps: list[RollStep]
    until: Formula


Step = (
    RollStep
    | LookupStep
    | ResultStep
    | ChooseStep
    | ChangeStep
    | ConditionStep
    | SayStep
    | BranchStep
    | RepeatStep
    | RetryStep
)


def all_steps(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, BranchStep):
            yield from all_steps((*step.then, *step.otherwise))
        elif isinstance(step, RepeatStep | RetryStep):
            yield from all_steps(step.steps)


def names_of(step: Step) -> list[str]:
    """Those that it gives values to."""
    if isinstance(step, RollStep | LookupStep | ResultStep | ChooseStep):
        return [step.name]
    return list(step.totals) if isinstance(step, RepeatStep) else []
