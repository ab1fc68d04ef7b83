"""How loud, and how muffled, the party hears the sounds that are placed on a map."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import Voice
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats
from vtt.records.placed_sounds import PlacedSound
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.secrecy.listeners import listeners
from vtt.secrecy.visibility import in_view
from vtt.sight.acoustics import Earshot, sound_barriers
from vtt.sight.walls import DOORS
from vtt.views.walls import watched_doors

_MUFFLING_SCALE = 8  # cells of hindrance that leave 1/e of a sound's clarity
_HALVING = 10  # cells of hindrance that halve its volume
_FAINTEST = 0.004  # a volume that is not worth decoding
_MOST_VOICES = 8
_FADE = 1.0  # seconds


@dataclass(frozen=True)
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
            return ()
        scene = campaign.get(Scene, scene_id)
        opened = self._seen_open[scene.id] = self._open_doors(scene)
        playing = [each for each in placed if each.on]
        voices = [
            Voice(
                id=f"placed {sound.file}",
                file=sound.file,
                kind="ambience",
                volume=round(each.volume**2 * heard.share, 4),
                muffling=round(heard.muffling, 3),
                fade=_FADE,
            )
            for each, heard in zip(playing, self._heard(scene, playing, opened), strict=True)
            if heard.share and (sound := campaign.maybe(Sound, each.sound_id))
        ]
        loudest: dict[str, Voice] = {}
        for voice in sorted(voices, key=lambda each: (-each.volume, each.muffling, each.file)):
            if voice.volume >= _FAINTEST:
                loudest.setdefault(voice.file, voice)
        return tuple(loudest.values())[:_MOST_VOICES]

    def forecast(self, scene: Scene) -> dict[int, Heard]:
        """Return, by id, how each sound of any scene would be heard if it were on and shown.

        With nobody there to listen, it is empty.
        """
        placed = self._campaign.find(PlacedSound, scene_id=scene.id)
        if not (placed and listeners(self._campaign, scene)):
            return {}
        heard = self._heard(scene, placed, self._open_doors(scene))
        return {each.id: how for each, how in zip(placed, heard, strict=True)}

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
        self, scene: Scene, placed: Iterable[PlacedSound], opened: frozenset[int]
    ) -> list[Heard]:
        ears = [token.eye for token in listeners(self._campaign, scene)]
        return [self._best_heard(scene, each, ears, opened) for each in placed]

    def _best_heard(
        self, scene: Scene, placed: PlacedSound, ears: list[Point], opened: frozenset[int]
    ) -> Heard:
        near = [ear for ear in ears if math.dist(ear, placed.at) < placed.reach]
        hindrances = [0.0] * len(near)
        if near and placed.muffled:
            barriers = self._barriers(scene, opened)
            hindrances = self._earshot(scene, placed).hindrances(barriers, near)
        distances = (math.dist(ear, placed.at) / placed.reach for ear in near)
        heard = map(_heard_from, distances, hindrances)
        return max(heard, key=lambda each: (each.share, -each.muffling), default=Heard())

    def _barriers(self, scene: Scene, opened: frozenset[int]) -> Floats:
        scene_sight = self._campaign.sight(scene.id)
        walls = scene_sight.walls
        kept = scene_sight.cached("sound barriers", (walls,), dict[frozenset[int], Floats])
        if opened not in kept:
            kept.clear()
            is_open = np.array([wall.id in opened for wall in walls.walls], bool)
            kept[opened] = sound_barriers(walls, is_open)
        return kept[opened]

    def _earshot(self, scene: Scene, placed: PlacedSound) -> Earshot:
        scene_sight = self._campaign.sight(scene.id)
        size = scene.width, scene.height
        make = partial(Earshot, placed.at, placed.reach, scene.grid.cell, size)
        return scene_sight.cached(f"earshot {placed.id}", (placed,), make)


def _heard_from(distance: float, hindrance: float) -> Heard:
    """Return how a sound is heard from that share of its range away, past so much hindrance."""
    share = (1 - distance) ** 1.5 * 0.5 ** (hindrance / _HALVING)
    return Heard(share, 1 - math.exp(-hindrance / _MUFFLING_SCALE))
