"""Giving an imported scene the music, loops and placed sounds of its draft."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.importers.draft import Draft, DraftMusic
from vtt.operations.playlists import add_playlist, set_shuffle
from vtt.operations.sound_imports import add_sound
from vtt.records.placed_sounds import PlacedSound
from vtt.records.soundtrack import Playlist, SceneSound


def add_sounds_of(campaign: Campaign, scene_id: int, draft: Draft, folder: str) -> None:
    """Add a draft's recordings to a folder of the library, and put them to use on its scene."""
    with campaign.step("Add a scene’s sounds") as edit:
        ids = {
            path: add_sound(campaign, each.name, each.file, each.seconds, each.kind, folder).id
            for path, each in draft.recordings.items()
        }
        for each in draft.sounds:
            if sound_id := ids.get(each.track.file):
                place = *each.at, each.reach
                placed = PlacedSound(edit.new_id(), scene_id, sound_id, *place, each.track.volume)
                edit.add(replace(placed, on=each.on, muffled=each.muffled))
        loops = {ids[each.file]: each.volume for each in draft.loops if each.file in ids}
        for sound_id, volume in loops.items():
            edit.add(SceneSound(edit.new_id(), scene_id, "ambience", sound_id, volume))
        if draft.music and (music_id := _music_id(campaign, draft.music, ids)):
            volume = max(each.volume for each in draft.music.tracks)
            edit.add(SceneSound(edit.new_id(), scene_id, "music", music_id, volume))


def _music_id(campaign: Campaign, music: DraftMusic, ids: Mapping[Path, int]) -> int | None:
    """Return the id of the one track, or of a playlist of them that scenes can share."""
    tracks = tuple(dict.fromkeys(ids[each.file] for each in music.tracks if each.file in ids))
    if len(tracks) < 2:
        return next(iter(tracks), None)
    for known in campaign.find(Playlist):
        if (known.tracks, known.shuffle) == (tracks, music.shuffle):
            return known.id
    playlist = add_playlist(campaign, music.name, tracks)
    set_shuffle(campaign, playlist.id, music.shuffle)
    return playlist.id
