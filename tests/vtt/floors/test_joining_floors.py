"""What a way between two scenes does to what is on them already."""

import pytest

from tests.helpers import at, contents, dice, put
from vtt.operations import buildings, fights, scenes, tokens
from vtt.operations.passages import add_passage
from vtt.records.characters import Fight, Token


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
