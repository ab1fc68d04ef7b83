"""Decides all that the table hears. A player only plays the voices that it is given here."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import Voice, gain_of
from vtt.queries.soundtrack import Playable, campaign_music, playable, tracks_of
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist
from vtt.secrecy.floors import floor_to_show
from vtt.session.players_presenter import Presenter
from vtt.session.scene_hearing import MusicUse, SceneHearing, SceneSounds
from vtt.session.track_order import TrackOrder
from vtt.store.editing import Notice
from vtt.views.hearing import Hearing

Reason = Literal["scene", "fight", "interval", "request"]

_DUCKED = 0.1  # what is left of the music while the GM tries out a sound
_TRIAL_FADE = 0.05  # seconds


@dataclass(frozen=True)
class Music:
    """The track that is playing, and why."""

    track: Sound
    source: Playable  # the track itself, or its playlist
    reason: Reason
    use_id: int | None  # of the record that calls for it, unless the GM did
    volume: float
    loops: bool


class Soundtrack:
    """The music and loops of the scene that the players are shown, and what the GM plays over it.

    A freeze or a blackout holds the scene's sounds as they were. With no players' window nothing
    plays until the GM starts a scene's sounds by hand, so a campaign always opens in silence.
    """

    def __init__(self, campaign: Campaign, hearing: Hearing, random: Random) -> None:
        self._campaign = campaign
        self._scene_hearing = SceneHearing(campaign, hearing)
        self._heard = SceneSounds()
        self._orders = defaultdict[int, TrackOrder](lambda: TrackOrder(random))  # by playlist
        self._shown: object = None  # all that was last read from the presenter
        self._by_hand: int | None = None  # the scene that is heard with no players' window
        self._request: int | None = None  # what the GM plays in the place of the scene's music
        self._overruled: int | None = None  # the fight's or interval's music that it replaced too
        self._starts = Counter[int]()  # by track, for voices' ids: one can start again as it fades
        self._trials = 0
        self._tried_volumes: Mapping[int, float] = {}
        self._broken: set[str] = set()  # files that could not be played
        self.has_screen = False
        self.interval = False
        self.paused = False
        self.trial: int | None = None  # the sound that the GM is trying out

    # What is heard

    @property
    def scene_id(self) -> int | None:
        """The scene whose sounds are heard, or are held."""
        return self._heard.scene_id

    @property
    def is_held(self) -> bool:
        """Whether changes to the scene wait, as they do for a picture that is not live."""
        return self.has_screen and self._campaign.audience.state != "watching"

    def hears(self, scene_id: int | None) -> bool:
        """Return whether what happens on a scene may be heard as it happens."""
        return scene_id is not None and scene_id == self.scene_id and not self.is_held

    @property
    def music(self) -> Music | None:
        first = next(iter(self._queue), None)
        return None if first and first.reason == "scene" and self.interval else first

    @property
    def music_voice_id(self) -> str | None:
        return self._id_of(music) if (music := self.music) else None

    @property
    def uses_playing(self) -> set[int]:
        """The ids of the records whose music or loop is sounding."""
        music = self.music
        loops = set() if self.interval else {each.id for each in self._heard.loops}
        return loops | ({music.use_id} if music and music.use_id and not self.paused else set())

    def voices(self) -> tuple[Voice, ...]:
        """Return all that is to sound now apart from one-shots, and the music that waits."""
        voices = [] if self.interval else self._scene_voices()
        trial = self._campaign.maybe(Sound, self.trial)
        heard = self.music
        for music in self._queue:
            gain = gain_of(music.volume) * (_DUCKED if trial and trial.kind == "music" else 1)
            voice = Voice(self._id_of(music), music.track.file, "music", gain, loops=music.loops)
            voices.append(replace(voice, paused=self.paused, waits=music != heard))
        if trial:
            voices.append(
                Voice(self._trial_id, trial.file, trial.kind, loops=False, fade=_TRIAL_FADE)
            )
        return tuple(voices)

    # What the GM does

    def play_scene(self, scene_id: int | None) -> None:
        """Play a scene's sounds, or stop them, at a table that has no players' window."""
        self._by_hand = scene_id
        self.paused = False
        if scene_id is None:
            self._request = None
        self._refresh()

    def play_now(self, sound_id: int | None, first: int | None = None) -> None:
        """Play a track once, or a playlist from its `first` track, in the place of the music.

        None goes back to the scene's own. So does showing a scene that has other music.
        """
        urgent = self._urgent
        self._request = sound_id
        self._overruled = urgent.source.id if urgent else None
        self.paused = False
        self.trial = None
        if sound_id is not None and first is not None:
            self._orders[sound_id].go_to(first)

    def set_paused(self, paused: bool) -> None:
        """Pause the music, or let it go on. A pause outlasts a change of scene."""
        self.paused = paused

    def stop_music(self) -> None:
        """End what was played by hand. Other music would only start again, so that is paused."""
        if self.music and self.music.reason == "request":
            self.play_now(None)
        else:
            self.paused = True

    def try_volume(self, volumes: Mapping[int, float]) -> None:
        """Have records heard at other volumes than their own, by id, while a slider is held."""
        self._tried_volumes = volumes

    def skip(self) -> None:
        """Go on to the next track. A lone one starts again, or ends if it was asked for."""
        if music := self.music:
            self.paused = False
            self._go_on_from(music)

    def try_out(self, sound_id: int | None) -> None:
        """Play a sound once over all else, or with None stop doing so."""
        self.trial = sound_id
        self._trials += 1

    # What the presenter, the campaign and the player do

    def watch(self, presenter: Presenter) -> bool:
        """Take in what the players are shown. Return whether that has changed."""
        pauses = presenter.interval, presenter.blackout
        shown = self._campaign.audience, presenter.has_screen, pauses
        if shown == self._shown:
            return False
        self._shown = shown
        if self.has_screen != presenter.has_screen:
            self._scene_hearing.forget()  # the GM may have been listening alone
        self.has_screen = presenter.has_screen
        if self.has_screen:
            self._by_hand = None
        if not (self.has_screen and presenter.blackout):
            self.interval = self.has_screen and presenter.interval
        self._refresh()
        return True

    def follow(self, notice: Notice) -> None:
        """Take in a change to the campaign. The presenter must have taken it in first."""
        if self._by_hand is not None and self._by_hand == self.scene_id and not self.has_screen:
            self._by_hand = floor_to_show(self._campaign, self._by_hand, notice.changes)
        if playable(self._campaign, self._request) is None:
            self._request = None
        if self._campaign.maybe(Sound, self.trial) is None:
            self.trial = None
        if notice.undone:
            self._scene_hearing.take_back(notice.step_id)
        self._refresh(notice.step_id)

    def voice_ends(self, voice_id: str) -> None:
        """Go on from a voice that is about to end."""
        if voice_id == self._trial_id:
            self.trial = None
        elif music := self._music_with(voice_id):
            self._go_on_from(music)

    def voice_fails(self, voice: Voice) -> None:
        """Go on from a voice that cannot be played, unless its whole playlist is no better."""
        self._broken.add(voice.file)
        music = self._music_with(voice.id)
        tracks = tracks_of(self._campaign, music.source) if music else []
        can_go_on = any(each.file not in self._broken for each in tracks)
        if can_go_on or voice.id == self._trial_id:
            self.voice_ends(voice.id)
        elif music and music.reason == "request":
            self._request = None

    def forget_failures(self, files: set[str]) -> bool:
        """Note that some files are whole, and return whether any of them could not be played."""
        mended = self._broken & files
        self._broken -= mended
        return bool(mended)

    def _go_on_from(self, music: Music) -> None:
        self._starts[music.track.id] += 1
        if isinstance(music.source, Playlist):
            tracks = [each.id for each in tracks_of(self._campaign, music.source)]
            self._orders[music.source.id].advance(tracks, music.source.shuffle)
        elif music.reason == "request":
            self._request = None

    def _refresh(self, step_id: int | None = None) -> None:
        if self.is_held:
            return
        before = self._heard
        scene_id = self._campaign.audience.scene_id if self.has_screen else self._by_hand
        heard = self._heard = self._scene_hearing.hear(scene_id, step_id)
        old_music = before.music.sound_id if before.music else None
        if heard.music and heard.music.sound_id != old_music:
            self._request = None
        if self._urgent is None:
            self._overruled = None

    @property
    def _queue(self) -> list[Music]:
        """All music that is called for, in order of right. Any but the first keeps its place."""
        urgent = self._urgent
        asked = self._music_of(self._request, "request")
        overrules = urgent and urgent.source.id == self._overruled
        ahead = (asked, urgent) if overrules else (urgent, asked)
        by_track: dict[int, Music] = {}  # a track has only one voice
        for music in filter(None, (*ahead, self._music_for(self._heard.music, "scene"))):
            by_track.setdefault(music.track.id, music)
        return list(by_track.values())

    @property
    def _urgent(self) -> Music | None:
        """The music of the interval or of a fight, which interrupts even what was asked for."""
        if self.interval:
            return self._music_for(campaign_music(self._campaign, "interval"), "interval")
        return self._music_for(self._heard.fight_music, "fight")

    @property
    def _trial_id(self) -> str:
        return f"trial {self._trials}"

    def _id_of(self, music: Music) -> str:
        return f"music {music.track.id} {self._starts[music.track.id]}"

    def _music_with(self, voice_id: str) -> Music | None:
        return next((each for each in self._queue if self._id_of(each) == voice_id), None)

    def _volume_of(self, use: MusicUse) -> float:
        """Return a use's volume as it is now: even what is held can be turned down."""
        stored = self._campaign.maybe(type(use), use.id) or use
        return self._tried_volumes.get(use.id, stored.volume)

    def _music_for(self, use: MusicUse | None, reason: Reason) -> Music | None:
        return self._music_of(use.sound_id, reason, use) if use else None

    def _music_of(
        self, sound_id: int | None, reason: Reason, use: MusicUse | None = None
    ) -> Music | None:
        source = playable(self._campaign, sound_id)
        use_id, volume = (use.id, self._volume_of(use)) if use else (None, 1)
        if source is None:
            return None
        if isinstance(source, Sound):
            return Music(source, source, reason, use_id, volume, loops=use is not None)
        tracks = [each.id for each in tracks_of(self._campaign, source)]
        track = self._campaign.maybe(Sound, self._orders[source.id].current(tracks, source.shuffle))
        return Music(track, source, reason, use_id, volume, len(tracks) == 1) if track else None

    def _scene_voices(self) -> list[Voice]:
        voices = list(self._heard.placed)
        for loop in self._heard.loops:
            if sound := self._campaign.maybe(Sound, loop.sound_id):
                gain = gain_of(self._volume_of(loop))
                voices.append(Voice(f"loop {sound.id}", sound.file, "ambience", gain))
        return voices
