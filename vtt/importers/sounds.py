"""Reads a sound file through, so that it cannot fail on the night, and guesses what it is for."""

import re
from dataclasses import dataclass

from rules.errors import Refusal
from vtt.drawables.sounds import VoiceKind
from vtt.importers.media_files import MediaFile
from vtt.media.files import IncomingFile, opener_of
from vtt.media.pictures import Watch
from vtt.media.probing import Prober, Tracks
from vtt.text.running_time import running_time

SOUND_ENDINGS = (".mp3", ".ogg", ".oga", ".opus", ".flac", ".wav", ".m4a", ".aac", ".aiff")
MOST_HOURS = 12
_DECODING_SHARE = 0.9  # of the reading; the rest is finding its key
_SLACK = 0.25  # seconds by which a sound may fall short of its stated length, for its padding
_SHORTEST_MUSIC = 15  # seconds
# Words in the name of a file or a folder that say what kind it is. The first kind wins.
_SAYING: dict[VoiceKind, re.Pattern[str]] = {
    "music": re.compile(r"\b(musi[ck]|bgm|ost|soundtracks?|songs?|themes?)\b"),
    "ambience": re.compile(r"\b(ambi[ae]n(ces?|ts?)|amb|atmos(pheres?)?|soundscapes?|loops?)\b"),
    "effect": re.compile(r"\b(s?fx|effects?|one ?shots?|stingers?|foley)\b"),
}
_SURROUNDINGS = re.compile(
    r"\b(rain|wind|(thunder)?storm|crowd|river|stream|waves|(camp)?fire(place)?|birds|crickets)\b"
)


@dataclass(frozen=True)
class SoundDraft:
    """A sound that has been decoded from end to end, and is ready to be stored."""

    name: str
    file: IncomingFile
    seconds: float
    kind: VoiceKind
    folder: str


def read_sound(
    media: MediaFile, tracks: Tracks, folder: str, prober: Prober, watch: Watch
) -> SoundDraft:
    """Decode a file's sound, or refuse it if any of it cannot be played."""
    if not tracks.sound:
        raise Refusal("it holds no sound that can be played. Save it as MP3, OGG or WAV")
    if media.states_length and tracks.seconds > MOST_HOURS * 3600:
        raise Refusal(f"it lasts over {MOST_HOURS} hours, the most that one sound may")
    path = media.path
    opener = opener_of(path)
    seconds = prober.seconds_of_sound(opener, lambda share: watch(share * _DECODING_SHARE))
    if not seconds:
        raise Refusal("it is empty or damaged: no sound comes of it")
    if media.states_length and seconds < tracks.seconds - _SLACK:
        found, stated = running_time(seconds), running_time(tracks.seconds)
        part = "not all of it" if found == stated else f"only {found} of its {stated}"
        raise Refusal(
            f"it is damaged or cut short: {part} can be played. Download or copy it again"
        )
    file = IncomingFile.at(
        path, lambda share: watch(_DECODING_SHARE + share * (1 - _DECODING_SHARE))
    )
    folders = folder.split("/") if folder else [path.resolve().parent.name]
    name = path.stem.replace("_", " ")
    return SoundDraft(name, file, seconds, likely_kind(name, folders, seconds), folder)


def likely_kind(name: str, folders: list[str], seconds: float) -> VoiceKind:
    """Guess a sound's kind from its name, then its folders from the nearest, then its length."""
    is_short = seconds < _SHORTEST_MUSIC
    for words in map(_words_of, (name, *reversed(folders))):
        for kind, saying in _SAYING.items():
            if saying.search(words) and not (kind == "music" and is_short):
                return kind
    if is_short:
        return "effect"
    return "ambience" if _SURROUNDINGS.search(_words_of(name)) else "music"


def _words_of(name: str) -> str:
    """Return "cave ambience" for "02_CaveAmbience"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+", parted)).casefold()
