"""The Sheet tab, through the server and in a real browser."""

from tests.vtt.operations.two_rooms import two_rooms
from vtt.operations.settings import set_real_dice
from vtt.operations.sheets import type_value
from vtt.records.log import LogEntry

SMALL = 320, 640


def test_a_player_reads_and_changes_their_sheet(start, share, new_browser, tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        rooms.place(Cleric=(2, 2))
        rooms.type("Cleric", notes="<b>Bold</b> %%heir%%", resistances="fire")
    gm = start(rooms.campaign.path)
    table = share(gm)
    phone = table.join(new_browser(SMALL), "Cleric")

    def wait_for(key, value):
        gm.qtbot.waitUntil(lambda: gm.sheet("Cleric").value(key) == value)

    def label(words):
        return f"[aria-label='{words}']"

    phone.wait_for_text("<b>Bold</b>", ".sheet-page")
    assert "heir" not in phone.text()
    assert phone.run("return document.querySelector('.sheet-page').scrollWidth") == SMALL[0]

    # Quick taps are one change. They are made at once, since a loaded machine is no quick finger.
    phone.run("for (const _ of [1, 2, 3]) document.querySelector('.hit-points .less').click()")
    phone.tap(label("Level 1 slots: 3"))
    wait_for("slots_1", 2)
    assert gm.sheet("Cleric").value("hp") == 35
    assert len(gm.campaign.newest(LogEntry, 9)) == 2

    phone.tap(".hit-points .figure")
    phone.type("input.amount", "10")
    phone.type(".params select", "Fire")
    type_value(gm.campaign, gm.id("Cleric"), "gold", "77")
    phone.wait_for_text("77", ".sheet-page")
    phone.tap(".ways button", "Damage")
    wait_for("hp", 30)
    gm.press("Ctrl+Z")
    phone.wait_for_text("35", ".hit-points")

    phone.tap(".sheet-jumps button", "Gear")
    phone.wait_for_text("Gear", ".sheet-jumps [aria-current=true]")
    phone.tap(label("Add to Gear"))
    phone.type("input.item-name", "potion of h")
    phone.tap(".options button", "Potion of")
    phone.tap(".item-title", "Potion of")
    phone.tap(".item-details button", "Remove")
    assert gm.sheet("Cleric").items("gear")[-1].value("heals")
    top = phone.run("return document.querySelector('.sheet-page').scrollTop")
    type_value(gm.campaign, gm.id("Cleric"), "hp", "12")
    phone.wait_for_text("12", ".hit-points")
    assert phone.run("return document.querySelector('.sheet-page').scrollTop") == top > 0
    phone.tap(".ways button", "Remove")
    gm.qtbot.waitUntil(lambda: "Potion" not in phone.text(".sheet-page"))

    phone.tap(".has-help", "Passive Perception")
    phone.wait_for_text("= 14", ".bottom-sheet")
    phone.tap(label("Close"))

    table.sharing.guest_list.set_allowed("sheet", False)
    table.sharing.changed.emit()
    gm.qtbot.waitUntil(lambda: not phone.text(".sheet-page .step"))
    assert "Add" not in phone.text(".sheet-page").split()
    refused = table.device("Cleric").ask("AdjustValue", key="gold", by=1)
    assert refused == {"problem": "The GM has turned that off"}


def test_damage_that_calls_for_a_save_waits_for_the_players_own_die(start, share, tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        rooms.place(Cleric=(2, 2))
        rooms.mark("Cleric", "concentrating")
        set_real_dice(rooms.campaign, "heroes")
    gm = start(rooms.campaign.path)
    device = share(gm).device("Cleric")
    device.ask("TakeHarm", amount=6, heals=False)
    question = device.wait_for("question")
    assert gm.sheet("Cleric").value("hp") == 38
    assert gm.window.context.overlays.prompt.waiting is None

    device.ask("SendFaces", question=question["number"], faces=[[20, 2]])
    sheet = device.wait_for("sheet", lambda sheet: sheet["hit_points"]["text"] == "32")
    assert sheet["conditions"] == []
