"""Pictures that lie on a map in their own shape, and what the players remember of them."""

from __future__ import annotations

from vtt.geometry.pose import TIERS, Pose, Tier
from vtt.records.base import FileKey, OnScene
from vtt.records.characters import Side

Appearance = tuple[int, float, str, Pose]


class Laid(OnScene, frozen=True):
    """A picture and how it lies, which a cutout has in common with a memory of it."""

    name: str  # the players are not told it
    picture: FileKey
    silhouette: bytes  # packed by `vtt.geometry.silhouettes`
    pose: Pose
    tier: Tier
    order: float  # within its tier, the highest is on top

    @property
    def appearance(self) -> Appearance:
        """All that decides how it looks. Sorted by this, pictures are in the order to draw them."""
        return TIERS.index(self.tier), self.order, self.picture, self.pose


class Cutout(Laid, frozen=True):
    """A picture on a map, such as a table, a rug or a roof."""

    hidden: bool = False
    locked: bool = False


class CutoutMemory(Laid, frozen=True):
    """A cutout as the players last saw it. It names none, since that may have changed or gone."""

    affects_sight = False

    seen: bytes = b""  # the ground on which they saw it, packed by `Block`; empty for all of it


class PropMemory(OnScene, frozen=True):
    """The token of a thing, such as a chest, as the players last saw it."""

    affects_sight = False

    name: str  # the players are not told it
    x: float
    y: float
    size: float
    facing: float | None
    side: Side
    icon: str
    color: str
    picture: FileKey | None
    figure: FileKey | None
