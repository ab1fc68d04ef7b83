import pytest

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import at, contents, dice, log_text, put
from vtt.operations import actions, fights, moves, sheets, tokens, turns
from vtt.operations.characters import add_ready_made
from vtt.operations.damage import deal
from vtt.operations.party import award
from vtt.operations.timers import move_clock
from vtt.queries.situations import objections
from vtt.records.characters import Character
from vtt.records.log import ActionCall
from vtt.session.opening import create_campaign


class Fight:
    def __init__(self, campaign, scene, names):
        self.campaign, self.scene = campaign, scene
        self.tokens = {name: put(campaign, scene, name, at(i, 0)) for i, name in enumerate(names)}
        self.ids = {name: token.character_id for name, token in self.tokens.items()}

    def join(self, *faces, **totals):
        by_id = {self.ids[name]: total for name, total in totals.items()}
        fights.join_fight(self.campaign, self.scene.id, by_id, dice(*faces))

    def next(self, times=1):
        for _ in range(times):
            turns.next_turn(self.campaign, self.scene.id, dice())

    def back(self):
        turns.previous_turn(self.campaign, self.scene.id)

    def leave(self, name):
        fights.leave_fight(self.campaign, self.scene.id, [self.ids[name]], dice())

    def type(self, name, key, text):
        sheets.type_value(self.campaign, self.ids[name], key, text)

    def sheet(self, name):
        return self.campaign.sheet(self.ids[name])

    def name(self, slot):
        return self.campaign.get(Character, slot.members[0]).name

    @property
    def turns(self):
        return self.campaign.fight(self.scene.id).turns

    @property
    def order(self):
        return "".join(map(self.name, self.turns.slots))

    @property
    def now(self):
        return self.name(self.turns.current), self.turns.round


@pytest.fixture
def idle(campaign, scene):
    return Fight(campaign, scene, "ABCD")


@pytest.fixture
def fight(idle):
    idle.join(A=20, B=15, C=10)
    return idle


def test_swiftness_is_rolled_once_and_the_order_repeats_every_six_seconds(idle):
    idle.type("B", "swiftness", "5")
    idle.join(10, 8, A=None, B=None, C=11)
    assert (idle.order, idle.now) == ("BCA", ("B", 1))
    idle.next(7)
    assert (idle.order, idle.now, idle.campaign.settings.clock) == ("BCA", ("C", 3), 12)


def test_only_the_tied_roll_again_until_they_differ(idle):
    idle.join(9, 9, 15, 9, 4, 4, 2, 1, 20, A=None, B=None, C=None, D=None)
    assert idle.order == "CBAD"


@pytest.mark.parametrize(("faces", "order"), [((3, 9), "ADBC"), ((9, 3), "ABDC")])
def test_a_latecomer_who_ties_rolls_off_and_the_turn_stays(fight, faces, order):
    fight.next()
    fight.join(*faces, D=15)
    assert (fight.order, fight.now) == (order, ("B", 1))


def test_removing_someone_never_skips_or_repeats_a_turn(fight):
    fight.next()
    fight.leave("A")
    fight.next()
    assert fight.now == ("C", 1)
    fight.leave("C")
    assert (fight.order, fight.now) == ("B", ("B", 2))


def test_changing_the_order_does_not_make_the_dying_bleed_again(fight):
    fight.type("B", "hp", "=-1")
    fight.next()
    fight.join(D=30)
    fights.move_slot(fight.campaign, fight.scene.id, fight.turns.slots[3].id, 2)
    assert (fight.order, fight.now, fight.sheet("B").value("hp")) == ("DACB", ("C", 1), -2)
    fight.back()
    fight.next()
    assert (fight.now, fight.sheet("B").value("hp")) == (("C", 1), -2)


def test_the_dead_are_skipped_even_at_the_start_of_a_round(fight):
    fight.type("A", "hp", "=-10")
    fight.next(3)
    assert fight.now == ("B", 2)


def test_back_straight_after_next_takes_all_of_it_back(fight):
    fight.type("A", "hp", "=-9")
    fight.next(2)
    before = contents(fight.campaign)
    fight.next()
    assert fight.sheet("A").out
    fight.back()
    assert contents(fight.campaign) == before


def test_back_later_on_turns_the_clock_back_but_not_past_the_start(fight):
    with pytest.raises(Refusal, match="first turn"):
        fight.back()
    fight.next(3)
    fight.type("A", "attack", "1")
    fight.back()
    assert (fight.now, fight.campaign.settings.clock) == (("C", 1), 0)


@pytest.mark.parametrize(("bearer", "lasts"), [("B", 5), ("A", 7)])
def test_two_rounds_of_a_condition_cost_two_whole_turns(fight, bearer, lasts):
    sheets.add_condition(fight.campaign, [fight.ids[bearer]], "on fire", 2)
    fight.next(lasts - 1)
    assert [(each.name, each.rounds) for each in fight.sheet(bearer).conditions] == [("on fire", 1)]
    fight.next()
    assert fight.sheet(bearer).conditions == []


def test_at_the_end_the_living_recover_also_those_who_fled_and_last_rounds_run_out(fight):
    for name, hp in {"A": "3", "B": "=-4", "C": "=-10"}.items():
        fight.type(name, "hp", hp)
    sheets.add_condition(fight.campaign, [fight.ids["B"]], "Stunned", 1)
    sheets.add_condition(fight.campaign, [fight.ids["B"]], "Cursed")
    tokens.delete_tokens(fight.campaign, [fight.tokens["A"].id], dice())
    fights.end_fight(fight.campaign, fight.scene.id, dice())
    assert [fight.sheet(name).value("hp") for name in "ABC"] == [12, 12, -10]
    assert [each.name for each in fight.sheet("B").conditions] == ["Cursed"]
    assert fight.campaign.fight(fight.scene.id) is None


def test_a_turn_has_one_attack_and_moving_is_free(fight):
    campaign, scene_id = fight.campaign, fight.scene.id
    attack, cast = (ActionCall(name, fight.ids["A"], fight.ids["B"]) for name in ("attack", "cast"))
    fight.type("A", "magic", "1")
    moves.move_tokens(campaign, {fight.tokens["A"].id: at(20, 10)})
    assert objections(campaign, scene_id, attack) == []
    actions.resolve_action(campaign, scene_id, attack, dice(1, 20))
    assert objections(campaign, scene_id, cast) == ["A has no attack left this turn."]
    fight.next()
    assert objections(campaign, scene_id, attack) == ["It is not A’s turn."]
    fight.next(2)
    assert objections(campaign, scene_id, attack) == []


def test_a_typed_number_moves_its_row(fight):
    fights.set_score(fight.campaign, fight.scene.id, fight.turns.slots[2].id, 17, dice())
    assert (fight.order, fight.now) == ("ACB", ("A", 1))


def test_when_the_last_one_standing_leaves_the_fight_can_go_on_with_a_newcomer(fight):
    fight.type("B", "hp", "=-10")
    fight.type("C", "hp", "=-10")
    fight.leave("A")
    with pytest.raises(Refusal, match="Nobody is left"):
        fight.next()
    fight.join(D=1)
    assert fight.now == ("D", 1)


def test_a_long_condition_outlasts_the_fight_and_ends_with_the_clock(fight):
    sheets.add_condition(fight.campaign, [fight.ids["B"]], "Blessed", 600)
    fights.end_fight(fight.campaign, fight.scene.id, dice())
    assert [(each.name, each.rounds) for each in fight.sheet("B").applied] == [("Blessed", 600)]
    move_clock(fight.campaign, fight.scene.id, 3600, dice())
    assert fight.sheet("B").applied == ()


def test_a_rest_that_moves_the_clock_ends_conditions_which_one_undo_brings_back(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "abde") as campaign:
        resting, other, *_ = add_ready_made(campaign, campaign.game.system.ready_made)
        sheets.add_condition(campaign, [other.id], "Blessed", 600)
        actions.resolve_action(campaign, None, ActionCall("rest", resting.id), Cup())
        assert campaign.sheet(other.id).applied == ()
        campaign.undo()
        assert (campaign.settings.clock, campaign.sheet(other.id).applied[0].rounds) == (0, 600)


@pytest.mark.parametrize("amount", ["+99", "12"])
def test_healing_everyone_does_not_raise_the_dead(fight, amount):
    fight.type("A", "hp", "3")
    fight.type("C", "hp", "=-10")
    award(fight.campaign, None, list(fight.ids.values()), "hp", amount, dice())
    assert [fight.sheet(name).value("hp") for name in "ABC"] == [12, 12, -10]
    assert "C is dead, and is left out" in log_text(fight.campaign)


def test_one_of_the_dead_is_healed_only_when_picked_alone(fight):
    fight.type("C", "hp", "=-10")
    deal(fight.campaign, None, [fight.ids["A"], fight.ids["C"]], "+1", dice())
    assert fight.sheet("C").value("hp") == -10
    deal(fight.campaign, None, [fight.ids["C"]], "+99", dice())
    assert not fight.sheet("C").out
