"""A whole system file, and those of its tables that have no module of their own.

Each field of a `Spec` is a key of the file, so none can be renamed. The pages in
resources/reference describe the same keys for those who write games, and a test fails for one that
they lack.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec

from rules.schema.actions import ActionSpec
from rules.schema.between_fights import Coin, Experience, Rest
from rules.schema.conditions import Condition
from rules.schema.fields import Budget, Field, Phrase
from rules.schema.formulas import Formula, Spec, TextTemplate
from rules.schema.imports import Imports
from rules.schema.outline import earlier_keys
from rules.schema.steps import LookupStep, all_steps
from rules.schema.turns import NO_TURNS, Turns


class TextLine(Spec, frozen=True):
    """A paragraph of a block of text, shown while `when` holds and it is not empty."""

    text: TextTemplate
    label: str = ""  # it stands before the text, in bold
    when: Formula | None = None


class Section(Spec, frozen=True):
    """One block of the character sheet: a `[[sheet]]` of the file."""

    tab: str = "Sheet"  # the tab that it is on
    title: str = ""
    # What it shows: fields as rows, as tiles or as text to read, the conditions, or actions.
    style: Literal["rows", "tiles", "text", "conditions", "actions"] = "rows"
    fields: list[str] = []  # the keys of the fields that it shows
    lines: list[TextLine] = []  # of a block of text, before its fields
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


class Sense(Spec, frozen=True):
    """Something that the players see of others while a hero has a gift, such as a keen nose."""

    viewer: Formula  # holds for a hero who has the gift
    of: Formula  # holds for those who can be sensed
    text: TextTemplate  # what the players see on each of those


FEET = ("ft", "ft.", "feet", "foot")  # the units in which a cell is 5, unless the game says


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


class TokenIcon(Spec, frozen=True):
    """An icon for the tokens of enemies that have no portrait."""

    icon: str  # a Material Design icon's name
    when: Formula | None = None


class TokenLooks(Spec, frozen=True):
    """What a character's token takes from its sheet. Lengths are in the game's unit."""

    size: Formula | None = None  # in cells
    dark_vision: Formula | None = None
    bright_light: Formula | None = None
    dim_light: Formula | None = None  # from the token, and not from where the bright light ends
    icons: list[TokenIcon] = []  # the first that holds; with none, a skull

    @property
    def is_empty(self) -> bool:
        return not (self.size or self.dark_vision or self.bright_light or self.dim_light)


class LibraryListing(Spec, frozen=True):
    """How the Library shows and finds the game's characters."""

    summary: list[Phrase] = []  # shown with each name
    filters: list[str] = []  # the fields that its menu offers first, and that plain words search
    short_names: dict[str, str] = {}  # what may be typed in place of a field's key


class Paper(Spec, frozen=True):
    """What the program knows of a hero whose player keeps the sheet on paper, and calls totals."""

    flag: str  # the key of the field that says so of a character
    fields: list[str] = []  # the keys of those that such a hero is made from, besides a name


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
    trap: str = ""  # the action that a new trap runs, played by whoever sets it off
    house_rules: dict[str, Field] = {}  # settings for a whole campaign, read as @rule.KEY
    tables: dict[str, Table] = {}  # read as @table.KEY
    budgets: dict[str, Budget] = {}
    conditions: dict[str, Condition] = {}
    actions: dict[str, ActionSpec] = {}
    rests: dict[str, Rest] = {}
    coins: dict[str, Coin] = {}  # by the key of the field that counts them
    experience: Experience | None = None
    senses: list[Sense] = []
    resources: list[Phrase] = []  # shown under each hero in the players' window
    # Shown beside each one's hit points in the turn order. Without it, a field so named is.
    defences: list[Phrase] | None = None
    ammunition: Formula | None = None  # all that a character has, for the lab to count
    creation: list[CreationStep] = []  # the steps of making a hero
    ready_made: list[ReadyMade] = []
    paper: Paper | None = None
    token: TokenLooks = TokenLooks()
    library: LibraryListing = LibraryListing()
    imports: Imports = Imports()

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
    def offered_actions(self) -> dict[str, ActionSpec]:
        """The actions that a GM can choose, by key."""
        return {key: action for key, action in self.actions.items() if action.offered}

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
