"""What can stand between an actor and a target, and what each kind stops."""

from typing import Literal

import msgspec

# Campaigns save these values. "fence" also stands for a corner that only a shot gets round.
Barrier = Literal["", "fence", "window", "door", "wall", "floor"]

STOP_SHOTS: tuple[Barrier, ...] = ("door", "wall", "floor")
STOP_BLASTS: tuple[Barrier, ...] = ("window", *STOP_SHOTS)
# What cannot be done from this many cells away is done by hand, and any barrier stops it.
BEYOND_REACH = 3

BARRIER_NAMES: dict[Barrier, str] = {
    "fence": "A fence or a corner",
    "window": "A window",
    "door": "A shut door",
    "wall": "A wall",
    "floor": "A floor or a ceiling",
}


class DoorState(msgspec.Struct, frozen=True):
    """What an action knows of the door in its actor's reach."""

    open: bool = False
    locked: bool = False
    barricade: int = 0
