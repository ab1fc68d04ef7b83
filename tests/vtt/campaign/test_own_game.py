import pytest

from rules.loading.system_files import system_text
from tests.helpers import contents, tutorial_pieces
from vtt.operations import characters, sheets
from vtt.operations.systems import change_system
from vtt.session.opening import create_campaign, open_campaign

WATCH = "\n".join(tutorial_pieces())


@pytest.fixture
def warden(campaign):
    change_system(campaign, WATCH)
    hero, _ = characters.add_ready_made(campaign, campaign.game.system.ready_made)
    sheets.type_value(campaign, hero.id, "nerve", "3")
    return hero.id


def test_the_campaign_carries_its_game(tmp_path):
    (file := tmp_path / "system.toml").write_bytes(WATCH.replace("\n", "\r\n").encode("utf-8-sig"))
    create_campaign(tmp_path / "a.campaign", str(tmp_path)).close()
    file.unlink()
    with open_campaign(tmp_path / "a.campaign") as campaign:
        assert campaign.game.system.name == "Night Watch"


@pytest.mark.parametrize("label", ['"Nerve"', '"Guts", was = "nerve"'])
def test_a_renamed_field_keeps_its_values(campaign, warden, label):
    before = contents(campaign)
    change_system(campaign, WATCH.replace("nerve", "guts").replace('"Nerve"', label))
    assert campaign.sheet(warden).value("guts") == 3
    campaign.undo()
    assert (contents(campaign), campaign.sheet(warden).value("nerve")) == (before, 3)


def test_a_renamed_field_of_an_item_keeps_its_values(campaign, warden):
    text = WATCH
    for old in ("fields.damage", "{@damage", "weapon.damage", ', damage = "d'):
        text = text.replace(old, old.replace("damage", "harm"))
    change_system(campaign, text)
    assert campaign.sheet(warden).items("weapons")[0].value("harm").text == "d10"


def test_values_outlast_their_fields_removal_or_new_type(campaign, warden):
    gone = change_system(campaign, WATCH.replace("nerve", "luck").replace("Nerve", "Luck"))
    assert gone.startswith("It no longer has Nerve.")
    assert campaign.sheet(warden).value("luck") == 6
    retyped = tutorial_pieces()[0] + '[fields.weapons]\nlabel = "Weapons"\ndefault = 1\n'
    change_system(campaign, retyped)
    assert campaign.sheet(warden).value("weapons") == 1
    sheets.type_value(campaign, warden, "hp", "4")
    change_system(campaign, WATCH)
    sheet = campaign.sheet(warden)
    assert (sheet.value("nerve"), sheet.items("weapons")[0].value("name")) == (3, "Halberd")


def test_renaming_back_keeps_the_newer_value(campaign, warden):
    change_system(campaign, WATCH.replace("nerve", "guts").replace('"Nerve"', '"G", was = "nerve"'))
    sheets.type_value(campaign, warden, "guts", "4")
    change_system(campaign, WATCH)
    assert campaign.sheet(warden).value("nerve") == 4


def test_a_shipped_game_is_never_carried_so_that_its_corrections_arrive(tmp_path):
    (tmp_path / "system.toml").write_text(system_text("ava"), encoding="utf-8")
    with create_campaign(tmp_path / "a.campaign", str(tmp_path)) as campaign:
        assert campaign.settings.system_text is None
