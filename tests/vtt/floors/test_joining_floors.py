"""What a way between two scenes does to what is on them already."""

import pytest

from tests.helpers import at, contents, dice, put
from vtt.operations import buildings, fights, scenes, tokens
from vtt.operations.copy_records import copy_records
from vtt.operations.passages import add_passage, lead_to, set_one_way
from vtt.queries.floors import passages_on
from vtt.records.characters import Fight, Thing, Token


@pytest.mark.parametrize("by_stairs", [True, False])
def test_two_fights_become_one_and_the_hero_stays_in_the_later(campaign, scene, by_stairs):
    mara = put(campaign, scene, "Mara", at(1, 1)).character_id
    rat = put(campaign, scene, "Rat", at(5, 5), "monster").character_id
    fights.join_fight(campaign, scene.id, {rat: 20, mara: 3}, dice())
    cellar = scenes.add_blank_scene(campaign)
    below = tokens.place_character(campaign, cellar.id, mara, at(7, 7))
    ghoul = put(campaign, cellar, "Ghoul", at(9, 9), "monster").character_id
    fights.join_fight(campaign, cellar.id, {mara: 15, ghoul: 9}, dice())
    before = contents(campaign)

    if by_stairs:
        add_passage(campaign, "Stairs down", (scene.id, at(3, 3)), (cellar.id, at(3, 3)))
    else:
        buildings.stack_floors(campaign, [cellar.id, scene.id], "Inn")
    (fight,) = campaign.find(Fight)
    assert list(fight.turns.members) == [rat, mara, ghoul]
    assert fight.turns.acts(mara)
    assert campaign.find(Token, character_id=mara) == (below,)
    campaign.undo()
    assert contents(campaign) == before


def test_leading_a_portal_elsewhere_leaves_the_wardrobe_that_it_led_to(campaign, scene):
    wardrobe = tokens.add_token(campaign, scene.id, at(2, 2), "Wardrobe", Thing("wardrobe"), None)
    portal = lead_to(campaign, wardrobe.id, scene.id, at(5, 5)).exit
    lead_to(campaign, portal.id, scene.id, at(8, 8))
    assert campaign.maybe(Token, wardrobe.id) == wardrobe


def test_it_leaves_an_end_that_a_copy_leads_to_but_no_hidden_landing(campaign, inn):
    (annex,) = copy_records(campaign, campaign, [inn.hall])
    way = lead_to(campaign, inn.stairs.entrance.id, inn.cellar.id, at(12, 11))
    assert [each.exit.id for each in passages_on(campaign, annex.id)] == [inn.stairs.exit.id]
    set_one_way(campaign, way.entrance.id, True)
    lead_to(campaign, way.entrance.id, inn.cellar.id, at(11, 11))
    assert campaign.maybe(Token, way.exit.id) is None


def test_an_end_that_has_a_turn_outlives_its_other_end(campaign, inn):
    members = inn.mara.character_id, inn.stairs.exit.character_id
    fights.join_fight(campaign, inn.hall.id, dict.fromkeys(members, 10), dice(9, 3))
    tokens.delete_tokens(campaign, [inn.stairs.entrance.id])
    assert campaign.get(Token, inn.stairs.exit.id).leads_to is None
