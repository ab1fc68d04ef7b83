"""Installs the offers of what can be done out of turn, in a game that has any."""

from functools import partial

from PySide6.QtCore import QPoint, QRect

from rules.actions.occasions import has_opportunities
from ui.features.opportunities.offer_bar import OfferBar
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    if not has_opportunities(context.live.campaign.game.system):
        return
    bar = OfferBar(context.live, context.focus)
    context.overlays.add(bar, partial(_in_a_free_corner, context))
    context.live.tokens_changed.connect(context.overlays.arrange)
    bar.lower()  # under the action card, and over the map
    context.canvas.lower()
    context.commands.add(
        Command(
            "take_offer",
            "Take the first offer",
            bar.take_first,
            ("Shift+E",),
            enabled=lambda: context.focus.fight,
            words="opportunity attack reaction legendary",
            menu=menus.COMBAT_MOVES,
        ),
        Command(
            "play_offers",
            "Play the monsters’ offers",
            bar.play_for_monsters,
            ("Shift+Q",),
            enabled=lambda: context.focus.fight,
            words="opportunity attack reaction legendary",
            menu=menus.COMBAT_MOVES,
        ),
    )


def _in_a_free_corner(context: FeatureContext, box: QRect, room: QRect) -> QRect:
    """Return the box in the lower left corner, or in an upper one if that covers fewer tokens."""
    scene = context.focus.scene
    cell = scene.grid.cell * context.canvas.zoom if scene else 0
    squares = []
    for token in context.focus.tokens:
        square = QRect(0, 0, round(cell * token.size), round(cell * token.size))
        square.moveCenter(context.canvas.on_screen(token.at))
        squares.append(square)
    corners = [
        QRect(corner, box.size())
        for corner in (
            QPoint(room.left(), room.bottom() + 1 - box.height()),
            QPoint(room.right() + 1 - box.width(), room.top()),
            room.topLeft(),
        )
    ]
    return min(corners, key=lambda corner: sum(map(corner.intersects, squares)))
