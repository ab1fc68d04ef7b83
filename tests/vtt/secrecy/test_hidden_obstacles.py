"""What the players see move goes as it would if the hidden creatures and traps were not there."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.happenings import Push
from tests.helpers import at
from tests.vtt.places.pits import Pits
from tests.vtt.zones.webs import box
from vtt.board.arrivals import lured_tokens
from vtt.board.berths import Lead
from vtt.board.marching import March
from vtt.board.passages import come_out
from vtt.board.pushing import pushed_token
from vtt.operations import hordes, springing, tokens
from vtt.queries.hordes import plan_advance


@pytest.fixture
def pits(tmp_path):
    table = Pits(tmp_path / "pits.campaign", "audnd")
    yield table
    table.campaign.close()


def marched(board, system, first, second):
    return March(board, first, [second]).places(Lead([first.at, at(5, 2)], True))[second.id]


def pushed(board, system, first, second):
    return pushed_token(board, system, Push(second.character_id, first.character_id, 99)).at


def come_upstairs(board, system, first, second):
    return come_out(board, replace(first, x=at(5, 2)[0]), [second])[0].at


def lured(board, system, first, second):
    far_off = replace(second, x=at(6, 2)[0])
    return lured_tokens(board, far_off, [first.character_id], lambda token: 3)[0].at


@pytest.mark.parametrize("goes", [marched, pushed, come_upstairs, lured])
def test_room_is_made_for_a_creature_only_if_it_is_not_hidden(pits, goes):
    campaign = pits.campaign
    pair = [pits.token(pits.place(pits.first("monster"), column, 2)) for column in (1, 2)]

    def end():
        return goes(campaign.board(pits.scene.id), campaign.game.system, *pair)

    alone = end()
    lurker = pits.token(pits.place(pits.first("monster"), *pits.scene.grid.cell_at(alone)))
    assert end() != alone
    tokens.set_hidden(campaign, [lurker.id], True)
    assert end() == alone


def test_a_horde_walks_round_a_creature_only_if_it_is_not_hidden(pits):
    campaign = pits.campaign
    pits.place(pits.first("hero"), 2, 3)
    zombie = pits.token(pits.place(pits.first("monster"), 5, 3))

    def end():
        (plan,) = plan_advance(campaign, [zombie.id])
        return plan.plan.route.arrived.at

    alone = end()
    lurker = pits.token(pits.place(pits.first("monster"), *pits.scene.grid.cell_at(alone)))
    assert end() != alone
    tokens.set_hidden(campaign, [lurker.id], True)
    assert end() == alone


def test_a_trap_that_lets_a_horde_pass_gives_back_no_action_that_its_move_cost(pits):
    campaign = pits.campaign
    pits.place(pits.first("hero"), 2, 3)
    zombie = pits.place(pits.first("monster"), 4, 3)

    def advance():
        with campaign.step("Advance"):
            plan = plan_advance(campaign, [pits.token(zombie).id])
            hordes.advance_horde(campaign, plan, Cup(Random(1).choice))
            halts = pits.halts
            for halt in halts:
                springing.let_pass(campaign, halt.id, Cup(Random(1).choice))
        return len(halts), pits.cell(zombie), pits.told

    _, cell, told = advance()
    assert cell[0] == 3
    campaign.undo()
    pits.lay(box(3, 0, 3, 11), whom="monsters")
    assert advance() == (1, cell, told)
