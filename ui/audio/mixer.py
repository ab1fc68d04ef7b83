"""The mixer, which turns orders into blocks of sound. It has no clock and no device."""

from collections.abc import Callable
from dataclasses import replace

from ui.audio import messages
from ui.audio.channel import Channel
from ui.audio.feed import Feed
from ui.audio.limiter import Limiter
from ui.audio.samples import BLOCK, RATE, Samples, silence
from vtt.drawables.sounds import VOICE_KINDS, Voice, gain_of

MOST_ONE_SHOTS = 16  # at one time; the oldest gives way
_ONE_SHOT_FADE = 0.06  # the seconds in which one that is stopped goes
_POSITIONS_EVERY = RATE // BLOCK // 4  # blocks


class Mixer:
    """Sums the voices and the one-shots. Time passes for them only as blocks are asked for."""

    def __init__(
        self, open_feed: Callable[[Voice], Feed], report: Callable[[messages.Report], object]
    ) -> None:
        self._open_feed = open_feed
        self._report = report
        self._voices: dict[tuple[str, str, bool], Voice] = {}  # the set, by `_identity`
        self._started: dict[tuple[str, str, bool], Channel] = {}  # of the set, even if over
        self._channels: list[Channel] = []  # those of voices, in the set or fading out
        self._one_shots: list[Channel] = []
        self._gains = dict.fromkeys(VOICE_KINDS, 1.0)
        self._limiter = Limiter()
        self._blocks = 0

    @property
    def feeds(self) -> list[Feed]:
        return [each.feed for each in (*self._channels, *self._one_shots)]

    @property
    def has_sound(self) -> bool:
        """Whether blocks to come may hold anything but silence."""
        channels = (*self._channels, *self._one_shots)
        unstarted = (voice for key, voice in self._voices.items() if key not in self._started)
        return any(map(self._can_be_heard, unstarted)) or any(
            each.is_sounding or self._can_be_heard(each.voice) for each in channels
        )

    def obey(self, order: messages.MixerOrder) -> None:
        match order:
            case messages.Play(voices):
                self._follow(voices)
            case messages.PlayOnce(voice, samples):
                self._play_once(voice, samples)
            case messages.StopOnce(voice_id):
                for channel in self._one_shots:
                    if voice_id in (None, channel.voice.id):
                        channel.is_wanted = False
            case messages.SetLevels(levels, muted):
                self._gains = {kind: 0 if muted else gain_of(levels[kind]) for kind in levels}

    def start_voices(self) -> None:
        """Begin to decode each voice of the set that can be heard, if that has not been done."""
        for key, voice in self._voices.items():
            if key not in self._started and self._can_be_heard(voice):
                self._started[key] = Channel(voice, self._open_feed(voice), voice.fade > 0)
                self._channels.append(self._started[key])

    def next_block(self) -> Samples:
        self.start_voices()
        mix = silence(BLOCK)
        for channel in (*self._channels, *self._one_shots):
            block = channel.next_block(self._gains[channel.voice.kind])
            if block is not None:
                mix += block
        self._channels = [each for each in self._channels if self._voice_goes_on(each)]
        self._one_shots = [each for each in self._one_shots if self._one_shot_goes_on(each)]
        self._blocks += 1
        if self._started and self._blocks % _POSITIONS_EVERY == 0:
            self._report_positions()
        return self._limiter.limit(mix)

    def rest(self) -> None:
        """Drop the one-shots and all that is fading out, since no blocks are being asked for.

        They would be stale by the time that they were heard. The set keeps its place.
        """
        for channel in self._one_shots:
            channel.feed.is_closed = True
        for channel in self._channels:
            channel.feed.is_closed = not channel.is_wanted
            channel.settle()
        self._one_shots = []
        self._channels = [each for each in self._channels if each.is_wanted]
        self._limiter = Limiter()

    def _can_be_heard(self, voice: Voice) -> bool:
        return voice.volume * self._gains[voice.kind] > 0 and not (voice.paused or voice.waits)

    def _follow(self, voices: tuple[Voice, ...]) -> None:
        """Take a new set. A voice that comes back while it fades out plays on from there."""
        self._voices = {_identity(voice): _within_bounds(voice) for voice in voices}
        self._started = {key: each for key, each in self._started.items() if key in self._voices}
        for channel in self._channels:
            key = _identity(channel.voice)
            if key in self._voices and not channel.has_warned:
                self._started.setdefault(key, channel)
            channel.is_wanted = self._started.get(key) is channel
            if channel.is_wanted:
                channel.voice = self._voices[key]
        self._report_positions()

    def _play_once(self, voice: Voice, samples: Samples | None) -> None:
        voice = replace(_within_bounds(voice), loops=False, fade=_ONE_SHOT_FADE)
        feed = self._open_feed(voice) if samples is None else Feed.of(samples)
        self._one_shots.append(Channel(voice, feed, fades_in=False))
        for channel in self._one_shots[:-MOST_ONE_SHOTS]:
            channel.is_wanted = False

    def _voice_goes_on(self, channel: Channel) -> bool:
        """Report what has become of a voice, and return whether it has more to play."""
        feed = channel.feed
        if channel.is_wanted and feed.is_spent and feed.failure:
            self._report(messages.Failed(channel.voice, feed.failure))
        elif channel.is_wanted and channel.is_near_end and not (feed.failure or channel.has_warned):
            channel.has_warned = True
            self._report(messages.Ending(channel.voice.id))
        feed.is_closed = feed.is_spent or channel.has_faded_out
        return not feed.is_closed

    def _one_shot_goes_on(self, channel: Channel) -> bool:
        feed = channel.feed
        feed.is_closed = feed.is_spent or channel.has_faded_out
        if feed.is_closed and feed.failure:
            self._report(messages.Failed(channel.voice, feed.failure))
        return not feed.is_closed

    def _report_positions(self) -> None:
        channels = self._started.values()
        progress = {each.voice.id: each.feed.progress(each.voice.loops) for each in channels}
        self._report(messages.Positions(progress))


def _identity(voice: Voice) -> tuple[str, str, bool]:
    """Return what must stay the same for a voice to play on."""
    return voice.id, voice.file, voice.loops


def _within_bounds(voice: Voice) -> Voice:
    volume = min(1.0, max(0.0, voice.volume))
    muffling = min(1.0, max(0.0, voice.muffling))
    return replace(voice, volume=volume, muffling=muffling)
