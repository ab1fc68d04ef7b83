"""Rolling from phones, beside a GM who is in the middle of something."""

from functools import partial

from PySide6.QtWidgets import QApplication

from tests.helpers import at
from tests.ui.games.fifth_table import fight_of
from ui.state.focus import Aim
from vtt.operations import settings
from vtt.operations.tray_rolls import roll_in_tray
from vtt.records.log import LogEntry, TrayRoll
from vtt.session.phones.questions import GONE

DONE = {"value": None}


def show_with_real_dice(gm):
    settings.set_real_dice(gm.campaign, "heroes")
    gm.window.projector.presenter.show_scene(gm.window.focus.scene_id)
    gm.window.projector.change()


def throw(phone, *faces):
    question = phone.wait_for("question")
    sent = list(zip(question["dice"], faces, strict=False))
    reply = phone.ask("SendFaces", question=question["number"], faces=sent)
    if reply == DONE:
        phone.wait_for("question", lambda now: now != question)
    return reply


def test_saves_come_from_the_phones_and_players_take_turns_at_the_gm(start, tmp_path, share):
    heroes = ("Fighter", (6, 5)), ("Rogue", (7, 6)), ("Cleric", (7, 5))
    gm = fight_of(start, tmp_path, ("Hell Hound", (4, 5)), *heroes)
    table = share(gm)
    fighter, rogue, cleric = (table.device(name) for name, _ in heroes)
    show_with_real_dice(gm)
    gm.command("fire breath")
    gm.click((7, 5))
    gm.press("Return")
    gm.type("1")
    line = gm.card.prompt.line
    assert throw(fighter, 20) == {"problem": "The GM is typing that in"}

    assert rogue.ask("RollFreely", text="d6") == DONE  # it waits behind the save
    assert throw(rogue, 1) == DONE
    assert throw(rogue, 5) == DONE
    assert rogue.wait_for("result")["verdict"] == "5"
    assert throw(cleric, 19) == DONE
    assert (QApplication.focusWidget(), line.text()) == (line, "1")

    def finish():
        gm.type("7", "Return")
        assert "Fire Breath" in cleric.wait_for("result")["title"]

    gm.undoable(finish)
    (entry,) = gm.campaign.newest(LogEntry, 1)
    verdicts = {each.fate.name: each.fate.verdict for each in entry.lines if each.fate}
    assert verdicts == {"Fighter": "saves", "Rogue": "fails", "Cleric": "saves"}
    assert fighter.ask("SendFaces", question=1, faces=[[20, 3]]) == {"problem": GONE}

    # Two rolls need the GM, who begins one too.
    table.sharing.guest_list.set_allowed("dice", False)
    assert fighter.ask("RollFreely", text="d8") == DONE
    assert cleric.ask("RollFreely", text="d10") == DONE
    cleric.wait_for("waits_for_gm", bool)
    players_prompt = table.wiring.rolling.prompt
    assert players_prompt.waiting.request.who.name == "Fighter"
    gm.window.live.play(
        partial(roll_in_tray, gm.campaign, None, TrayRoll("d4", gm.id("Rogue"), name="Rogue"))
    )
    gm.click(players_prompt.entry)
    gm.type("8", "Return")
    assert fighter.wait_for("result")["verdict"] == "8"
    gm.click(players_prompt.entry)
    gm.press("Esc")
    cleric.wait_for(
        "result", lambda result: result and result["title"] == "The GM has called that off"
    )
    assert players_prompt.isHidden()
    (gms_prompt,) = gm.window.live.open_prompts
    assert gms_prompt.waiting.request.who.name == "Rogue"


def test_a_phone_finishes_the_gms_roll_and_leaves_the_keyboard_alone(start, tmp_path, share):
    cast = ("Fighter", (6, 5)), ("Ogre", (7.5, 5.5)), ("Wizard", (2, 2))
    gm = fight_of(start, tmp_path, *cast)
    fighter = share(gm).device("Fighter")
    show_with_real_dice(gm)
    gm.act((7.5, 5.5))
    assert "Ogre" in fighter.wait_for("question")["title"]
    typing_in = gm.window.tray.entry
    gm.click(typing_in)
    gm.type("3d")
    hit_points = gm.sheet("Ogre 1").value("hp")
    assert throw(fighter, 15) == DONE
    assert throw(fighter, 3) == DONE
    assert (QApplication.focusWidget(), typing_in.text()) == (typing_in, "3d")
    assert gm.sheet("Ogre 1").value("hp") == hit_points - 7
    assert fighter.wait_for("result")["verdict"] == "Hit, for 7"

    # A move into a web asks the phone for the save.
    gm.window.focus.take_aim(Aim(gm.id("Wizard"), None, "area", (("with", ["Web"]),)))
    gm.click((2, 9))
    gm.press("Return")
    fighter.ask("PickUp")
    fighter.ask("Lead", to=at(3, 8))
    way = fighter.wait_for("own_way", lambda way: way and way["length"])
    assert fighter.ask("Drop", at=way["points"][-1]) == DONE
    assert (gm.token("Fighter").at, gm.window.live.open_prompts) == (at(6, 5), [])
    gm.undoable(lambda: throw(fighter, 1))
    assert gm.sheet("Fighter").value("restrained")


def test_a_player_rolls_in_a_browser(start, tmp_path, share, new_browser):
    gm = fight_of(start, tmp_path, ("Fighter", (6, 5)), ("Ogre", (7.5, 5.5)), ("Orc", (12, 5)))
    phone = share(gm).join(new_browser(), "Fighter")
    show_with_real_dice(gm)
    phone.tap("#sheet-pane button", "Attack")
    phone.tap(".roll-targets button", "Orc")
    phone.wait_for_text("out of reach", ".roll-objections")
    phone.tap(".roll-targets button", "Ogre")
    phone.tap("#roll-now:enabled")
    phone.tap("#question .roll-keys button", "15")
    phone.tap("#send-dice")
    phone.wait_for_text("d8", "#question")
    phone.tap("#question .roll-keys button", "3")
    phone.tap("#send-dice")
    phone.wait_for_text("Hit, for 7", "#result")

    phone.resize((320, 640))
    phone.tap("#free-roll")
    for key in ("d100", "d6", "d6", "+1"):
        phone.tap(".free-roll button", key)
    phone.tap("#roll-now")
    phone.wait_for_text("2d6", "#question")
    for key in ("4", "2", "Next", "6", "3"):
        phone.tap("#question .roll-keys button", key)
    phone.tap("#send-dice")
    phone.wait_for_text("52", "#result h2")

    phone.tap("[aria-label='Roll Dex save']")
    phone.tap(".roll-adjust summary")
    phone.tap("[aria-label='Modifier up']")
    phone.wait_for_text("Modifier 1", ".roll-adjust summary")
    phone.tap("#roll-now")
    phone.tap("#question button", "Roll it for me")
    phone.wait_for_text("save", "#result")
    assert phone.run("return document.documentElement.scrollWidth") == 320
