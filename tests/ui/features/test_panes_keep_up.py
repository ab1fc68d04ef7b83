"""Panes that patch themselves show what they would if they were filled from nothing."""

from contextlib import suppress
from functools import partial
from random import Random

import pytest
from PySide6.QtCore import Qt
from shiboken6 import delete

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.benchmarks.compare.inside.screens import on_screen, share_changed
from tests.helpers import at
from ui.features.initiative.order_list import OrderList
from ui.features.initiative.turn_rows import TurnRows
from ui.features.log.painter import EntryPainter
from ui.features.scenes.scene_tabs import SceneTabs
from ui.state.focus import Aim
from vtt.operations import fights, scenes, sheets, turns
from vtt.operations.hordes import scatter
from vtt.operations.tokens import set_hidden
from vtt.records.characters import Character
from vtt.records.scenes import Scene
from vtt.views.gm import GmViewBuilder

ROLES = (
    Qt.ItemDataRole.AccessibleTextRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.SizeHintRole,
)


def change_a_fight(gm, scene, random):
    campaign = gm.campaign
    token = random.choice(campaign.tokens(scene))
    who = token.character_id
    rows = gm.window.initiative.order.rows
    changes = [
        lambda: turns.next_turn(campaign, scene, Cup()),
        lambda: turns.next_turn(campaign, scene, Cup()),
        lambda: turns.previous_turn(campaign, scene),
        lambda: sheets.type_value(campaign, who, "hp", str(random.randrange(9))),
        lambda: sheets.add_condition(campaign, [who], "Covered in burning oil", 2, False),
        lambda: set_hidden(campaign, [token.id], not token.hidden),
        lambda: fights.join_fight(campaign, scene, {who: None}, Cup()),
        lambda: fights.leave_fight(campaign, scene, [who], Cup()),
        lambda: rows and gm.window.initiative.order.fold_wanted.emit(random.choice(rows)),
        campaign.undo,
        campaign.redo,
    ]
    with suppress(Refusal):
        random.choice(changes)()


def items(order):
    return [[order.item(i).data(role) for role in ROLES] for i in range(order.count())]


def check_log(gm, random):
    log = gm.window.log
    entries = [log.model.index(place) for place in range(min(5, log.model.rowCount()))]
    log.view.setCurrentIndex(random.choice(entries))
    fresh = EntryPainter(gm.campaign, log.model, log.view)
    for each in entries:
        assert log.painter._laid_out(each) == fresh._laid_out(each)
    delete(fresh)


def check_tokens(gm):
    focus = gm.window.focus
    fresh = GmViewBuilder(gm.campaign)
    for token in focus.tokens:
        assert gm.canvas.pieces[token.id] == fresh.piece(token, focus.acting)


def add_monsters(gm, count):
    monster = gm.campaign.find(Character, role="monster")[0]
    scatter(gm.campaign, gm.window.focus.scene_id, monster.id, at(9, 9), count, False, Random(0))


@pytest.mark.parametrize("game", ["d20", "abde"])
def test_the_turn_order_is_patched_into_what_it_would_be_made_as(table_of, game):
    gm = table_of(game)
    for place, hero in enumerate(gm.campaign.find(Character, role="hero")[:2]):
        gm.drag_from_library(hero.name, at(place, 1))
    add_monsters(gm, "4")
    scene = gm.window.focus.scene_id
    pane = gm.window.initiative
    gm.canvas.setFocus()
    gm.press("I")
    random = Random(3)
    for _ in range(60):
        change_a_fight(gm, scene, random)
        check_tokens(gm)
        fight = gm.window.focus.fight
        if fight is None:
            gm.campaign.redo()
            continue
        fresh = OrderList()
        fresh._width = pane.order._width
        fresh.show_rows(TurnRows(gm.window.live).of(fight, pane._toggled, scene))
        assert pane.order.rows == fresh.rows
        assert items(pane.order) == items(fresh)
        for row in fresh.rows[:3]:
            card = row, random.random() < 0.5, 200, 50, 1
            drawn = fresh._painter._draw_card(*card).toImage()
            assert pane.order._painter._kept_card(*card).toImage() == drawn
        check_log(gm, random)

    gm.tab(gm.window.cast.tabs, "Library")
    sheets.add_condition(
        gm.campaign, pane.order.rows[0].members or [fight.turns.members[0]], "Wet", 2, False
    )
    gm.tab(gm.window.cast.tabs, "Initiative")
    assert pane.order.rows == TurnRows(gm.window.live).of(
        gm.window.focus.fight, pane._toggled, scene
    )


def test_totals_are_typed_down_a_list_that_is_longer_than_its_widgets(gm):
    add_monsters(gm, "40")
    gm.tab(gm.window.cast.tabs, "Initiative")
    form = gm.window.initiative.start_form
    listed = [token.character_id for token in gm.window.focus.tokens]
    gm.click(form.fighters.rows[listed[0]][1])
    for total in range(30):
        gm.type(str(total), "Tab")
    assert len(form.fighters.rows) < 25
    form.fighters.verticalScrollBar().setValue(0)
    assert [form.fighters.rows[each][1].text() for each in listed[:3]] == ["0", "1", "2"]
    gm.type("30", "Tab")  # the field that has the keyboard is still the same one's
    gm.type("31")
    assert [form.totals()[each] for each in listed[:32]] == list(range(32))


def tabs_of(bar):
    tabs = [(bar.tabData(i), bar.tabText(i), bar.tabToolTip(i)) for i in range(bar.count())]
    return tabs, bar.currentIndex()


def test_the_scenes_tabs_are_patched_into_what_they_would_be_made_as(gm):
    campaign, window = gm.campaign, gm.window
    random = Random(1)
    for _ in range(50):
        scene = random.choice(campaign.find(Scene))
        changes = [
            partial(scenes.add_blank_scene, campaign),
            partial(scenes.rename_scene, campaign, scene.id, f"Hall {random.randrange(99)}"),
            partial(scenes.pin_scenes, campaign, [scene.id], not scene.pinned),
            partial(window.focus.show_scene, scene.id),
            campaign.undo,
        ]
        random.choice(changes[: 5 if len(campaign.find(Scene)) > 1 else 1])()
        fresh = SceneTabs(window.live, window.focus, window.commands)
        assert tabs_of(window.scene_tabs) == tabs_of(fresh)
        delete(fresh)


def test_an_aim_leaves_nothing_behind_on_the_map(gm):
    focus = gm.window.focus
    viewport = gm.canvas.viewport()
    mara, ghoul = gm.id("Mara"), gm.id("Ghoul 1")
    for change in (
        partial(focus.select_character, mara),
        partial(focus.take_aim, Aim(mara, ghoul)),
        partial(focus.show_blast, 2),
        partial(focus.show_blast, 1),
        partial(focus.take_aim, None),
    ):
        change()
        gm.settle()
        patched = on_screen(viewport)
        viewport.repaint()
        assert share_changed(patched, on_screen(viewport)) < 1e-4
