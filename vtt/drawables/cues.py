"""The effects that the players' screen is asked to play. Places are in the scene's pixels."""

from dataclasses import dataclass
from typing import Literal

from vtt.drawables.values import CharacterView
from vtt.geometry.grid import Point

CueKind = Literal[
    "swing",  # a blow from `source` at a neighbour
    "shot",  # a blow from further off
    "link",  # anything else that is done to another
    "burst",  # an area
    "shape",  # the ground that an area covers
    "hurt",
    "critical",
    "healed",
    "miss",
    "success",
    "failure",
    "death",
    "door opens",  # it stands between `source` and `at`
    "door shuts",
    "banner",
]
# What has a default sound. Campaigns save these values.
CueSound = Literal["dice", "hit", "miss", "door opens", "door shuts"]
_STROKES = {"swing", "shot", "burst", "shape"}


@dataclass(frozen=True)
class Vitals:
    """How the players saw someone stand at one moment."""

    look: CharacterView
    hit_points: str  # those that are left, if the players are shown them


@dataclass(frozen=True)
class Cue:
    """One effect."""

    kind: CueKind
    at: Point = (0, 0)
    radius: float = 0  # of the token or the area
    source: Point = (0, 0)
    outline: tuple[Point, ...] = ()  # of a shape
    text: str = ""
    heading: str = ""  # over a banner's text
    earlier: tuple[Vitals, ...] = ()  # what the screen goes on showing until this lands
    silent: bool = False  # it is of a correction, and was heard the first time


Beat = tuple[Cue, ...]  # those of one action, which play together


def sound_of(beat: Beat) -> CueSound | None:
    """Return the sound of a beat, if it has one.

    Harm is heard only with the stroke that dealt it. So a blow from hiding, or one rolled in
    secret, is as silent as a number that the GM has typed.
    """
    kinds = {cue.kind for cue in beat if not cue.silent}
    if "door shuts" in kinds:
        return "door shuts"
    if "door opens" in kinds:
        return "door opens"
    is_blow = bool(kinds & {"swing", "shot"})
    if kinds & _STROKES and (kinds & {"hurt", "critical"} or (is_blow and "success" in kinds)):
        return "hit"
    return "miss" if is_blow and "miss" in kinds else None
