"""Characters, their tokens, and the fight that they are in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from rules.combat.order import Order, Used
from rules.sheets.applied import Applied
from vtt.geometry.crop import Crop
from vtt.geometry.grid import Point
from vtt.records.base import FileKey, OnScene, Record
from vtt.records.experience import Foe

Side = Literal["party", "enemy", "neutral"]
MIN_SIZE = 0.25  # of a token, in cells
MAX_SIZE = 10
FARTHEST_SIGHT = 5000  # in cells, of eyes and of lights


class Lamp(msgspec.Struct, frozen=True):
    """A kind of light, such as a torch that a character carries. Its ranges are in cells."""

    bright: float
    dim: float
    color: str = "#ffffff"
    cone: float = 360
    flicker: bool | None = None  # None leaves that to its colour and cone


class Eyes(msgspec.Struct, frozen=True):
    """How far a character sees, in cells."""

    reach: float | None = None  # None for no limit
    dark: float = 0  # without any light


class Thing(msgspec.Struct, frozen=True):
    """What makes a token a prop or a marker, and no creature."""

    icon: str
    blocks: bool = False


CHEST = Thing("treasure-chest", blocks=True)


class Aura(msgspec.Struct, frozen=True):
    """A coloured area that is drawn round a token."""

    cells: float
    color: str
    secret: bool = False


class Character(Record, frozen=True):
    """A hero, monster or prop, with the values of its sheet.

    Heroes and monsters are in the library. A copy is one token's own character.
    """

    name: str
    role: Literal["hero", "monster", "copy"]
    side: Side
    inputs: dict[str, Any] = {}  # what was entered on its sheet; totals are derived
    conditions: tuple[Applied, ...] = ()
    picture: FileKey | None = None
    eyes: Eyes = Eyes()
    lamp: Lamp | None = None
    alias: str = ""  # what the players call it, if not its name
    met: bool = False  # the players have seen this copy, so its number is settled
    size: float = 1.0  # of its next token
    thing: Thing | None = None
    horde: int | None = None  # shared by those who take their turn together
    idle_turn: Used | None = None  # outside a fight; its `round` is when that turn began
    original: FileKey | None = None  # the whole portrait, from which `picture` is cut
    crop: Crop | None = None  # where it is cut
    color: str = ""  # of its rim, if one was chosen
    figure: FileKey | None = None  # its token seen from above, facing down, in place of a disc

    @property
    def whole_picture(self) -> str | None:
        """The key of all that there is of its portrait."""
        return self.original or self.picture


def is_token_copy(record: Record) -> bool:
    """Return whether a record is one token's own character, and so not in the library."""
    return isinstance(record, Character) and record.role == "copy"


def usual_side(role: str) -> Side:
    """Return the side that a new character of that role is on."""
    return "party" if role == "hero" else "enemy"


class Token(OnScene, frozen=True, cache_hash=True):
    """A character's figure on a scene."""

    character_id: int
    x: float  # its centre
    y: float
    size: float = 1.0
    hidden: bool = False
    facing: float = 0  # degrees, clockwise from the right
    lean: Point = (0.0, 0.0)  # its eye's offset from a wall under it, to the side it came from
    way: tuple[Point, ...] = ()  # the corners that its last move went round
    pointing: bool = False  # its facing is drawn
    elevation: float = 0  # in the scene's unit
    locked: bool = False
    aura: Aura | None = None
    leads_to: int | None = None  # of stairs and the like: the far end's token, which may be gone

    @property
    def eye(self) -> Point:
        """The point that it sees from."""
        return self.x + self.lean[0], self.y + self.lean[1]

    @property
    def at(self) -> Point:
        return self.x, self.y


def shown_facing(token: Token, character: Character) -> float | None:
    """Return the way that a token faces, if that is drawn."""
    return token.facing if token.pointing or character.figure else None


class Fight(Record, frozen=True):
    """A fight under way, with its order of turns. It goes wherever its members go."""

    scene_ids: tuple[int, ...]  # where it began, and then each to which it has spread
    turns: Order
    fought: tuple[int, ...] = ()  # also those who have left: the fight's end concerns them too
    removed: tuple[Foe, ...] = ()  # those of them whose tokens were deleted, for its experience

    def spread_to(self, scene_ids: Iterable[int]) -> Fight:
        """Return the fight as it is on those scenes too."""
        every = tuple(dict.fromkeys([*self.scene_ids, *scene_ids]))
        return msgspec.structs.replace(self, scene_ids=every)
