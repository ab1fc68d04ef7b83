"""What the window keeps between changes is what it would work out from nothing."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from PySide6.QtCore import QRect, QSize
from shiboken6 import delete

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import at, wall_up
from ui.canvas.guides import Guides
from ui.features.actions.card import ActionCard
from ui.features.actions.placement import CardPlace, beside_target
from ui.features.initiative.start_fight import StartFightForm
from ui.players import hero_bar, turn_strip
from ui.players.plates import Room
from ui.render.themes import THEMES
from ui.state.focus import Aim
from ui.workspace.map_overlays import MapOverlays
from vtt.drawables.players import Hero, TurnOrderView, TurnRow
from vtt.drawables.values import CharacterView
from vtt.operations import characters, moves, sheets, tokens, turns, walls
from vtt.records.characters import Character


def fail_midway(campaign, character_id):
    with campaign.step("Fail"):
        sheets.type_value(campaign, character_id, "hp", "-50")
        campaign.sheet(character_id)
        raise Refusal("It cannot be done.")


def change_the_table(gm, random, *more):
    """Make one change at random, to any token or to the one that is selected."""
    campaign, focus = gm.campaign, gm.window.focus
    token = random.choice([*focus.tokens, *focus.selected_tokens])
    who = token.character_id
    cell = random.randrange(1, 8), random.randrange(1, 5)
    changes = [
        lambda: moves.move_tokens(campaign, {token.id: at(*cell)}),
        lambda: sheets.type_value(campaign, who, "hp", random.choice(("-50", "5"))),
        lambda: tokens.set_hidden(campaign, [token.id], not token.hidden),
        lambda: tokens.set_size(campaign, [who], 3 - token.size),
        lambda: tokens.duplicate_tokens(campaign, [token.id]),
        lambda: characters.rename_character(campaign, who, f"Odo {random.randrange(99)}"),
        lambda: characters.set_side(campaign, [who], random.choice(("party", "enemy"))),
        lambda: wall_up(campaign, focus.scene, cell, (cell[0], cell[1] + 1)),
        lambda: walls.swing_door(campaign, gm.door),
        lambda: focus.select([token.id]),
        lambda: fail_midway(campaign, who),
        lambda: (campaign.undo(), campaign.redo(), campaign.undo()),
        *more,
    ]
    with suppress(Refusal):
        random.choice(changes)()


@pytest.fixture
def table(house):
    """A house whose building cannot be undone."""
    house.campaign.history.clear()
    return house


def test_who_is_listed_and_ticked_for_a_fight(table):
    window = table.window
    table.tab(window.cast.tabs, "Initiative")
    form = window.initiative.start_form
    random = Random(1)
    seen = set()
    for _ in range(60):
        change_the_table(table, random)
        fresh = StartFightForm(window.live, window.focus)
        assert list(form.fighters.chosen) == list(fresh.totals())
        assert form._names == fresh._names
        seen.add(tuple(form.fighters.chosen))
        delete(fresh)
    assert len(seen) > 4


def test_where_the_selected_token_can_move(table_of):
    gm = table_of("d20")
    campaign, focus = gm.campaign, gm.window.focus
    for place, character in enumerate(campaign.find(Character)[:4]):
        tokens.place_character(campaign, focus.scene_id, character.id, at(2 + place, 2))
    gm.door = wall_up(campaign, focus.scene, (4, 2), (4, 3), kind="door").id
    gm.canvas.setFocus()
    gm.press("I")
    campaign.history.clear()
    random = Random(2)
    seen = set()
    for _ in range(80):
        change_the_table(gm, random, lambda: turns.next_turn(campaign, focus.scene_id, Cup()))
        fresh = Guides(gm.window.live, focus, None)
        assert gm.canvas.guides.reach == fresh.reach
        assert gm.canvas.guides._region == fresh._region
        seen.add(fresh.reach and fresh.reach.cells)
        delete(fresh)
    assert len(seen) > 8


def test_where_the_action_card_goes(table):
    window, canvas = table.window, table.canvas
    focus = window.focus
    card = window.findChild(ActionCard)
    place = CardPlace(table.campaign, card, focus, canvas, window.findChild(MapOverlays))
    random = Random(3)
    box, room = QRect(200, 10, 300, 200), QRect(10, 10, 800, 600)

    def aim():
        focus.take_aim(Aim(*(each.character_id for each in random.sample(focus.tokens, 2))))

    others = (
        aim,
        aim,
        lambda: focus.await_targets(None, in_reach=(random.choice(focus.tokens).character_id,)),
        lambda: table.wheel(canvas.viewport().rect().center(), random.choice((-1, 1))),
        lambda: box.setHeight(random.randrange(200, 560)),
        lambda: room.setWidth(random.randrange(500, 900)),
    )
    aim()
    seen = set()
    for _ in range(80):
        change_the_table(table, random, *others)
        fresh = beside_target(table.campaign, focus, canvas, box, room)
        assert place.for_card(QRect(box), QRect(room)) == fresh
        seen.add(fresh.topLeft().toTuple())
    assert len(seen) > 4


def test_the_cards_of_the_turn_strip_and_the_hero_bar(qapp):
    mara = CharacterView("Mara", "party", health=1)
    looks = mara, replace(mara, name="Maro"), replace(mara, side="enemy", health=0.5)
    rooms = [Room(QSize(900, 300), 12, theme) for theme in THEMES.values()]
    rooms.append(replace(rooms[0], unit=14))
    cases = list(product(looks, (False, True), (1, 2), rooms))

    def drawn(look, acting, phase, room):
        order = TurnOrderView(1, phase, (TurnRow(look, acting, False, (2, 1)),))
        heroes = [Hero(look, str(phase), (), acting)]
        return turn_strip.draw_turns(order, room), hero_bar.draw_party(heroes, room)

    kept = [drawn(*case) for case in cases]
    for case, images in zip(cases, kept, strict=True):
        for cached in (turn_strip._card_of, turn_strip._draw_card, hero_bar._draw_hero):
            cached.cache_clear()
        assert images == drawn(*case)
