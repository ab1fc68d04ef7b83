"""What a phone is told about rolling. No type here has a field for a secret."""

from dataclasses import dataclass, field
from typing import Any, Literal

from vtt.drawables.dice import ThrowView
from vtt.drawables.players import Tone


@dataclass(frozen=True)
class RollRef:
    """Names a die or an action on a hero's sheet. The page's `openRoll` takes it as it is."""

    action: str
    params: dict[str, Any] = field(default_factory=dict)  # as an `ActionCall` has them


@dataclass(frozen=True)
class RollTarget:
    """Someone at whom an action can be aimed."""

    key: str  # made of their public name and where they are shown
    name: str
    side: str
    distance: str = ""
    note: str = ""
    out: bool = False


@dataclass(frozen=True)
class RollOption:
    value: str
    label: str


@dataclass(frozen=True)
class RollParam:
    """A parameter that a player may set. Its value is text, or for "several" a list of texts."""

    key: str
    label: str
    control: Literal["one", "several", "flag", "number", "text"]
    value: str | tuple[str, ...]
    options: tuple[RollOption, ...] = ()
    is_main: bool = False  # the others are folded away


@dataclass(frozen=True)
class RollForm:
    """An action as a player has filled it in so far."""

    title: str
    help: str = ""
    target_label: str = ""  # none if it takes no target
    targets: tuple[RollTarget, ...] = ()
    target: str = ""  # the key of the one who is picked
    needs_target: bool = False
    params: tuple[RollParam, ...] = ()
    chance: str = ""
    objections: tuple[str, ...] = ()


@dataclass(frozen=True)
class PhoneQuestion:
    """What a player is asked for: faces, a total from paper, or one of some options."""

    number: int  # counts only the questions that this hero has been shown
    title: str
    words: str
    asks: Literal["faces", "total", "option"]
    dice: tuple[int, ...] = ()  # the sides of each, 0 for a Fudge die
    naturals: tuple[int, ...] = ()  # the faces that can be called with a total
    options: tuple[str, ...] = ()
    can_drop: bool = False


@dataclass(frozen=True)
class PhoneOffer:
    """What a player may still do about a roll, such as spend luck."""

    number: int  # counts only the offers that this hero has been shown
    title: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class PhoneResult:
    """What came of the latest roll that a player has had a hand in."""

    number: int  # counts only this hero's results
    title: str
    verdict: str = ""
    tone: Tone = "plain"
    throws: tuple[ThrowView, ...] = ()
    lines: tuple[str, ...] = ()
