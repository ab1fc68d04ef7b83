"""A roll's card keeps to the room that is kept for it, and a summary waits for its blows."""

from PySide6.QtCore import QRectF, QSize

from tests.helpers import at, dice
from tests.ui.players.test_effects import held
from ui.players.layout import Layout
from vtt.drawables.players import FateView, PlayersView, PublicRoll, TurnOrderView
from vtt.drawables.presentation import PresentationSettings
from vtt.operations import hordes, tokens
from vtt.queries.hordes import plan_advance


def test_the_card_of_an_area_s_victims_lies_outside_the_camera_s_room(qapp):
    size = QSize(1366, 768)
    roll = PublicRoll(0, "Fireball", (), fates=(FateView("Goblin 1", "fails", False, "−27"),))
    layout = Layout()
    layout.arrange(
        PlayersView(turns=TurnOrderView(1, 0, ()), roll=roll), PresentationSettings(), size
    )
    assert not layout.free(size).intersects(QRectF(layout.places["roll"]))


def test_a_horde_s_summary_comes_after_its_blow_even_if_that_misses(table_of):
    gm = table_of("d20", Fighter=[(2, 2)])
    wolf = tokens.place_character(gm.campaign, gm.window.focus.scene.id, gm.id("Wolf"), at(3, 2))
    players, effects = held(gm)
    hordes.advance_horde(gm.campaign, plan_advance(gm.campaign, [wolf.id]), dice(1))
    assert "roll" not in players.picture.layout.places
    effects.clock.step(0.6)
    assert "roll" in players.picture.layout.places
    assert players.picture.drawn.roll.lines == ("Fighter: 0 of 1 attack hit",)
