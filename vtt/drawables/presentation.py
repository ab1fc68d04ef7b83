"""How the GM has set the players' picture: its scene, camera and overlays. It is saved."""

from typing import Literal, get_args

import msgspec

CameraMode = Literal["action", "shown", "map", "follow", "mirror", "held"]
Edge = Literal["bottom", "left", "top", "right"]  # each a quarter turn on
SIDES: tuple[Edge, ...] = get_args(Edge)


class Shot(msgspec.Struct, frozen=True):
    """Where a camera looks: its centre and its width, in the scene's pixels."""

    x: float
    y: float
    width: float


class PresentationSettings(msgspec.Struct, frozen=True):
    """How the GM has set the players' window."""

    scene_id: int | None = None
    camera: CameraMode = "action"
    frame: Shot | None = None
    locked: bool = False
    true_scale: bool = False
    figures: bool = False  # real ones stand for the heroes
    touch: bool = False  # the players may move their heroes and ping
    reduced_motion: bool = False  # nothing travels: tokens, camera, scenes and effects all cut
    sides: dict[str, Edge | None] = {}  # of the table, for each overlay; None is off
    exhibit: int | None = None  # a handout, a note, or a character for its portrait
    words: str = ""  # the note's, as it was when shown: they must not watch it being written
    page: int = 0  # of those words
    interval: int | None = None  # a handout
    held_frames: dict[int, Shot] = {}  # by scene, how the GM had framed it when it was left

    def side_of(self, overlay: str) -> Edge | None:
        """Return the side that an overlay faces. The shared sheet is off until it is put on."""
        return self.sides.get(overlay, None if overlay == "shared" else "bottom")
