"""What a chest or a corpse holds is the GM's to know."""

import pytest

from rules.actions.cup import Cup
from tests.helpers import at
from vtt.operations import tokens
from vtt.operations.roll_tables import save_table
from vtt.operations.treasure import belongings, hand_over_typed
from vtt.records.characters import Thing
from vtt.records.notes import RollTable


@pytest.mark.parametrize("is_chest", [True, False])
def test_the_players_are_told_what_is_taken_and_not_what_is_left(pits, is_chest):
    campaign, hero = pits.campaign, pits.place("Fighter", 1, 2)
    if is_chest:
        thing = Thing("treasure-chest")
        holder = tokens.add_token(campaign, pits.scene.id, at(2, 2), "Chest", thing, None)
        holder = holder.character_id
    else:
        holder = pits.place("Brigand", 2, 2, hp="=0")
    told = pits.told
    hand_over_typed(campaign, (), [holder], "777 gp, 88 rubies, a crown", Cup())
    assert pits.told == told
    hand_over_typed(campaign, [holder], [hero], "5 gp, 4 rubies", Cup())
    assert "5 gp" in pits.told and "Rubies" in pits.told
    assert not [each for each in ("777", "772", "88", "84", "Crown") if each in pits.told]


@pytest.mark.parametrize("first", ["Potion of healing (2d4+2)", "[[Loot]]"])
def test_a_thing_after_a_potion_or_a_table_is_a_thing_of_its_own(pits, first):
    save_table(pits.campaign, RollTable(0, "Loot", "1-6 Silver mirror"))
    chest = tokens.add_token(pits.campaign, pits.scene.id, at(2, 2), "Chest", Thing("box"), None)
    hand_over_typed(pits.campaign, (), [chest.character_id], f"{first}, ring", Cup())
    _, second = belongings(pits.sheet(chest.character_id))
    assert second.name == "Ring"
