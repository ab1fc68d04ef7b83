from dataclasses import replace
from itertools import pairwise

import pytest

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import at, contents, put, reveal
from vtt.operations import fights, playlists, tokens
from vtt.operations.buildings import stack_floors
from vtt.operations.copy_records import copy_records
from vtt.operations.scenes import add_blank_scene, delete_scenes
from vtt.operations.sound_library import delete_sounds
from vtt.operations.soundtrack import put_on_board, put_on_scene, set_campaign_music, set_volume
from vtt.queries.soundtrack import scene_music, search_sounds
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import CampaignSound, Pad, Playlist, SceneSound
from vtt.session.opening import open_campaign


def start_fight(campaign, scene, hidden=False):
    reveal(campaign, scene, (0, 0), (1000, 1000))
    hero = put(campaign, scene, "Mara", at(2, 2))
    foe = put(campaign, scene, "Ghoul", at(5, 2), "monster")
    tokens.set_hidden(campaign, [foe.id], hidden)
    fights.join_fight(campaign, scene.id, {hero.character_id: 9, foe.character_id: 3}, Cup())
    return foe


def test_sound_follows_what_the_players_are_shown(campaign, scene, table):
    lute, rain, drip, dragon, waltz = table.sounds("lute", "rain", "drip", "dragon", "waltz")
    cave = add_blank_scene(campaign)
    for each, loop in ((scene, rain), (cave, drip)):
        put_on_scene(campaign, each.id, "music", [lute])
        put_on_scene(campaign, each.id, "ambience", [loop])
    table.do("set_screen", "table", "open")
    assert table.heard == set()

    table.show(scene)
    assert table.heard == {"lute", "rain"}
    music = table.soundtrack.voices()[-1]
    table.show(cave)
    assert table.heard == {"lute", "drip"}
    assert table.soundtrack.voices()[-1] == music

    for hold in ("set_frozen", "set_blackout"):
        table.do(hold, True)
        put_on_scene(campaign, cave.id, "ambience", [dragon])
        assert table.heard == {"lute", "drip"}
        table.do(hold, False)
        assert table.heard == {"lute", "drip", "dragon"}
        campaign.undo()

    table.do("set_frozen", True)
    set_volume(campaign, scene_music(campaign, cave.id, "music"), 0.5)
    assert table.soundtrack.voices()[-1].volume == pytest.approx(0.315, abs=1e-3)
    table.do("set_frozen", False)

    table.do("set_interval", True)
    assert table.heard == set()
    set_campaign_music(campaign, "interval", [waltz])
    assert table.heard == {"waltz"}
    table.do("set_interval", False)
    assert table.heard == {"lute", "drip"}
    table.do("set_screen", "table", "closed")
    assert table.heard == set()


def test_with_no_players_window_the_gm_starts_a_scene_by_hand(campaign, scene, table):
    lute, drums, organ = table.sounds("lute", "drums", "organ")
    put_on_scene(campaign, scene.id, "music", [lute])
    set_campaign_music(campaign, "fight", [drums])
    table.do("show_scene", scene.id)  # as it is remembered from last week
    assert table.heard == set()
    table.soundtrack.play_scene(scene.id)
    other = add_blank_scene(campaign)
    put_on_scene(campaign, other.id, "music", [organ])
    start_fight(campaign, other)
    assert table.heard == {"lute"}

    foe = put(campaign, scene, "Rat", at(1, 1), "monster")  # under fog that nobody is shown
    fights.join_fight(campaign, scene.id, {foe.character_id: 3}, Cup())
    assert table.heard == {"drums"}
    put(campaign, scene, "Idris", at(9, 9))
    hero = campaign.tokens(scene.id)[-1]
    fights.join_fight(campaign, scene.id, {hero.character_id: 5}, Cup())
    table.show(scene)  # what the GM heard alone is not known to the players
    assert table.heard == {"lute"}

    table.do("set_screen", "table", "closed")
    table.soundtrack.play_scene(scene.id)
    assert table.heard == {"drums"}
    table.soundtrack.play_scene(None)
    assert table.heard == set()


def test_fight_music_waits_for_the_ambush_and_follows_undo(campaign, scene, table):
    lute, drums, horns = table.sounds("lute", "drums", "horns")
    put_on_scene(campaign, scene.id, "music", [lute])
    set_campaign_music(campaign, "fight", [drums])
    table.show(scene)
    before = table.soundtrack.voices()
    foe = start_fight(campaign, scene, hidden=True)
    assert table.soundtrack.voices() == before

    tokens.set_hidden(campaign, [foe.id], False)
    assert table.heard == {"drums"}
    campaign.undo()
    assert table.soundtrack.voices() == before

    table.do("set_frozen", True)
    tokens.set_hidden(campaign, [foe.id], False)
    assert table.soundtrack.voices() == before
    table.do("set_frozen", False)
    assert table.heard == {"drums"}
    tokens.set_hidden(campaign, [foe.id], True)
    put_on_scene(campaign, scene.id, "fight", [horns])
    assert table.heard == {"horns"}

    fights.end_fight(campaign, scene.id, Cup())
    assert table.heard == {"lute"}
    campaign.undo()
    assert table.heard == {"horns"}
    while campaign.fight(scene.id):
        campaign.undo()
    assert table.heard == {"lute"}


def test_a_floor_without_music_keeps_that_of_the_floor_they_came_from(campaign, scene, table):
    lute, dirge = table.sounds("lute", "dirge")
    crypt, attic, road = (add_blank_scene(campaign) for _ in range(3))
    stack_floors(campaign, [crypt.id, scene.id, attic.id], "Inn")
    put_on_scene(campaign, scene.id, "music", [lute])
    put_on_scene(campaign, crypt.id, "music", [dirge])
    walk = (attic, set()), (scene, {"lute"}), (attic, {"lute"}), (crypt, {"dirge"}), (road, set())
    for place, heard in walk:
        table.show(place)
        assert table.heard == heard


def test_playlists_go_round_in_order_or_shuffled(campaign, scene, table):
    ids = table.sounds(*"abcde")
    put_on_scene(campaign, scene.id, "music", ids)
    (playlist,) = campaign.find(Playlist)
    playlists.put_in_playlist(campaign, playlist.id, [ids[4]], 1)
    table.show(scene)
    assert "".join(table.finish_track() for _ in range(6)) == "aebcda"
    playlists.take_from_playlist(campaign, playlist.id, [ids[4]])
    assert table.heard == {"b"}

    shuffled = playlists.add_playlist(campaign, "Mixed", ids)
    playlists.set_shuffle(campaign, shuffled.id, True)
    table.soundtrack.play_now(shuffled.id)
    played = [table.finish_track() for _ in range(100)]
    rounds = {"".join(played[first : first + 5]) for first in range(0, 100, 5)}
    assert len(rounds) > 10
    assert all(sorted(each) == list("abcde") for each in rounds)
    assert all(one != other for one, other in pairwise(played))

    for _ in range(20):  # with every file damaged, it does not go round for ever
        voice = table.soundtrack.voices()[0]
        table.soundtrack.voice_fails(voice)
    assert table.soundtrack.voices()[0] == voice


def test_interrupted_music_waits_and_moves_on_if_it_ends_as_it_fades(campaign, scene, table):
    lute, harp, drums, horns = table.sounds("lute", "harp", "drums", "horns")
    put_on_scene(campaign, scene.id, "music", [lute, harp])
    set_campaign_music(campaign, "fight", [drums, horns])
    table.show(scene)
    (before,) = table.soundtrack.voices()
    start_fight(campaign, scene)
    assert table.finish_track() == "drums"
    assert table.soundtrack.voices()[1:] == (replace(before, waits=True),)
    fights.end_fight(campaign, scene.id, Cup())
    assert table.soundtrack.voices() == (before,)

    table.do("set_interval", True)
    table.soundtrack.voice_ends(before.id)
    assert table.heard == set()
    table.do("set_interval", False)
    assert table.heard == {"harp"}


def test_what_is_played_now_gives_way_to_a_fight_and_to_new_music(campaign, scene, table):
    lute, drums, song, organ = table.sounds("lute", "drums", "song", "organ")
    put_on_scene(campaign, scene.id, "music", [lute])
    set_campaign_music(campaign, "fight", [drums])
    table.show(scene)
    table.soundtrack.play_now(song)
    assert table.finish_track() == "song"
    assert table.heard == {"lute"}

    table.soundtrack.play_now(song)
    start_fight(campaign, scene)
    assert table.heard == {"drums"}
    table.soundtrack.play_now(song)
    assert table.heard == {"song"}

    silent, church = add_blank_scene(campaign), add_blank_scene(campaign)
    put_on_scene(campaign, church.id, "music", [organ])
    table.show(silent)
    assert table.heard == {"song"}
    table.show(church)
    assert table.heard == {"organ"}


def test_deleting_takes_every_use_along(campaign, scene, table):
    lute, harp, rain = table.sounds("lute", "harp", "rain")
    put_on_scene(campaign, scene.id, "music", [lute, harp])
    put_on_scene(campaign, scene.id, "ambience", [rain, lute])
    set_campaign_music(campaign, "fight", [lute])
    put_on_board(campaign, [lute, rain])
    (playlist,) = campaign.find(Playlist)
    with pytest.raises(Refusal, match="not a playlist"):
        put_on_board(campaign, [playlist.id])
    assert [each.id for each in search_sounds(campaign, "MUS ar")] == [harp]
    before = contents(campaign)

    delete_sounds(campaign, [lute])
    assert campaign.get(Playlist, playlist.id).tracks == (harp,)
    assert [each.sound_id for each in campaign.find(SceneSound)] == [playlist.id, rain]
    assert [(each.number, each.sound_id) for each in campaign.find(Pad)] == [(2, rain)]
    assert campaign.find(CampaignSound) == ()
    campaign.undo()
    assert contents(campaign) == before
    delete_scenes(campaign, [scene.id])
    assert (len(campaign.find(SceneSound)), len(campaign.find(Sound))) == (0, 3)


def test_a_copied_scene_brings_its_sounds_once(campaign, scene, table, empty_file, tmp_path):
    lute, harp, rain, _ = table.sounds("lute", "harp", "rain", "unused")
    put_on_scene(campaign, scene.id, "music", [lute, harp])
    put_on_scene(campaign, scene.id, "ambience", [rain])
    copy_records(campaign, campaign, [scene])
    assert (len(campaign.find(SceneSound)), len(campaign.find(Sound))) == (4, 4)

    (path := tmp_path / "Other.campaign").write_bytes(empty_file.read_bytes())
    with open_campaign(path) as other:
        for each in campaign.find(Scene):
            (copy,) = copy_records(other, campaign, [each])
        (playlist,) = other.find(Playlist)
        assert scene_music(other, copy.id, "music").sound_id == playlist.id
        files = [other.files.read(other.get(Sound, each).file) for each in playlist.tracks]
        assert files == [b"lute", b"harp"]
        assert [each.name for each in other.find(Sound)] == ["lute", "harp", "rain"]
