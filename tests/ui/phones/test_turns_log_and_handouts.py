"""A phone's Turns, Log and Handouts tabs, and the GM's ways to send to one player."""

import re
from random import Random

import msgspec
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu

from rules.actions.cup import Cup
from tests.device import LOOPBACK
from tests.helpers import at, picture, put
from ui.features.phones.note_nodes import first_letters, first_line, note_nodes
from ui.players.handouts import draw_exhibit, letters_shown, page_count
from ui.players.plates import Room
from ui.render.themes import THEMES
from vtt.drawables.players import Exhibit
from vtt.drawables.served import ServedFile
from vtt.media.portraits import make_portrait
from vtt.operations import fights, handouts, notes, turns
from vtt.operations.characters import set_alias
from vtt.operations.log import write_story
from vtt.operations.portraits import set_portrait
from vtt.records.characters import Character
from vtt.records.deliveries import Delivery

COUNT_BUZZES = "window.buzzes = 0; navigator.vibrate = () => { window.buzzes += 1; };"


def choose_for_picture(gm, name, words):
    (pictures,) = [each for each in gm.window.findChildren(QMenu) if each.title() == "Pictures"]
    pictures.popup(gm.window.pos())
    (menu,) = [each.menu() for each in pictures.actions() if each.text() == name]
    pictures.close()
    menu.popup(gm.window.pos())
    gm.choose(words)


def test_a_note_becomes_a_tree_with_no_markup_address_or_name():
    text = (
        "# The <script>x</script> *heir*\n\n> [!note] Sealed\n> ![[Traitor]] [it](http://plot)\n\n"
        "3. one\n4. two\n\n| a | b |\n|-|-|\n| ==c== | d[^1] |\n\n---\n\n[^1]: Small"
    )
    seal = ServedFile(b"pixels", "image/jpeg")
    nodes = note_nodes(text, {"Traitor": seal})
    assert [each.kind for each in nodes] == ["h1", "box", "ol", "table", "hr", "p"]
    assert first_line(nodes) == "The <script>x</script> heir"
    assert nodes[2].start == 3
    sent = msgspec.json.encode(nodes, enc_hook=lambda file: file.name).decode()
    assert seal.name in sent
    assert "Traitor" not in sent and "plot" not in sent


def test_a_note_is_cut_where_the_tables_page_ends(themed):
    """A word is on a page if the page looks different once its letters are in another order."""
    room = Room(QSize(500, 300), 10, next(iter(THEMES.values())))
    layout = "# {} 🐉\n\n![[Seal]]\n\n{} **{} {}**\n\n- {}\n- {}\n\n> {}\n\n|{}|\n|-|\n|{}|\n\n" * 2
    words = [f"{place:02}47" for place in range(layout.count("{}"))]
    text = layout.format(*words)
    pictures = (("Seal", picture(60, 40)),)
    nodes = note_nodes(text, {"Seal": ServedFile(b"pixels", "image/jpeg")})

    def page(text, number):
        return Exhibit(b"", words=text, pictures=pictures, page=number)

    count = page_count(page(text, 0), room)
    assert count > 2
    assert letters_shown(page(text, count - 1), room) is None
    drawn = [draw_exhibit(page(text, number), room) for number in range(count - 1)]
    sent = [str(first_letters(nodes, letters_shown(page(text, n), room))) for n in range(count - 1)]
    for word in words:
        other = text.replace(word, f"{word[:2]}74")
        is_shown = False
        for number in range(count - 1):
            is_shown |= draw_exhibit(page(other, number), room) != drawn[number]
            assert (word in sent[number]) == is_shown, (word, number)


def test_what_is_sent_to_one_player_reaches_no_other_and_no_screen(
    gm, share, tmp_path, monkeypatch
):
    put(gm.campaign, gm.window.focus.scene, "Tobin", at(3, 3))
    handouts.add_handout(gm.campaign, "Traitor", picture())
    letter = notes.add_note(gm.campaign, "Forged", "Meet me. %%It is a trap.%% ![[Traitor]]")
    table = share(gm)
    mara = table.device("Mara")
    tobin = table.device("Tobin")
    gm.window.projector.show_scene()
    gm.come_back()
    tobin.wait_for("table_handouts")
    shown = gm.window.context.presenter.view_for("table")

    choose_for_picture(gm, "Traitor", "Send to Mara alone")
    gm.window.focus.open(letter)
    gm.push("Send to one player")
    gm.choose("Send to Mara alone")
    gm.command("Messages and handouts")
    dialog = gm.dialog()
    gm.type("You hear a *click*", "Return")
    line, note, handout = mara.wait_for("own_handouts", lambda part: len(part or ()) == 3)
    assert (line["title"], note["title"].strip()) == ("You hear a *click*", "Meet me.")
    assert not {"trap", "Traitor", "Forged"} & set(re.findall(r"\w+", "".join(mara.received)))
    assert mara.fetch(handout["picture"])[0] == 200
    assert tobin.fetch(handout["picture"])[0] == 404
    assert tobin.parts["own_handouts"] == tobin.parts["table_handouts"] == []
    assert "click" not in "".join(tobin.received)
    assert gm.window.context.presenter.view_for("table") == shown

    table.sharing.start(LOOPBACK, 0)
    gm.qtbot.waitUntil(lambda: table.sharing.port is not None)
    mara.port = tobin.port = table.sharing.port
    assert mara.connect().wait_for("own_handouts", lambda part: part == [line, note, handout])

    ghoul = gm.id("Ghoul 1")
    set_portrait(gm.campaign, ghoul, make_portrait(picture(64, 64)))
    set_alias(gm.campaign, [ghoul], "Stranger")
    gm.come_back()
    gm.click((5, 2))
    gm.command("Send this portrait")
    gm.choose("Send to Tobin alone")
    assert gm.message == "Sent to Tobin alone. It arrives when their phone connects."
    assert tobin.connect().wait_for("own_handouts", bool)[0]["title"].startswith("Stranger")

    clue = tmp_path / "Clue.png"
    clue.write_bytes(picture(30, 30))
    monkeypatch.setattr("ui.features.phones.deliveries_dialog.ask_for_picture", lambda *_: clue)
    gm.push("A picture…", dialog)
    mara.wait_for("own_handouts", lambda part: len(part) == 4)
    assert gm.window.context.presenter.view_for("table").exhibit is None

    dialog.held.selectAll()
    gm.push("Take back", dialog)
    mara.wait_for("own_handouts", lambda part: part == [])
    assert mara.fetch(handout["picture"])[0] == 404
    assert gm.campaign.find(Delivery) == ()


def test_a_phone_is_nudged_once_reads_the_log_and_zooms_into_a_handout(gm, share, new_browser):
    campaign = gm.campaign
    scene = gm.window.focus.scene
    cup = Cup(Random(1).choice)
    tobin = put(campaign, scene, "Tobin", at(3, 3)).character_id
    handouts.add_handout(campaign, "Letter", picture(600, 900))
    table = share(gm)
    phone = table.join(new_browser(), "Mara")
    gm.window.projector.show_scene()
    gm.come_back()
    phone.run(COUNT_BUZZES)
    phone.tap("#turns-tab")
    phone.wait_for_text("Tobin", "#turns-pane")

    fights.join_fight(campaign, scene.id, {gm.id("Ghoul 1"): 20, gm.id("Mara"): 10}, cup)
    phone.wait_for_text("You are next", "#acting")
    phone.tap("#log-tab")
    turns.next_turn(campaign, scene.id, cup)
    phone.wait_for_text("Your turn", "#acting")
    assert phone.driver.title.startswith("Your turn")
    gm.press("B")
    phone.wait_until(lambda: not phone.text("#acting"))
    gm.press("B")
    phone.wait_for_text("Your turn", "#acting")
    phone.run("link.connect()")
    with campaign.step("Tell"):
        for number in range(40):
            write_story(campaign, f"<b>Line {number}</b>")
    phone.wait_for_text("<b>Line 39</b>", "#log-pane")
    assert phone.run("return buzzes") == 1

    top_of_line = """return [...document.querySelectorAll('.log-story')].find(
        (each) => each.innerText.includes(arguments[0])).getBoundingClientRect().top"""
    assert phone.run(top_of_line, "Line 39") < 844
    phone.middle_of(".log-story", "Line 12")
    phone.wait_for_text("Newest", "#log-pane")
    read_at = phone.run(top_of_line, "Line 12")
    with campaign.step("Tell"):
        for number in range(40, 55):
            write_story(campaign, f"Line {number}")
    phone.wait_for_text("Line 54", "#log-pane")
    assert abs(phone.run(top_of_line, "Line 12") - read_at) < 2

    choose_for_picture(gm, "Letter", "Show as a handout")
    phone.tap("#handout-notice .handout", "Shown to the table")
    width = "const image = document.querySelector('.viewer img'); return image && image."
    phone.wait_until(lambda: phone.run(f"{width}naturalWidth") == 600)
    phone.touch("touchStart", (170, 400), (220, 400))
    phone.touch("touchMove", (120, 400), (270, 400))
    phone.touch("touchEnd")
    phone.wait_until(lambda: round(phone.run(f"{width}getBoundingClientRect().width")) == 3 * 390)
    gm.press("B")
    phone.wait_until(lambda: not phone.text(".viewer"))

    gm.press("B")
    words = "\n\n".join(f"Verse {number}." for number in range(80))
    gm.window.projector.change(exhibit=notes.add_note(campaign, "Song", words).id, words=words)
    phone.tap("#handout-notice .handout", "Verse 0.")
    phone.wait_for_text("Verse 1.", ".bottom-sheet")
    assert "Verse 79." not in phone.driver.page_source
    gm.window.projector.change(page=80)
    phone.wait_for_text("Verse 79.", ".bottom-sheet")
    gm.press("B")
    phone.wait_until(lambda: not phone.text(".bottom-sheet"))

    table.wiring.handout_sender.send_line(
        campaign.get(Character, gm.id("Mara")), "You hear a click"
    )
    phone.wait_for_text("You hear a click", "#handout-notice")
    (device_id,) = table.sharing.present
    table.sharing.admit(device_id, tobin)
    phone.wait_until(lambda: phone.run("return window.buzzes") is None)
    phone.wait_for_text("Tobin", "#phone-top")
    assert "You hear a click" not in phone.driver.page_source
    assert phone.text("#log-pane")  # the tab that was open
