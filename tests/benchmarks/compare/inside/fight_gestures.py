"""Gestures in a fight. Each function plays the sample of that number, and checks what it did."""

from PySide6.QtWidgets import QApplication, QLabel

from tests.benchmarks.compare.inside.gm import BOTH
from tests.benchmarks.compare.inside.map_gestures import free_cell


def next_turn(gm, number):
    before = gm.focus.fight.turns
    gm.timed(gm.hands.key, "N", saves=True)
    after = gm.focus.fight.turns
    assert (after.round, after.acting) != (before.round, before.acting)


def undo(gm, number):
    """Of a hero's move."""
    before = gm.hero.at
    gm.do(gm.hands.release, gm.pick_up(gm.hero, free_cell(gm, number)))
    assert gm.hero.at != before
    gm.timed(gm.hands.key, "Ctrl+Z", saves=True, changes=BOTH)
    assert gm.hero.at == before


def point_at_foe(gm, number):
    """Select the hero, and point at one of the three nearest monsters. Return its token."""
    foe = gm.monsters[number % 3]
    gm.do(gm.focus.select, [gm.hero.id])
    gm.do(gm.hands.move, gm.hands.spot(foe.at))
    return foe


def card(gm, number):
    """Until its odds are shown."""
    foe = point_at_foe(gm, number)
    gm.timed(gm.hands.key, "T")
    assert gm.focus.aim.target == foe.character_id
    labels = gm.parts.child("ActionCard").findChildren(QLabel)
    assert any("%" in each.text() for each in labels if each.isVisible()), "the card has no odds"
    gm.do(gm.hands.key, "Esc")


def attack(gm, number):
    """Enter on the card, against the monster next to the hero. It is undone afterwards."""
    point_at_foe(gm, 0)
    gm.do(gm.hands.key, "T")
    before = gm.log[0].id
    gm.timed(gm.hands.key, "Return", saves=True, changes=BOTH)
    assert any(each.id > before and each.replay for each in gm.log), "nothing was rolled"
    assert gm.parts.shown()[1].roll, "the players were not shown the roll"
    gm.back_to_map()
    gm.do(gm.hands.key, "Ctrl+Z")


def horde(gm, number):
    """The key that plans it, and Enter. It is undone afterwards, and a hero moves in between."""
    gm.do(gm.hands.release, gm.pick_up(gm.hero, free_cell(gm, number)))
    if number == 0:
        gm.do(gm.hands.key, "N")
    gm.do(gm.focus.select, [gm.monsters[0].id])
    places = [each.at for each in gm.monsters]
    before = gm.log[0].id
    gm.timed(gm.hands.key, "Shift+A")
    assert QApplication.activePopupWidget(), "no plan is shown"
    gm.timed(gm.hands.key, "Return", saves=True, changes=BOTH)
    attacks = sum(each.id > before and each.replay is not None for each in gm.log)
    assert attacks, "nobody attacked"
    assert attacks > 1 or [each.at for each in gm.monsters] != places, "only one of them acted"
    gm.back_to_map()
    gm.do(gm.hands.key, "Ctrl+Z")
    assert [each.at for each in gm.monsters] == places


def join(gm, number):
    foe = gm.monsters[-1]
    gm.do(gm.focus.select, [foe.id])
    gm.do(gm.hands.key, "Shift+J")
    assert foe.character_id not in gm.focus.fight.turns.members
    gm.timed(gm.hands.key, "J", saves=True, changes=())
    assert foe.character_id in gm.focus.fight.turns.members
