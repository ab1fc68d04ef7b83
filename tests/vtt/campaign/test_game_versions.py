"""A campaign outlives its game's file."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from rules.errors import Refusal
from rules.loading import system_files
from rules.loading.system_files import (
    UnreadableSystem,
    outline_of,
    read_system,
    shipped_ids,
    system_text,
)
from rules.sheets.renaming import Renaming
from tests.helpers import at, contents, dice, everything
from tests.vtt.format_samples import FOLDER
from vtt.campaign.game_versions import first_outline
from vtt.operations import actions, characters, fights, notes, settings, sheets, tokens, turns
from vtt.operations.copy_records import copy_records
from vtt.operations.scenes import add_blank_scene
from vtt.operations.systems import change_system
from vtt.records.characters import Character
from vtt.records.log import ActionCall
from vtt.records.notes import Note
from vtt.session.opening import create_campaign, open_campaign
from vtt.store.backups import BackupFolder

D20 = system_text("d20")
OWN = D20.replace('id = "d20"', 'id = "own"')


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Imitates a later release, in which a shipped game's file has another text or is gone."""

    def install(game, text):
        folder = tmp_path / "shipped"
        if not folder.exists():
            shutil.copytree(system_files._SHIPPED, folder)
        file = folder / game / "system.toml"
        file.write_text(text, encoding="utf-8") if text else file.unlink()
        monkeypatch.setattr(system_files, "_SHIPPED", folder)
        shipped_ids.cache_clear()
        read_system.cache_clear()

    yield install
    shipped_ids.cache_clear()
    read_system.cache_clear()


@pytest.fixture
def saved(tmp_path):
    """A d20 campaign with the ready-made characters, of whom the Fighter is stunned."""
    with create_campaign(tmp_path / "a.campaign", "d20") as campaign:
        characters.add_ready_made(campaign, campaign.game.system.ready_made)
        sheets.add_condition(campaign, [id_of(campaign, "Fighter")], "Stunned")
        settings.save_favourite(campaign, "Guard", "d20 + @armour_class")
    return campaign.path


@pytest.fixture
def own(saved):
    with open_campaign(saved) as campaign:
        change_system(campaign, OWN)
        yield campaign


def id_of(campaign, name):
    return next(each.id for each in campaign.find(Character) if each.name == name)


def sheet(campaign, name):
    return campaign.sheet(id_of(campaign, name))


def with_armour_renamed(label):
    return D20.replace("armour_class", "ac").replace('ac = { label = "Armour"', f"ac = {{ {label}")


@pytest.mark.parametrize(
    "label",
    [
        'label = "Armour"',
        'label = "AC", was = "armour_class"',
        'label = "AC", was = ["armour_class", "defence"]',
    ],
)
def test_a_field_renamed_in_a_shipped_game_keeps_its_values(saved, release, label):
    assert f"ac = {{ {label}" in with_armour_renamed(label)
    release("d20", with_armour_renamed(label))
    for _ in range(2):
        with open_campaign(saved) as campaign:
            assert sheet(campaign, "Fighter").value("ac") == 17
            assert campaign.settings.favourites[0].roll == "d20 + @ac"
            assert (campaign.rules_trouble, campaign.bookmarks.news) == ("", "")
    assert [backup.about.upgrade for backup in BackupFolder.of(saved).backups()] == [True]


def test_undo_after_an_update_brings_back_no_old_key(saved, release):
    release("d20", with_armour_renamed('label = "Armour"'))
    with open_campaign(saved) as campaign:
        campaign.undo()
        campaign.undo()
        fighter = sheet(campaign, "Fighter")
        assert (fighter.applied, fighter.value("ac")) == ((), 17)


def test_a_campaign_of_the_first_release_follows_a_renaming_too(tmp_path, release):
    path = Path(shutil.copy(FOLDER / "1" / "ava.campaign", tmp_path))
    with open_campaign(path) as campaign:
        before = [campaign.sheet(each.id).value("swiftness") for each in campaign.find(Character)]
    release("ava", system_text("ava").replace("swiftness", "agility"))
    with open_campaign(path) as campaign:
        after = [campaign.sheet(each.id).value("agility") for each in campaign.find(Character)]
    assert after == before and any(before)


@pytest.mark.parametrize("game", [each for each in shipped_ids() if each != "fifth"])
def test_no_shipped_game_has_lost_a_key_or_a_choice_of_the_first_release(game):
    assert first_outline(game).fields
    retired_by_a_migration = {
        "outbreak": ["Turns in a long wait"],
        "audnd": ["Grips", "Gripped by", "Grasps", "Grasped by", "Open to"],
    }
    gone = Renaming(first_outline(game), outline_of(system_text(game))).gone()
    assert gone == retired_by_a_migration.get(game, [])


def test_an_unchanged_game_opens_without_a_write(saved):
    before = saved.read_bytes()
    open_campaign(saved).close()
    assert saved.read_bytes() == before


def test_a_new_default_leaves_old_characters_alone_and_a_new_formula_is_told(saved, release):
    with open_campaign(saved) as campaign:
        plain = characters.add_character(campaign, "hero", "Plain").id
    text = D20.replace('"Speed", default = 6', '"Speed", default = 8')
    release("d20", text.replace("floor((@strength - 10) / 2)", "@strength - 10"))
    with open_campaign(saved) as campaign:
        fresh = characters.add_character(campaign, "hero", "Fresh").id
        assert [campaign.sheet(each).value("speed") for each in (plain, fresh)] == [6, 8]
        assert campaign.bookmarks.news.endswith("Str bonus may now come out differently.")


def test_a_campaign_that_cannot_be_updated_opens_as_it_was_with_its_rules_off(saved, release, home):
    release("d20", with_armour_renamed('label = "Armour"'))
    home.write_text("in the way of a backup")
    before = saved.read_bytes()
    with open_campaign(saved) as campaign:
        assert "could not be updated" in campaign.rules_trouble
        assert sheet(campaign, "Fighter").value("armour_class") == 17
    assert saved.read_bytes() == before


@pytest.mark.parametrize("label", ['label = "Stunned"', 'label = "Dazed", was = "stunned"'])
def test_a_renamed_condition_goes_on_working(own, label):
    before = contents(own)
    news = change_system(own, OWN.replace('stunned = { label = "Stunned"', f"stun = {{ {label}"))
    assert [each.name for each in sheet(own, "Fighter").applied] == ["stun"]
    assert (bool(sheet(own, "Fighter").stopped_by), news) == (True, "")
    own.undo()
    assert contents(own) == before


def test_a_choice_that_names_a_renamed_field_follows_it(own):
    text = OWN.replace("dexterity_bonus", "dex_mod")
    change_system(own, text.replace('"strength_bonus", "dex_mod"', '"dex_mod", "strength_bonus"'))
    archer, wolf = id_of(own, "Archer"), id_of(own, "Wolf")
    assert own.sheet(archer).items("weapons")[0].value("ability") == "dex_mod"
    assert sheet(own, "Fighter").items("weapons")[0].value("ability") == "strength_bonus"
    assert actions.resolve_action(
        own, None, ActionCall("attack", archer, wolf), dice(19, 4)
    ).success


@pytest.mark.parametrize(
    ("choices", "becomes"),
    [
        ('["calm", "furious", "sad"]', "furious"),
        ('["furious", "glad", "calm", "sad"], choices_were = { furious = "angry" }', "furious"),
        ('["sad", "angry", "calm"]', "angry"),
    ],
)
def test_a_renamed_choice_is_carried_over(own, choices, becomes):
    def with_moods(listing):
        return OWN.replace(
            "[fields]",
            f'[fields]\nmood = {{ label = "Mood", type = "choice", choices = {listing} }}',
        )

    change_system(own, with_moods('["calm", "angry", "sad"]'))
    sheets.type_value(own, id_of(own, "Fighter"), "mood", "angry")
    change_system(own, with_moods(choices))
    assert [sheet(own, name).value("mood") for name in ("Fighter", "Thief")] == [becomes, "calm"]
    news = change_system(own, with_moods('["calm", "sad"]'))
    assert f"Mood: {becomes}" in news
    assert [each.key for each in sheet(own, "Fighter").problems()] == ["mood"]


def spoil_its_game(campaign, text):
    with campaign.unrecorded() as edit:
        edit.put(replace(campaign.settings, system_text=text))


@pytest.mark.parametrize("game", ["d20", "ava", "pool", "freeform", "outbreak", "abde", "audnd"])
def test_a_game_that_no_longer_passes_opens_with_its_sheets_and_its_rules_off(tmp_path, game):
    with create_campaign(path := tmp_path / "a.campaign", game) as campaign:
        hero, *_ = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        hit_points = campaign.sheet(hero.id).value("hp")
        spoil_its_game(campaign, f"no_such_key = 1\n{system_text(game)}")
    before = everything(path)
    with open_campaign(path) as campaign:
        assert "Line 1: “no_such_key” is no key" in campaign.rules_trouble
        assert campaign.game.system.actions == {}
        assert campaign.sheet(hero.id).value("hp") == hit_points
        assert everything(path) == before
        scene = add_blank_scene(campaign)
        tokens.place_character(campaign, scene.id, hero.id, at(1, 1))
        fights.join_fight(campaign, scene.id, {hero.id: None}, dice(7))
        turns.next_turn(campaign, scene.id, dice())
        assert campaign.fight(scene.id).turns.round == 2


def test_mending_the_game_turns_the_rules_on_and_carries_renamed_values(own):
    sheets.type_value(own, id_of(own, "Wolf"), "hp", "0")
    spoil_its_game(own, f"no_such_key = 1\n{OWN}")
    assert sheet(own, "Wolf").out
    change_system(own, OWN.replace("armour_class", "ac"))
    assert (own.rules_trouble, sheet(own, "Fighter").value("ac")) == ("", 17)


def test_a_campaign_opens_even_if_its_game_is_no_longer_toml(own):
    notes.add_note(own, "Plot")
    spoil_its_game(own, "[[[")
    with open_campaign(own.path) as campaign:
        assert campaign.rules_trouble and campaign.find(Note)
        assert sheet(campaign, "Fighter").stored["armour_class"] == 17


def test_a_campaign_of_a_game_that_is_no_longer_shipped_opens(saved, release):
    release("d20", None)
    with open_campaign(saved) as campaign:
        assert "this version lacks" in campaign.rules_trouble
        assert sheet(campaign, "Fighter").value("armour_class") == 17
        with pytest.raises(Refusal, match="no action"):
            actions.resolve_action(
                campaign, None, ActionCall("save", id_of(campaign, "Thief")), dice()
            )


def test_a_character_from_another_game_keeps_the_values_whose_key_and_type_match(own, tmp_path):
    with create_campaign(tmp_path / "b.campaign", "d20") as twin:
        fighter = own.get(Character, id_of(own, "Fighter"))
        (copy,) = copy_records(twin, own, [fighter])
        assert (copy.inputs, copy.conditions) == (fighter.inputs, fighter.conditions)
    with create_campaign(tmp_path / "c.campaign", "freeform") as other:
        (copy,) = copy_records(other, own, [fighter])
        assert (copy.inputs, copy.conditions) == ({"max_hp": fighter.inputs["max_hp"]}, ())


@pytest.mark.parametrize(
    "line", ["a" + ".a" * 20_000 + " = 1", "a = " + "[" * 5000 + "]" * 5000], ids=["key", "list"]
)
def test_a_file_that_is_nested_too_deeply_is_refused_at_its_line(line):
    with pytest.raises(UnreadableSystem, match=r"Line 2: This is nested too deeply\."):
        read_system(f'id = "deep"\n{line}\n')
