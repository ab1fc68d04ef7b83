import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from rules.loading.system_files import system_text
from tests.helpers import at, contents, put, tutorial_pieces
from tests.ui.hands import Gm
from ui.features.actions.card import ActionCard
from vtt.operations.characters import add_ready_made
from vtt.operations.scenes import add_blank_scene
from vtt.operations.systems import change_system
from vtt.records.log import LogEntry
from vtt.session.opening import create_campaign, open_campaign


def open_editor(gm):
    gm.command("Your own game")
    return gm.dialog()


def read(gm, editor, words):
    gm.qtbot.waitUntil(lambda: editor.mistakes.count() and words in editor.mistakes.item(0).text())


def paste(gm, editor, text):
    gm.click(editor.source.viewport())
    QApplication.clipboard().setText(text)
    gm.press("Ctrl+A", "Ctrl+V")


def test_a_game_is_written_tried_used_and_undone(gm, shell):
    editor, text = open_editor(gm), "\n".join(tutorial_pieces())
    paste(gm, editor, text.replace("2 + @brawn", "2 + @brwan"))
    read(gm, editor, "Did you mean")
    assert not editor.use_button.isEnabled()
    gm.click(gm.row(editor.mistakes, 0))
    assert "@brwan" in editor.source.textCursor().block().text()
    paste(gm, editor, text)
    read(gm, editor, "No mistakes")
    gm.push("+ Action", editor)
    gm.choose("Healing")
    gm.qtbot.waitUntil(lambda: editor.try_out.actions_box.currentText() == "Mend")
    before = gm.window
    gm.push("Use in this campaign", editor)
    gm.qtbot.waitUntil(lambda: shell.window is not before)
    gm = Gm(shell.window, gm.qtbot)
    assert gm.sheet("Mara").value("brawn") == 6
    before = gm.window
    gm.press("Ctrl+Z")
    gm.qtbot.waitUntil(lambda: shell.window is not before)
    assert Gm(shell.window, gm.qtbot).sheet("Mara").value("attack") == 5


def test_a_draft_is_there_next_time(gm):
    paste(gm, editor := open_editor(gm), "name = 'Half done")
    editor.close()
    gm.come_back()
    assert open_editor(gm).source.toPlainText() == "name = 'Half done"
    assert gm.campaign.game.system.id == "ava"


def test_the_lab_compares_and_leaves_the_campaign_alone(gm):
    def run():
        gm.push("Run", lab)
        gm.qtbot.waitUntil(lambda: not lab.progress.isVisible(), timeout=60_000)

    before = contents(gm.campaign)
    gm.command("Encounter lab")
    lab = gm.dialog()
    lab.setup.runs.setValue(60)
    run()
    lab.setup.enemies.setValue(4)
    run()
    one, four = (each.tally for each in lab.trials)
    assert (one.runs, four.runs) == (60, 60)
    assert one.share("party") > four.share("party")
    lab.setup.runs.setValue(100_000)
    for text in ("Run", "Cancel"):  # without waiting for the work between them
        (button,) = (each for each in lab.findChildren(QPushButton) if each.text() == text)
        gm.qtbot.waitUntil(button.isVisible)
        gm.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    gm.settle()
    assert not lab.progress.isVisible()
    lab.close()
    assert contents(gm.campaign) == before


def test_system_new_and_check(vtt, tmp_path):
    file = tmp_path / "mine" / "system.toml"
    assert vtt("system new --from d20 --json", file.parent) == {"path": str(file)}
    assert vtt("check --json", file.parent) == {"problems": [], "warnings": []}
    file.write_text(text := file.read_text().replace("@target.armour_class", "@target.armor_class"))
    (problem,) = vtt("check --json", file.parent, status=1)["problems"]
    assert "armour_class" in problem
    vtt("system new", file.parent, status=1)
    assert file.read_text() == text


def test_simulate_and_check_a_campaign(vtt, tmp_path):
    vtt("new --demo", path := tmp_path / "demo.campaign")
    saved = path.read_bytes()
    found = vtt("simulate --runs 30 --seed 2 --json", path)
    assert (found["runs"], sum(found["wins"].values())) == (30, pytest.approx(1))
    assert vtt("check --json", path) == {"problems": [], "warnings": []}
    assert path.read_bytes() == saved
    path.write_bytes(saved[: len(saved) // 2])
    assert vtt("check --json", path, status=1)["problems"]


def test_opening_a_card_rolls_nothing_although_a_choice_follows_the_roll(start, campaign_path):
    steps = """steps = [{ do = "roll", name = "a", dice = "d6" },
    { do = "choose", name = "cost", options = ["Stress", "Harm"] }]"""
    with open_campaign(campaign_path) as campaign:
        scene = add_blank_scene(campaign)
        put(campaign, scene, "Mara", at(2, 2))
        campaign.bookmarks.keep_camera(scene.id, [0, 0, 1500, 1400])
        change_system(campaign, f'{tutorial_pieces()[0]}[actions.move]\nlabel = "Move"\n{steps}')
    gm = start(campaign_path)
    gm.click((2, 2))
    gm.from_sheet("Move")
    assert gm.card.prompt.waiting is None
    gm.throw(4)
    gm.push("Harm", gm.card)
    assert "[4]" in gm.campaign.newest(LogEntry, 1)[0].lines[0].text


def test_the_card_of_the_try_out_can_be_closed(gm):
    gm.command("your own game")
    gm.settle()
    card = gm.dialog().findChild(ActionCard)
    gm.qtbot.waitUntil(card.isVisible)
    card.setFocus()
    gm.press("Esc")
    assert card.isHidden()


def test_a_campaign_whose_game_fails_opens_and_offers_the_editor(start, tmp_path, shell):
    with create_campaign(path := tmp_path / "a.campaign", "d20") as campaign:
        hero, *_ = add_ready_made(campaign, campaign.game.system.ready_made)
        with campaign.unrecorded() as edit:
            text = system_text("d20").replace('id = "d20"', 'id = "own"\nwrong = 1')
            edit.put(replace(campaign.settings, system="own", system_text=text))
    gm = start(path)
    gm.window.focus.select_character(hero.id)
    assert "rules off" in gm.window.rules_off.label.text()
    assert gm.field("armour_class").text() == "17"
    gm.push("Your own game…", gm.window.rules_off)
    editor = gm.dialog()
    editor.source.setPlainText(editor.source.toPlainText().replace("wrong = 1", ""))
    editor.read()
    gm.push("Use in this campaign", editor)
    gm.qtbot.waitUntil(lambda: shell.window is not gm.window)
    assert shell.window.rules_off.isHidden()
    assert "attack" in shell.window.live.campaign.game.system.actions
