"""A hero's sheet as its phone shows it. No type here has a field for a secret."""

from dataclasses import dataclass

from vtt.drawables.phones.rolls import RollRef
from vtt.drawables.served import ServedFile


@dataclass(frozen=True)
class Option:
    """One of the choices of a field."""

    key: str
    label: str


@dataclass(frozen=True)
class Gauge:
    """A number that is drawn or counted, with its limits."""

    now: float
    least: float | None
    most: float | None
    style: str  # "clock", "boxes", or "" for a figure


@dataclass(frozen=True)
class ShownValue:
    """A single value of a sheet or of an item."""

    key: str
    label: str
    type: str  # the field's
    text: str
    word: str = ""  # beside the text
    help: tuple[str, ...] = ()
    gauge: Gauge | None = None
    roll: RollRef | None = None
    by_player: bool = False  # the player may change it
    options: tuple[Option, ...] = ()  # of a choice that the player may change
    is_set: bool = False  # of a flag
    is_altered: bool = False  # by a condition


@dataclass(frozen=True)
class ItemRef:
    """Names an item, so that a request can be declined if it has moved."""

    list: str
    place: int
    name: str  # or the start of a long one


@dataclass(frozen=True)
class ShownItem:
    ref: ItemRef
    name: str
    summary: str
    values: tuple[ShownValue, ...]  # its clocks and boxes, and what the player may change
    details: tuple[tuple[str, str], ...]  # the labels and texts of its other fields
    in_hand: bool | None  # None if the player cannot take it in hand
    roll: RollRef | None


@dataclass(frozen=True)
class Preset:
    name: str
    shelf: str


@dataclass(frozen=True)
class ShownList:
    key: str
    label: str
    help: str
    items: tuple[ShownItem, ...]
    by_player: bool  # the player may add and remove items
    presets: tuple[Preset, ...]
    stacks: str  # the key of the value that counts an item


@dataclass(frozen=True)
class ShownParagraph:
    name: str
    text: str
    roll: RollRef | None = None


@dataclass(frozen=True)
class ShownAction:
    label: str
    roll: RollRef


@dataclass(frozen=True)
class Block:
    """One section of the sheet."""

    tab: str
    title: str
    as_tiles: bool = False
    budgets: tuple[str, ...] = ()
    values: tuple[ShownValue, ...] = ()
    lists: tuple[ShownList, ...] = ()
    paragraphs: tuple[ShownParagraph, ...] = ()
    actions: tuple[ShownAction, ...] = ()


@dataclass(frozen=True)
class ShownCondition:
    label: str
    note: str
    rounds: int | None


@dataclass(frozen=True)
class Harm:
    """How the player takes damage or healing."""

    heals: bool
    params: tuple[ShownValue, ...]  # choices and flags that go with the amount


@dataclass(frozen=True)
class PhoneSheet:
    portrait: ServedFile | None
    notes: tuple[str, ...]  # such as that a level is due
    hit_points: ShownValue | None
    harms: tuple[Harm, ...]
    resources: tuple[ShownValue, ...]
    conditions: tuple[ShownCondition, ...]
    first_tab: str  # which begins with all of the above
    blocks: tuple[Block, ...]
