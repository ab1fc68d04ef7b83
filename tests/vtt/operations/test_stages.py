"""A scene without a map: who stands where, what the players are told, and fights in every game."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import at, contents, dice, encode, put
from vtt.board.arrivals import ready_character
from vtt.board.encounter import absent_from_next_fight
from vtt.drawables.serialising import decode_view, encode_view
from vtt.geometry.stage_places import HEIGHT, NAME_ROOM, WIDTH, cast_places
from vtt.media.pictures import decoded
from vtt.media.stage_picture import stage_picture
from vtt.operations import actions, characters, clipboard, fights, hordes, stages, tokens, turns
from vtt.operations.copy_records import copy_records
from vtt.operations.scenes import add_blank_scene, rename_scene
from vtt.operations.settings import set_theme
from vtt.queries.exchanges import ExchangeRow, catching_off_guard, plan_exchange
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.characters import Character, Token
from vtt.records.log import ActionCall, LogEntry
from vtt.records.scenes import Scene
from vtt.session.opening import create_campaign, open_campaign
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


def view_of(campaign, scene):
    return PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)


@pytest.fixture
def inn(campaign):
    characters.add_character(campaign, "hero", "Mara")
    return stages.add_stage(campaign)


def fight_on_stage(campaign):
    """The game's ready-made heroes against two of its first monster."""
    system = campaign.game.system
    with campaign.step("Add them all") as edit:
        edit.add(*(ready_character(system, each, edit.new_id()) for each in system.ready_made))
    scene = stages.add_stage(campaign)
    monster = campaign.find(Character, role="monster")[0]
    foes = [stages.bring_on_stage(campaign, scene.id, monster.id) for _ in range(2)]
    everyone = dict.fromkeys(each.character_id for each in campaign.tokens(scene.id))
    fights.join_fight(campaign, scene.id, everyone, Cup(Random(1).choice))
    return scene, campaign.find(Character, role="hero"), foes


@pytest.mark.parametrize("count", [0, 1, 2, 5, 6, 13, 30, 200])
@pytest.mark.parametrize("speaker", [None, 0, 4])
def test_portraits_and_their_names_are_on_the_stage_and_clear_of_each_other(count, speaker):
    places = cast_places(range(count), speaker, fighting=count % 2 == 0)
    assert sorted(places) == list(range(count))
    boxes = [
        (x - width / 2, y - width / 2, x + width / 2, y + width / 2 + 0.6 * NAME_ROOM * width)
        for (x, y), width in places.values()
    ]
    assert all(
        left > 0 and right < WIDTH and 200 < top < bottom < 900
        for left, top, right, bottom in boxes
    )
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    if speaker in places:
        assert max(places, key=lambda each: places[each].width) == speaker


def test_a_new_stage_has_the_heroes_and_tells_the_players_no_name_of_its_own(campaign, inn):
    rename_scene(campaign, inn.id, "The traitor’s ambush")
    view = view_of(campaign, inn)
    assert [hero.look.name for hero in view.party] == ["Mara"]
    assert (view.stage.title, view.stage.cast) == ("", ())
    stages.set_title(campaign, inn.id, "A quiet inn")
    assert campaign.get(Scene, inn.id).name == "The traitor’s ambush"
    assert decode_view(encode_view(view_of(campaign, inn))).stage.title == "A quiet inn"


def test_the_title_names_a_scene_that_the_gm_has_not_named(campaign, inn):
    for title in ("The inn", "The cellar"):
        stages.set_title(campaign, inn.id, title)
        assert campaign.get(Scene, inn.id).name == title


def test_the_hidden_leave_no_gap_and_do_not_speak(campaign, inn):
    put(campaign, inn, "Keeper", at(1, 1), "monster")
    before = encode_view(view_of(campaign, inn))
    with campaign.step("Lurk"):
        spy = put(campaign, inn, "Spy", at(1, 1), "monster")
        tokens.set_hidden(campaign, [spy.id], True)
    stages.toggle_speaker(campaign, spy.id)
    fights.join_fight(campaign, inn.id, {spy.character_id: 9}, dice())
    assert encode_view(view_of(campaign, inn)) == before
    tokens.set_hidden(campaign, [spy.id], False)
    assert view_of(campaign, inn).stage.speaker == spy.id


def test_a_public_name_holds_on_the_portrait_and_in_the_title(campaign, inn):
    count = put(campaign, inn, "Strahd", at(1, 1), "monster")
    everyone = [each.id for each in campaign.find(Character) if "Strahd" in each.name]
    characters.set_alias(campaign, everyone, "Stranger")
    stages.set_title(campaign, inn.id, "Dinner with Strahd %%Strahd bites%%")
    stages.toggle_speaker(campaign, count.id)
    assert b"Strahd" not in encode_view(view_of(campaign, inn))


def test_a_hero_steps_out_of_the_bar_to_speak_and_undo_takes_it_all_back(campaign, inn):
    (mara,) = campaign.tokens(inn.id)
    before = contents(campaign)
    stages.toggle_speaker(campaign, mara.id)
    assert view_of(campaign, inn).stage.cast == (mara.id,)
    assert campaign.get(Token, mara.id).size > mara.size
    campaign.undo()
    assert contents(campaign) == before


def test_a_copy_is_a_stage_and_a_map_has_no_speaker(campaign, inn):
    stages.set_title(campaign, inn.id, "The inn")
    (copy,) = copy_records(campaign, campaign, [campaign.get(Scene, inn.id)])
    assert view_of(campaign, copy).stage.title == "The inn"
    on_map = put(campaign, add_blank_scene(campaign), "Ghoul", at(1, 1), "monster")
    with pytest.raises(Refusal, match="is a map"):
        stages.toggle_speaker(campaign, on_map.id)


def test_one_who_goes_from_a_stage_to_a_map_has_their_own_size_there(campaign, inn):
    keeper = put(campaign, inn, "Keeper", at(1, 1), "monster")
    cellar = add_blank_scene(campaign)
    carried = clipboard.pick_up(campaign, [keeper.id])
    assert [each.size for each in clipboard.put_down(campaign, cellar.id, carried, at(3, 3))] == [1]


def test_a_horde_of_any_size_is_all_present(campaign, inn):
    rat = characters.add_character(campaign, "monster", "Rat")
    hordes.scatter(campaign, inn.id, rat.id, at(5, 5), "60", False, Random(1))
    assert len({each.at for each in view_of(campaign, inn).pieces}) == 61
    assert absent_from_next_fight(campaign.board(inn.id)) == {}


@pytest.mark.parametrize("game", ["abde", "audnd", "ava", "biohazard", "d20", "outbreak", "pool"])
def test_each_game_s_fight_is_played_with_nobody_out_of_reach(tmp_path, game):
    with create_campaign(tmp_path / "a.campaign", game) as campaign:
        scene, _, foes = fight_on_stage(campaign)
        cup = Cup(Random(2).choice)
        plans = plan_advance(campaign, [each.id for each in foes])
        assert all(each.call and len(each.way) == 1 for each in plans)
        call = call_on_map(campaign, scene.id, plans[0].call)
        assert (call.distance, call.barrier, call.engaged) == (1, "", 0)
        assert attempt_of(campaign, call).unmet() == []
        actions.resolve_action(campaign, scene.id, call, cup)
        assert campaign.newest(LogEntry, 1)[0].public
        before = view_of(campaign, scene).turns
        turns.next_turn(campaign, scene.id, cup)
        assert view_of(campaign, scene).turns != before


def test_a_grenade_strikes_no_bystander_and_no_blow_comes_from_behind(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "audnd") as campaign:
        scene, heroes, foes = fight_on_stage(campaign)
        blast = next(
            key
            for key, each in campaign.game.system.actions.items()
            if each.area and each.area.radius
        )
        foe = foes[0].character_id
        assert call_on_map(campaign, scene.id, ActionCall(blast, heroes[0].id, foe)).others == ()
        assert {foe, heroes[0].id} <= {each.actor for each in plan_exchange(campaign, scene.id)}
        rows = [
            ExchangeRow(foe, heroes[0].id, "bite"),
            ExchangeRow(foes[1].character_id, foe, "bite"),
        ]
        rows += [ExchangeRow(each.id, foe, "punch") for each in heroes]
        assert catching_off_guard(campaign, scene.id, rows) == []


def test_the_theme_is_the_game_s_until_the_gm_picks_one(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "outbreak") as campaign:
        scene = stages.add_stage(campaign)
        assert view_of(campaign, scene).theme == "horror"
        set_theme(campaign, "modern")
    with open_campaign(campaign.path) as campaign:
        assert view_of(campaign, scene).theme == "modern"


@pytest.mark.parametrize(
    ("shape", "whole"), [((90, 120), False), ((160, 90), True), ((9, 300), True)]
)
def test_a_picture_of_any_shape_fills_the_stage(shape, whole):
    """One of nearly its shape loses its edges. Any other keeps them."""
    art = np.full((*shape, 3), 200, np.uint8)
    edge = np.s_[:, :20] if shape[1] > 2 * shape[0] else np.s_[:5]
    art[edge] = 255, 0, 0
    picture = stage_picture(encode(art))
    assert (picture.width, picture.height) == (WIDTH, HEIGHT)
    pixels = decoded(picture.data).numpy()
    assert ((pixels[..., 0] > 240) & (pixels[..., 1] < 20)).any() == whole
    assert pixels.max(axis=2).min() > 40
