"""An evening's downtime in the fifth edition, with real events."""

from tests.helpers import at, contents
from tests.vtt.between_fights.camp import Camp, make_camp
from ui.features.sheet.lists import ListPart
from vtt.operations import settings
from vtt.operations.roll_tables import save_table
from vtt.records.notes import RollTable
from vtt.session.opening import open_campaign

POTION = "Potion of healing (2d4+2)"


def test_a_fight_is_followed_by_experience_loot_a_potion_and_rests(start, tmp_path):
    path = make_camp(tmp_path / "Camp.campaign")
    with open_campaign(path) as campaign:
        camp = Camp(campaign)
        campaign.bookmarks.keep_camera(camp.scene, [0, 0, 1500, 1400])
        save_table(campaign, RollTable(0, "Loot", f"30 gp, {POTION}", encounter=True))
        camp.place("Ogre", 2)
        camp.fight()
        camp.set("Ogre 1", hp=0, gold=9)
        camp.set("Ada", hp=1)
        camp.set("Cy", hp=3)
    gm = start(path)
    camp, window = Camp(gm.campaign), gm.window

    # A result goes onto a token, onto a name in the turn order, and by its menu.
    gm.command("Loot")
    result = window.tables.result
    assert result.text() == f"30 gp, {POTION}"
    gm.undoable(lambda: gm.drop(result.dragged(), gm.point(at(0, 1))))
    place = [row.look.name for row in window.initiative.order.rows].index("Bo")
    window.cast.reveal(window.initiative)
    gm.drop(result.dragged(), gm.row(window.initiative.order, place))
    gm.click(result.give_button)
    gm.choose("Split among the party")
    assert camp.of_all("gold") == [40, 40, 10]
    assert [camp.gear(each) for each in ("Ada", "Bo", "Cy")] == [{POTION: 2}, {POTION: 1}, {}]

    gm.push("End", window.initiative)
    assert "150 each, of 450 for Ogre 1. Not counted: Ogre 2." in gm.message
    gm.command("adjust experience")
    gm.undoable(lambda: gm.press("Up", "Return"))
    assert camp.of_all("experience") == [6800, 300, 300]
    gm.click((1, 1))
    assert window.sheet.header.due.text() == "Level 2 is due"

    # The body is looted, and a hero pays.
    gm.click((5, 5))
    gm.press("Shift+G")
    dialog = gm.dialog()
    gm.type("all", "Return")
    assert camp.of_all("gold") + camp.values("Ogre 1", "gold") == [43, 43, 13, 0]
    dialog.source.setCurrentText("Cy")
    dialog.goal.setCurrentText("Nobody: it is spent")
    gm.type("14 gp", "Return")
    assert "Cy has only 13 gp" in dialog.outcome.text()
    gm.press("Ctrl+A")
    gm.type("5 sp", "Return")
    assert camp.values("Cy", "gold", "silver") == [12, 5]
    gm.press("Esc")
    gm.come_back()

    settings.set_real_dice(gm.campaign, "heroes")
    gm.click((0, 1))
    gm.tab(window.sheet.tabs, "Gear")
    gear = next(p for p in window.sheet.parts if isinstance(p, ListPart) and p.key == "gear")
    gm.push("One more", gear)
    gm.push(f"Roll {POTION}", gear)
    gm.type("1 2", "Return")
    assert (camp.values("Ada", "hp"), camp.gear("Ada")) == ([6], {POTION: 2})

    before, clock = contents(gm.campaign), gm.campaign.settings.clock
    gm.command("short rest for the party")
    dialog = gm.dialog()
    gm.type("5 3", "Return")
    gm.push("Roll for Ada", dialog)
    gm.type("10", "Return")  # at the prompt for real dice
    gm.press("Tab", "Tab")
    gm.type("21", "Return")  # Cy's sheet is on paper
    assert [each.hit_points.text() for each in dialog.rows.values()] == ["30/40", "8/8", "24/30"]
    assert dialog.rows[camp.id("Ada")].left.text() == "2 of 5 hit dice left, each d10 + 2"
    assert gm.campaign.settings.clock == clock + 3600
    gm.press("Ctrl+Z")
    assert contents(gm.campaign) == before
    gm.come_back()

    gm.press("Shift+P")
    gm.push("Long rest", gm.dialog())
    assert (camp.of_all("hp"), gm.campaign.settings.clock) == ([40, 8, 30], clock + 8 * 3600)
