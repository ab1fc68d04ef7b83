"""The conditions of a system file, and their timers."""

from __future__ import annotations

from rules.schema.formulas import Formula, Spec, TextTemplate


class Timer(Spec, frozen=True):
    """A countdown on the campaign clock, which starts with its condition and ends in an action."""

    seconds: Formula  # how long it runs
    then: str  # the action that falls due
    near: Formula | None = None  # it then waits for someone to be within this many cells
    repeats: bool = False  # its condition stays, and the timer starts again


class Condition(Spec, frozen=True):
    """A state that a character can be in, such as stunned or dead.

    It is put on by the GM or an action, or follows from the sheet through `when`. Formulas read
    whether it holds as @ and its key.
    """

    label: str
    icon: str = "alert-circle"  # a Material Design icon's name
    was: str | list[str] = ""  # its key or keys before it was renamed
    when: Formula | None = None  # holds by itself while this is true
    immune: Formula | None = None  # holds for those on whom it cannot be put
    acts: bool = True  # false if it keeps the bearer from acting
    out: bool = False  # the bearer is dead, and takes no turns
    prop: bool = False  # the bearer is no creature but a thing, drawn with this icon
    paperwork: bool = False  # it lasts only until a player fills something in; the lab ignores it
    blocks: bool = False  # a prop that fills its cell although it is out
    changes: dict[str, Formula] = {}  # by field, its value meanwhile, from its usual @value
    timer: Timer | None = None
    takes_turns: bool = False  # its rounds are the bearer's next turns, which it takes away
    then: str = ""  # the action that runs at the last of those turns
    on_start: str = ""  # the action that runs for its bearer when it has begun, in whatever way
    on_end: str = ""  # the same, when it has ended
    free_action: bool = False  # it pays for the bearer's next action, in anyone's turn
    quiet: bool = False  # the log does not say that it has ended
    note: TextTemplate | None = None  # text beside its label on the sheet
    follows: str = ""  # the field with the @id of the one whose moves take the bearer along
    # The bearer cannot move while any who put it on is in reach and can act. It ends with a fight.
    hold: bool = False
    reach: Formula | None = None  # of its holders, in the game's unit; without this, one cell
    remembers: bool = False  # it keeps who put it on, for @causes, and lasts without them
    keeps_away: bool = False  # the bearer may move no nearer to those whom it remembers
    spares: bool = False  # a bearer whom nobody steers does no harm to those
    out_of_sight: str = ""  # the flag that is kept set while the bearer sees none of those
    # The bearer is in melee with nobody. It ends once they have moved out of all opponents' reach.
    disengages: bool = False
    waiting: bool = False  # it ends when a wait is cut short, as a rest does
    # However it begins, be it rolled or typed:
    sets: dict[str, Formula] = {}  # by field, the value that it is given; these can read @clock
    ends: list[str] = []  # the conditions that it takes off
    resets: list[str] = []  # the fields that go back to their defaults when it ends

    @property
    def fells(self) -> bool:
        """Whether it follows from hit points and keeps the bearer from acting, as dying does."""
        return not self.acts and self.when is not None and "hp" in self.when.reads
