from random import Random

import pytest

from vtt.media.files import IncomingFile
from vtt.operations.sound_imports import add_sound
from vtt.session.players_presenter import Presenter
from vtt.session.soundtrack import Soundtrack
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


class Table:
    """A presenter and a soundtrack, joined as the window joins them."""

    def __init__(self, campaign):
        self.campaign = campaign
        builder = PlayersViewBuilder(GmViewBuilder(campaign))
        self.presenter = Presenter(campaign, builder)
        self.soundtrack = Soundtrack(campaign, builder.hearing, Random(1))
        self._names = {}
        campaign.listeners.append(self._follow)

    def _follow(self, notice):
        self.presenter.follow(notice)
        self.soundtrack.watch(self.presenter)
        self.soundtrack.follow(notice)

    def sounds(self, *names):
        files = (IncomingFile.of_bytes(name.encode()) for name in names)
        added = [add_sound(self.campaign, *each, 60) for each in zip(names, files, strict=True)]
        self._names |= {each.file: each.name for each in added}
        return [each.id for each in added]

    def do(self, method, *args):
        getattr(self.presenter, method)(*args)
        self.soundtrack.watch(self.presenter)

    def show(self, scene):
        self.do("set_screen", "table", "open")
        self.do("show_scene", scene.id)

    @property
    def heard(self):
        return {self._names[each.file] for each in self.soundtrack.voices() if not each.waits}

    def finish_track(self):
        voices = self.soundtrack.voices()
        (voice,) = [each for each in voices if each.kind == "music" and not each.waits]
        assert not voice.loops
        self.soundtrack.voice_ends(voice.id)
        return self._names[voice.file]


@pytest.fixture
def table(campaign):
    return Table(campaign)
