"""The moments of a round, and orders that are set by round, by side and by card."""

from random import Random

import pytest

from rules.actions.cup import Cup
from rules.actions.sampler import SamplingCup
from rules.actions.waiting import Waiting
from rules.combat.order_kinds import order_kind
from rules.errors import Refusal
from rules.loading.system_files import read_system
from tests.helpers import dice
from tests.vtt.lab.test_same_as_table import advance_those_acting, state_at_table, state_in_lab
from tests.vtt.turns.skirmish import CARDS, DECK, STRIKE, automatic, counting, game
from vtt.lab.arena import Arena
from vtt.lab.prepared_match import PreparedMatch
from vtt.operations import characters, fights, sheets, tokens
from vtt.operations.fog import paint_all_fog
from vtt.operations.systems import change_system
from vtt.queries.lineup import scene_match
from vtt.records.log import LogEntry
from vtt.sight.fog import REVEALED
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

EACH_ROUND = 'initiative = "d20"\norder = "each_round"'
SIDES = 'initiative = "d6"\norder = "sides"'
DEALT = 'deck = "cards"'
STUCK = '[conditions.stuck]\nlabel = "Stuck"\nacts = false\n'
WRIGGLE = automatic("wriggle", '{ do = "condition", name = "stuck", remove = true }')


def players_order(table):
    paint_all_fog(table.campaign, table.scene, REVEALED)
    return PlayersViewBuilder(GmViewBuilder(table.campaign)).view(table.scene).turns


def test_a_turns_end_and_a_rounds_start_are_played_once_however_the_gm_goes_back(table_of):
    table = table_of('turn_end = "end"\nround_start = "top"', counting("end") + counting("top", 10))
    table.start()
    table.next(2)
    counts = [table.value(each, "count") for each in (table.ann, table.ogre)]
    assert counts == [21, 21]
    table.back()
    table.back()
    table.next(2)
    assert [table.value(each, "count") for each in (table.ann, table.ogre)] == counts
    assert [each.title for each in table.campaign.newest(LogEntry, 99)].count("Round 2") == 1


def test_a_skipped_turn_has_its_end(table_of):
    table = table_of('turn_end = "wriggle"', STUCK + WRIGGLE)
    table.start()
    sheets.add_condition(table.campaign, [table.ogre], "stuck")
    table.next()
    assert (table.order.round, table.value(table.ogre, "stuck")) == (2, 0)


def test_each_round_has_its_own_order_which_going_back_finds_again(table_of):
    table = table_of(EACH_ROUND)
    table.start()
    first = table.slots
    table.next(2, dice(3, 15))
    second = [((table.ogre,), 15), ((table.ann,), 3)]
    assert (table.slots, table.order.acts(table.ogre)) == (second, True)
    table.back()
    assert (table.slots, table.order.round, table.order.acts(table.ogre)) == (first, 1, True)
    assert table.campaign.settings.clock == 0
    assert not any(row.next for row in players_order(table).rows)
    late = table.add("Bo", "hero", (5, 5))
    table.start({late: 9})
    table.next(1, dice())
    assert table.slots == [second[0], ((late,), 9), second[1]]


def test_a_hero_throws_each_rounds_real_die_and_the_dead_throw_none(table_of):
    table = table_of(EACH_ROUND)
    table.start()
    table.set(table.ogre, hp=0)
    cup = Cup(real=lambda who: True)
    with pytest.raises(Waiting) as asked:
        table.next(cup=cup)
    assert (asked.value.words, table.order.round) == ("Ann, initiative: d20", 1)
    cup.tell(asked.value, "17")
    cup.rewind()
    table.next(cup=cup)
    assert table.slots == [((table.ann,), 17), ((table.ogre,), 0)]


def test_a_side_has_one_turn_which_latecomers_and_turncoats_join(table_of):
    table = table_of(SIDES)
    bo = table.add("Bo", "hero", (5, 5))
    imp = table.add("Imp", "monster", (6, 6))
    table.start({table.ann: None, table.ogre: None, bo: 5}, dice(2))
    table.start({imp: None}, dice())
    assert table.slots == [((bo, table.ann), 5), ((table.ogre, imp), 2)]
    assert [row.look.name for row in players_order(table).rows] == ["The party", "Enemies"]
    characters.set_side(table.campaign, [imp], "party")
    table.next(2)
    assert table.slots == [((bo, table.ann, imp), 5), ((table.ogre,), 2)]
    assert (table.order.round, table.order.acts(imp)) == (2, True)


def test_no_card_is_dealt_twice_in_a_round_until_the_deck_is_used_up(table_of):
    table = table_of(DEALT, DECK)
    more = [table.add(f"Hero {row}", "hero", (9, row)) for row in range(5)]
    real = Cup(Random(1).choice, real=lambda who: True)
    table.start(dict.fromkeys([table.ann, table.ogre, *more[:3]]), real)
    table.start({more[3]: None})
    deals = set()
    for _ in range(3):
        assert [card for _, card in table.slots] == [6, 5, 4, 3, 2, 1]
        deals.add(tuple(table.slots))
        round = table.order.round
        while table.order.round == round:
            table.next(cup=real)
    assert len(deals) == 3
    table.start({more[4]: None})
    assert len(table.slots) == 7


def test_the_rules_and_the_players_know_the_cards_but_for_a_hidden_ones(table_of):
    table = table_of(f'{DEALT}\nround_start = "luck"', DECK + counting("luck", "@card.bonus"))
    table.start({table.ann: None, table.ogre: None}, dice(6, 1))
    assert [table.value(each, "count") for each in (table.ann, table.ogre)] == [2, 0]
    assert [row.card for row in players_order(table).rows] == ["Fool", CARDS[0]]
    tokens.set_hidden(table.campaign, [table.campaign.token_of(table.ogre, table.scene).id], True)
    table.next(2, dice(1, 5))
    shown = players_order(table)
    assert (shown.round, [row.card for row in shown.rows]) == (2, [CARDS[0]])


def test_a_better_card_takes_the_first_turn_only_while_nobody_has_acted(table_of):
    table = table_of(f'{DEALT}\nturn_start = "begin"', DECK + STRIKE + counting("begin"))
    table.start()
    fights.set_score(table.campaign, table.scene, table.order.slot_of(table.ogre).id, 4, dice())
    table.act("strike", table.ogre, table.ann)
    assert table.order.acts(table.ogre)
    table.next()
    assert (table.order.acts(table.ann), table.value(table.ann, "count")) == (True, 1)
    fights.set_score(table.campaign, table.scene, table.order.slot_of(table.ogre).id, 6, dice())
    assert table.order.acts(table.ann)


def test_a_card_is_typed_by_the_starts_of_its_words():
    system = read_system(game(DEALT, DECK))
    kind = order_kind(system.turns)
    assert [kind.read_score(system, text, "Card") for text in ("fool", "q s", "Two")] == [6, 5, 1]
    with pytest.raises(Refusal, match="not one card"):
        kind.read_score(system, "queen", "Card")


@pytest.mark.parametrize("turns", [EACH_ROUND, SIDES, DEALT, None])
def test_the_kind_of_order_cannot_change_under_a_fight(table_of, turns):
    table = table_of()
    table.start()
    with pytest.raises(Refusal, match="End the fight first"):
        change_system(table.campaign, game(turns, DECK if turns == DEALT else ""))


@pytest.mark.parametrize("turns", [f'{DEALT}\norder = "sides"', f"{DEALT}\nphases = 2"])
def test_orders_that_exclude_each_other_are_a_mistake(turns):
    with pytest.raises(Refusal, match=r"not to sides|no order or deck"):
        read_system(game(turns, DECK))


@pytest.mark.parametrize("turns", [EACH_ROUND, SIDES, DEALT])
def test_the_table_and_the_lab_play_each_order_alike(table_of, turns):
    bonus = "@card.bonus + 1" if turns == DEALT else "1"
    more = STRIKE + counting("top", bonus) + counting("end", "@spent.attack * 100")
    table = table_of(
        f'{turns}\nround_start = "top"\nturn_end = "end"', more + (DECK if turns == DEALT else "")
    )
    table.add("Bo", "hero", (7, 7))
    table.set(table.ann, attacks=3)
    lab_dice = Random(1)
    arena = Arena(PreparedMatch(scene_match(table.campaign, table.scene)), lab_dice)
    table_dice = Random()
    table_dice.setstate(lab_dice.getstate())
    cup = SamplingCup(table_dice)
    table.start(dict.fromkeys(each.character_id for each in arena.joining), cup)
    arena.roll_initiative()
    arena.pass_turn()
    for _ in range(8):
        advance_those_acting(table.campaign, table.scene, cup)
        arena.play_turn()
        table.next(cup=cup)
        arena.pass_turn()
        assert state_in_lab(arena) == state_at_table(table.campaign, table.scene)
    assert table.value(table.ann, "count") > 600


@pytest.mark.parametrize(
    ("turns", "winner"),
    [("", "enemy"), ('turn_start = "wriggle"', "party"), ('turn_end = "wriggle"', "party")],
)
def test_in_the_lab_one_whom_the_turns_can_free_is_not_beaten(table_of, turns, winner):
    table = table_of(turns, STRIKE + STUCK + WRIGGLE)
    table.set(table.ann, attacks=4)
    sheets.add_condition(table.campaign, [table.ann], "stuck")
    assert table.lab().wins == {winner: 3}


def test_in_the_lab_one_who_never_does_get_free_has_lost(table_of):
    never = WRIGGLE.replace("remove = true", 'remove = true, when = "@actor.count"')
    table = table_of('turn_start = "wriggle"', STUCK + never)
    sheets.add_condition(table.campaign, [table.ann], "stuck")
    assert table.lab().wins == {"enemy": 3}
