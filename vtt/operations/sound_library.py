"""Renaming, sorting and deleting the campaign's sounds and playlists."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.numbers import plural
from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import VoiceKind
from vtt.operations.playlists import take_from_playlist
from vtt.queries.soundtrack import playable, uses_of
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist
from vtt.text.names import clean_name


def rename_sound(campaign: Campaign, sound_id: int, name: str) -> None:
    """Rename a sound or a playlist."""
    record = playable(campaign, sound_id) or campaign.get(Sound, sound_id)
    with campaign.step(f"Rename {record.name}") as edit:
        edit.put(replace(record, name=clean_name(name)))


def set_kind(campaign: Campaign, sound_ids: Sequence[int], kind: VoiceKind) -> None:
    """Say what sounds are meant for. Where they are used already, they stay."""
    with campaign.step("Change the kind of a sound") as edit:
        edit.put(*(replace(campaign.get(Sound, each), kind=kind) for each in sound_ids))


def delete_sounds(campaign: Campaign, sound_ids: Sequence[int]) -> None:
    """Delete sounds and playlists, with every use of them. A playlist's tracks stay."""
    records = [record for each in sound_ids if (record := playable(campaign, each))]
    gone = {record.id for record in records}
    what = records[0].name if len(records) == 1 else plural(len(records), "sound")
    with campaign.step(f"Delete {what}") as edit:
        edit.delete(*uses_of(campaign, gone), *records)
        for playlist in campaign.find(Playlist):
            take_from_playlist(campaign, playlist.id, gone)
