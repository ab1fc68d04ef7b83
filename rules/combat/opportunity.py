"""Something that a fighter may do although it is not its turn, or has no action left."""

from typing import Literal

import msgspec

from rules.schema.actions import OccasionKind


class Opportunity(msgspec.Struct, frozen=True):
    """One action, with one item, that an occasion has opened to a fighter. Play does not wait."""

    on: OccasionKind | Literal["unmade"]  # that is a blow which is paid for, and found no target
    who: int
    action: str
    item: str = ""  # the name of what it is done with
    about: int | None = None  # who left, struck, or ended a turn
    at: tuple[float, float] | None = None  # where one who left was last in reach
    lasts: bool = False  # it is still open in the next turn
    # What the fighter had left to spend, if it has all come back since. It is paid from that.
    had: dict[str, int] | None = None

    @property
    def occasion(self) -> tuple[str, int, int | None]:
        """What it has in common with its alternatives, of which only one can be taken."""
        return self.on, self.who, self.about
