"""Stairs and buildings: where people come out, and what copying, turning and deleting leave."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.errors import Refusal
from tests.helpers import at, contents, dice, put, wall_up
from vtt.board.board import Board, Presence
from vtt.board.passages import come_out
from vtt.geometry.grid import Grid
from vtt.operations import buildings, lights, moves, scenes, tokens
from vtt.operations.clipboard import gather_heroes
from vtt.operations.copy_records import copy_records
from vtt.operations.passages import add_passage, lead_to, set_one_way
from vtt.operations.scene_turning import RIGHT, turn_scene
from vtt.operations.travel import party_before, take_passage
from vtt.queries.floors import passages_on, where_it_leads
from vtt.records.characters import Thing, Token
from vtt.records.scenes import FogTile, Scene, Wall
from vtt.sight.walls import WallMap


def floors(campaign, scene):
    return [each.name for each in campaign.floors_with(scene.id)]


def test_a_hero_goes_down_and_the_party_follows_but_for_one_who_is_shut_in(campaign, inn):
    prisoner = put(campaign, inn.hall, "Cael", at(20, 2))
    before = contents(campaign)
    assert take_passage(campaign, inn.stairs.entrance.id, [inn.mara.id], dice()) == []
    assert campaign.token_of(inn.mara.character_id, inn.cellar.id).at == at(10, 10)
    assert campaign.find(FogTile, scene_id=inn.cellar.id)
    campaign.undo()
    assert contents(campaign) == before
    campaign.redo()
    party = party_before(campaign, inn.stairs)
    said = take_passage(campaign, inn.stairs.entrance.id, party, dice())
    assert said == ["Cael could not get to the stairs."]
    assert campaign.get(Token, inn.bram.id).at in (at(11, 10), at(10, 11))
    assert campaign.get(Token, prisoner.id) == prisoner


@pytest.mark.parametrize("kind", ["square", "hex-pointy", "none"])
def test_all_come_out_inside_the_room_and_apart_however_it_lies_on_the_grid(kind):
    rng = Random(kind)
    scene = Scene(1, "Cellar", 2000, 2000, Grid(100, kind=kind), 1)
    for _ in range(12):
        left, top = rng.uniform(300, 400), rng.uniform(300, 400)
        right, bottom = left + rng.uniform(550, 700), top + rng.uniform(550, 700)
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        walls = [Wall(n, 1, *corners[n - 1], *corners[n]) for n in range(4)]
        end = Token(9, 1, 9, left + rng.uniform(5, 40), top + rng.uniform(5, 40))
        board = Board(scene, WallMap(walls), (end,), {9: Presence("neutral", True, False)})
        going = [Token(n, 2, n, 0, 0, size) for n, size in enumerate((1, 2, 1, 1, 1), 20)]
        arrived = come_out(board, end, going)
        cells = [cell for each in arrived for cell in scene.grid.covered(each.at, each.size)]
        assert all(left < x < right and top < y < bottom for x, y in cells)
        assert len({(round(x), round(y)) for x, y in cells}) == len(cells)


def test_walking_over_stairs_or_stopping_on_them_takes_nobody_away(campaign, inn):
    for place in (at(5, 3), at(3, 3)):
        moves.move_tokens(campaign, {inn.mara.id: place})
        assert campaign.token_of(inn.mara.character_id, inn.hall.id).at == place


def test_two_floors_in_one_picture_are_joined_with_no_word_of_a_wall(campaign, inn):
    wall_up(campaign, inn.hall, (20, 1), (24, 1), (24, 4), (20, 4), (20, 1))
    ladder = add_passage(campaign, "Ladder up", (inn.hall.id, at(2, 2)), (inn.hall.id, at(21, 2)))
    assert take_passage(campaign, ladder.entrance.id, [inn.mara.id], dice()) == []
    assert campaign.get(Token, inn.mara.id).at == at(21, 2)
    assert party_before(campaign, ladder) == [inn.bram.id]


def test_one_whose_view_the_players_have_takes_it_along_from_no_false_place(campaign, inn):
    lights.set_watcher(campaign, inn.hall.id, inn.mara.id)
    take_passage(campaign, inn.stairs.entrance.id, [inn.mara.id], dice())
    assert campaign.get(Scene, inn.hall.id).watcher is None


def test_a_way_can_be_one_way_and_any_prop_can_be_one(campaign, inn):
    set_one_way(campaign, inn.stairs.entrance.id, True)
    assert passages_on(campaign, inn.cellar.id) == []
    set_one_way(campaign, inn.stairs.entrance.id, False)
    assert tuple(campaign.get(Token, each.id) for each in inn.stairs) == inn.stairs
    wood = scenes.add_blank_scene(campaign)
    wardrobe = tokens.add_token(campaign, inn.hall.id, at(8, 1), "Wardrobe", Thing("door"), None)
    passage = lead_to(campaign, wardrobe.id, wood.id, at(4, 4))
    assert where_it_leads(campaign, passage) == "to Blank scene"
    with pytest.raises(Refusal, match="Only a prop"):
        lead_to(campaign, inn.mara.id, wood.id, at(4, 4))


def test_stairs_stack_floors_and_a_hero_stands_on_only_one(campaign, inn):
    mezzanine = scenes.add_blank_scene(campaign)
    add_passage(campaign, "Ladder up", (inn.cellar.id, at(12, 11)), (mezzanine.id, at(1, 1)))
    assert floors(campaign, inn.hall) == ["Cellar", "Blank scene", "Hall"]
    buildings.shift_floor(campaign, mezzanine.id, 1)
    assert floors(campaign, inn.hall) == ["Cellar", "Hall", "Blank scene"]
    gather_heroes(campaign, mezzanine.id, at(5, 5))
    assert campaign.tokens(inn.hall.id) == (inn.stairs.entrance,)


def test_a_way_survives_copying_turning_and_deleting_scenes(campaign, inn):
    def ends(scene):
        return [(each.exit.scene_id, each.exit.at) for each in passages_on(campaign, scene.id)]

    both = [campaign.get(Scene, each.id) for each in (inn.hall, inn.cellar)]
    hall, cellar = copy_records(campaign, campaign, both)
    assert (ends(hall), ends(cellar)) == ([(cellar.id, at(10, 10))], [(hall.id, at(3, 3))])
    assert floors(campaign, hall) == ["Cellar 2", "Hall 2"]
    (alone,) = copy_records(campaign, campaign, both[:1])
    assert (ends(alone), alone.storey) == ([(inn.cellar.id, at(10, 10))], None)
    turn_scene(campaign, inn.cellar.id, RIGHT)
    assert ends(inn.hall) == [(inn.cellar.id, at(9, 10))]
    scenes.delete_scenes(campaign, [inn.cellar.id])
    assert campaign.maybe(Token, inn.stairs.entrance.id) is None
    campaign.undo()
    assert ends(inn.hall) == [(inn.cellar.id, at(9, 10))]


def test_moving_an_end_moves_where_they_come_out(campaign, inn):
    moves.move_tokens(campaign, {inn.stairs.exit.id: at(12, 11)})
    take_passage(campaign, inn.stairs.entrance.id, [inn.mara.id], dice())
    arrived = replace(inn.mara, scene_id=inn.cellar.id, x=1250, y=1150)
    assert campaign.get(Token, inn.mara.id) == arrived


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("end", [0, 1])
def test_deleting_either_end_deletes_the_other(campaign, inn, end, one_way):
    set_one_way(campaign, inn.stairs.entrance.id, one_way)
    before = contents(campaign)
    tokens.delete_tokens(campaign, [inn.stairs[end].id])
    assert set(campaign.find(Token)) == {inn.mara, inn.bram}
    campaign.undo()
    assert contents(campaign) == before


def test_a_far_end_stays_if_it_is_furniture_or_another_way_leads_to_it(campaign, inn):
    wardrobe = tokens.add_token(campaign, inn.hall.id, at(8, 1), "Wardrobe", Thing("door"), None)
    tokens.delete_tokens(
        campaign, [lead_to(campaign, wardrobe.id, inn.cellar.id, at(4, 4)).exit.id]
    )
    assert campaign.get(Token, wardrobe.id) == wardrobe

    (copy,) = copy_records(campaign, campaign, [campaign.get(Scene, inn.hall.id)])
    for gone, left in (copy, inn.hall), (inn.hall, copy):
        scenes.delete_scenes(campaign, [gone.id])
        assert [each.exit.scene_id for each in passages_on(campaign, inn.cellar.id)] == [left.id]
        campaign.undo()
