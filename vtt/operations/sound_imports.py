"""Taking sounds into the campaign's library."""

from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import VoiceKind
from vtt.media.files import IncomingFile
from vtt.records.sounds import Sound
from vtt.text.names import name_from, storable, unique


def add_sound(
    campaign: Campaign,
    name: str,
    file: IncomingFile,
    seconds: float,
    kind: VoiceKind = "music",
    folder: str = "",
) -> Sound:
    """Add a file as a sound, or return the sound that already has it, with its file mended."""
    return add_stored_sound(campaign, name, campaign.files.add_file(file), seconds, kind, folder)


def add_stored_sound(
    campaign: Campaign, name: str, key: str, seconds: float, kind: VoiceKind, folder: str
) -> Sound:
    """Do the same for a file that the campaign holds already, such as a moving map's video."""
    if known := campaign.find(Sound, file=key):
        return known[0]
    name = name_from(name, "Sound")
    with campaign.step(f"Add the sound {name}") as edit:
        name = unique(name, (each.name for each in campaign.find(Sound)))
        sound = Sound(edit.new_id(), name, key, seconds, kind, storable(folder))
        edit.add(sound)
    return sound
