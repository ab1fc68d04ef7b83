"""The turn order, the log and the handouts that phones are given, with no window."""

from random import Random

import msgspec
import numpy as np
import pytest

from rules.actions.cup import Cup
from tests.helpers import at, encode, picture, put, reveal
from vtt.media.phone_pictures import phone_picture
from vtt.media.pictures import vips
from vtt.operations import actions, fights, handouts, sheets, tokens, turns
from vtt.operations.corrections import correct_entry
from vtt.operations.deliveries import deliver_line, take_back
from vtt.operations.log import write_log, write_story
from vtt.operations.settings import set_enemy_health
from vtt.operations.tray_rolls import roll_in_tray
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, LogEntry, TrayRoll
from vtt.session.phones.deliveries import Deliveries
from vtt.session.phones.guest_list import GuestList
from vtt.session.phones.handouts import PhoneHandouts
from vtt.session.phones.presenter import PhonePresenter
from vtt.session.players_presenter import Presenter
from vtt.views.gm import GmViewBuilder
from vtt.views.phones.log import MOST_ENTRIES
from vtt.views.players import PlayersViewBuilder


class Table:
    """Mara and a ghoul in plain view, and a hidden lurker."""

    def __init__(self, campaign, scene):
        self.campaign = campaign
        self.scene = scene
        self.cup = Cup(Random(1).choice)
        reveal(campaign, scene, (0, 0), (1000, 1000))
        self.mara = put(campaign, scene, "Mara", at(1, 1)).character_id
        self.ghoul = put(campaign, scene, "Ghoul", at(2, 1), "monster").character_id
        lurker = put(campaign, scene, "Lurker", at(5, 5), "monster")
        tokens.set_hidden(campaign, [lurker.id], True)
        self.lurker = lurker.character_id
        builder = PlayersViewBuilder(GmViewBuilder(campaign))
        self.presenter = Presenter(campaign, builder)
        campaign.listeners.append(self.presenter.follow)
        self.presenter.set_screen("devices", "open")
        self.presenter.show_scene(scene.id)
        self.phones = PhonePresenter(campaign, self.presenter, builder, GuestList(campaign))

    def part(self, name):
        return (self.phones.parts_for_all() | self.phones.parts_for(self.mara))[name]

    @property
    def titles(self):
        return [each.title or each.lines[0].text for each in self.part("log")]

    def fight(self, *in_order):
        scores = {each: 30 - place for place, each in enumerate(in_order)}
        fights.join_fight(self.campaign, self.scene.id, scores, self.cup)

    def next_turn(self):
        turns.next_turn(self.campaign, self.scene.id, self.cup)

    def roll(self, name, character):
        roll = TrayRoll("1d20", character, name=name)
        roll_in_tray(self.campaign, self.scene.id, roll, self.cup)

    def attack(self, actor, target):
        call = call_on_map(self.campaign, self.scene.id, ActionCall("attack", actor, target))
        actions.resolve_action(self.campaign, self.scene.id, call, self.cup)


@pytest.fixture
def table(campaign, scene):
    return Table(campaign, scene)


def test_a_hidden_creatures_turn_changes_nothing_on_a_phone(table):
    table.fight(table.mara, table.lurker, table.ghoul)
    mine = table.part("own_turn")
    order = table.part("turns")
    assert (mine.when, mine.row) == ("now", 0)
    assert [row.name for row in order.order.rows] == ["Mara", "Ghoul"]
    table.next_turn()
    assert (table.part("own_turn"), table.part("turns")) == (mine, order)
    table.next_turn()
    assert table.part("own_turn").when == "next"
    table.next_turn()
    assert table.part("own_turn").when == "now"
    assert table.part("own_turn").turn != mine.turn


def test_an_overlay_that_is_off_is_off_on_phones_and_a_blackout_beats_a_freeze(table):
    table.fight(table.mara, table.ghoul)
    assert table.part("turns").party and table.part("log")
    table.presenter.change_settings(sides=dict.fromkeys(["turns", "party", "roll"]))
    assert (table.part("turns").order, table.part("turns").party) == (None, ())
    assert table.part("own_turn") is table.part("log") is None
    table.presenter.change_settings(sides={})
    table.presenter.set_frozen(True)
    assert table.part("turns").order
    table.presenter.set_blackout(True)
    assert table.part("turns") is None


def test_a_bar_does_not_tell_an_enemys_hit_points(campaign, table):
    set_enemy_health(campaign, "bar")
    table.fight(table.ghoul, table.mara)
    sheets.type_value(campaign, table.ghoul, "endurance", "7")
    sheets.type_value(campaign, table.ghoul, "hp", "1")
    true = campaign.sheet(table.ghoul).health
    told = table.part("turns").order.rows[0].health
    assert true < told <= true + 0.05


def test_the_log_is_bounded_and_follows_undo_and_no_secret_entry_alters_it(campaign, table):
    with campaign.step("Fill"):
        for number in range(MOST_ENTRIES + 1):
            write_story(campaign, f"Line {number}")
    before = table.part("log")
    assert (len(before), table.titles[0]) == (MOST_ENTRIES, "Line 1")
    write_log(campaign, "The lurker waits")
    table.attack(table.lurker, table.ghoul)
    assert table.part("log") == before
    table.attack(table.mara, table.ghoul)
    assert table.part("log")[-1].throws
    assert b"Lurker" not in msgspec.json.encode(table.part("log"))
    campaign.undo()
    assert table.part("log") == before


def test_a_correction_takes_the_place_of_its_entry(campaign, table):
    table.attack(table.mara, table.ghoul)
    (before,) = table.part("log")
    correct_entry(campaign, campaign.newest(LogEntry, 1)[0].id, table.cup, modifier=30)
    (after,) = table.part("log")
    assert after.throws[0].sum != before.throws[0].sum


def test_behind_a_blackout_only_the_heroes_own_rolls_reach_the_log(campaign, table):
    tobin = put(campaign, table.scene, "Tobin", at(1, 2)).character_id
    write_story(campaign, "Night falls")
    assert table.titles == ["Night falls"]
    table.presenter.set_blackout(True)
    table.roll("Mara", table.mara)
    table.attack(table.mara, tobin)
    table.fight(table.ghoul, table.mara)
    table.attack(table.ghoul, table.mara)
    table.roll("Ambush", None)
    with campaign.step("Fill"):
        for _ in range(MOST_ENTRIES - 10):
            write_story(campaign, "They come")
    assert table.titles == ["Night falls", "Mara", "Mara attacks Tobin"]
    campaign.undo()
    table.presenter.set_blackout(False)
    assert {"Round 1", "Ambush"} < set(table.titles)


def test_the_tables_handout_is_kept_once_it_is_seen_and_can_be_taken_back(campaign, table):
    held = PhoneHandouts(campaign, table.presenter, Deliveries(campaign))

    def names(hero_id=None):
        held.keep_what_is_shown(None)
        return [each.name for each in held.held_by(hero_id) or ()]

    unseen = handouts.add_handout(campaign, "Unseen", picture(9, 9))
    letter = handouts.add_handout(campaign, "Letter", picture())
    deliver_line(campaign, table.mara, "A click")
    table.presenter.set_blackout(True)
    for each in (unseen, letter):
        table.presenter.change_settings(exhibit=each.id)
        assert (names(), names(table.mara)) == ([], ["A click"])
    table.presenter.set_blackout(False)
    assert names() == ["Letter"]
    table.presenter.set_interval(True)
    assert names() == []
    table.presenter.set_interval(False)
    take_back(campaign, [held.held_by(None)[0].id])
    assert names() == []


def test_a_picture_loses_its_metadata_and_what_lies_under_transparency():
    pixels = np.zeros((40, 3000, 4), np.uint8)
    pixels[:, :1501] = 200, 30, 30, 255
    plain = encode(pixels)
    pixels[:, 1501:, :3] = np.random.default_rng(1).integers(0, 255, (40, 1499, 3))
    telling = vips().Image.new_from_array(pixels, interpretation="srgb").copy()
    telling.set_type(vips().GValue.gstr_type, "png-comment-0-Title", "The murderer")
    stored = telling.pngsave_buffer()
    assert "png-comment-0-Title" in vips().Image.new_from_buffer(stored, "").get_fields()
    assert phone_picture(stored) == phone_picture(plain)
    assert vips().Image.new_from_buffer(phone_picture(stored).whole, "").width == 2048
