"""Giving a scene a video, with the sound track of that as one of its ambient loops."""

from collections.abc import Iterator

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.media.moving_pictures import MovingPicture
from vtt.media.pictures import Picture
from vtt.media.turned import file_and_turns
from vtt.operations.sound_imports import add_stored_sound
from vtt.operations.soundtrack import put_on_scene
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import SceneSound

_FOLDER = "Moving maps"  # of their sounds, in the library


def storing_picture(campaign: Campaign, picture: Picture) -> Iterator[float]:
    """Store a map's picture and any video a piece at a time, and yield the share that is done."""
    for _ in campaign.files.adding(picture.key, picture.data):
        yield 0
    if isinstance(picture, MovingPicture):
        yield from campaign.files.adding_file(picture.video)


def store_picture(campaign: Campaign, picture: Picture) -> str:
    """Store those all at once, and return the picture's key. Call it ahead of the step."""
    if isinstance(picture, MovingPicture):  # first, while the store knows that it just came
        campaign.files.add_file(picture.video)
    return campaign.files.add(picture.data, picture.key)


def set_video(campaign: Campaign, scene_id: int, picture: Picture | None) -> Scene:
    """Give a scene the video of a stored picture, or none for a still. Its old one's sound goes."""
    before = campaign.get(Scene, scene_id)
    scene = replace(before, video=None, video_turns=0)
    if isinstance(picture, MovingPicture):
        scene = replace(scene, video=picture.video.key, video_turns=file_and_turns(picture.data)[1])
    if scene == before:
        return scene
    with campaign.step("Change a map’s video") as edit:
        edit.put(scene)
        for sound in campaign.find(Sound, file=before.video) if before.video else ():
            edit.delete(*campaign.find(SceneSound, scene_id=scene_id, sound_id=sound.id))
        if isinstance(picture, MovingPicture) and (seconds := picture.sound_seconds):
            key = picture.video.key
            sound = add_stored_sound(campaign, scene.name, key, seconds, "ambience", _FOLDER)
            put_on_scene(campaign, scene_id, "ambience", [sound.id])
    return scene
