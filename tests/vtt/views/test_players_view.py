from dataclasses import replace

import pytest

from tests.helpers import at, dice, put, reveal
from vtt.operations import actions, fights, sheets, tokens, tray_rolls, turns
from vtt.records.log import ActionCall, TrayRoll
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


@pytest.fixture
def room(campaign, scene):
    reveal(campaign, scene, (0, 0), (1000, 1000))
    return put(campaign, scene, "Mara", at(1, 1), attack=7), put(
        campaign, scene, "Ghoul", at(2, 1), "monster", defense=3
    )


def view(campaign, scene):
    return replace(PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id), cover=None)


@pytest.mark.parametrize("secret", ["hidden", "under fog"])
def test_an_unseen_enemy_leaves_no_row_gap_marker_or_roll(campaign, scene, room, secret):
    hero, ghoul = room
    fights.join_fight(campaign, scene.id, {hero.character_id: 15, ghoul.character_id: 5}, dice())
    before = view(campaign, scene)
    lurker = put(
        campaign, scene, "Lurker", at(3, 3) if secret == "hidden" else at(20, 3), "monster"
    )
    tokens.set_hidden(campaign, [lurker.id], secret == "hidden")
    fights.join_fight(campaign, scene.id, {lurker.character_id: None}, dice(10))
    turns.next_turn(campaign, scene.id, dice())
    assert campaign.fight(scene.id).turns.acts(lurker.character_id)
    actions.resolve_action(
        campaign,
        scene.id,
        ActionCall("attack", lurker.character_id, hero.character_id),
        dice(1, 20),
    )
    assert view(campaign, scene) == before
    assert [row.look.name for row in before.turns.rows] == ["Mara", "Ghoul"]


def test_a_public_roll_gives_dice_and_outcome_but_no_enemy_s_numbers(campaign, scene, room):
    hero, ghoul = (token.character_id for token in room)
    actions.resolve_action(campaign, scene.id, ActionCall("attack", hero, ghoul), dice(12, 9))
    roll = view(campaign, scene).roll
    assert (roll.title, roll.verdict) == ("Mara attacks Ghoul", "Hit, for 7")
    assert roll.lines == ("Hit for 7 damage",)
    assert [(each.heading, each.dice[0].face, each.sum) for each in roll.throws] == [
        ("Mara, attack", 12, "12 + 7 Attack = 19"),
        ("Ghoul, defense", 9, ""),
    ]
    campaign.undo()
    assert view(campaign, scene).roll is None


def test_an_enemy_s_health_and_secret_conditions_stay_with_the_gm(campaign, scene, room):
    ghoul, before = room[1].character_id, view(campaign, scene)
    sheets.type_value(campaign, ghoul, "hp", "-5")
    sheets.add_condition(campaign, [ghoul, room[0].character_id], "charmed", secret=True)
    tray_rolls.roll_in_tray(campaign, scene.id, TrayRoll("d20+@defense", ghoul), dice(4))
    tray_rolls.roll_in_tray(campaign, scene.id, TrayRoll("d20", secret=True), dice(4))
    assert view(campaign, scene) == before
    assert [piece.look.health for piece in before.pieces] == [1, None]


def test_the_mask_cannot_be_changed(campaign, scene, room):
    with pytest.raises(ValueError, match="read-only"):
        PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id).cover.patches[0, 0].level[
            0, 0
        ] = 0
