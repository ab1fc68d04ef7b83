"""Making and ordering playlists."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.queries.soundtrack import playable, tracks_of
from vtt.records.soundtrack import Playlist
from vtt.text.names import name_from, unique


def add_playlist(campaign: Campaign, name: str, sound_ids: Sequence[int] = ()) -> Playlist:
    name = unique(name_from(name, "Playlist"), (each.name for each in campaign.find(Playlist)))
    with campaign.step(f"Add the playlist {name}") as edit:
        playlist = Playlist(edit.new_id(), name, _track_ids(campaign, sound_ids))
        edit.add(playlist)
    return playlist


def put_in_playlist(
    campaign: Campaign, playlist_id: int, sound_ids: Sequence[int], place: int | None = None
) -> None:
    """Put sounds before the track at a place, or at the end. Those already there are moved."""
    playlist = campaign.get(Playlist, playlist_id)
    coming = _track_ids(campaign, sound_ids)
    place = len(playlist.tracks) if place is None else place
    before = (each for each in playlist.tracks[:place] if each not in coming)
    after = (each for each in playlist.tracks[place:] if each not in coming)
    with campaign.step(f"Change the playlist {playlist.name}") as edit:
        edit.put(replace(playlist, tracks=(*before, *coming, *after)))


def take_from_playlist(campaign: Campaign, playlist_id: int, sound_ids: Collection[int]) -> None:
    playlist = campaign.get(Playlist, playlist_id)
    rest = tuple(each for each in playlist.tracks if each not in sound_ids)
    with campaign.step(f"Change the playlist {playlist.name}") as edit:
        edit.put(replace(playlist, tracks=rest))


def set_shuffle(campaign: Campaign, playlist_id: int, shuffle: bool) -> None:
    playlist = campaign.get(Playlist, playlist_id)
    with campaign.step(f"{'Shuffle' if shuffle else 'Stop shuffling'} {playlist.name}") as edit:
        edit.put(replace(playlist, shuffle=shuffle))


def _track_ids(campaign: Campaign, sound_ids: Sequence[int]) -> tuple[int, ...]:
    """Return the ids of sounds, each once. A playlist among them stands for its tracks."""
    chosen = filter(None, (playable(campaign, each) for each in sound_ids))
    return tuple(dict.fromkeys(track.id for each in chosen for track in tracks_of(campaign, each)))
