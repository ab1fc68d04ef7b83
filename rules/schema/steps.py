"""The steps that a system file's actions are made of.

A step's `do` key picks its class. Steps run in order, and later ones read the `name` of an earlier
one as @name. Where a key says who, it is a name without its @: "actor", "target", "shared", or
whatever holds a character or an item, such as "foe" or "actor.holding".
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from rules.schema.formulas import Formula, Spec, TextTemplate

GM = "gm"  # as who rolls: nobody in the game


class _Step(Spec, frozen=True, kw_only=True, tag_field="do"):
    """What every step has."""

    when: Formula | None = None  # the step is skipped unless this holds; its name is then 0


# Steps that name a value


class RollStep(_Step, frozen=True, tag="roll"):
    """Asks for a roll and names its total, or its success if the dice have a comparison."""

    name: str
    dice: Formula
    faces: str = ""  # a name for the list of what each die came to, kept or not
    label: TextTemplate | None = None  # what the prompt and the log call the roll; else its name
    by: str = "actor"  # who rolls


class LookupStep(_Step, frozen=True, tag="lookup"):
    """Rolls on one of the game's tables or on a list, and names the row that comes up."""

    name: str
    table: str = ""  # a key of `System.tables`
    dice: Formula | None = None  # for a table
    of: Formula | None = None  # a list whose entries are equally likely, in place of a table
    label: TextTemplate | None = None  # what the prompt and the log call the roll; else its name
    by: str = "actor"  # who rolls
    bands: bool = False  # the odds show each row's chance


class ResultStep(_Step, frozen=True, tag="result"):
    """Names a number that the rules work out, and that the GM may change from the log."""

    name: str
    value: Formula
    label: str = ""  # what the GM sees it called
    type: Literal["number", "flag"] = "number"  # a flag is yes or no


class LetStep(_Step, frozen=True, tag="let"):
    """Names a value of any kind, for later steps to read."""

    name: str
    value: Formula


class FindStep(_Step, frozen=True, tag="find"):
    """Names the first item or character of a list for which a test holds, or else 0."""

    name: str
    of: Formula
    where: Formula | None = None  # it reads each in turn by the step's name


class Option(Spec, frozen=True):
    """An option of a choice that is not always there."""

    text: TextTemplate
    when: Formula | None = None


class ChooseStep(_Step, frozen=True, tag="choose"):
    """Asks for a choice in the middle of an action, and names the option taken.

    The odds and the lab take the first option, or none of a choice that does not wait.
    """

    name: str
    options: list[str | Option] = []
    of: Formula | None = None  # a list of further options: items, characters or entries
    label: TextTemplate | None = None  # what the prompt calls the choice
    by: str = "actor"  # who chooses
    wait: bool = True  # false to go on with 0, and offer the options in the log
    planned: Formula | None = None  # of an offer: whether hordes and the lab take its first option


# Steps that change a sheet


class ChangeStep(_Step, frozen=True, tag="change"):
    """Sets a field of a character or an item, stopping at the field's `min` and `max`."""

    field: TextTemplate  # the field's key
    to: Formula  # its new value
    who: str = "actor"  # a character, or an item


class ConditionStep(_Step, frozen=True, tag="condition", rename={"kept_by": "while"}):
    """Puts a condition on a character, or takes one off."""

    name: TextTemplate  # the condition's key or label
    rounds: Formula | None = None  # how long it lasts; without this, until it is removed
    seconds: Formula | None = None  # how long its timer runs, in place of the usual
    remove: bool = False
    who: str = "actor"
    kept_by: TextTemplate | None = None  # a condition of the actor's, with which it ends


class AddStep(_Step, frozen=True, tag="add"):
    """Adds items to one of a character's lists."""

    to: str  # the list's key
    item: Formula  # a name, which starts from its preset; or an item to copy; or a list of these
    values: dict[str, Formula] = {}  # by field, what each new item has besides
    who: str = "actor"


class RemoveStep(_Step, frozen=True, tag="remove"):
    """Takes items off whichever sheet has them."""

    item: Formula  # an item, or a list of them
    count: Formula | None = None  # how many in all, from the first on; without this, all
    name: str = ""  # for the list of what was taken


# Steps that tell, or do something on the map


class SayStep(_Step, frozen=True, tag="say"):
    """Adds a line to the log."""

    text: TextTemplate
    secret: bool = False  # only the GM reads it
    whole: bool = False  # the players read it only if none of it has to be withheld
    headline: bool = False  # it heads the entry


class SpawnStep(_Step, frozen=True, tag="spawn"):
    """Puts copies of a monster of the library, or of the game's own, on the map."""

    monster: TextTemplate  # its name
    count: Formula | None = None  # without this, one
    near: str = "actor"  # the character from whom its place is counted
    across: Formula | None = None  # cells to the right
    down: Formula | None = None
    called: TextTemplate | None = None  # the copies' name, if not the monster's
    values: dict[str, Formula] = {}  # by field, what the copies have in place of the monster's


class SideStep(_Step, frozen=True, tag="side"):
    """Moves a character to another side."""

    to: Literal["party", "enemy", "neutral"]
    who: str = "actor"


class WaitStep(_Step, frozen=True, tag="wait"):
    """Moves the clock on once the action is done."""

    seconds: Formula


class DoorStep(_Step, frozen=True, tag="door"):
    """Opens the door in a character's reach, or shuts and bars it."""

    barricade: Formula | None = None  # how strongly it is barred; without this, it opens
    who: str = "actor"


class LureStep(_Step, frozen=True, tag="lure"):
    """Has some characters each take a move towards another, in nobody's turn."""

    of: Formula  # those who move
    to: str = "actor"


class PushStep(_Step, frozen=True, tag="push", rename={"away_from": "from"}):
    """Moves a character straight away from another, until a wall or a creature is in the way."""

    length: Formula  # in the game's unit
    who: str = "target"
    away_from: str = "actor"


class PlaceStep(_Step, frozen=True, tag="place", rename={"kept_by": "while", "given": "with"}):
    """Leaves the action's area on the map."""

    name: TextTemplate  # what the GM sees it called
    colour: TextTemplate | None = None  # a colour's name, or its #rrggbb
    rounds: Formula | None = None  # how long it lasts; without this or `seconds`, until it is ended
    seconds: Formula | None = None
    kept_by: TextTemplate | None = None  # a condition of the actor's, with which it ends
    blocks_sight: Formula | None = None
    slows: Formula | None = None  # a step into it costs double
    aura: Formula | None = None  # it goes with the actor
    spares_allies: Formula | None = None  # it does nothing to the actor's side
    action: str = ""  # what it runs on a creature, who is that action's actor
    given: dict[str, Formula] = {}  # that action's parameters, as they are now
    on_enter: Formula | None = None  # whether that runs when one enters; without this, it does
    on_turn: Formula | None = None  # the same, when one starts a turn in it


# Steps that play other steps


class BranchStep(_Step, frozen=True, tag="branch"):
    """Runs the steps of `then` if the test holds, and else those of `otherwise`."""

    test: Formula
    then: list[Step] = []
    otherwise: list[Step] = []


class _Loop(_Step, frozen=True, kw_only=True, rename={"each": "as"}):
    """What the loops share. No round reads the names of an earlier one."""

    steps: list[Step]
    totals: dict[str, Formula] = {}  # by name, what each round adds to that total
    until: Formula | None = None  # ends the loop before a round; it reads the totals so far
    each: str = ""  # a name for what the round is about: its number, or one of the list


class RepeatStep(_Loop, frozen=True, tag="repeat"):
    """Runs the same steps several times, as for a burst. Only the totals come out of it."""

    times: Formula
    label: str = ""  # what one round is called, such as "bullet"


class EachStep(_Loop, frozen=True, tag="each"):
    """Runs steps for each of a list. Afterwards their names are as the first round left them."""

    of: Formula
    where: Formula | None = None  # those for which it does not hold are passed over
    aimed: bool = False  # each round is a blow, with a @target of its own


class RetryStep(_Step, frozen=True, tag="retry"):
    """Makes some rolls afresh until a test holds, as for breaking a tie."""

    steps: list[RollStep | LookupStep]
    until: Formula


class RunStep(_Step, frozen=True, tag="run", rename={"given": "with"}):
    """Plays the steps of another action, without its costs or its `requires`."""

    action: str
    who: str = "actor"  # its actor
    on: str = ""  # its target; without this, the actor, or for the actor's own the target
    given: dict[str, Formula] = {}  # its parameters
    name: str = ""  # for what it came to: its `success`, its `damage`, and all that it named


NamingStep = RollStep | LookupStep | ResultStep | LetStep | FindStep | ChooseStep
ChangingStep = ChangeStep | ConditionStep | AddStep | RemoveStep
HappeningStep = SpawnStep | SideStep | WaitStep | DoorStep | LureStep | PushStep | PlaceStep
LoopStep = RepeatStep | EachStep
Step = (
    NamingStep
    | ChangingStep
    | SayStep
    | HappeningStep
    | BranchStep
    | LoopStep
    | RetryStep
    | RunStep
)


def blocks_of(step: Step) -> dict[str, Sequence[Step]]:
    """Return the lists of steps within a step, by their keys."""
    if isinstance(step, BranchStep):
        return {"then": step.then, "otherwise": step.otherwise}
    return {"steps": step.steps} if isinstance(step, LoopStep | RetryStep) else {}


def all_steps(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield each step, followed by the steps within it."""
    for step in steps:
        yield step
        for block in blocks_of(step).values():
            yield from all_steps(block)


def names_of(step: Step) -> list[str]:
    """Return the names that a step itself gives values to."""
    names = []
    if isinstance(step, NamingStep | RemoveStep | RunStep):
        names.append(step.name)
    if isinstance(step, RollStep):
        names.append(step.faces)
    if isinstance(step, LoopStep):
        names += [step.each, *step.totals]
    return [each for each in names if each]


def characters_of(step: Step) -> dict[str, str]:
    """Return whom a step names, by the key that does so."""
    keys = ["by", "who", "on", "near"]
    if isinstance(step, LureStep):
        keys.append("to")
    named = {key: getattr(step, key, "") for key in keys}
    if isinstance(step, PushStep):
        named["from"] = step.away_from
    return {key: who for key, who in named.items() if who and (key, who) != ("by", GM)}


def formulas_of(step: Step) -> Iterator[Formula]:
    """Yield all that a step itself reads: its formulas, those in its texts, and whom it names."""
    for key in step.__struct_fields__:
        if key not in blocks_of(step):
            yield from _formulas_in(getattr(step, key))
    yield from map(Formula.of_name, characters_of(step).values())


def _formulas_in(part: object) -> Iterator[Formula]:
    match part:
        case Formula():
            yield part
        case TextTemplate():
            yield from part.formulas
        case Option():
            yield from _formulas_in([part.text, part.when])
        case dict():
            yield from _formulas_in(list(part.values()))
        case list():
            for each in part:
                yield from _formulas_in(each)
