"""How a system file has a fight run."""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec

from rules.schema.formulas import Formula, Spec


class Exchange(Spec, frozen=True):
    """A melee in which all who are engaged strike at once, shown with a row for each fighter.

    One who falls in it has still struck.
    """

    like: str  # the action that is each row's blow
    choice: str = ""  # the parameter of that which each row picks, such as its weapon
    action: str = ""  # a built-in action that settles all the blows together, in place of that
    off_guard: dict[str, str] = {}  # the parameters of `like` against one who fights another
    off_guard_label: str = "Off guard"
    instead: list[str] = []  # the actions that a row can take in place of a blow


class Turns(Spec, frozen=True):
    """How a fight is run: who acts when, what a turn allows, and which actions run unasked."""

    initiative: Formula = Formula("0")  # the roll that sets the order, highest first
    # With "each_round" it is set anew every round. With "sides", each side has one turn for all.
    order: Literal["once", "each_round", "sides"] = "once"
    deck: str = ""  # a table whose rows are dealt each round, in place of a roll
    reroll_ties: bool = False  # those who tie roll again
    numbered: bool = True  # false where initiative only sorts, and means nothing to the GM
    # The numbers on which a character acts as a count runs down; initiative then breaks ties.
    phases: Formula | None = None
    # How far a round moves the campaign clock.
    round_seconds: Annotated[int, msgspec.Meta(ge=1, le=10**7)] = 6
    # How long a turn lasts outside a fight. With this, `turn_start` runs that often for everyone.
    idle_seconds: Formula | None = None
    allowance: dict[str, Formula] = {}  # what a turn has to spend, such as { action = 1 }
    any_time: list[str] = []  # the parts of that which can be spent in anyone's turn
    move: Formula | None = None  # how far one can move in a turn, in the game's unit
    free_move: Formula | None = None  # the part of that which costs nothing
    move_costs: dict[str, int] = {}  # what moving further uses of the allowance
    passes_windows: Formula | None = None  # holds for those whose moves no window stops
    # How near, in cells, an enemy must be for a fighter that nobody steers to go for it. With none
    # that near, it wanders. 0 is no limit.
    notice: Formula | None = None
    open_door: str = ""  # the action by which such a fighter gets through a shut door
    turn_start: str = ""  # the action that runs as a character's turn starts
    turn_end: str = ""  # the action that runs as it ends
    round_start: str = ""  # the action that runs for each fighter as a round starts
    on_move: str = ""  # the action that runs when a character has moved
    time_passes: str = ""  # the action for everyone, given `rounds`, when the GM moves the clock on
    fight_end: str = ""  # the action that runs for the fighters when the fight ends
    exchange: Exchange | None = None


NO_TURNS = Turns(numbered=False)  # those of a game whose file has none
