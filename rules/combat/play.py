"""How a side that nobody steers is played."""

from dataclasses import dataclass
from typing import Literal

from rules.errors import Refusal

Style = Literal["sensible", "plain"]
STYLES: dict[Style, str] = {"sensible": "Sensibly", "plain": "Nearest enemy, plain attack"}


@dataclass(frozen=True)
class Play:
    """A side's way of choosing what to do, and when it gives up."""

    style: Style = "sensible"
    flees_at: float | None = None  # the share of its fighters whose loss makes it run

    def __post_init__(self) -> None:
        if self.flees_at is not None and not 0 < self.flees_at <= 1:
            raise Refusal("A side flees at a share of losses above 0%, and up to 100%.")

    def flees(self, lost: int, fighters: int) -> bool:
        """Return whether a side of that many fighters runs, once it has lost that many."""
        return self.flees_at is not None and lost > 0 and lost / fighters >= self.flees_at - 1e-9


SENSIBLE = Play()
PLAIN = Play("plain")
