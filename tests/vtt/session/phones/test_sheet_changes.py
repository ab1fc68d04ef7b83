"""What a player changes on their own sheet."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from tests.helpers import contents
from tests.vtt.operations.two_rooms import two_rooms
from tests.vtt.session.phones.phone_sheets import OWN_GAMES, SheetPhone
from vtt.operations import sheets
from vtt.records.log import LogEntry
from vtt.session.players_requests import Declined
from vtt.text.typed_words import TYPED_MARK


@pytest.fixture
def phone_of(tmp_path):
    with ExitStack() as stack:

        def open_game(game, hero):
            rooms = stack.enter_context(two_rooms(tmp_path, str(game)))
            rooms.place(**{hero: (2, 2)})
            return rooms, SheetPhone(rooms.campaign, rooms.ids[hero])

        yield open_game


def test_damage_and_healing_go_by_the_games_rules(phone_of):
    rooms, phone = phone_of("fifth", "Cleric")
    rooms.type("Cleric", resistances="fire")
    rooms.mark("Cleric", "concentrating")
    phone.change.adjust(None, "temp_hp", 3)
    before = contents(rooms.campaign)
    phone.harm(10, faces=[1], type="fire")
    assert (rooms.hp("Cleric"), phone.values["temp_hp"].text) == (36, "0")
    assert rooms.conditions("Cleric") == []
    assert phone.logged[-1] == "From Cleric’s phone"
    rooms.campaign.undo()
    assert contents(rooms.campaign) == before

    rooms.campaign.roll_in_secret(True)
    phone.harm(41)
    assert "death_failures" in [each.key for each in phone.view.resources]
    phone.harm(5, heals=True)
    assert phone.view.hit_points.text == "5"
    phone.harm(99)
    assert "Dead" in [each.label for each in phone.view.conditions]
    with pytest.raises(Declined, match="raise the dead"):
        phone.harm(5, heals=True)


def test_a_game_with_no_hit_points_takes_damage_by_its_action(phone_of):
    rooms, phone = phone_of(OWN_GAMES / "savage", "Fencer")
    assert [each.heals for each in phone.view.harms] == [False]
    phone.harm(5)
    assert rooms.conditions("Fencer") == ["shaken"]
    with pytest.raises(Declined):
        phone.harm(1, heals=True)


def test_each_change_is_one_step_with_one_entry_that_names_the_phone(phone_of):
    rooms, phone = phone_of("abde", "Burglar")
    crossbow = next(each for each in phone.lists["weapons"].items if each.name == "Crossbow").ref
    changes = {
        "hit points 32 → 29": lambda: phone.harm(3),
        "hit points 29 → 32": lambda: phone.harm(9, heals=True),
        "psychic 19 → 15": lambda: phone.change.adjust(None, "energy", -4),
        "psychic 15 → 19": lambda: phone.change.adjust(None, "energy", 9),
        "shield none → large": lambda: phone.change.pick(None, "shield", "large"),
        "in hand Dagger → Crossbow": lambda: phone.change.take_in_hand(crossbow),
        "changes Crossbow, loaded": lambda: phone.change.pick(crossbow, "loaded", False),
        "no longer has Crossbow": lambda: phone.change.remove(crossbow),
        "now has Crossbow": lambda: phone.change.add("weapons", " crossbow "),
        "now has <b>Rope": lambda: phone.change.add("gear", "<b>Rope"),
        "quantity 1 → 4": lambda: phone.change.adjust(phone.item("<b>Rope").ref, "quantity", 3),
    }
    for words, change in changes.items():
        before = contents(rooms.campaign)
        change()
        assert words in " ".join([rooms.newest_entry.title, *phone.logged]).replace(TYPED_MARK, "")
        assert phone.logged[-1] == "From Burglar’s phone"
        rooms.campaign.undo()
        assert contents(rooms.campaign) == before
        rooms.campaign.redo()
    assert len(rooms.campaign.newest(LogEntry, 99)) == len(changes)
    added = rooms.sheet("Burglar").items("weapons")[-1]
    assert added.value("range") == 50 and added.value("in_hand")


def test_what_is_the_gms_or_is_stale_is_declined_and_changes_nothing(phone_of):
    rooms, phone = phone_of("fifth", "Cleric")
    shield = phone.item("Shield").ref
    mace = phone.item("Mace").ref
    sheets.remove_item(rooms.campaign, phone.hero_id, "gear", 0)
    moved = phone.item("Shield").ref
    before = contents(rooms.campaign)
    change = phone.change
    for refused in (
        lambda: change.adjust(None, "strength", 1),
        lambda: change.adjust(None, "armour_class", 1),
        lambda: change.adjust(None, "hp", 1),
        lambda: change.adjust(None, "slots_9", 1),
        lambda: change.adjust(None, "gold", -16),
        lambda: change.adjust(None, "gear", 1),
        lambda: change.adjust(None, "no such", 1),
        lambda: change.adjust(mace, "bonus", 1),
        lambda: change.adjust(mace, "left", 1),
        lambda: change.adjust(shield, "amount", 1),
        lambda: change.pick(None, "gold", "many"),
        lambda: change.pick(None, "on_paper", True),
        lambda: change.remove(shield),
        lambda: change.remove(replace(moved, place=-2)),
        lambda: change.remove(replace(moved, list="gold")),
        lambda: change.remove(mace),
        lambda: change.take_in_hand(moved),
        lambda: change.add("powers", "Fireball"),
        lambda: change.add("gold", "Bar"),
        lambda: change.add("gear", "  "),
        lambda: phone.harm(3, mixed="yes"),
        lambda: phone.harm(3, type="no such"),
    ):
        with pytest.raises(Declined):
            refused()
    assert contents(rooms.campaign) == before
