import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from tests.helpers import points, save, universal
from ui.cli.main import main
from ui.kit import system_packages
from vtt.media.pictures import vips
from vtt.operations import lights, scenes
from vtt.session.opening import open_campaign


def test_roll(vtt):
    dice = [{"sides": 20, "face": 3, "kept": False}, {"sides": 20, "face": 17, "kept": True}]
    assert vtt("roll 2d20kh1 + 5 --dice 3,17 --json") == {"total": 22, "dice": dice, "label": ""}
    assert vtt("roll 2dF --dice -1,0,1 --json")["total"] == -1
    assert "left over: 1" in vtt.err
    assert vtt("roll -d6/2 --dice 3 --json")["total"] == -1.5
    assert vtt("roll 20d20 --seed 4") == vtt("roll 20d20 --seed 4") != vtt("roll 20d20")


@pytest.mark.parametrize(
    ("line", "meant"), [("rol d20", "roll"), ("ODDS 2d6", "odds"), ("simulat --help", "simulate")]
)
def test_a_slip_in_a_command_is_told_which_was_meant(vtt, line, meant):
    vtt(line, status=2)
    assert f"Did you mean vtt {meant}?" in vtt.err


@pytest.mark.parametrize("name", ["rolls", "rol.campaign", "Zyzzyva"])
def test_a_file_or_a_name_like_no_command_is_taken_for_a_campaign(vtt, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gc.disable", lambda: None)
    Path("rolls").touch()
    vtt(name, status=1)
    assert name in vtt.err
    assert "Did you mean" not in vtt.err


def test_odds(vtt):
    assert vtt("odds d2/2 --json") == {
        "mean": 0.75,
        "distribution": {"0.5": 0.5, "1": 0.5},
        "exact": True,
    }
    assert "7  16.67%       58%  ####" in vtt("odds 2d6")
    assert len(vtt("odds 1000d6").splitlines()) < 45


def test_sheet(vtt):
    sheet = vtt("sheet ava Endurance=5 level=3 rule.hp_rounding=level attack=26 hp=-3 --json")
    assert (sheet["values"]["max_hp"], sheet["conditions"], len(sheet["problems"])) == (
        15,
        ["dying"],
        1,
    )
    assert vtt("sheet ava endurance=5 --json level=3")["values"]["hp"] == 17


def test_act(vtt):
    line = "act ava attack actor.attack=5 target.defense=3 target.endurance=5 --json"
    result = vtt(f"{line} --dice 12,9")
    assert (result["success"], result["damage"], result["target"]["values"]["hp"]) == (True, 5, 7)
    odds = vtt(f"{line} --odds")
    assert (odds["success"], odds["damage"]["0"], odds["kill"]) == pytest.approx(
        (247 / 400, 153 / 400, 0)
    )
    assert (
        vtt("act ava heal amount=5 target.endurance=5 target.hp=-2 --json")["target"]["conditions"]
        == []
    )
    assert vtt("act ava check attribute=magic actor.magic=4 --dice 6 --json")["success"]
    assert not vtt("act ava check attribute=magic target.resistance=4 --dice 6,3 --json")["success"]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("roll 2d6 --dice 3", "Too few dice"),
        ("roll 2d6 --dice 3,7", "cannot show 7"),
        ("roll 2d6+*3", "\n  2d6+*3\n      ^"),
        ("odds 1/0", "divides by zero"),
        ("sheet avaa", "Did you mean ava?"),
        ("sheet ava atack=3", "Did you mean attack?"),
        ("sheet ava attack", "KEY=VALUE"),
        ("sheet ava attack=lots", "needs a number"),
        ("sheet ava rule.hp_rounding=up", "product or level"),
        ("act ava punch", "no action"),
        ("act ava use", "has no ability"),
        ("act ava attack taget.hp=3", "Did you mean target?"),
        ("info missing.campaign", "No such file"),
        ("missing.campaign", "No such file"),
    ],
)
def test_unusable_input_gets_one_plain_message(vtt, line, says):
    assert vtt(line, status=1) == ""
    assert says in vtt.err


@pytest.mark.parametrize(
    "line", ["roll", "new x.campaign", "act ava attack --odds --seed 1", "--nonsense"]
)
def test_wrong_usage_exits_with_two(line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    assert stop.value.code == 2


def test_new_import_and_info(vtt, tmp_path):
    path = tmp_path / "new" / "My game.campaign"
    vtt("new --system ava", path)
    vtt("new --demo", path, status=1)
    light = {"position": points((3, 3))[0], "range": 4.7, "color": "ff8000"}
    good = save(
        tmp_path / "a.dd2vtt",
        universal(origin=(2, 2), line_of_sight=[points((3, 2), (3, 6))], lights=[light]),
    )
    (bad := tmp_path / "bad.dd2vtt").write_bytes(good.read_bytes()[:200])
    before = path.read_bytes()
    vtt("import", path, bad, status=1)
    assert path.read_bytes() == before
    vtt("import", path, good, bad, good, status=1)
    saved = path.read_bytes()
    info = vtt("info --json", path)
    assert info["scenes"][0] == {
        "light": "day",
        "animated": False,
        "name": "a",
        "grid": "square",
        "columns": 10,
        "rows": 8,
        "cell_px": 20,
        "cell_length": 1,
        "walls": [{"from": [1, 0], "to": [1, 4], "kind": "wall"}],
        "lights": [{"at": [1, 1], "range": 4.7, "color": "#ff8000"}],
        "tokens": [],
        "props": [],
        "links": [],
        "building": None,
        "floor": None,
    }
    assert path.read_bytes() == saved
    with open_campaign(path) as campaign:
        assert campaign.current_scene().name == "a 2"


def test_the_demo_s_heroes_are_legal_and_stand_on_its_map(vtt, tmp_path):
    info = vtt("new --demo --json", tmp_path / "demo.campaign")
    assert {"name": "Wren", "at": [9.5, 7.5]} in info["scenes"][0]["tokens"]
    with open_campaign(tmp_path / "demo.campaign") as campaign:
        tokens = campaign.tokens(campaign.current_scene().id)
        assert [p for token in tokens for p in campaign.sheet(token.character_id).problems()] == []


def test_subcommands_do_without_qt(campaign_path):
    script = "import sys, ui.cli.main as cli; cli.main(); print('PySide6' in sys.modules)"
    command = [sys.executable, "-c", script, "info", campaign_path]
    assert (
        subprocess.check_output(command, cwd=Path(__file__).parents[3], text=True).split()[-1]
        == "False"
    )


def test_a_missing_system_library_names_its_package(vtt, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system_packages, "_loads", lambda name: "cursor" not in name)
    vtt("--players", status=1)
    assert "sudo apt install libxcb-cursor0 " in vtt.err


def test_export_draws_the_gm_s_map_the_players_and_a_line_of_sight(
    vtt, campaign_path, tmp_path, themed
):
    room = points((0, 0), (5, 0), (5, 5), (0, 5), (0, 0))
    save(tmp_path / "m.uvtt", universal(10, 8, 20, line_of_sight=[room]))
    vtt("import", campaign_path, tmp_path / "m.uvtt")

    def export(*options):
        vtt("export", campaign_path, tmp_path / "out.png", *options)
        return vips().Image.new_from_buffer((tmp_path / "out.png").read_bytes(), "").numpy()

    assert (export().shape, export()[80, 100].tolist()) == ((160, 200, 3), [200, 120, 40])
    assert not export("--players").any()
    seen = export("--from", "2,3", "--cell", "50").any(axis=2)
    assert seen.shape == (400, 500)
    assert seen[:240, :240].all()
    assert not seen[250:].any()
    assert not seen[:, 250:].any()
    for options, cause in (
        (("--from", "11,1"), "off the map"),
        (("--from", "3"), "X,Y"),
        (("--scene", "n"), "no scene called"),
        (("--cell", "99999"), "too large"),
        (("--cell", "nan"), "at least 1"),
    ):
        vtt("export", campaign_path, tmp_path / "out.png", *options, status=1)
        assert cause in vtt.err
    vtt("export", campaign_path, tmp_path / "no" / "out.png", status=1)
    assert "cannot be written" in vtt.err


def test_version(vtt, monkeypatch):
    monkeypatch.setattr(metadata, "version", {"lantern-table": "3.1.4"}.get)
    assert vtt("--version") == "Lantern Table 3.1.4\n"


@pytest.mark.parametrize("light", ["day", "dusk", "dark"])
def test_info_gives_a_scenes_light(vtt, campaign, light):
    lights.set_ambient(campaign, scenes.add_blank_scene(campaign).id, light)
    assert vtt("info --json", campaign.path)["scenes"][0]["light"] == light
    assert f"cells, {light}, " in vtt("info", campaign.path)
