"""How loud, and how muffled, the party hears the sounds that are placed on a map."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import Voice, gain_of
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats
from vtt.records.placed_sounds import PlacedSound
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.secrecy.listeners import listeners
from vtt.secrecy.visibility import in_view
from vtt.sight.acoustics import hindrances_from, sound_barriers
from vtt.sight.walls import DOORS
from vtt.views.walls import watched_doors

_MUFFLING_SCALE = 8  # cells of hindrance that leave 1/e of a sound's clarity
_HALVING = 10  # cells of hindrance that halve its volume
_FAINTEST = 0.004  # a volume that is not worth decoding
_MOST_VOICES = 8
_FADE = 1.0  # seconds


_Listening = tuple[Point, frozenset[int]]  # from where, and with which doors open


@dataclass(frozen=True, order=True)
class Heard:
    """A placed sound as it reaches whoever hears it best."""

    share: float = 0  # of its own volume
    muffling: float = 0


class Hearing:
    """Works out what the party hears of a scene's sounds, and keeps what that took.

    A door counts as the players last saw it, and as shut until they have. So one that is opened
    out of their sight changes nothing that they hear.
    """

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._seen_open = defaultdict[int, frozenset[int]](frozenset)  # walls' ids, by scene

    def voices(self, scene_id: int) -> tuple[Voice, ...]:
        """Return the voices of the scene that the players are watching, and note its doors.

        Of several sounds with one file the loudest is heard, so a row of them is one river.
        """
        campaign = self._campaign
        placed = campaign.find(PlacedSound, scene_id=scene_id)
        if not placed:
            self._seen_open.pop(scene_id, None)  # doors go unnoted now, so it would grow stale
            return ()
        scene = campaign.get(Scene, scene_id)
        opened = self._seen_open[scene.id] = self._open_doors(scene)
        voices = [
            Voice(
                id=f"placed {sound.file}",
                file=sound.file,
                kind="ambience",
                volume=round(gain_of(each.volume) * heard.share, 4),
                muffling=round(heard.muffling, 3),
                fade=_FADE,
            )
            for each, heard in self._heard(scene, placed, opened).items()
            if (sound := campaign.maybe(Sound, each.sound_id))
        ]
        loudest: dict[str, Voice] = {}
        for voice in sorted(voices, key=lambda each: (-each.volume, each.muffling, each.file)):
            if voice.volume >= _FAINTEST:
                loudest.setdefault(voice.file, voice)
        return tuple(loudest.values())[:_MOST_VOICES]

    def forecast(self, scene: Scene) -> dict[int, Heard]:
        """Return, by id, how each sound of any scene would be heard if that were shown.

        With nobody there to listen, it is empty.
        """
        placed = self._campaign.find(PlacedSound, scene_id=scene.id)
        if not (placed and listeners(self._campaign, scene)):
            return {}
        heard = self._heard(scene, placed, self._open_doors(scene))
        return {each.id: heard.get(each, Heard()) for each in placed}

    def _open_doors(self, scene: Scene) -> frozenset[int]:
        """Return the ids of the walls that the players take to be open doors."""
        walls = self._campaign.sight(scene.id).walls
        before = self._seen_open[scene.id]
        doors = np.flatnonzero(walls.of_kind(*DOORS)).tolist()
        doors = [each for each in doors if walls.walls[each].open or walls.walls[each].id in before]
        if not doors:
            return frozenset()
        sees = partial(in_view, self._campaign, scene.id)
        watched = watched_doors(walls.ends[doors], sees, scene.grid.cell)
        return frozenset(
            door.id
            for door, is_watched in zip((walls.walls[each] for each in doors), watched, strict=True)
            if (door.open if is_watched else door.id in before)
        )

    def _heard(
        self, scene: Scene, placed: tuple[PlacedSound, ...], opened: frozenset[int]
    ) -> dict[PlacedSound, Heard]:
        """Return the sounds that anyone hears. A listener who stands still costs nothing."""
        scene_sight = self._campaign.sight(scene.id)
        inputs = placed, scene_sight.walls
        kept = scene_sight.cached("heard", inputs, dict[_Listening, dict[PlacedSound, Heard]])
        wanted = [(token.eye, opened) for token in listeners(self._campaign, scene)]
        for gone in kept.keys() - wanted:
            del kept[gone]
        best: dict[PlacedSound, Heard] = {}
        for listening in wanted:
            if listening not in kept:
                kept[listening] = self._heard_at(scene, placed, *listening)
            for sound, heard in kept[listening].items():
                best[sound] = max(heard, best.get(sound, heard))
        return best

    def _heard_at(
        self, scene: Scene, placed: Iterable[PlacedSound], ear: Point, opened: frozenset[int]
    ) -> dict[PlacedSound, Heard]:
        near = [each for each in placed if each.on and math.dist(ear, each.at) < each.reach]
        hindrances = dict.fromkeys(near, 0.0)
        if muffled := [each for each in near if each.muffled]:
            barriers = self._barriers(scene, opened)
            found = hindrances_from(barriers, ear, [each.at for each in muffled], scene.grid.cell)
            hindrances.update(zip(muffled, found, strict=True))
        return {
            each: _heard_from(math.dist(ear, each.at) / each.reach, hindrance)
            for each, hindrance in hindrances.items()
        }

    def _barriers(self, scene: Scene, opened: frozenset[int]) -> Floats:
        scene_sight = self._campaign.sight(scene.id)
        walls = scene_sight.walls
        kept = scene_sight.cached("sound barriers", (walls,), dict[frozenset[int], Floats])
        if opened not in kept:
            kept.clear()
            is_open = np.array([wall.id in opened for wall in walls.walls], bool)
            kept[opened] = sound_barriers(walls, is_open)
        return kept[opened]


def _heard_from(distance: float, hindrance: float) -> Heard:
    """Return how a sound is heard from that share of its range away, past so much hindrance."""
    share = (1 - distance) ** 1.5 * 0.5 ** (hindrance / _HALVING)
    return Heard(share, 1 - math.exp(-hindrance / _MUFFLING_SCALE))
