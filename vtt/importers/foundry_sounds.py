"""The sounds of a Foundry scene: those that are placed on it, and those of its playlist."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from rules.errors import Refusal
from rules.numbers import listed, plural
from vtt.drawables.sounds import volume_of
from vtt.importers.draft import Draft, DraftMusic, DraftPlacedSound, DraftTrack, Finite, validated
from vtt.importers.foundry_floors import Floor
from vtt.importers.foundry_format import Placed
from vtt.importers.foundry_layout import Layout
from vtt.importers.foundry_light import DarknessRange
from vtt.importers.foundry_pictures import PictureFinder, name_in

MAX_SOUNDS = 1000  # on a scene, or in its playlist
_MOST_NAMED = 3  # missing files, in a remark
_SOUNDBOARD, _SHUFFLED, _ALL_AT_ONCE = -1, 1, 2  # a playlist's modes, besides 0 for in order


class _AmbientSound(Placed, kw_only=True):
    x: Finite
    y: Finite
    path: str | None = None
    radius: Finite | None = 0  # in the scene's unit
    volume: Finite | None = 0.5
    easing: bool | None = True  # else it is as loud all through its radius
    walls: bool | None = None
    type: str | None = None  # until version 0.8, walls stop only "l"
    hidden: bool | None = False
    darkness: DarknessRange | None = None

    @property
    def is_muffled(self) -> bool:
        return self.type in (None, "l") if self.walls is None else self.walls


class _Track(msgspec.Struct):
    id: str | None = msgspec.field(default=None, name="_id")
    name: str | None = None
    path: str | None = None
    volume: Finite | None = 0.5
    sort: float | None = None


class _Playlist(msgspec.Struct):
    name: str | None = None
    sounds: list[_Track] | None = None
    mode: int | None = 0
    sorting: str | None = None  # "m" is by hand, and else it is by name


class FloorSounds:
    """Puts a scene's sounds on the draft of one floor. What is damaged or missing gets a remark."""

    def __init__(self, draft: Draft, files: PictureFinder) -> None:
        self._draft = draft
        self._files = files
        self._missing: dict[str, None] = {}
        self._unfaded = 0

    def place(self, listed_sounds: Any, floor: Floor, layout: Layout, darkness: float) -> None:
        documents = listed_sounds if isinstance(listed_sounds, list) else []
        sounds = []
        for document in documents[:MAX_SOUNDS]:
            with suppress(Refusal):
                sounds.append(validated(document, _AmbientSound, "a sound’s"))
        for sound in filter(floor.holds, sounds):
            is_on = not sound.hidden and (sound.darkness is None or sound.darkness.holds(darkness))
            self._place(sound, layout, is_on)
        left_out = len(documents) - len(sounds)
        self._draft.remark_left_out({"sound": left_out}, "being damaged or too many")
        if self._unfaded:
            how_many = plural(self._unfaded, "sound")
            self._draft.remarks.append(f"{how_many} will fade with distance, unlike in Foundry")

    def add_playlist(self, scene: dict[str, Any], playlist_of: Callable[[str], Any]) -> None:
        """Take the scene's playlist as its music, or as its loops if all of that plays at once."""
        playlist_id = scene.get("playlist")
        if not playlist_id:
            return
        try:
            playlist = validated(playlist_of(str(playlist_id)), _Playlist, "a playlist’s")
        except Refusal:
            self._draft.remarks.append(f"its playlist is not {self._files.where_sought}")
            return
        tracks = (playlist.sounds or [])[:MAX_SOUNDS]
        if chosen := [each for each in tracks if each.id and each.id == scene.get("playlistSound")]:
            tracks = chosen
        elif playlist.mode == _SOUNDBOARD:
            return
        found = self._found(_in_order(tracks, playlist.sorting))
        if playlist.mode == _ALL_AT_ONCE and not chosen:
            self._draft.loops += found
        elif found:
            name = (playlist.name or "").strip() or self._draft.name
            self._draft.music = DraftMusic(name, found, playlist.mode == _SHUFFLED)

    def remark_on_missing(self) -> None:
        if names := list(self._missing):
            more = len(names) - _MOST_NAMED
            named = listed(names[:_MOST_NAMED] + ([f"{more} more"] if more > 0 else []))
            files = "the sound" if len(names) == 1 else "the sounds"
            self._draft.remarks.append(
                f"{files} {named} cannot be found {self._files.where_sought}"
            )

    def _place(self, sound: _AmbientSound, layout: Layout, is_on: bool) -> None:
        draft = self._draft
        at = layout.place(sound.x, sound.y)
        reach = abs(sound.radius or 0) * layout.grid.cell / layout.grid.span
        on_picture = min(max(at[0], 0), draft.width - 1), min(max(at[1], 0), draft.height - 1)
        if reach <= math.dist(at, on_picture):
            return
        track = self._track(sound.path, "", sound.volume)
        if track is None:
            return
        corners = ((x, y) for x in (0, draft.width) for y in (0, draft.height))
        is_everywhere = all(math.dist(at, corner) <= reach for corner in corners)
        if is_everywhere and is_on and not (sound.easing or sound.is_muffled):
            draft.loops.append(track)
            return
        self._unfaded += not sound.easing
        reach -= math.dist(at, on_picture)  # one in the padding is moved to the picture's edge
        draft.sounds.append(DraftPlacedSound(track, on_picture, reach, is_on, sound.is_muffled))

    def _found(self, tracks: Iterable[_Track]) -> list[DraftTrack]:
        found = (self._track(each.path, each.name or "", each.volume) for each in tracks)
        return list(filter(None, found))

    def _track(self, source: str | None, name: str, gain: float | None) -> DraftTrack | None:
        """Return the track of a path, if its file is there. A picture of that name will not do."""
        if not source:
            return None
        ending = Path(name_in(source[-80:])).suffix.casefold()
        files = (each for each in self._files.find(source) if each.suffix.casefold() == ending)
        if (file := next(files, None)) is None:
            self._missing[name_in(source)] = None
            return None
        volume = volume_of(min(max(0.5 if gain is None else gain, 0), 1))
        return DraftTrack(file, name.strip(), volume)


def _in_order(tracks: Sequence[_Track], sorting: str | None) -> list[_Track]:
    if sorting == "m":
        return sorted(tracks, key=lambda each: each.sort or 0)
    return sorted(tracks, key=lambda each: (each.name or "").casefold())
