"""The tables of a system file, from its small parts up to the whole `System`.

Each field here is a key of the file, so none can be renamed. The pages in resources/reference
describe the same keys for those who write games, and a test fails for one that they lack.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec

from rules.schema.formulas import Formula, Spec, TextTemplate
from rules.schema.outline import earlier_keys
from rules.schema.steps import LookupStep, Step, all_steps


class Check(Spec, frozen=True):
    """A rule that an item or an action must meet, and what to say when it does not."""

    that: Formula  # what must hold
    message: TextTemplate


class Phrase(Spec, frozen=True):
    """A piece of text with values in it, shown only while `when` holds."""

    text: TextTemplate
    when: Formula | None = None


FieldType = Literal[
    "integer",
    "number",  # may be a fraction
    "numbers",  # several whole numbers
    "flag",  # yes or no
    "text",  # one line
    "notes",  # several lines
    "dice",  # a roll, such as 2d6
    "choice",  # one of the field's `choices`
    "character",  # somebody else, or nobody
    "list",  # of items that have fields of their own, such as weapons
    # Only for a parameter, which picks from the list that its `of` names:
    "item",  # one item
    "items",  # several
    "preset",  # one item, or one of the list's presets
]


class Field(Spec, frozen=True):
    """A value on a sheet or an item, a house rule, or a parameter of an action.

    Formulas read it as @ and its key.
    """

    label: str
    type: FieldType = "integer"
    help: str = ""  # a sentence that explains it to the GM
    default: Any = None  # its value until one is stored; without this, its type's empty value
    formula: Formula | None = None  # makes it derived: worked out, unless typed over
    start: Formula | None = None  # an input follows this until it is first changed
    min: Formula | None = None  # the least that it may be
    max: Formula | None = None  # the most that it may be
    show: Formula | None = None  # it is shown only while this holds
    choices: list[str] = []  # what a field of type "choice" can be
    # How a whole number with a `max` is drawn, if not as a figure.
    style: Literal["", "clock", "boxes"] = ""
    quiet: bool = False  # the log does not list an action's change to it
    words: dict[str, str] = {}  # by value, a word to show beside it
    was: str | list[str] = ""  # its key or keys before it was renamed
    choices_were: dict[str, str | list[str]] = {}  # the earlier names of renamed choices
    # For a list:
    fields: dict[str, Field] = {}  # the fields of each item, one of them "name"
    presets: list[dict[str, Any]] = []  # ready-made items, each as its values
    checks: list[Check] = []  # rules that each item must meet
    held: str = ""  # the flag that one item at a time has, as a weapon in hand does
    carried: bool = False  # its items can change hands
    stacks: str = ""  # the field that counts like items, which are then added and taken by it
    summary: list[Phrase] = []  # what is written of an item beside its name
    # For a parameter that picks from a list:
    of: str = ""  # the key of one of the actor's, or "shared." and the key of a shared one
    where: Formula | None = None  # only items for which this holds are offered
    prefer: Formula | None = None  # items for which this holds come first
    optional: bool = False  # with no item picked, its default stands in without an objection
    # For a preset that is picked from a tree:
    shelf: str = ""  # the field of an item that holds its heading
    under: str = ""  # the field of an item that names its parent item

    @property
    def picks_shared(self) -> bool:
        """Whether it is a parameter that picks from a list of the shared sheet."""
        return self.of.startswith("shared.")

    @property
    def list_key(self) -> str:
        """The key of the list that a parameter picks from, on whichever sheet that is."""
        return self.of.removeprefix("shared.")


class Budget(Spec, frozen=True):
    """Points that a hero is built from. Spending too many is marked on the sheet.

    Formulas read what is left as @ and its key. Monsters are not held to budgets.
    """

    label: str
    spent: Formula
    limit: Formula
    when: Formula | None = None  # it binds only the heroes for whom this holds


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


class Section(Spec, frozen=True):
    """One block of the character sheet: a `[[sheet]]` of the file."""

    tab: str = "Sheet"  # the tab that it is on
    title: str = ""
    # What it shows: fields as rows or as tiles, the conditions, or actions.
    style: Literal["rows", "tiles", "conditions", "actions"] = "rows"
    fields: list[str] = []  # the keys of the fields that it shows
    columns: Annotated[int, msgspec.Meta(ge=1, le=8)] = 3  # of tiles or action buttons
    budgets: list[str] = []  # the keys of the budgets that it shows
    rolls: str = ""  # the action that a click on one of its values or items rolls
    group: str = ""  # the group of actions that it offers


class Table(Spec, frozen=True):
    """A table that is rolled on or looked up by a number, such as one of wounds.

    Each row has a `name` and any other values. It covers the numbers above the row before, as far
    as its own `upto`, which may be a formula of the action; the last row covers all the rest.
    """

    rows: Annotated[list[dict[str, bool | int | float | str]], msgspec.Meta(min_length=1)]


class Area(Spec, frozen=True):
    """Who else takes part in an action: those around the target, or else around the actor.

    Steps read them as @others, and with the target as @targets. With no radius, they are only
    those in an area that the GM draws.
    """

    radius: Formula | None = None  # in the game's unit
    party: bool = False  # they are the party's heroes, wherever those are
    where: Formula | None = None  # only those on whose sheet this holds
    struck: bool = True  # false for bystanders, who only may be touched by it
    through_walls: bool = False  # as a sound or a scent goes
    the_dead: bool = False  # the dead and things are in it too


class ActionSpec(Spec, frozen=True):
    """Something that a character can do, such as an attack: an `[actions.KEY]` of the file."""

    label: str  # its name in menus and on buttons
    title: TextTemplate | None = None  # its heading in the log: "{@actor} attacks {@target}"
    steps: list[Step] = []  # what it does; none if a shipped game's Python does it
    # Whether it is done to someone; with "self", to the actor unless another is picked.
    target: Literal["none", "optional", "self", "required"] = "none"
    target_label: str = "target"  # what the action card calls the target
    help: str = ""  # a sentence that explains it to the GM
    offered: bool = True  # false for those that only the turn order starts
    when: Formula | None = None  # it is offered only to characters for whom this holds
    params: dict[str, Field] = {}  # what is filled in on the action card, such as the weapon
    modifier: bool = True  # whether it has a use for the one-off modifier
    secret: bool = False  # the players are not told of it
    group: str = ""  # actions with a group are offered apart, and not on tokens
    readies: bool = False  # the lab does it when that allows an attack, as with reloading
    stays_open: bool = False  # its card stays open, as it is often done several times running
    area: Area | None = None
    through_walls: bool = False  # no wall between it and its target matters, as with a shout
    at_door: bool = False  # it is done to the door in reach, which it reads as @door
    suits: Formula | None = None  # the targets for which it is the first one offered
    prefer: Formula | None = None  # it comes first among equals, until the GM picks another
    requires: list[Check] = []  # what must hold for it to be done without an objection
    let: dict[str, Formula] = {}  # values worked out beforehand, for all its formulas to read
    notes: list[Phrase] = []  # what its card says before the roll
    costs: dict[str, Formula] = {}  # what it uses of each of `Turns.allowance`
    success: Formula | None = None  # whether it succeeded, from what the steps have named
    success_label: str = "Success"  # what success is called, such as "Hit"
    bands: list[str] = []  # the results whose chances are shown one by one

    @property
    def has_chance(self) -> bool:
        """Whether it has a chance of success to show. Steps with no `success` cannot fail."""
        return bool(self.success_label and (self.success or not self.steps))

    def params_for(self, key: str, item: str = "") -> dict[str, Any]:
        """Return the parameters that point this action at a field, or at an item of that list."""
        params: dict[str, Any] = {}
        choosing_field = [name for name, param in self.params.items() if key in param.choices]
        if choosing_field:
            params[choosing_field[0]] = key
        picking_item = [name for name, param in self.params.items() if param.of == key]
        if picking_item:
            params[picking_item[0]] = item
        return params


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


class Sense(Spec, frozen=True):
    """Something that the players see of others while a hero has a gift, such as a keen nose."""

    viewer: Formula  # holds for a hero who has the gift
    of: Formula  # holds for those who can be sensed
    text: TextTemplate  # what the players see on each of those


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


FEET = ("ft", "ft.", "feet", "foot")  # the units in which a cell is 5, unless the game says
NO_TURNS = Turns(numbered=False)  # those of a game whose file has none


class SharedSheet(Spec, frozen=True):
    """The one sheet that belongs to the whole campaign, such as a crew's. Actions read @shared."""

    name: str = "Campaign"
    secret: bool = False  # the players are not told its numbers
    fields: dict[str, Field] = {}


class CreationStep(Spec, frozen=True):
    """One thing to do in making a hero, shown on the sheet until it is done."""

    field: str  # the key of the field that it is about
    text: str  # what the sheet asks for
    done: Formula | None = None  # without this, it is done once its field is filled in
    action: str = ""  # an action that fills the field in


class ReadyMade(Spec, frozen=True):
    """A hero or a monster that comes with the game."""

    name: str
    role: Literal["hero", "monster"]
    # Without one, it follows from the role.
    side: Literal["party", "enemy", "neutral"] | None = None
    values: dict[str, Any] = {}  # by field; an item of a list starts from the preset of its name


ThemeName = Literal["parchment", "modern", "horror", "plain"]


class System(Spec, frozen=True):
    """A whole system file: the rules of one game, as data."""

    id: str  # names the game in campaigns and on the command line
    name: str  # names it for people
    fields: dict[str, Field]  # what each character has; "hp" and "max_hp" are its hit points
    sheet: list[Section]  # how the character sheet is laid out
    turns: Turns = NO_TURNS
    shared: SharedSheet = SharedSheet()
    based_on: str = ""  # the shipped game whose built-in rules play its actions without steps
    about: str = ""  # a line that describes the game
    theme: ThemeName = "plain"  # the look of the players' screen, unless the GM picks another
    unit: str = ""  # of length; without one, the game counts cells
    cell: Annotated[float, msgspec.Meta(gt=0, le=10**6)] | None = (
        None  # a new scene's, in that unit
    )
    # The actions that all damage and all healing go through. Each is played by whoever takes it,
    # and has the parameter `amount`.
    damage: str = ""
    healing: str = ""
    house_rules: dict[str, Field] = {}  # settings for a whole campaign, read as @rule.KEY
    tables: dict[str, Table] = {}  # read as @table.KEY
    budgets: dict[str, Budget] = {}
    conditions: dict[str, Condition] = {}
    actions: dict[str, ActionSpec] = {}
    senses: list[Sense] = []
    resources: list[Phrase] = []  # shown under each hero in the players' window
    # Shown beside each one's hit points in the turn order. Without it, a field so named is.
    defences: list[Phrase] | None = None
    ammunition: Formula | None = None  # all that a character has, for the lab to count
    creation: list[CreationStep] = []  # the steps of making a hero
    ready_made: list[ReadyMade] = []

    def bands_of(self, action: ActionSpec) -> list[str]:
        """Return the names of the action's results whose chances are shown one by one."""
        if action.bands:
            return action.bands
        names = []
        for step in all_steps(action.steps):
            if isinstance(step, LookupStep) and step.bands and step.table:
                names += [str(row.get("name", "")) for row in self.tables[step.table].rows]
        return names

    @property
    def has_hit_points(self) -> bool:
        return "hp" in self.fields

    @property
    def takes_damage(self) -> bool:
        """Whether the GM can deal damage or heal by hand."""
        return bool(self.has_hit_points or self.damage or self.healing)

    @property
    def character_fields(self) -> list[str]:
        """The keys of the fields that name a character, on any sheet or item."""
        on_sheets = [*self.fields.items(), *self.shared.fields.items()]
        on_items = [each for _, field in on_sheets for each in field.fields.items()]
        return [key for key, field in (*on_sheets, *on_items) if field.type == "character"]

    @property
    def lists(self) -> dict[str, Field]:
        """The lists that a parameter can pick from, by what its `of` calls them."""
        shared = {f"shared.{key}": field for key, field in self.shared.fields.items()}
        return {key: field for key, field in (self.fields | shared).items() if field.type == "list"}

    @property
    def has_turns(self) -> bool:
        return self.turns is not NO_TURNS

    @property
    def cell_length(self) -> float:
        """The length of a new scene's cell: in the game's unit, or 1 if it counts cells."""
        if not self.unit:
            return 1
        return self.cell or (5 if self.unit.casefold() in FEET else 1)

    def choice_label(self, choice: str) -> str:
        """Return a choice as it is shown: by the label of a field or condition that it names."""
        named = self.fields.get(choice) or self.conditions.get(choice)
        return named.label if named else choice.replace("_", " ").capitalize()

    def condition_name(self, text: str) -> str:
        """Return the key of the game's condition that the text names, or else the text."""
        plain = text.strip().casefold()
        for key, condition in self.conditions.items():
            if plain in (key, condition.label.casefold()):
                return key
        renamed = (key for key, each in self.conditions.items() if plain in earlier_keys(each.was))
        return next(renamed, text.strip())

    def condition(self, name: str) -> Condition:
        """Return the game's condition of that key, or one with that label and no effect."""
        return self.conditions.get(name) or Condition(label=name)
