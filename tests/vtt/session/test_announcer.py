"""What the players' screen is asked to play, and what its card says, with no window."""

from random import Random

import pytest

from rules.actions.cup import Cup
from rules.loading.system_files import shipped_ids
from tests.helpers import at, dice, reveal, wall_up
from vtt.drawables.cues import Cue
from vtt.drawables.dice import DieView
from vtt.exporters.log import whole_log
from vtt.operations import (
    actions,
    characters,
    damage,
    fights,
    hordes,
    scenes,
    settings,
    sheets,
    tokens,
    tray_rolls,
    turns,
    walls,
)
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import calls_on_each
from vtt.records.log import ActionCall, TrayRoll
from vtt.session.opening import create_campaign
from vtt.session.players_presenter import Presenter
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


class Table:
    """A game's first hero at (2,2), and its first monster beside them, on a live screen."""

    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = scenes.add_blank_scene(campaign)
        reveal(campaign, self.scene, (0, 0), (1000, 1000))
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        self.hero = next(each.id for each in everyone if each.role == "hero")
        self.monster = next(each.id for each in everyone if each.role == "monster")
        tokens.place_character(campaign, self.scene.id, self.hero, at(2, 2))
        self.beats = []
        self.presenter = Presenter(campaign, PlayersViewBuilder(GmViewBuilder(campaign)))
        campaign.listeners.append(lambda told: self.beats.extend(self.presenter.follow(told).beats))
        self.presenter.set_screen("table", "open")
        self.presenter.show_scene(self.scene.id)
        self.foe = self.add_foe(3, 2)

    def add_foe(self, *cell, hidden=False):
        token = tokens.place_character(self.campaign, self.scene.id, self.monster, at(*cell))
        tokens.set_hidden(self.campaign, [token.id], hidden)
        return token.character_id

    def act(self, action, actor, target, cup, also=(), **params):
        call = ActionCall(action, actor, target, params)
        first, *more = calls_on_each(self.campaign, self.scene.id, call, also)
        return actions.resolve_action(self.campaign, self.scene.id, first, cup, more)

    def deal(self, who, text):
        damage.deal(self.campaign, self.scene.id, [who], text, dice())

    def played(self):
        """The kind and text of each cue since it was last asked, beat by beat."""
        beats, self.beats = self.beats, []
        return [[f"{cue.kind} {cue.text}".strip() for cue in beat] for beat in beats]

    @property
    def card(self):
        return self.presenter.view_for("table").roll


@pytest.fixture
def system():
    return "d20"


@pytest.fixture
def table(tmp_path, system):
    """In d20: a Fighter with 22 hit points and a sword, +5 and d8+3; a Brigand with 11."""
    with create_campaign(tmp_path / "Table.campaign", system) as campaign:
        yield Table(campaign)


@pytest.mark.parametrize(
    ("faces", "cues", "verdict", "tone"),
    [
        ((2,), ["swing", "miss Miss"], "Miss", "miss"),
        ((15, 4), ["swing", "hurt −7"], "Hit, for 7", "hit"),
        ((20, 8, 8), ["swing", "critical −19", "death"], "Critical hit, for 19", "critical"),
    ],
)
def test_an_attack_misses_hits_or_kills(table, faces, cues, verdict, tone):
    table.act("attack", table.hero, table.foe, dice(*faces))
    assert table.beats[0][0] == Cue("swing", at(3, 2), 50, source=at(2, 2))
    assert (table.played(), table.card.verdict, table.card.tone) == ([cues], verdict, tone)


def test_a_far_target_is_shot_at_and_healing_is_no_attack(table):
    table.act("attack", table.add_foe(7, 2), table.hero, dice(19, 5))
    table.act("heal", table.foe, table.hero, dice(4))
    assert table.played() == [["shot", "hurt −6"], ["link", "healed +4"]]


@pytest.mark.parametrize("system", [each for each in shipped_ids() if each != "freeform"])
def test_every_game_s_attack_has_a_stroke_and_says_how_it_went(table):
    offered = table.campaign.sheet(table.hero).actions()
    attack = next(key for key, spec in offered.items() if spec.target == "required")
    for seed in range(4):
        outcome = table.act(attack, table.hero, table.foe, Cup(Random(seed).choice))
        kinds = {cue.split()[0] for cue in table.played()[0]}
        assert "swing" in kinds
        assert ("miss" in kinds) == (table.card.tone == "miss") == (not outcome.success)
        assert bool(kinds & {"hurt", "critical"}) or not outcome.damage
        assert table.card.throws[0].dice
        table.campaign.undo()


@pytest.mark.parametrize("system", ["ava"])
def test_a_top_face_is_no_critical_in_a_game_without_them(table):
    characters.rename_character(table.campaign, table.foe, "Critical Mass")
    table.act("attack", table.hero, table.foe, dice(20, 1))
    assert table.card.tone == "hit"


def test_a_failed_save_says_so_and_only_a_hero_s_has_its_sum(table):
    table.act("save", table.foe, None, dice(7), difficulty=17)
    assert (table.played(), table.card.verdict) == ([["failure Failure"]], "Failure")
    assert [(each.dice, each.sum) for each in table.card.throws] == [((DieView(20, 7),), "")]
    table.act("save", table.hero, None, dice(7), difficulty=17)
    assert table.card.throws[0].sum == "7 + 3 Str bonus = 10"


def test_a_typed_roll_has_dice_and_a_sum_but_no_notation(table):
    tray_rolls.roll_in_tray(table.campaign, None, TrayRoll("2d20kh1 + 5"), dice(2, 15))
    (throw,) = table.card.throws
    assert throw.dice == (DieView(20, 2, kept=False), DieView(20, 15))
    assert (throw.sum, table.card.verdict) == ("15 + 5 = 20", "20")
    assert "d20" not in repr(table.card)


@pytest.mark.parametrize("system", ["pool"])
def test_dice_that_count_by_a_house_rule_are_marked(table):
    table.act("attack", table.hero, table.foe, dice(6, 1, 1, 1, 1, 1, 1, 5, 2))
    counted = [[die.counted for die in throw.dice] for throw in table.card.throws]
    assert counted == [[True, *[False] * 6], [True, False]]


def test_a_typed_death_plays_and_takes_the_card_until_it_is_undone(table):
    table.act("heal", table.hero, table.hero, dice(3))
    table.played()
    table.deal(table.hero, "60")
    assert table.played() == [["hurt −60", "death"]]
    assert (table.card.verdict, table.card.lines) == ("Fighter falls", ("Fighter takes 60 damage",))
    table.campaign.undo()
    assert table.card.title == "Fighter heals Fighter"
    table.campaign.redo()
    assert (table.played(), table.card.verdict) == ([], "Fighter falls")


@pytest.mark.parametrize(
    ("shown_as", "played"), [("rules", []), ("bar", [["hurt"]]), ("numbers", [["hurt −3"]])]
)
def test_typed_harm_to_an_enemy_shows_as_far_as_its_health_does(table, shown_as, played):
    settings.set_enemy_health(table.campaign, shown_as)
    sheets.type_value(table.campaign, table.foe, "hp", "-3")
    assert (table.played(), bool(table.card)) == (played, shown_as == "numbers")


def test_an_unseen_attacker_has_no_stroke_and_its_miss_is_nothing(table):
    lurker = table.add_foe(2, 3, hidden=True)
    table.act("attack", lurker, table.hero, dice(2))
    table.act("attack", lurker, table.hero, dice(20, 1, 1))
    assert (table.played(), table.card.verdict) == ([["hurt −3"]], "Fighter takes 3 damage")


def test_a_burst_is_the_same_with_someone_unseen_at_its_edge(table):
    second, lurker = table.add_foe(5, 2), table.add_foe(8, 8, hidden=True)
    table.act("attack", table.hero, table.foe, dice(15, 1, 15, 2), also=[second])
    plain = list(table.beats)
    assert table.played() == [["shot", "burst", "hurt −4", "hurt −5"]]
    table.campaign.undo()
    table.act("attack", table.hero, table.foe, dice(15, 1, 15, 2, 15, 3), also=[second, lurker])
    assert table.beats == plain


def test_each_attack_of_a_horde_has_its_own_beat(table):
    horde = [table.foe, table.add_foe(1, 2), table.add_foe(2, 1)]
    ids = [table.campaign.token_of(each, table.scene.id).id for each in horde]
    hordes.advance_horde(table.campaign, plan_advance(table.campaign, ids), dice(19, 1, 2, 19, 3))
    assert [beat[1] for beat in table.played()] == ["hurt −2", "miss Miss", "hurt −4"]


@pytest.mark.parametrize("pause", ["set_frozen", "set_blackout", "set_interval"])
def test_nothing_is_played_during_a_pause_or_after_it(table, pause):
    getattr(table.presenter, pause)(True)
    table.deal(table.hero, "60")
    getattr(table.presenter, pause)(False)
    table.add_foe(6, 6)
    assert (table.played(), table.card.verdict) == ([], "Fighter falls")


def test_banners_announce_rounds_and_turns_but_none_of_the_unseen(table):
    order = {table.hero: 9, table.add_foe(6, 6, hidden=True): 8, table.foe: 7}
    fights.join_fight(table.campaign, table.scene.id, order, dice())
    for _ in range(3):
        turns.next_turn(table.campaign, table.scene.id, dice())
    assert [(cue.heading, cue.text) for (cue,) in table.beats] == [
        ("Round 1", "Fighter’s turn"),
        ("", "Brigand’s turn"),
        ("Round 2", "Fighter’s turn"),
    ]


def test_only_a_door_in_view_swings(table):
    doors = [wall_up(table.campaign, table.scene, (x, 1), (x, 2), kind="door") for x in (5, 15)]
    for door in doors * 2:
        walls.swing_door(table.campaign, door.id)
    assert table.played() == [["door opens"], ["door shuts"]]


def test_a_change_of_name_in_a_turn_brings_no_second_banner(table):
    fights.join_fight(table.campaign, table.scene.id, {table.foe: 9, table.hero: 5}, dice())
    assert table.played() == [["banner Brigand’s turn"]]
    table.add_foe(5, 5)
    assert table.presenter.view_for("table").turns.rows[0].look.name == "Brigand 1"
    assert table.played() == []


def test_the_players_log_numbers_a_copy_only_once_they_have_met_another(table):
    with table.campaign.step("Lurk"):
        other = table.add_foe(5, 5, hidden=True)
    table.act("attack", table.hero, table.foe, dice(2))
    assert "Fighter attacks Brigand" in whole_log(table.campaign, secrets=False)
    assert "Brigand 1" not in whole_log(table.campaign, secrets=False)
    assert "Brigand 1" in whole_log(table.campaign, secrets=True)
    tokens.set_hidden(table.campaign, [table.campaign.token_of(other, table.scene.id).id], False)
    assert "Fighter attacks Brigand 1" in whole_log(table.campaign, secrets=False)


def test_an_enemy_whose_health_is_not_shown_stands_until_its_death_is_played(table):
    table.deal(table.foe, "30")
    ((death,),) = table.beats
    (earlier,) = death.earlier
    assert (death.kind, earlier.look.name, earlier.look.out) == ("death", "Brigand", False)
    assert (earlier.hit_points, earlier.look.health) == ("", None)
