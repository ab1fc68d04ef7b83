"""What the planner decides, and what it asks its driver to carry out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rules.combat.allowance import turn_allowance
from rules.combat.attack_choice import ActionChoice
from rules.combat.order import Used
from rules.sheets.sheet import Sheet
from rules.tactics.judgement import Purpose
from vtt.board.passages import Passage
from vtt.board.routes import Route
from vtt.board.surroundings import Target
from vtt.records.characters import Token

Aim = Literal["advance", "hold", "aid", "flee"]  # why it moves, or stays


@dataclass(slots=True)
class TurnPlan:
    """What one fighter means to do with its turn."""

    token: Token
    used: Used  # of its turn, once it has moved and readied
    rising: ActionChoice | None = None  # what it does first, for part of its move
    risen: Sheet | None = None  # as that leaves it
    dash: ActionChoice | None = None  # what it does to move further
    dash_costs: Mapping[str, int] = field(default_factory=dict)
    route: Route | None = None
    move_costs: Mapping[str, int] = field(default_factory=dict)
    passage: Passage | None = None  # that it takes at the end of its route
    passage_costs: Mapping[str, int] = field(default_factory=dict)
    readying: ActionChoice | None = None  # of a weapon, or a try at a door that is in its way
    readying_costs: Mapping[str, int] = field(default_factory=dict)
    armed: Sheet | None = None  # as it expects to be when it acts; None if it will not
    swings_door: bool = False  # it opens the door beside it, in a game with no action for that
    aim: Aim = "advance"

    def add_readying(self, choice: ActionChoice, costs: Mapping[str, int], sheet: Sheet) -> bool:
        """Add an action without a target, and return whether it can be paid for."""
        if self.used.lacks(costs, turn_allowance(sheet)):
            return False
        self.readying = choice
        self.readying_costs = costs
        self.used = self.used.paid(costs)
        return True


class Move(NamedTuple):
    """A request to move a token."""

    token: Token
    route: Route
    costs: Mapping[str, int]


class Climb(NamedTuple):
    """A request to take a token through the passage that it stands at."""

    token: Token
    passage: Passage
    costs: Mapping[str, int]


class Act(NamedTuple):
    """A request to play an action. One without a target is the fighter's own affair."""

    token: Token
    choice: ActionChoice
    costs: Mapping[str, int]
    target: Target | None = None
    purpose: Purpose = "ready"
    mean_damage: float = 0


class Swing(NamedTuple):
    """A request to open the door beside a token by hand, which takes no action."""

    token: Token


class Leave(NamedTuple):
    """A request to take a fighter that has got away out of the fight."""

    token: Token
