"""What a phone shows of its hero's sheet."""

import pytest

from rules.loading.system_files import shipped_ids
from rules.sheets.values import applies
from tests.helpers import picture
from tests.vtt.operations.two_rooms import two_rooms
from tests.vtt.session.phones.phone_sheets import OWN_GAMES, SheetPhone
from vtt.campaign.audience import Audience
from vtt.drawables.phones.rolls import RollRef
from vtt.media.portraits import Portrait
from vtt.operations import characters, sheets, tokens
from vtt.operations.paper_heroes import add_paper_heroes
from vtt.operations.portraits import set_portrait
from vtt.queries.repertoire import repertoire
from vtt.session.opening import create_campaign
from vtt.session.players_requests import Declined
from vtt.text.typed_words import as_typed
from vtt.views.phones.sheet_rolls import find_roll

GAMES = {each: each for each in shipped_ids()} | {
    each: str(OWN_GAMES / each) for each in ("blades", "five", "savage")
}


def rolls_on(phone):
    blocks = phone.view.blocks
    items = [item for each in phone.lists.values() for item in each.items]
    others = [each for block in blocks for each in (*block.actions, *block.paragraphs)]
    return [each.roll for each in (*phone.values.values(), *items, *others) if each.roll]


@pytest.mark.parametrize("game", GAMES)
def test_each_ready_made_hero_has_every_shown_field_and_action(tmp_path, game):
    with create_campaign(tmp_path / "Test.campaign", GAMES[game]) as campaign:
        system = campaign.game.system
        ready = [each for each in system.ready_made if each.role == "hero"]
        heroes = characters.add_ready_made(campaign, ready) if ready else []
        for hero in heroes or [characters.add_character(campaign, "hero")]:
            phone = SheetPhone(campaign, hero.id)
            sheet = campaign.sheet(hero.id)
            blocks = [each for each in system.sheet if each.style != "text"]
            keys = {key for each in blocks for key in each.fields}
            shown = {key for key in keys if applies(system.fields[key].show, sheet)}
            assert {*phone.values, *phone.lists} == shown - {"max_hp"}
            for key, each in phone.lists.items():
                assert [item.name for item in each.items] == [i.name for i in sheet.items(key)]
            for key, value in phone.values.items():
                if value.type == "integer":
                    assert value.text == str(sheet.value(key))
            if system.has_hit_points:
                assert phone.view.hit_points.gauge.most == sheet.value("max_hp")
            offered = {
                key
                for each in blocks
                if each.style == "actions"
                for key, action in sheet.actions(each.group).items()
                if action.by_player and not action.secret
            }
            assert {a.roll.action for each in phone.view.blocks for a in each.actions} == offered
            deeds = {each.item: each.action for each in repertoire(campaign, hero.id)[::-1]}
            powers = (each for key, each in phone.lists.items() if system.fields[key].headings)
            for item in (item for each in powers for item in each.items):
                assert (item.roll and item.roll.action) == deeds.get(item.name)
        for roll in rolls_on(phone)[::7]:
            assert find_roll(campaign, hero.id, roll) == roll


def test_only_a_roll_that_the_sheet_shows_is_found_and_with_its_true_name(tmp_path):
    with two_rooms(tmp_path, "abde") as rooms:
        rooms.place(Burglar=(2, 2))
        hero_id = rooms.ids["Burglar"]
        skills = [{"name": "%%Mind reading%%"}, {"name": "Stealth %%failing%%"}]
        sheets.set_list(rooms.campaign, hero_id, "skills", skills)
        roll = SheetPhone(rooms.campaign, hero_id).item("Stealth").roll
        found = find_roll(rooms.campaign, hero_id, roll)
        assert found == RollRef("test", roll.params | {"skill": "Stealth %%failing%%"})
        hidden = RollRef("test", roll.params | {"skill": "%%Mind reading%%"})
        for other in (found, hidden, RollRef("award")):
            assert find_roll(rooms.campaign, hero_id, other) is None


def test_a_hero_on_paper_has_its_dice_and_no_made_up_number(tmp_path):
    with create_campaign(tmp_path / "Test.campaign", "fifth") as campaign:
        (hero,) = add_paper_heroes(campaign, [("Kit", {"armour_class": "15", "max_hp": "20"})])
        phone = SheetPhone(campaign, hero.id)
        plain = phone.sent
        assert "on paper" in phone.view.notes[0]
        assert phone.values["armour_class"].text == "15"
        assert (phone.values["stealth"].text, phone.values["stealth"].roll.action) == ("", "check")
        assert not {"passive_perception", "hit_dice"} & phone.values.keys()
        sheets.type_value(campaign, hero.id, "notes", "%%The heir%%")
        assert phone.sent == plain
        phone.harm(6)
        assert phone.view.hit_points.text == "14"
        sheets.type_value(campaign, hero.id, "caster_level", "1")
        assert phone.values["slots_1"].text == "2"


def test_the_view_follows_its_hero_and_is_kept_while_others_change(tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        rooms.place(Cleric=(2, 2), Fighter=(3, 2))
        phone = SheetPhone(rooms.campaign, rooms.ids["Cleric"])
        view = phone.view
        rooms.type("Fighter", hp=3)
        assert phone.view is view
        rooms.mark("Cleric", "warded", rounds=3)
        assert [(each.label, each.rounds) for each in phone.view.conditions] == [("Warded", 3)]
        assert phone.values["armour_class"].help == ("18 but for: warded",)
        set_portrait(rooms.campaign, phone.hero_id, Portrait(picture()))
        assert phone.view.portrait.data == picture()


def test_the_name_of_someone_unseen_changes_no_byte(tmp_path):
    with two_rooms(tmp_path, GAMES["five"]) as rooms:
        rooms.place(Knight=(2, 2), Imp=(3, 2))
        campaign = rooms.campaign
        campaign.audience = Audience("watching", rooms.scene.id)
        phone = SheetPhone(campaign, rooms.ids["Knight"])
        plain = phone.sent
        characters.set_alias(campaign, [rooms.ids["Imp"]], "Bat")
        rooms.type("Knight", holding=rooms.ids["Imp"])
        assert phone.values["holding"].text.startswith("Bat")
        tokens.set_hidden(campaign, [rooms.token("Imp").id], True)
        assert phone.sent == plain


def play_with(rooms, true_name, has_secrets):
    """Return all that a phone is sent and told while its player changes all that they can."""
    campaign = rooms.campaign
    rooms.place(Cleric=(2, 2), Fighter=(3, 2))
    hero_id = rooms.ids["Cleric"]
    characters.rename_character(campaign, rooms.ids["Fighter"], true_name)
    characters.set_alias(campaign, [rooms.ids["Fighter"]], "The stranger")
    mark = (lambda words: f" %%{words}%%") if has_secrets else (lambda words: "")
    rooms.type("Cleric", notes=f"Owes {true_name} a favour{mark('and more')}, at last.")
    ring = {"name": f"Ring{mark('cursed')} of tin", "text": f"It is cold.{mark('It drains')}"}
    hidden = [{"name": "%%Spy’s coin%%", "amount": 7}] if has_secrets else []
    sheets.set_list(campaign, hero_id, "gear", [*hidden, ring, {"name": f"{true_name}’s map"}])
    if has_secrets:
        rooms.mark("Cleric", "warded", "slowed", "Haunted", secret=True)
    phone = SheetPhone(campaign, hero_id)
    told = [phone.sent]
    for request in (
        lambda: phone.change.adjust(phone.item("Ring of tin").ref, "amount", 2),
        lambda: phone.change.adjust(phone.item("Ring of tin").ref, "amount", -5),
        lambda: phone.change.adjust(None, "slots_1", -1),
        lambda: phone.change.add("gear", "Strahd"),
        lambda: phone.change.add("gear", "%%Spy’s coin%%"),
        lambda: phone.change.remove(phone.item("The stranger’s map").ref),
        lambda: phone.harm(4),
    ):
        try:
            request()
        except Declined as declined:
            told.append(str(declined))
        told.append(phone.sent)
    return phone, told


def test_secrets_change_no_byte_and_outlast_the_players_changes(tmp_path):
    with two_rooms(tmp_path, "fifth", "A") as plain, two_rooms(tmp_path, "fifth", "B") as rooms:
        phone, told = play_with(rooms, "Strahd", has_secrets=True)
        assert told == play_with(plain, "Bob", has_secrets=False)[1]
        assert len(set(told)) == 8
        assert phone.values["notes"].text == "Owes The stranger a favour, at last."

        sheet = rooms.sheet("Cleric")
        gear = [(each.name, each.value("amount")) for each in sheet.items("gear")]
        assert gear == [
            ("%%Spy’s coin%%", 7),
            ("Ring %%cursed%% of tin", 3),
            (as_typed("Strahd"), 1),
        ]
        assert "%%and more%%" in sheet.value("notes")
        assert [each.secret for each in sheet.applied] == [True] * 3

        phone.change.remove(phone.item("Ring of tin").ref)
        assert "%%It drains%%" in "".join(phone.logged)
        assert not rooms.newest_entry.public
