"""vtt import."""

import glob
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rules.errors import Refusal
from ui.cli.campaigns import character_json, note_json, scene_json, sound_json, table_json
from ui.cli.reply import Reply, complain, warn
from ui.startup.headless import start_qt
from vtt.campaign.campaign import Campaign
from vtt.importers.files import contents_of
from vtt.importers.pdfs import Pdf, usual_drafts
from vtt.importers.reading import with_full_stop
from vtt.importers.rosters.tables import RosterFile
from vtt.importers.sources import Source, sources_in
from vtt.media.files import Opener
from vtt.media.pictures import Watch, unwatched
from vtt.media.probing import Footage, Prober, Tracks
from vtt.operations.imports import Batch, ImportResult, Ready
from vtt.operations.rosters import prepare_roster, usual_reading
from vtt.session.opening import open_to_change

_Role = Literal["hero", "monster"]


class _ProberOnDemand:
    """Starts Qt at the first sound or video, so that no other import waits for it or needs it."""

    def tracks_of(self, opener: Opener, watch: Watch) -> Tracks:
        return self._prober().tracks_of(opener, watch)

    def seconds_of_sound(self, opener: Opener, watch: Watch) -> float:
        return self._prober().seconds_of_sound(opener, watch)

    def footage_of_video(self, opener: Opener, watch: Watch) -> Footage:
        return self._prober().footage_of_video(opener, watch)

    def footage_of_animation(self, opener: Opener, frames: int, watch: Watch) -> Footage:
        return self._prober().footage_of_animation(opener, frames, watch)

    def _prober(self) -> Prober:
        start_qt()
        from ui.media.prober import MediaProber

        return MediaProber()


def run_import(options: Namespace) -> Reply:
    """Import files and folders as a drop on the window does. A bad one does not stop the others."""
    results = []
    failed = False
    with open_to_change(options.campaign) as campaign:
        sources = sources_in(path for each in options.files for path in _matching(each))
        batch = Batch(campaign, sources)
        for source in sources:
            for outcome in _outcomes(campaign, batch, source, options.role):
                if isinstance(outcome, Refusal):
                    complain(str(outcome))
                    failed = True
                    continue
                results.append(outcome)
                about = outcome.scene.name if outcome.scene and source.kind == "pack" else ""
                for remark in outcome.remarks:
                    warn(with_full_stop(f"{about or source.name}: {remark}"))
        data = {
            "scenes": [scene_json(campaign, each.scene) for each in results if each.scene],
            "characters": [
                character_json(campaign, c) for each in results for c in each.characters
            ],
            "notes": [note_json(note) for each in results for note in each.notes],
            "tables": [table_json(table) for each in results for table in each.tables],
            "sounds": [sound_json(each.sound) for each in results if each.sound],
        }
    text = "\n".join(f"{each.name}: {each.said}" for each in results)
    return Reply(text, data, status=1 if failed else 0)


def _matching(path: Path) -> list[Path]:
    """Return the files that a wildcard stands for. Windows' shells leave that to the program."""
    matches = [] if path.exists() else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
    return [Path(each) for each in matches] or [path]


def _outcomes(
    campaign: Campaign, batch: Batch, source: Source, role: _Role | None
) -> Iterator[ImportResult | Refusal]:
    if batch.has_taken(source):
        return
    try:
        for piece in _pieces(campaign, source, role):
            yield piece if isinstance(piece, Refusal) else batch.store(source, piece)
    except Refusal as refusal:
        yield refusal


def _pieces(campaign: Campaign, source: Source, role: _Role | None) -> Iterator[Ready | Refusal]:
    """Yield what a source holds, with the usual answer to all that the window would ask."""
    for content in contents_of(source, campaign.game, prober=_ProberOnDemand()):
        if isinstance(content, RosterFile):
            reading = usual_reading(campaign, content, role)
            yield prepare_roster(content, reading, campaign.game, unwatched)
        elif isinstance(content, Pdf):
            yield from usual_drafts(content, unwatched)
        else:
            yield content
