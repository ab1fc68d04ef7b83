"""Those who follow walk to the stairs, through all that lies on the way."""

import pytest

from rules.errors import Refusal
from tests.helpers import at, contents, dice, put, wall_up
from tests.vtt.zones.webs import box
from vtt.operations import fights, sheets, tokens, tripwires
from vtt.operations.springing import let_pass, spring_tripwire
from vtt.operations.travel import take_passage
from vtt.records.characters import Token
from vtt.records.tripwires import Halt, Harm
from vtt.session.opening import open_campaign
from vtt.session.players_presenter import Presenter
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


@pytest.fixture
def trapped(campaign, inn):
    """A trap runs across the hall at column 5, between Bram and the stairs."""
    inn.trap = tripwires.add_place(campaign, inn.hall.id, box(5, 1, 5, 5)).id
    tripwires.change_tripwire(campaign, inn.trap, harm=Harm(damage="2"))
    return inn


def go(campaign, inn, *going):
    return take_passage(campaign, inn.stairs.entrance.id, [each.id for each in going], dice())


def floors(campaign, *going):
    return {campaign.get(Token, each.id).scene_id for each in going}


@pytest.mark.parametrize(
    ("answer", "stops", "lost", "gets_down"),
    [
        (let_pass, True, 0, True),
        (spring_tripwire, False, 2, True),
        (spring_tripwire, True, 2, False),
    ],
)
def test_a_trap_on_the_way_halts_them_all_and_the_answer_settles_who_goes_on(
    campaign, trapped, answer, stops, lost, gets_down
):
    tripwires.change_tripwire(campaign, trapped.trap, stops=stops)
    party = trapped.mara, trapped.bram
    before, hp = contents(campaign), campaign.sheet(trapped.bram.character_id).value("hp")
    assert go(campaign, trapped, *party) == []
    (halt,) = campaign.find(Halt)
    assert floors(campaign, *party) == {trapped.hall.id}
    assert campaign.get(Token, trapped.bram.id).x == 550
    with pytest.raises(Refusal, match="waits at Place"):
        go(campaign, trapped, *party)

    campaign.close()
    with open_campaign(campaign.path) as again:
        assert answer(again, halt.id, dice()) == []
        assert floors(again, *party) == {trapped.cellar.id if gets_down else trapped.hall.id}
        assert again.sheet(trapped.bram.character_id).value("hp") == hp - lost
        again.undo()
        again.undo()
        assert contents(again) == before


def test_the_way_goes_round_walls_and_through_one_trap_after_another(campaign, trapped):
    wall_up(campaign, trapped.hall, (7, 2), (7, 6))
    second = tripwires.add_place(campaign, trapped.hall.id, box(7, 1, 7, 1)).id
    go(campaign, trapped, trapped.bram)
    for zone_id in second, trapped.trap:
        (halt,) = campaign.find(Halt)
        assert halt.trips[0].zone_id == zone_id
        let_pass(campaign, halt.id, dice())
    assert floors(campaign, trapped.bram) == {trapped.cellar.id}


def test_those_who_get_there_before_the_halt_do_not_share_a_cell(campaign, trapped):
    near = [put(campaign, trapped.hall, name, at(3, row)) for name, row in (("A", 5), ("B", 5))]
    tripwires.change_tripwire(campaign, trapped.trap, whom="all")
    far = put(campaign, trapped.hall, "C", at(8, 1))
    go(campaign, trapped, *near, far)
    assert campaign.find(Halt)
    assert len({campaign.get(Token, each.id).at for each in near}) == 2


def test_the_players_screen_goes_back_to_a_follower_who_is_halted(campaign, trapped):
    presenter = Presenter(campaign, PlayersViewBuilder(GmViewBuilder(campaign)))
    campaign.listeners.append(presenter.follow)
    presenter.set_screen("table", "open")
    presenter.show_scene(trapped.hall.id)
    go(campaign, trapped, trapped.mara)
    assert presenter.scene.id == trapped.cellar.id
    go(campaign, trapped, trapped.bram)
    assert presenter.scene.id == trapped.hall.id
    let_pass(campaign, campaign.find(Halt)[0].id, dice())
    assert presenter.scene.id == trapped.cellar.id


def test_stairs_that_are_deleted_meanwhile_leave_them_where_the_walk_ends(campaign, trapped):
    go(campaign, trapped, trapped.bram)
    tokens.delete_tokens(campaign, [trapped.stairs.entrance.id])
    let_pass(campaign, campaign.find(Halt)[0].id, dice())
    bram = campaign.get(Token, trapped.bram.id)
    assert (bram.scene_id, bram.x) == (trapped.hall.id, 450)


def test_in_a_fight_one_who_is_down_is_said_to_be_carried(campaign, inn):
    bram, mara = inn.bram.character_id, inn.mara.character_id
    fights.join_fight(campaign, inn.hall.id, {bram: 20, mara: 9}, dice())
    sheets.type_value(campaign, mara, "hp", "=0")
    (said,) = go(campaign, inn, inn.mara, inn.bram)
    assert said.startswith("Mara is") and said.endswith("and is carried.")
