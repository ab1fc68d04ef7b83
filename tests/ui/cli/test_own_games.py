"""The command line on a GM's own game: warnings, items, the shared sheet and estimates."""

import pytest

from rules.dice.work import Work
from tests.rules.games import roll, small_game
from tests.vtt.own_games import CAPER, own_campaign

VAULT = 'shared.clocks=[{"name": "Vault", "size": 6, "ticks": 1}]'


@pytest.fixture
def folder_of(tmp_path):
    def write(text):
        (tmp_path / "system.toml").write_text(text, encoding="utf-8")
        return tmp_path

    return write


def test_warnings_alone_leave_a_game_sound(vtt, folder_of):
    folder = folder_of(small_game(roll("damage", "d6")))
    assert vtt("check", folder).endswith("is sound, with 1 warning.\n")
    assert vtt.err.startswith("vtt: warning: Line ")
    reply = vtt("check --json", folder)
    assert (reply["problems"], len(reply["warnings"])) == ([], 1)


def test_an_item_that_is_no_preset(vtt):
    maul = 'actor.weapons={"name": "Maul", "dice": "2d6"}'
    assert vtt("act --json d20 attack", maul, "--dice", "15,3,4")["damage"] == 7
    reply = vtt("sheet --json d20", 'weapons=[{"name": "bow", "shots": 3}]')
    (bow,) = reply["values"]["weapons"]
    assert (bow["name"], bow["range"], bow["shots"]) == ("Bow", 24, 3)
    assert "shared" not in reply


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ('weapons=[{"name": "Maul", "dcie": "d6"}]', "Did you mean dice?"),
        ('weapons=[{"range": "far"}]', "needs a number"),
        ('weapons=[{"ability": "luck"}]', "strength_bonus or dexterity_bonus"),
        ("weapons=[{name}]", "JSON such as"),
        ("weapons=[1]", "JSON such as"),
        ("shared.loot=1", "no shared sheet"),
    ],
)
def test_a_bad_value_is_refused(vtt, given, says):
    vtt("sheet d20", given, status=1)
    assert says in vtt.err


def test_the_shared_sheet_is_set_and_given_back(vtt, folder_of):
    folder = folder_of(CAPER)
    assert vtt("sheet --json", folder, "shared.loot=7")["shared"]["loot"] == 7
    assert "Gang, Loot: 7" in vtt("sheet", folder, "shared.loot=7")
    assert vtt("act --json", folder, "fence", "shared.loot=7", "--dice", 3)["shared"]["loot"] == 10
    (clock,) = vtt("act --json", folder, "work", VAULT, "--dice", 4)["shared"]["clocks"]
    assert clock == {"name": "Vault", "size": 6, "ticks": 5}


def test_the_shared_sheet_of_a_campaign(vtt, tmp_path):
    campaign, *_ = own_campaign(tmp_path, CAPER)
    with campaign:
        reply = vtt("act --json", campaign.path, "work", VAULT, "--actor", "Ines", "--dice", 2)
        assert reply["shared"]["clocks"][0]["ticks"] == 3
        assert campaign.settings.shared == {}


def test_an_estimate_is_called_one(vtt, folder_of, monkeypatch):
    step = 'do = "lookup", name = "grade", table = "grades", bands = true, dice = "d20"'
    folder = folder_of(small_game(step, keys="success = \"@grade = 'Fine'\""))
    assert "Success 50%, kill 0%\nPoor 50%" in vtt("act", folder, "act", "--odds")
    monkeypatch.setattr("rules.actions.odds.Work", lambda cancelled: Work(0))
    _, chances, *bands = vtt("act", folder, "act", "--odds").splitlines()
    assert chances.startswith("Success ≈")
    assert chances.endswith("(estimate)")
    assert [band[:6] for band in bands] == ["Poor ≈", "Fine ≈"]
