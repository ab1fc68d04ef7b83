"""Melee holds, and the exchange, in AUDnD."""

from random import Random

import pytest

from rules.actions.cup import Cup
from rules.actions.odds import action_odds
from rules.actions.waiting import Waiting
from rules.dice.real_dice import TypedFaces
from tests.helpers import dice, log_text
from vtt.board.exchanges import ExchangeRow
from vtt.operations import exchanges, fights, tokens
from vtt.queries.exchanges import catching_off_guard, off_guard_params
from vtt.records.log import LogEntry


def needs(rooms, attacker, target, **params):
    return round(100 * action_odds(rooms.attempt("attack", attacker, target, **params)).success)


def last_exchange(rooms):
    entry = next(e for e in rooms.campaign.newest(LogEntry, 9) if e.title == "A melee exchange")
    return [line.text for line in entry.lines]


@pytest.fixture
def duel(rooms):
    hero, foe = rooms.place("Marksman", 2, 2), rooms.place("Zombie", 3, 2)
    rooms.fight(hero, foe)
    return hero, foe


def test_nobody_walks_out_of_melee_without_disengaging(rooms, duel):
    hero, _ = duel
    assert rooms.cells_left(hero) == 0
    assert rooms.move(hero, 2, 6) == [
        "Marksman is in melee with Zombie 1, and must disengage to move."
    ]


@pytest.mark.parametrize("cells", [[(2, 8)], [(1, 2), (1, 3), (1, 4)]])
def test_disengaging_gives_a_move_and_leaves_the_next_action_for_the_gun(rooms, duel, cells):
    hero, foe = duel
    rooms.exchange(
        (hero, foe, "knife"), (foe, hero, "claws"), faces=(1, 99), choices={hero: "Disengage"}
    )
    assert (rooms.order.round, rooms.plans(), rooms.cells_left(hero)) == (2, {}, 6)
    assert [rooms.move(hero, *cell) for cell in cells] == [[]] * len(cells)
    assert (rooms.objections("attack", hero, foe, weapon="pistol"), rooms.conditions(hero)) == (
        [],
        set(),
    )


def test_one_who_disengages_and_stays_is_in_melee_again_after_a_turn(rooms, duel):
    hero, foe = duel
    rooms.exchange(
        (hero, foe, "knife"), (foe, hero, "claws"), faces=(1, 99), choices={hero: "Disengage"}
    )
    rooms.next()
    assert set(rooms.plans()) == {hero, foe}


def test_the_grappled_cannot_move_or_throw_until_they_escape(rooms, duel):
    hero, foe = duel
    far = rooms.place("Zombie", 6, 9)
    rooms.exchange((hero, foe, "knife"), (foe, hero, "grapple"), faces=(99, 1))
    assert (rooms.cells_left(hero), rooms.cells_left(foe)) == (0, 0)
    assert rooms.objections("grenade", hero, far) == ["Grenades cannot be used in melee."]
    assert rooms.move(hero, 2, 7) == ["Marksman is grappled by Zombie 1, and cannot move."]
    assert rooms.conditions(hero) == rooms.conditions(foe) == set()  # the GM has overruled it
    rooms.campaign.undo()
    rooms.exchange(
        (hero, foe, "knife"), (foe, hero, "claws"), faces=(1, 99), choices={hero: "Escape"}
    )
    assert (rooms.conditions(foe), rooms.move(hero, 2, 7)) == (set(), [])


def test_a_grapple_ends_with_the_fight_or_outside_one_as_time_passes(rooms, duel):
    hero, foe = duel
    rooms.act("grapple", hero, foe, faces=(1,))
    fights.end_fight(rooms.campaign, rooms.scene.id, dice())
    assert rooms.conditions(hero) == rooms.conditions(foe) == set()
    rooms.act("grapple", hero, foe, faces=(1,))
    assert rooms.conditions(hero) == {"grappled"}
    rooms.wait(8 * 3600)
    assert rooms.conditions(hero) == rooms.conditions(foe) == set()


@pytest.mark.parametrize("end", ["typed", "deleted"])
def test_two_death_grips_hold_at_once_and_end_one_by_one(rooms, end):
    hero = rooms.place("Fireman", 2, 2)
    first, second = rooms.place("Grabber", 3, 2), rooms.place("Grabber", 2, 3)
    for grabber in (first, second):
        rooms.act("attack", grabber, hero, faces=(1, 99, 1))
    assert (needs(rooms, first, hero), needs(rooms, second, hero)) == (70, 70)
    if end == "typed":
        rooms.type(second, hp=0)
    else:
        tokens.delete_tokens(rooms.campaign, [rooms.token(second).id])
    assert (rooms.sheet(hero).causes("grappled"), needs(rooms, first, hero)) == ((first,), 70)


def test_escape_needs_every_holder_to_miss(rooms):
    hero = rooms.place("Fireman", 2, 2)
    first, second = rooms.place("Grabber", 3, 2), rooms.place("Grabber", 2, 3)
    for grabber in (first, second):
        rooms.act("attack", grabber, hero, faces=(1, 99, 1))
    rooms.fight(hero, first, second)
    rows = [(hero, first, "axe"), (first, hero, "claws"), (second, hero, "claws")]
    assert "Escape" not in asked(rooms, rows, "1 99 1").options
    assert "Escape" in asked(rooms, rows, "1 99 99").options


def asked(rooms, rows, faces):
    cup = Cup(TypedFaces(faces), asks_choices=True)
    with pytest.raises(Waiting) as waiting:
        exchanges.resolve_exchange(
            rooms.campaign, rooms.scene.id, [ExchangeRow(*row) for row in rows], 0, cup
        )
    return waiting.value.request


def test_a_monster_is_offered_the_same_choices_and_several_are_asked_at_once(rooms, duel):
    hero, foe = duel
    rows = [(hero, foe, "knife"), (foe, hero, "claws")]
    question = asked(rooms, rows, "99 1")
    assert (question.who.id, question.options) == (foe, ("Strike", "Disengage", "Knock back"))
    other = rooms.place("Zombie", 2, 3)
    rooms.fight(other)
    assert asked(rooms, [*rows, (other, hero, "claws")], "99 1 1").options == (
        "All strike",
        "Choose for each",
    )
    rooms.exchange(*rows, faces=(99, 1, 99), choices={foe: "Knock back"})
    assert (
        rooms.sheet(hero).value("hp"),
        "Marksman: Reeling for 1 round" in last_exchange(rooms),
    ) == (50, True)


def test_every_failed_grapple_gives_an_opening(rooms, duel):
    hero, foe = duel
    needed = []
    for _ in range(4):
        needed.append(needs(rooms, foe, hero))
        rooms.exchange((hero, foe, "grapple"), (foe, hero, "claws"), faces=(99, 99))
    assert needed == [35, 45, 45, 45]


def test_a_grasp_ends_when_the_zombie_moves_even_round_its_victim(rooms):
    hero, grabber = rooms.place("Fireman", 2, 2), rooms.place("Grabber", 3, 2)
    rooms.act("attack", grabber, hero, faces=(1, 99, 99))
    assert needs(rooms, grabber, hero) == 60
    rooms.move(grabber, 3, 3)
    assert needs(rooms, grabber, hero) == 50


def test_a_member_of_a_horde_who_is_knocked_back_sits_the_next_round_out(rooms):
    hero, near, far = (
        rooms.place("Fireman", 2, 2),
        rooms.place("Zombie", 3, 2),
        rooms.place("Zombie", 6, 10),
    )
    rooms.make_horde(near, far)
    rooms.exchange(
        (hero, near, "axe"), (near, hero, "claws"), faces=(5, 99, 99), choices={hero: "Knock back"}
    )
    assert (rooms.order.round, rooms.order.acts(far)) == (1, True)
    rooms.next()
    assert (rooms.order.round, rooms.conditions(near)) == (2, {"reeling"})
    rooms.exchange((hero, near, "axe"), (near, hero, "claws"), faces=(99,))
    rooms.next()
    assert (rooms.order.round, rooms.conditions(near)) == (3, set())


@pytest.mark.parametrize("seed", range(4))
def test_a_horde_and_the_same_zombies_singly_end_alike_from_the_same_dice(rooms_of, seed):
    def play(as_horde):
        rooms, rng = rooms_of("audnd"), Random(seed)
        hero = rooms.place("Fireman", 2, 2)
        foes = [rooms.place("Grabber", *cell) for cell in ((3, 2), (1, 2), (12, 2))]
        if as_horde:
            rooms.make_horde(*foes)
        else:
            rooms.fight(hero, *foes)
        states = []
        for round in range(1, 9):
            rows = [
                (each.actor, each.targets[0], each.choices[0]) for each in rooms.plans().values()
            ]
            faces = [rng.choice([6, 20, 45, 99, 99, 99]) for _ in range(12)]
            knocks = faces[0] == 6 and faces[1] == 99 and not rooms.conditions(hero) & {"reeling"}
            rooms.exchange(*rows, faces=faces, choices={hero: "Knock back"} if knocks else None)
            while rooms.order.round == round:
                rooms.next()
            everyone = map(rooms.sheet, (hero, *foes))
            states.append(
                [
                    (each.value("hp"), [(c.name, c.rounds) for c in each.conditions])
                    for each in everyone
                ]
            )
        return states

    assert play(as_horde=True) == play(as_horde=False)


@pytest.fixture
def line(rooms):
    """A zombie between two heroes."""
    three = (
        rooms.place("Fireman", 2, 2),
        rooms.place("Zombie", 3, 2),
        rooms.place("Scientist", 4, 2),
    )
    rooms.fight(three[0], three[2], three[1])
    return three


def test_a_zombie_that_fights_another_is_unwary_of_the_one_behind_it(rooms, line):
    fireman, foe, scientist = line
    others = (fireman, foe, "axe"), (foe, fireman, "claws")
    rooms.exchange(*others, (scientist, foe, "knife"), faces=(99, 99, 30, 10))
    assert rooms.sheet(foe).out  # it needed 30, and 10 for the headshot
    rooms.campaign.undo()
    rooms.exchange(*others, (scientist, foe, "syringe"), faces=(99, 99))
    assert "will_live" in rooms.conditions(foe)


def test_only_from_behind_unless_the_gm_rules_otherwise(rooms, line):
    fireman, foe, scientist = line

    def unwary(ruling):
        rows = [
            ExchangeRow(fireman, foe, "axe"),
            ExchangeRow(foe, fireman, "claws"),
            ExchangeRow(scientist, foe, "knife", ruling),
        ]
        return catching_off_guard(rooms.campaign, rooms.scene.id, rows)

    assert (unwary(None), unwary(False)) == ([scientist], [])
    rooms.move(scientist, 3, 3)
    assert (unwary(None), unwary(True)) == ([], [scientist])


def test_a_row_that_is_left_out_keeps_its_turn(rooms, line):
    fireman, foe, scientist = line
    rooms.exchange((fireman, foe, "axe"), (foe, fireman, "claws"), faces=(99, 99))
    assert (rooms.order.round, rooms.order.acts(scientist)) == (1, True)
    assert rooms.objections("attack", scientist, foe) == []


def test_a_hero_who_was_passed_with_nothing_done_is_still_in_the_exchange(rooms, line):
    fireman, foe, scientist = line
    rooms.next()
    assert set(rooms.plans()) == {fireman, foe, scientist}
    rooms.act("attack", scientist, foe, faces=(99,))
    assert set(rooms.plans()) == {fireman, foe}


def test_a_row_can_heal_or_reload_instead(rooms, duel):
    marksman, foe = duel
    scientist = rooms.place("Scientist", 2, 3)
    rooms.fight(scientist)
    assert [rooms.plans()[each].instead for each in (marksman, scientist)] == [{}, {}]
    rooms.act("attack", marksman, foe, weapon="pistol", faces=(99,))
    rooms.type(marksman, hp=20)
    while rooms.order.round == 1:
        rooms.next()
    assert rooms.plans()[marksman].instead == {"reload": (marksman,)}
    assert rooms.plans()[scientist].instead == {"heal": (marksman,)}
    rooms.exchange(
        (marksman, marksman, "reload"),
        (scientist, marksman, "heal"),
        (foe, marksman, "claws"),
        faces=(1, 99),
    )
    sheet = rooms.sheet(marksman)
    assert (sheet.value("hp"), sheet.value("rounds"), rooms.order.round) == (28, 6, 3)


def test_a_biter_starts_with_its_bite(rooms):
    hero, biter = rooms.place("Fireman", 2, 2), rooms.place("Biter", 3, 2)
    rooms.fight(hero, biter)
    assert rooms.plans()[biter].choices[0] == "bite"


def test_an_exchange_of_misses_is_a_line_for_each_die_and_one_more(rooms, line):
    fireman, foe, scientist = line
    rooms.exchange(
        (fireman, foe, "axe"),
        (foe, fireman, "claws"),
        (scientist, foe, "knife"),
        faces=(99, 99, 99),
    )
    assert log_text(rooms.campaign).splitlines()[4:] == ["Fireman, Zombie 1 and Scientist miss"]


def test_a_hidden_ambusher_holds_nobody_in_melee(rooms):
    hero, lurker = rooms.place("Marksman", 2, 2), rooms.place("Grabber", 3, 2)
    tokens.set_hidden(rooms.campaign, [rooms.token(lurker).id], True)
    rooms.fight(hero)
    assert (rooms.cells_left(hero), rooms.plans()) == (6, {})


def test_what_a_hidden_fighter_does_in_an_exchange_of_others_stays_secret(rooms, duel):
    marksman, foe = duel
    fireman, biter = rooms.place("Fireman", 5, 8), rooms.place("Biter", 6, 8)
    tokens.set_hidden(rooms.campaign, [rooms.token(biter).id], True)
    rooms.fight(fireman, biter)
    rows = (marksman, foe, "knife"), (foe, marksman, "claws"), (biter, fireman, "bite")
    rooms.exchange(*rows, faces=(99, 99, 20, 99))
    assert [(held.name, held.secret) for held in rooms.sheet(fireman).applied] == [
        ("infected", True)
    ]


def test_a_lone_blow_is_at_the_unwary_while_its_target_still_fights_another(rooms, line):
    fireman, foe, scientist = line

    def params():
        return off_guard_params(
            rooms.campaign, rooms.scene.id, rooms.call("attack", scientist, foe)
        )

    assert params() == {}
    rooms.exchange((fireman, foe, "axe"), (foe, fireman, "claws"), faces=(99, 99))
    assert params() == {"awareness": "unwary"}
    rooms.move(fireman, 1, 2)
    assert params() == {}


def test_at_a_distance_the_pistol_comes_out_again(rooms, duel):
    hero, foe = duel
    rooms.type(hero, in_hand="knife")
    rooms.move(hero, 2, 6)
    assert rooms.attempt("attack", hero, foe).scope.find("weapon") == "pistol"
