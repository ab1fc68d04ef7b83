from random import Random

import pytest
from msgspec.structs import replace

from rules.actions.cup import Cup
from tests.vtt.play.test_walls import MONSTERS
from vtt.operations import fights, hordes, sheets, turns
from vtt.queries.hordes import plan_advance
from vtt.records.characters import Character


@pytest.mark.parametrize("game", MONSTERS)
def test_a_horde_and_the_same_creatures_singly_end_alike_from_the_same_dice(rooms_of, game):
    """One starts with a condition, if possible a stopping one, and one is behind the wall."""

    def play(as_horde):
        rooms = rooms_of(game)
        campaign, scene_id, cup = rooms.campaign, rooms.scene.id, Cup(Random(game).choice)
        system = campaign.game.system
        hero = rooms.place(system.ready_made[0].name, 2, 2, max_hp=400, hp=400)
        foes = [rooms.place(MONSTERS[game], *cell) for cell in ((3, 2), (1, 2), (12, 2))]
        stopping = (k for k, c in system.conditions.items() if not (c.acts or c.out or c.paperwork))
        sheets.add_condition(campaign, foes[:1], next(stopping, "Winded"), 2)
        with campaign.step("Group") as edit:
            horde = edit.new_id() if as_horde else None
            edit.put(*(replace(campaign.get(Character, each), horde=horde) for each in foes))
        fights.join_fight(campaign, scene_id, {hero: 9, foes[0]: 3, foes[1]: 2, foes[2]: 1}, cup)
        while rooms.order.round <= 4:
            acting = [each for each in rooms.order.current.members if each in foes]
            if able := [
                rooms.token(each).id for each in acting if not rooms.sheet(each).stopped_by
            ]:
                hordes.advance_horde(campaign, plan_advance(campaign, able), cup)
            turns.next_turn(campaign, scene_id, cup)
        assert rooms.sheet(hero).value("hp") < 400
        everyone = map(rooms.sheet, (hero, *foes))
        return [
            (each.value("hp"), [(c.name, c.rounds) for c in each.conditions]) for each in everyone
        ]

    assert play(as_horde=True) == play(as_horde=False)
