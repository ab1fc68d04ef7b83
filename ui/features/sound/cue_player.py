"""Plays the sounds of dice, blows and doors: the default ones, or what the GM has chosen."""

from collections import Counter
from functools import partial

from ui.features.sound.table_sound import TableSound
from vtt.campaign.campaign import Campaign
from vtt.drawables.cues import CueSound
from vtt.drawables.sounds import Voice
from vtt.records.placed_sounds import CueChoice
from vtt.records.sounds import Sound
from vtt.views.cue_sounds import Pacing

_TAKES = 5  # of each default sound, which are played in turn
_TRIAL_DICE = 2


class CuePlayer:
    """Turns the cues of the players' screen into one-shots."""

    def __init__(self, campaign: Campaign, sound: TableSound) -> None:
        self._campaign = campaign
        self._sound = sound
        self._pacing = Pacing()
        self._played = Counter[CueSound]()

    def hear(self, cue: CueSound, dice: int, now: float) -> None:
        """Play a sound that is due on the effects' clock, unless it has only just been played."""
        if not self._sound.muted and (volume := self._pacing.volume_for(cue, now)):
            self._play(cue, dice, volume)

    def try_out(self, cue: CueSound) -> None:
        self._sound.note_wanted()
        self._play(cue, _TRIAL_DICE, 1)

    def _play(self, cue: CueSound, dice: int, volume: float) -> None:
        choices = self._campaign.find(CueChoice, cue=cue)
        if not choices:
            from ui.audio.cue_samples import cue_samples  # not loaded until something sounds

            self._played[cue] += 1
            make = partial(cue_samples, cue, self._played[cue] % _TAKES, dice)
            self._sound.player.play_samples(make, volume=volume)
        elif chosen := self._campaign.maybe(Sound, choices[0].sound_id):
            # It starts again, or a long recording would pile up on itself.
            self._sound.player.stop_once(cue)
            self._sound.player.play_once(Voice(cue, chosen.file, "effect", volume, loops=False))
