"""The fifth edition's rules that need a map, a turn order or the log."""

import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from tests.helpers import dice, log_text
from tests.vtt.operations.two_rooms import two_rooms
from vtt.operations import corrections, fights, sheets, tokens, turns
from vtt.operations.damage import deal
from vtt.queries.corrections import open_offers
from vtt.queries.situations import attempt_of

DRAGON = "Adult Red Dragon"


@pytest.fixture
def rooms(tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        yield rooms


def next_turn(rooms, *faces):
    turns.next_turn(rooms.campaign, rooms.scene.id, dice(*faces))


def hurt(rooms, name, text, *faces):
    deal(rooms.campaign, rooms.scene.id, [rooms.ids[name]], text, dice(*faces))


def notes(rooms, *call):
    return attempt_of(rooms.campaign, rooms.call(*call)).summaries()[1:]


def take_the_offer(rooms):
    (answers,) = open_offers(rooms.campaign, rooms.newest_entry)
    corrections.correct_entry(rooms.campaign, rooms.newest_entry.id, Cup(known=answers))


def public(rooms):
    entry = rooms.newest_entry
    return " ".join(line.public for line in entry.lines)


def test_fif_3_initiative_and_a_turn_of_two_attacks_and_a_bonus_action(rooms):
    rooms.place(Fighter=(1, 1), Orc=(2, 2))
    fights.join_fight(rooms.campaign, rooms.scene.id, dict.fromkeys(rooms.ids.values()), dice(9, 8))
    assert [each.number for each in rooms.campaign.fight(rooms.scene.id).turns.slots] == [10, 9]

    def attack_twice():
        for _ in range(2):
            assert rooms.objections("Fighter", "attack", "Orc") == []
            rooms.act("Fighter", "attack", "Orc", [1])
        assert rooms.objections("Fighter", "attack", "Orc")
        assert rooms.objections("Fighter", "dodge")

    attack_twice()
    assert rooms.objections("Fighter", "heal") == rooms.objections("Fighter", "use") == []
    rooms.act("Fighter", "use")  # Action Surge
    attack_twice()


def test_fif_14_pack_tactics_needs_an_ally_who_can_act_and_a_hidden_one_is_not_told_of(rooms):
    rooms.place(Fighter=(2, 2), Kobold=(1, 2), Cleric=(3, 3), Wolf=(4, 2))
    assert notes(rooms, "Kobold", "attack", "Fighter") == []
    rooms.place(Goblin=(3, 2))
    assert notes(rooms, "Kobold", "attack", "Fighter") == ["Advantage from pack tactics."]
    assert notes(rooms, "Goblin", "attack", "Fighter") == []
    tokens.set_hidden(rooms.campaign, [rooms.token("Goblin").id], True)
    rooms.act("Kobold", "attack", "Fighter", [2, 3])
    assert "pack tactics" in log_text(rooms.campaign) and "pack tactics" not in public(rooms)
    rooms.mark("Goblin", "stunned")
    assert notes(rooms, "Kobold", "attack", "Fighter") == []


def test_a_sneak_attack_beside_an_ally_is_once_a_turn(rooms):
    rooms.place(Rogue=(1, 2), Ogre=(3, 3), Fighter=(4, 2))
    rooms.fight("Rogue", "Ogre")
    assert rooms.act("Rogue", "attack", "Ogre", [10, 1, 1, 1, 1]).damage == 8
    assert rooms.act("Rogue", "attack", "Ogre", [10, 1]).damage == 5
    next_turn(rooms)
    assert rooms.act("Rogue", "attack", "Ogre", [10, 1, 1, 1, 1]).damage == 8


def test_fif_5_fif_7_fif_11_typed_damage_and_healing_go_through_the_rules(rooms):
    rooms.place(Cleric=(1, 1), Skeleton=(3, 3))
    hurt(rooms, "Skeleton", "3 bludgeoning")
    hurt(rooms, "Skeleton", "9 poison")
    assert rooms.hp("Skeleton") == 7
    rooms.mark("Cleric", "concentrating")
    hurt(rooms, "Cleric", "+5 temporary")
    hurt(rooms, "Cleric", "-8", 7)
    assert (rooms.hp("Cleric"), rooms.conditions("Cleric")) == (35, [])
    hurt(rooms, "Cleric", "40")
    hurt(rooms, "Cleric", "1 critical")
    assert rooms.sheet("Cleric").value("death_failures") == 2
    rooms.type("Cleric", hp=5)
    assert (rooms.sheet("Cleric").value("death_failures"), rooms.conditions("Cleric")) == (0, [])


def test_fif_8_a_dying_hero_s_turn_asks_for_a_real_die_and_a_20_gives_the_turn(rooms):
    rooms.place(Goblin=(5, 5), Fighter=(1, 1))
    rooms.fight("Goblin", "Fighter")
    hurt(rooms, "Fighter", "49")
    with pytest.raises(Waiting) as asked:
        turns.next_turn(rooms.campaign, rooms.scene.id, Cup(real=lambda who: who.hero))
    assert (asked.value.request.who.name, asked.value.request.label) == ("Fighter", "death save")
    next_turn(rooms, 5)
    assert (rooms.acting, rooms.sheet("Fighter").value("death_failures")) == ("Goblin", 1)
    next_turn(rooms, 20)
    assert (rooms.acting, rooms.hp("Fighter")) == ("Fighter", 1)
    assert rooms.conditions("Fighter") == ["prone"]


def test_fif_9_the_gm_cannot_put_a_condition_on_the_immune(rooms):
    rooms.place(Skeleton=(1, 1), Goblin=(2, 2))
    with pytest.raises(Refusal, match="Skeleton 1 cannot be poisoned, being immune"):
        rooms.mark("Skeleton", "Poisoned")
    sheets.add_condition(rooms.campaign, rooms.ids.values(), "poisoned")
    assert [rooms.conditions(each) for each in rooms.ids] == [[], ["poisoned"]]
    rooms.type("Goblin", condition_immunities="poisoned")
    assert rooms.conditions("Goblin") == []


def test_fif_9_one_who_is_held_loses_turns_and_saves_at_the_end_of_each(rooms):
    rooms.place(Cleric=(1, 1), Orc=(4, 1))
    rooms.fight("Cleric", "Orc")
    rooms.act("Cleric", "area", "Orc", [14], **{"with": "Hold Person"})
    next_turn(rooms, 14)
    assert (rooms.acting, rooms.conditions("Orc")) == ("Cleric", ["paralyzed"])
    next_turn(rooms, 15)
    assert (rooms.acting, rooms.conditions("Orc")) == ("Cleric", [])


def test_fif_9_a_grapple_holds_as_far_as_its_reach_and_takes_its_restraint_along(rooms):
    rooms.place(Fighter=(1, 1), Orc=(3, 1))
    rooms.change_item("Orc", "powers", 0, reach=10, condition="grappled, restrained")
    rooms.act("Orc", "attack", "Fighter", [19, 1])
    assert rooms.conditions("Fighter") == ["grappled", "restrained"]
    hurt(rooms, "Orc", "15")
    assert rooms.conditions("Fighter") == []


def test_fif_14_legendary_resistance_is_offered_on_a_failed_save(rooms):
    rooms.place(Cleric=(1, 1), **{DRAGON: (5, 5)})
    flame = {"with": "Sacred Flame"}
    rooms.act("Cleric", "area", DRAGON, [4, 4, 9], **flame)
    assert open_offers(rooms.campaign, rooms.newest_entry) == []
    rooms.act("Cleric", "area", DRAGON, [4, 4, 8], **flame)
    assert rooms.hp(DRAGON) == 248 and "egendary" not in public(rooms)
    take_the_offer(rooms)
    assert (rooms.hp(DRAGON), rooms.sheet(DRAGON).value("legendary_resistances_left")) == (256, 2)


def test_shield_and_uncanny_dodge_are_offered_and_take_the_reaction(rooms):
    rooms.place(Wizard=(1, 1), Rogue=(1, 2), Orc=(2, 1))
    rooms.fight("Orc", "Wizard", "Rogue")
    rooms.act("Orc", "attack", "Wizard", [12, 7])  # 17 would hit even so
    assert open_offers(rooms.campaign, rooms.newest_entry) == []
    rooms.act("Orc", "attack", "Wizard", [11, 7])
    take_the_offer(rooms)
    assert [rooms.sheet("Wizard").value(key) for key in ("hp", "slots_1")] == [22, 3]
    assert "reaction" in rooms.objections("Wizard", "use", **{"with": "Shield"})[0]
    rooms.act("Orc", "attack", "Rogue", [15, 8])
    take_the_offer(rooms)
    assert rooms.hp("Rogue") == 38 - 5
    rooms.act("Orc", "attack", "Rogue", [15, 8])
    assert open_offers(rooms.campaign, rooms.newest_entry) == []
    next_turn(rooms)
    assert rooms.sheet("Wizard").value("armour_class") == 12
    assert rooms.objections("Wizard", "use", **{"with": "Shield"}) == []


def test_a_horde_s_troll_makes_its_multiattack(rooms):
    rooms.place(Fighter=(2, 2), Troll=(4, 3))
    assert [each.choice.action for each in rooms.advance("Troll").acts] == ["multiattack"]


def test_a_horde_s_hound_breathes_on_several(rooms):
    rooms.place(Rogue=(2, 12), Cleric=(2, 13), **{"Hell Hound": (4, 12)})
    assert [each.choice.action for each in rooms.advance("Hell Hound").acts] == ["area"]
    assert max(rooms.hp("Rogue"), rooms.hp("Cleric")) < 38


def test_a_steered_cleric_raises_a_fallen_friend(rooms):
    rooms.place(Cleric=(1, 1), Fighter=(2, 3), Goblin=(5, 5))
    hurt(rooms, "Fighter", "49")
    assert "heal" in [each.choice.action for each in rooms.advance("Cleric").acts]
    assert rooms.hp("Fighter") > 0
