"""Which sounds a campaign has put where."""

from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import VoiceKind
from vtt.records.base import Record
from vtt.records.sounds import Sound
from vtt.records.soundtrack import CampaignSound, CampaignUse, Pad, Playlist, SceneSound, SceneUse
from vtt.store.schema import RECORDS

Playable = Sound | Playlist


def playable(campaign: Campaign, sound_id: int | None) -> Playable | None:
    """Return the sound or the playlist that has an id."""
    return campaign.maybe(Sound, sound_id) or campaign.maybe(Playlist, sound_id)


def kind_of(record: Playable) -> VoiceKind:
    return "music" if isinstance(record, Playlist) else record.kind


def tracks_of(campaign: Campaign, music: Playable) -> list[Sound]:
    """Return a playlist's sounds in their order, or else the one sound."""
    if isinstance(music, Sound):
        return [music]
    return [sound for each in music.tracks if (sound := campaign.maybe(Sound, each))]


def scene_sounds(campaign: Campaign, scene_id: int | None, use: SceneUse) -> list[SceneSound]:
    return [each for each in campaign.find(SceneSound, scene_id=scene_id) if each.use == use]


def scene_music(campaign: Campaign, scene_id: int | None, use: SceneUse) -> SceneSound | None:
    return next(iter(scene_sounds(campaign, scene_id, use)), None)


def campaign_music(campaign: Campaign, use: CampaignUse) -> CampaignSound | None:
    return next((each for each in campaign.find(CampaignSound) if each.use == use), None)


def pad_at(campaign: Campaign, number: int) -> Pad | None:
    return next((each for each in campaign.find(Pad) if each.number == number), None)


def sound_used_by(record: Record) -> int | None:
    """Return the id of the sound or playlist that a record of any kind uses, if it uses one."""
    return getattr(record, "sound_id", None)


def uses_of(campaign: Campaign, sound_ids: set[int]) -> list[Record]:
    """Return the records of every kind that use any of some sounds or playlists."""
    kinds = (kind for kind in RECORDS if "sound_id" in kind.__struct_fields__)
    records = (record for kind in kinds for record in campaign.find(kind))
    return [record for record in records if sound_used_by(record) in sound_ids]


def search_sounds(campaign: Campaign, text: str) -> list[Playable]:
    """Return the playlists and then the sounds whose name, folder or kind has each typed word."""
    words = text.casefold().split()

    def fits(description: str) -> bool:
        return all(word in description.casefold() for word in words)

    playlists = [each for each in campaign.find(Playlist) if fits(f"{each.name} playlist")]
    sounds = [
        each for each in campaign.find(Sound) if fits(f"{each.name} {each.folder} {each.kind}")
    ]
    playlists.sort(key=lambda each: each.name.casefold())
    sounds.sort(key=lambda each: (each.folder.casefold(), each.name.casefold()))
    return [*playlists, *sounds]
