"""Putting sounds on scenes, in fights and on the board."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.playlists import add_playlist
from vtt.queries.soundtrack import (
    Playable,
    campaign_music,
    kind_of,
    pad_at,
    playable,
    scene_music,
    scene_sounds,
)
from vtt.records.placed_sounds import PlacedSound
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import (
    PADS,
    CampaignSound,
    CampaignUse,
    Pad,
    Playlist,
    SceneSound,
    SceneUse,
)

SoundUse = SceneSound | CampaignSound | Pad


def put_on_scene(
    campaign: Campaign, scene_id: int, use: SceneUse, sound_ids: Sequence[int]
) -> None:
    """Add sounds to a scene's ambient loops, or make them its music or that of its fights.

    Several that are to be music become a playlist.
    """
    scene = campaign.get(Scene, scene_id)
    if use == "ambience":
        _add_loops(campaign, scene, _only_sounds(campaign, sound_ids, "An ambient loop"))
        return
    what = "fight music" if use == "fight" else "music"
    with campaign.step(f"Choose the {what} of {scene.name}") as edit:
        music = _as_one(campaign, sound_ids, scene.name)
        if old := scene_music(campaign, scene_id, use):
            edit.put(replace(old, sound_id=music.id))
        else:
            edit.add(SceneSound(edit.new_id(), scene_id, use, music.id))


def put_to_use(campaign: Campaign, scene_id: int, sound_ids: Sequence[int]) -> None:
    """Put each sound where its kind belongs: in a scene's music, among its loops, or on a pad."""
    by_kind = defaultdict[str, list[int]](list)
    for each in sound_ids:
        by_kind[kind_of(_get(campaign, each))].append(each)
    with campaign.step(f"Add sound to {campaign.get(Scene, scene_id).name}"):
        if by_kind["music"]:
            put_on_scene(campaign, scene_id, "music", by_kind["music"])
        put_on_scene(campaign, scene_id, "ambience", by_kind["ambience"])
        put_on_board(campaign, by_kind["effect"])


def replace_loop(campaign: Campaign, loop: SceneSound, sound_ids: Sequence[int]) -> None:
    """Put the first of some sounds in the place of an ambient loop, and add the others."""
    first, *others = _only_sounds(campaign, sound_ids, "An ambient loop")
    present = {each.sound_id for each in scene_sounds(campaign, loop.scene_id, "ambience")}
    with campaign.step("Change an ambient loop") as edit:
        if first.id not in present:
            edit.put(replace(campaign.get(SceneSound, loop.id), sound_id=first.id))
        _add_loops(campaign, campaign.get(Scene, loop.scene_id), others)


def set_campaign_music(campaign: Campaign, use: CampaignUse, sound_ids: Sequence[int]) -> None:
    """Choose the music of the interval, or of every fight whose scene has none."""
    name = "Fights" if use == "fight" else "Interval"
    with campaign.step(f"Choose the usual {use} music") as edit:
        music = _as_one(campaign, sound_ids, name)
        if old := campaign_music(campaign, use):
            edit.put(replace(old, sound_id=music.id))
        else:
            edit.add(CampaignSound(edit.new_id(), use, music.id))


def put_on_board(campaign: Campaign, sound_ids: Sequence[int], number: int | None = None) -> None:
    """Put the first of some sounds on the pad with that number, and all others on free pads."""
    sounds = _only_sounds(campaign, sound_ids, "A pad")
    with campaign.step("Put a sound on the board") as edit:
        if number is not None:
            edit.delete(*filter(None, [pad_at(campaign, number)]))
            edit.add(Pad(edit.new_id(), number, sounds.pop(0).id))
        present = {pad.sound_id for pad in campaign.find(Pad)}
        sounds = [each for each in sounds if each.id not in present]
        free = [each for each in range(1, PADS + 1) if pad_at(campaign, each) is None]
        if len(sounds) > len(free):
            raise Refusal(
                f"The board has {PADS} pads, and {len(free) or 'none'} of them free. "
                "Drag a sound onto a pad to replace what is there."
            )
        edit.add(*(Pad(edit.new_id(), at, each.id) for at, each in zip(free, sounds, strict=False)))


def set_volume(campaign: Campaign, use: SoundUse | PlacedSound, volume: float) -> None:
    with campaign.step("Change a sound’s volume") as edit:
        edit.put(replace(campaign.get(type(use), use.id), volume=min(max(volume, 0.0), 1.0)))


def take_off(campaign: Campaign, use: SoundUse) -> None:
    """Take a sound off a scene, a pad or the like. It stays in the library."""
    with campaign.step(f"Take off {_get(campaign, use.sound_id).name}") as edit:
        edit.delete(campaign.get(type(use), use.id))


def _add_loops(campaign: Campaign, scene: Scene, sounds: Sequence[Sound]) -> None:
    present = {each.sound_id for each in scene_sounds(campaign, scene.id, "ambience")}
    with campaign.step(f"Add ambience to {scene.name}") as edit:
        for sound in (each for each in sounds if each.id not in present):
            edit.add(SceneSound(edit.new_id(), scene.id, "ambience", sound.id))


def _get(campaign: Campaign, sound_id: int) -> Playable:
    return playable(campaign, sound_id) or campaign.get(Sound, sound_id)


def _as_one(campaign: Campaign, sound_ids: Sequence[int], name: str) -> Playable:
    """Return the one sound or playlist, or else a new playlist of them all."""
    if len(sound_ids) == 1:
        return _get(campaign, sound_ids[0])
    return add_playlist(campaign, name, sound_ids)


def _only_sounds(campaign: Campaign, sound_ids: Sequence[int], what: str) -> list[Sound]:
    if any(campaign.maybe(Playlist, each) for each in sound_ids):
        raise Refusal(f"{what} takes one sound, and not a playlist.")
    return [campaign.get(Sound, each) for each in dict.fromkeys(sound_ids)]
