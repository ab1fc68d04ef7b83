"""What holds for a whole campaign."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from rules.schema.system import ThemeName
from vtt.records.base import Record

EnemyHealth = Literal["rules", "word", "bar", "numbers"]
RealDice = Literal["nobody", "heroes", "everyone"]


class Favourite(msgspec.Struct, frozen=True):
    """A roll that is saved under a name in the dice tray."""

    name: str
    roll: str


class OwnCondition(msgspec.Struct, frozen=True):
    """A condition that the GM made up, as it was last given."""

    name: str
    icon: str
    public: bool = False


class Settings(Record, frozen=True):
    """What holds for the whole campaign, which has exactly one of these."""

    name: str
    system: str
    system_text: str | None = None  # a game that is not shipped travels with its campaign
    house_rules: dict[str, Any] = {}
    clock: int = 0  # seconds
    real_dice: RealDice = "nobody"
    favourites: tuple[Favourite, ...] = ()
    enemy_health: EnemyHealth = "rules"
    wait: int = 0  # seconds that are still to pass, while the clock has stopped for the GM
    turns_from: int = 0  # when the last fight ended; turns outside a fight count from then
    shared: dict[str, Any] = {}  # what was entered on the campaign's own sheet
    theme: ThemeName | None = None  # of the players' screen, if not the game's own
    own_conditions: tuple[OwnCondition, ...] = ()  # the latest first
