import pytest

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import contents, dice
from vtt.exporters.log import whole_log
from vtt.operations import characters, settings, sheets
from vtt.operations.actions import resolve_action
from vtt.operations.rests import rest_party, spend_in_rest
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall

SPENT = [
    {"name": per, "uses": 2, "left": 0, "per": per} for per in ("short_rest", "long_rest", "day")
]


def rest(camp, kind):
    return rest_party(camp.campaign, camp.scene, camp.campaign.game.system.rests[kind], Cup())


def spend(camp, name, typed="", count=1, faces=()):
    short = camp.campaign.game.system.rests["short"]
    spend_in_rest(camp.campaign, camp.scene, short, camp.id(name), count, typed, dice(*faces))
    return camp.values(name, "hp", "hit_dice")


def uses_left(camp):
    return [each.value("left") for each in camp.sheet("Ada").items("powers")]


def test_fif_15_a_short_rest_and_its_hit_dice_are_one_hour_and_one_step(camp):
    camp.set("Ada", hp=1, powers=SPENT, caster_level=1, slots_1=0)
    camp.set("Cy", hp=3)
    before = contents(camp.campaign)
    rest(camp, "short")
    assert uses_left(camp) == [2, 0, 0]
    assert camp.values("Ada", "hp", "slots_1") == [1, 0]
    assert spend(camp, "Ada", faces=[7]) == [10, 4]
    assert spend(camp, "Ada", "5 3") == [22, 2]
    assert spend(camp, "Ada", "2=9") == [31, 0]
    assert spend(camp, "Ada", "+4") == [35, 0]
    assert spend(camp, "Cy", "17")[0] == 20  # on paper, and not stopped for want of hit dice
    assert spend(camp, "Cy", "19")[0] == 30
    assert camp.campaign.settings.clock == 3600
    after = contents(camp.campaign)
    camp.campaign.undo()
    assert contents(camp.campaign) == before
    camp.campaign.redo()
    assert contents(camp.campaign) == after


def test_hit_dice_that_cannot_be_spent_change_nothing(camp):
    camp.set("Ada", hp=1, hit_dice=1)
    camp.set("Cy", hp=0, death_failures=3)
    rest(camp, "short")
    before = contents(camp.campaign)
    for name, typed, why in [
        ("Ada", "4 4", "has 1 hit die left"),
        ("Ada", "11", "d10 cannot show 11"),
        ("Ada", "0=5", "From 1 to 99"),
        ("Bo", "3", "unhurt"),
        ("Cy", "+5", "is dead"),
    ]:
        with pytest.raises(Refusal, match=why):
            spend(camp, name, typed)
    assert contents(camp.campaign) == before


def test_a_bad_constitution_makes_no_hit_die_count_against_another(camp):
    camp.set("Bo", hp=1, level=2)
    rest(camp, "short")
    assert spend(camp, "Bo", "1 6") == [4, 0]  # 0 and 3


def test_a_hit_die_after_another_change_is_a_step_of_its_own(camp):
    camp.set("Ada", hp=1)
    rest(camp, "short")
    camp.set("Bo", gold=5)
    spend(camp, "Ada", "1")
    camp.campaign.undo()
    assert camp.values("Ada", "hp") + camp.values("Bo", "gold") == [1, 5]


def test_fif_15_a_long_rest_restores_the_living_and_takes_eight_hours_in_all(camp):
    camp.set("Ada", hp=2, temp_hp=3, hit_dice=0, exhaustion=4, powers=SPENT, caster_level=5)
    camp.set("Ada", slots_1=0, slots_3=1)
    camp.set("Bo", hp=0, hit_dice=0, death_failures=2)
    camp.set("Cy", hp=0, death_failures=3, exhaustion=1)
    camp.place("Ogre", 2)
    camp.set("Ogre 1", hp=1)
    camp.set("Ogre 2", hp=1)
    characters.set_side(camp.campaign, [camp.id("Ogre 1")], "party")
    sheets.add_condition(camp.campaign, [camp.id("Ada")], "poisoned", rounds=600)
    before = contents(camp.campaign)
    assert "Cy is dead, and is left out" in rest(camp, "long")
    keys = "hp", "temp_hp", "hit_dice", "exhaustion", "slots_1", "slots_3", "poisoned"
    assert camp.values("Ada", *keys) == [40, 0, 2, 3, 4, 2, 0]
    assert uses_left(camp) == [2, 2, 2]
    assert camp.values("Bo", "hp", "hit_dice", "death_failures", "unconscious") == [8, 1, 0, 0]
    assert camp.values("Cy", "hp", "exhaustion", "dead") == [0, 1, 1]
    assert camp.values("Ogre 1", "hp") + camp.values("Ogre 2", "hp") == [10, 1]
    assert (camp.campaign.settings.clock, camp.campaign.settings.wait) == (8 * 3600, 0)
    assert "Long rest for the party: 8 h" in whole_log(camp.campaign, secrets=False)
    camp.campaign.undo()
    assert contents(camp.campaign) == before

    settings.set_house_rule(camp.campaign, "all_hit_dice", "yes")
    rest(camp, "long")
    assert camp.values("Ada", "hit_dice") == [5]


def test_one_hero_can_rest_alone_and_the_dead_gain_nothing_by_it(camp):
    camp.set("Ada", hp=1)
    camp.set("Cy", hp=0, death_failures=3)
    for name, action, params in [("Ada", "short_rest", {"count": 2}), ("Cy", "long_rest", {})]:
        call = ActionCall(action, camp.id(name), params=params)
        call = call_on_map(camp.campaign, camp.scene, call)
        resolve_action(camp.campaign, camp.scene, call, dice(2, 3))
    assert camp.of_all("hp") == [10, 8, 0]
    assert camp.campaign.settings.clock == 9 * 3600


def test_nobody_rests_in_a_fight(camp):
    camp.fight()
    with pytest.raises(Refusal, match="End the fight on"):
        rest(camp, "long")
