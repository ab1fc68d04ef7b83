"""Changes that leave the players' vision as it was, and still alter what they are given."""

from msgspec.structs import replace

from tests.art import shape
from tests.helpers import at, picture, put, reveal, wall_up
from tests.vtt.views.test_kept_views import as_data
from tests.vtt.zones.webs import circle
from vtt.campaign.audience import Audience
from vtt.geometry.pose import Pose
from vtt.media.cutouts import make_art
from vtt.media.portraits import Portrait
from vtt.operations import cutouts, lights, moves, placed_sounds, stages, tokens, walls
from vtt.operations.audience import set_audience
from vtt.operations.handouts import add_handout
from vtt.operations.portraits import set_portrait
from vtt.records.characters import Eyes, Lamp
from vtt.records.notes import Handout
from vtt.records.sounds import Sound
from vtt.records.zones import Zone
from vtt.session.opening import open_campaign
from vtt.session.players_presenter import Presenter
from vtt.store.schema import chunks
from vtt.views.gm import GmViewBuilder
from vtt.views.hearing import Hearing
from vtt.views.players import PlayersViewBuilder

TORCH = Lamp(2, 4, "#ffb060")


def builder_of(campaign):
    return PlayersViewBuilder(GmViewBuilder(campaign))


def assert_follows(campaign, scene_id, change):
    """The change shows, and just as it does to a campaign that has kept nothing."""
    views = builder_of(campaign)
    before = as_data(views.view(scene_id))
    change()
    with open_campaign(campaign.path) as fresh:
        afresh = as_data(builder_of(fresh).view(scene_id))
    kept = as_data(views.view(scene_id))
    assert afresh != before
    assert [part for part in afresh if kept[part] != afresh[part]] == []


def test_less_of_a_cloud_shows_when_the_hero_in_it_loses_some_dark_vision(campaign, scene):
    lights.set_sight(campaign, scene.id, True)
    lights.set_ambient(campaign, scene.id, "dark")
    who = [put(campaign, scene, "Mara", at(5, 5)).character_id]
    with campaign.step("Cast") as edit:
        cloud = Zone(edit.new_id(), scene.id, "Fog", "#8080ff", circle(5, 5, 3), blocks_sight=True)
        edit.put(cloud)
    lights.set_senses(campaign, who, Eyes(dark=4), None)
    assert_follows(campaign, scene.id, lambda: lights.set_senses(campaign, who, Eyes(dark=1), None))


def test_a_roof_that_the_players_do_not_make_out_still_hides_a_flame(campaign, scene):
    lights.set_ambient(campaign, scene.id, "dark")
    lights.add_light(campaign, scene.id, (500, 500), TORCH)
    reveal(campaign, scene, (496, 496), (504, 504))
    reveal(campaign, scene, (650, 400), (800, 600))

    def lay_roof():
        with campaign.step("Roof") as edit:
            (laid,) = cutouts.lay_art(campaign, scene.id, [make_art("roof", shape())], (0, 0))
            edit.put(replace(laid, tier="roof", pose=Pose(500, 500, 80, 80)))

    assert_follows(campaign, scene.id, lay_roof)


def test_a_dark_stage_loses_the_light_of_a_lamp_whose_bearer_is_hidden(campaign):
    stage = stages.add_stage(campaign)
    lights.set_ambient(campaign, stage.id, "dusk")
    bearer = put(campaign, stage, "Ghoul", at(3, 3), "monster")
    lights.set_senses(campaign, [bearer.character_id], Eyes(), TORCH)
    assert_follows(campaign, stage.id, lambda: tokens.set_hidden(campaign, [bearer.id], True))


def test_with_no_scene_shown_nobody_is_alone_of_its_kind(campaign, scene):
    set_audience(campaign, Audience("watching", scene.id))
    reveal(campaign, scene, (0, 0), (900, 900))
    put(campaign, scene, "Ghoul", at(3, 3), "monster")
    views = builder_of(campaign)
    views.view(scene.id)
    assert views.looks.spoken("Ghoul 1 hits") == "Ghoul hits"
    views.view(None)
    assert views.looks.spoken("Ghoul 1 hits") == "Ghoul 1 hits"


def test_a_door_that_was_shut_while_the_map_had_no_sound_is_not_heard_as_open(campaign, scene):
    wall_up(campaign, scene, (5, 0), (5, 3))
    door = wall_up(campaign, scene, (5, 3), (5, 4), kind="door")
    wall_up(campaign, scene, (5, 4), (5, 30))
    lights.set_sight(campaign, scene.id, True)
    hero = put(campaign, scene, "Mara", at(4, 3))
    lights.set_senses(campaign, [hero.character_id], Eyes(reach=1), None)
    with campaign.step("Import") as edit:
        river = Sound(edit.new_id(), "River", campaign.files.add(b"river"), 5)
        edit.add(river)
    hearing = Hearing(campaign)
    placed = placed_sounds.place_sound(campaign, scene.id, river.id, at(7, 3))
    for step in (
        lambda: walls.swing_door(campaign, door.id),
        lambda: placed_sounds.remove_sound(campaign, placed.id),
        lambda: walls.swing_door(campaign, door.id),
        lambda: moves.move_tokens(campaign, {hero.id: at(2, 3)}),
        lambda: placed_sounds.place_sound(campaign, scene.id, river.id, at(7, 3)),
    ):
        step()
        (*voices,) = hearing.voices(scene.id)
    assert voices[0].muffling > 0


def test_a_damaged_picture_shows_again_once_it_is_mended(campaign, scene):
    face = picture(8, 8, 90)
    hero = put(campaign, scene, "Mara", at(3, 3))
    set_portrait(campaign, hero.character_id, Portrait(face))
    add_handout(campaign, "Face", face)
    gm_views = GmViewBuilder(campaign)
    reported = []
    presenter = Presenter(campaign, PlayersViewBuilder(gm_views), reported.append)
    presenter.set_screen("table", "open")
    presenter.show_scene(None)
    presenter.change_settings(exhibit=campaign.find(Handout)[0].id)
    with campaign.database.transaction():
        campaign.database.change(chunks, chunks.update().values(data=b"rot"), [{}])
    for _ in range(2):
        assert gm_views.look(hero.character_id).portrait is None
        assert presenter.view_for("table").exhibit is None
    assert len(reported) == 1
    add_handout(campaign, "Face again", face)
    assert gm_views.look(hero.character_id).portrait == face
    assert presenter.view_for("table").exhibit.picture == face
