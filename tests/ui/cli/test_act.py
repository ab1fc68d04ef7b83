"""`vtt act` on a campaign's map, and conditions and roles on the command line."""

import shutil

import pytest

from tests.helpers import at, log_text, put, wall_up
from tests.rules.games import small_game
from tests.vtt.format_samples import FOLDER
from vtt.operations import characters, tokens
from vtt.operations.scenes import add_blank_scene
from vtt.session.opening import create_campaign, open_campaign
from vtt.store.backups import BackupFolder

WALL = "A wall is between Mara and Wight 1."


@pytest.fixture
def crypt(campaign_path):
    """Mara has Ghoul 1 beside her, and Wight 1 behind a wall. The GM is on another scene."""
    with open_campaign(campaign_path) as campaign:
        scene = add_blank_scene(campaign)
        put(campaign, scene, "Mara", at(2, 2), attack=5)
        put(campaign, scene, "Ghoul", at(1, 2), "monster", defense=3)
        put(campaign, scene, "Wight", at(3, 2), "monster", defense=1)
        wall_up(campaign, scene, (3, 0), (3, 9))
        other = add_blank_scene(campaign)
        put(campaign, other, "Rat", at(1, 1), "monster")
        campaign.look_at(other.id)
    return campaign_path


@pytest.fixture
def attack(vtt, crypt):
    def run(*more, status=0):
        reply = "" if status else "--json"
        return vtt(f"act {reply}", crypt, "attack", "--actor", "mara", *more, status=status)

    return run


def test_an_action_is_worked_out_and_the_file_stays_the_same(attack, crypt):
    before = crypt.read_bytes()
    played = attack("--target", "Ghoul 1", "--dice", "12,9")
    assert (played["success"], played["damage"], played["objections"]) == (True, 5, [])
    assert played["targets"] == [played["target"]]
    assert (played["target"]["name"], played["target"]["values"]["hp"]) == ("Ghoul 1", 7)
    assert played["log"][0] == "Mara attacks Ghoul 1"
    assert crypt.read_bytes() == before


def test_each_target_is_played_and_a_wall_is_objected_to(attack):
    played = attack("--target", "Ghoul 1", "--target", "Wight 1", "--dice", "12,9,10,10")
    assert [each["values"]["hp"] for each in played["targets"]] == [7, 8]
    assert played["objections"] == [WALL]
    assert attack("--target", "Wight 1", "--odds")["objections"] == [WALL]


def test_the_odds_and_a_seed_are_those_of_the_same_sheets_without_a_campaign(attack, vtt):
    sheets = "act ava attack actor.attack=5 target.defense=3 target.endurance=5 --json"
    assert attack("--target", "Ghoul 1", "--odds").items() >= vtt(f"{sheets} --odds").items()
    seeded = attack("--target", "Ghoul 1", "--seed", 3)
    assert seeded["target"]["values"]["hp"] == vtt(f"{sheets} --seed 3")["target"]["values"]["hp"]


def test_values_and_conditions_are_tried_on_the_copy(attack, crypt):
    before = crypt.read_bytes()
    given = "target.defense=0", "actor.stunned=true", "modifier=1"
    played = attack("--target", "Ghoul 1", *given, "--dice", "12,9")
    assert (played["damage"], played["objections"]) == (9, ["Mara is stunned and cannot act."])
    assert crypt.read_bytes() == before


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ((), "needs a target"),
        (("--target", "Goul 1"), "Test.campaign has nobody called “Goul 1”"),
        (("--target", "Rat 1"), "Rat 1 is not on"),
        (("--target", "Ghoul 1", "--dice", "12"), "Too few dice"),
        (("--target", "Ghoul 1", "actor.role=king"), "hero or monster"),
        (("--target", "Ghoul 1", "actor.stuned=true"), "stunned"),
    ],
)
def test_what_cannot_be_worked_out_is_refused(attack, vtt, more, why):
    attack(*more, status=1)
    assert why in vtt.err


def test_a_file_that_is_no_campaign_is_refused_by_its_own_name(vtt, tmp_path, crypt):
    (tmp_path / "words.campaign").write_text("words")
    (tmp_path / "cut.campaign").write_bytes(crypt.read_bytes()[:9000])
    for name in "words", "cut", "missing":
        vtt("act", tmp_path / f"{name}.campaign", "attack", "--actor", "Mara", status=1)
        assert str(tmp_path / f"{name}.campaign") in vtt.err
    with pytest.raises(SystemExit, match="2"):
        vtt("act", crypt, "attack")


def test_a_blast_s_targets_are_those_that_it_reaches(vtt, tmp_path):
    with create_campaign(tmp_path / "Mall.campaign", "audnd") as campaign:
        scene = add_blank_scene(campaign)
        made = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        ids = {each.name: each.id for each in made}
        tokens.place_character(campaign, scene.id, ids["Marksman"], at(1, 2))
        for cell in (5, 2), (5, 3), (6, 2):
            tokens.place_character(campaign, scene.id, ids["Zombie"], at(*cell))
        wall_up(campaign, scene, (6, 0), (6, 9))
    cast = "--actor", "Marksman", "--target", "Zombie 1"
    played = vtt("act --json", campaign.path, "grenade", *cast, "--seed", 1)
    assert [each["name"] for each in played["targets"]] == ["Zombie 1", "Zombie 2"]


def test_an_older_campaign_is_not_upgraded_and_leaves_no_backup(vtt, tmp_path):
    path = shutil.copy(FOLDER / "1" / "ava.campaign", tmp_path)
    played = vtt("act --json", path, "attack", "--actor", "Warden", "--target", "Cutthroat 2")
    assert played["objections"] == ["Warden has no attack left this turn."]
    assert (tmp_path / "ava.campaign").read_bytes() == (FOLDER / "1" / "ava.campaign").read_bytes()
    assert BackupFolder.all() == []


def test_it_works_while_the_window_has_the_campaign_open(gm, vtt):
    gm.click((2, 2))
    gm.fill(attack=9)
    path = gm.campaign.path
    before = path.read_bytes()
    cast = "--actor", "Mara", "--target", "Ghoul 1"
    assert vtt("act --json", path, "attack", *cast, "--dice", "12,9")["damage"] == 9
    assert path.read_bytes() == before
    gm.fill(hp=3)
    assert "hit points 12 → 3" in log_text(gm.campaign)


@pytest.fixture
def own_game(tmp_path):
    text = small_game('do = "condition", name = "cursed", who = "target"')
    text += """
[conditions]
blessed = { label = "Blessed" }
cursed = { label = "Cursed", sets = { skill = "@hero" }, ends = ["blessed"] }
"""
    (tmp_path / "system.toml").write_text(text, encoding="utf-8")
    return tmp_path


def test_sheets_come_out_with_what_their_conditions_start(vtt, own_game):
    sheet = vtt("sheet --json", own_game, "cursed=true", "role=monster")
    assert (sheet["conditions"], sheet["values"]["skill"]) == (["cursed"], 0)
    assert vtt("sheet --json", own_game, "cursed=true", "skill=4")["values"]["skill"] == 4
    assert vtt("sheet --json", own_game, "cursed=false")["conditions"] == []
    played = vtt("act --json", own_game, "act", "actor.blessed=true", "target.blessed=yes")
    assert played["actor"]["conditions"] == ["blessed"]
    assert (played["target"]["conditions"], played["target"]["values"]["skill"]) == (["cursed"], 1)


def test_a_monster_is_not_held_to_the_heroes_budget(vtt):
    assert vtt("sheet ava attack=99 --json")["problems"]
    assert vtt("sheet ava attack=99 role=monster --json")["problems"] == []
