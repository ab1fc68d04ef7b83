"""Reads the sound files that maps name, each once however many of the maps do."""

from dataclasses import replace
from pathlib import Path

from rules.errors import Refusal
from rules.numbers import plural
from vtt.importers.draft import Draft
from vtt.importers.media_files import media_file_at
from vtt.importers.sounds import SoundDraft, read_sound
from vtt.media.files import opener_of
from vtt.media.pictures import Watch
from vtt.media.probing import Prober


class MapSounds:
    """Gives the drafts of one source their recordings. One that cannot be played gets a remark."""

    def __init__(self, prober: Prober | None, watch: Watch) -> None:
        self._prober = prober
        self._watch = watch
        self._read: dict[Path, SoundDraft | str] = {}  # or why not

    def fill_in(self, draft: Draft) -> None:
        music = draft.music.tracks if draft.music else []
        failed: dict[str, list[str]] = {}  # the names of files, by the reason
        for track in draft.tracks:
            if track.file not in self._read:
                self._read[track.file] = self._read_file(track.file)
            sound = self._read[track.file]
            if isinstance(sound, str):
                failed.setdefault(sound, []).append(track.file.name)
                continue
            name = track.name or sound.name
            sound = replace(sound, name=name, kind="music" if track in music else "ambience")
            draft.recordings.setdefault(track.file, sound)
        draft.used += draft.recordings
        for reason, names in failed.items():
            others = len(set(names)) - 1
            which = f"{names[0]} and {plural(others, 'other')} are" if others else f"{names[0]} is"
            draft.remarks.append(f"the sound {which} left out: {reason}")

    def _read_file(self, path: Path) -> SoundDraft | str:
        if self._prober is None:
            return "sounds cannot be read here"
        try:
            media = media_file_at(path)
            if media is None:
                return "it is no sound, or is damaged"
            tracks = self._prober.tracks_of(opener_of(path), self._watch)
            return read_sound(media, tracks, "", self._prober, self._watch)
        except Refusal as reason:
            return str(reason).rstrip(".")
