"""All that a window's table hears, for the tests that compare it across secrets."""

from tests.helpers import at
from vtt.media.files import IncomingFile
from vtt.operations.placed_sounds import place_sound
from vtt.operations.sound_imports import add_sound


def sound_around(campaign, scene, *cells):
    """Places another sound on each cell. Their files are never decoded."""
    with campaign.step("Place sounds"):
        for cell in cells:
            file = IncomingFile.of_bytes(f"{scene.name} {cell}".encode())
            sound = add_sound(campaign, "Drip", file, 1, "ambience")
            place_sound(campaign, scene.id, sound.id, at(*cell), 14)


class Listener:
    def __init__(self, window):
        self._sound = window.sound
        self.cues = []  # each default sound that was called for, with its count of dice
        window.context.events.cued.connect(lambda sound, dice, _: self.cues.append((sound, dice)))

    @property
    def voices(self):
        return self._sound.player.voices
