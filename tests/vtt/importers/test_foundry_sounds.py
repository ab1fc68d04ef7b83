"""The sounds that Foundry's scenes bring."""

import pytest

from rules.errors import Refusal
from tests.helpers import contents, picture
from tests.vtt.importers import leveldb
from tests.vtt.importers.test_foundry import made
from tests.vtt.importers.test_foundry_packs import MANIFEST, lines, write
from vtt.drawables.sounds import gain_of
from vtt.importers.files import contents_of
from vtt.importers.sources import sources_in
from vtt.media.probing import Tracks
from vtt.operations.imports import Batch
from vtt.queries.soundtrack import playable, tracks_of
from vtt.records.placed_sounds import PlacedSound
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist, SceneSound


class Prober:
    """Takes any file for a minute of sound, unless it says that it is broken."""

    def __init__(self):
        self.decoded = 0

    def tracks_of(self, opener, watch):
        with opener() as file:
            if b"broken" in file.read():
                raise Refusal("it is damaged")
        return Tracks(sound=True, video=False, seconds=60)

    def seconds_of_sound(self, opener, watch):
        self.decoded += 1
        return 60


@pytest.fixture
def module(tmp_path):
    write(tmp_path / "inn/module.json", MANIFEST)
    for name in ("fire", "Light Rain", "jig", "reel", "broken"):
        write(tmp_path / f"inn/audio/{name}.flac", b"fLaC" + name.encode())
    return tmp_path / "inn"


def sound(name, **keys):
    return {"path": f"modules/inn/audio/{name}.flac", "x": 100, "y": 50, "radius": 15} | keys


def playlist(**keys):
    tracks = [
        {"_id": name[0], "name": name.title(), "path": f"audio/{name}.flac", "sort": place}
        for place, name in enumerate(("reel", "jig"))
    ]
    return {"_id": "p", "name": "Dances", "mode": 0, "sounds": tracks} | keys


def bring_in(campaign, folder, prober=None):
    sources = sources_in([folder])
    batch = Batch(campaign, sources)
    return [
        batch.store(source, draft)
        for source in sources
        for draft in contents_of(source, campaign.game, prober=prober or Prober())
    ]


def uses(campaign):
    """Each use of a sound on a scene, with the names of its tracks."""
    return [
        (each.use, [track.name for track in tracks_of(campaign, playable(campaign, each.sound_id))])
        for each in campaign.find(SceneSound)
    ]


def test_ambient_sounds_keep_their_place_range_and_options_in_one_step(campaign, module):
    sounds = [
        sound("fire", x=200, y=150, volume=0.25),
        sound("fire", x=150, y=150, hidden=True, walls=False),
        sound("fire", x=50, y=150, type="g", easing=False, darkness={"min": 0.5, "max": 1}),
        sound("fire", x=5000),
        sound("Light%20Rain", radius=100, easing=False, walls=False),
    ]
    write(module / "packs/maps.db", lines(made(padding=0.25, sounds=sounds)))
    before, prober = contents(campaign), Prober()
    (result,) = bring_in(campaign, module, prober)
    placed = [(e.at, e.reach, e.on, e.muffled) for e in campaign.find(PlacedSound)]
    assert placed == [
        ((100, 50), 300, True, True),
        ((50, 50), 300, False, False),
        ((0, 50), 250, False, False),
    ]
    assert gain_of(campaign.find(PlacedSound)[0].volume) == pytest.approx(0.25)
    assert uses(campaign) == [("ambience", ["Light Rain"])]
    assert {(each.kind, each.folder) for each in campaign.find(Sound)} == {("ambience", "inn")}
    assert (prober.decoded, result.said.endswith("2 sounds")) == (2, True)
    assert "1 sound will fade with distance, unlike in Foundry" in result.remarks
    campaign.undo()
    assert contents(campaign) == before


def test_what_is_missing_or_damaged_is_named_and_the_scene_comes_in(campaign, module):
    write(module / "audio/wind.png", picture())
    write(module.parent / "outside.flac", b"fLaC")
    outside = sound("", path="../outside.flac")
    sounds = [sound("wind"), outside, sound("broken"), sound("fire", x="here"), 7, sound("fire")]
    write(module / "packs/maps.db", lines(made(sounds=sounds, playlist="gone")))
    (result,) = bring_in(campaign, module)
    assert len(campaign.find(PlacedSound)) == 1
    assert {
        "2 sounds left out, being damaged or too many",
        "its playlist is not in the folder",
        "the sounds wind.flac and outside.flac cannot be found in the folder",
        "the sound broken.flac is left out: it is damaged",
    } <= set(result.remarks)


@pytest.mark.parametrize(
    ("keys", "track", "expected"),
    [
        ({}, None, [("music", ["Jig", "Reel"])]),
        ({"sorting": "m", "mode": 1}, None, [("music", ["Reel", "Jig"])]),
        ({"mode": 2}, None, [("ambience", ["Jig"]), ("ambience", ["Reel"])]),
        ({"mode": -1}, None, []),
        ({"mode": -1}, "r", [("music", ["Reel"])]),
    ],
)
def test_a_world_s_playlist_is_played_as_its_mode_says(campaign, module, keys, track, expected):
    write(module / "data/playlists.db", lines(playlist(**keys)))
    scenes = (made(name=name, playlist="p", playlistSound=track) for name in ("Hall", "Yard"))
    write(module / "data/scenes.db", lines(*scenes))
    bring_in(campaign, module)
    assert uses(campaign) == expected * 2
    shuffled = [each.shuffle for each in campaign.find(Playlist)]
    assert shuffled == {0: [False], 1: [True]}.get(keys.get("mode", 0), [])


def test_leveldb_packs_and_adventures_have_their_sounds_too(campaign, module):
    tracks = {f"!playlists.sounds!p.{each['_id']}": each for each in playlist()["sounds"]}
    leveldb.write_pack(module / "packs/music", {"!playlists!p": playlist(sounds=["j"])} | tracks)
    hall = made(name="Hall", playlist="p", sounds=["s"])
    leveldb.write_pack(
        module / "packs/maps", {"!scenes!a": hall, "!scenes.sounds!a.s": sound("fire")}
    )
    yard = made(name="Yard", playlist="q", playlistSound="r")
    write(module / "packs/tale.db", lines({"scenes": [yard], "playlists": [playlist(_id="q")]}))
    bring_in(campaign, module)
    assert uses(campaign) == [("music", ["Jig"]), ("music", ["Reel"])]
    assert len(campaign.find(PlacedSound)) == 1
