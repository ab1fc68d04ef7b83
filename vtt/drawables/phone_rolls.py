"""What a phone is told about rolling. No type here has a field for a secret."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class RollRef:
    """Names a die or an action on a hero's sheet. The page's `openRoll` takes it as it is."""

    action: str
    params: dict[str, Any] = field(default_factory=dict)  # as an `ActionCall` has them
