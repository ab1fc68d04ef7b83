"""What a phone is told of whose it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PhoneOwner:
    """The hero whose phone it is."""

    name: str
    color: str
    health: float | None  # 0 to 1
    hit_points: str
