"""Installs the prompt for a move that waits at a trap, and the view of what a chest holds."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect

from rules.sheets.gear import can_hold_things
from ui.features.places.contents_view import ContentsView
from ui.features.places.halt_bar import PASS_KEY, SPRING_KEY, HaltBar
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext
from vtt.records.characters import Token

_CLEARANCE = 30  # pixels round a token's middle


def install(context: FeatureContext) -> None:
    if can_hold_things(context.live.campaign.game.system):
        _install_contents(context)
    _install_halts(context)


def _install_halts(context: FeatureContext) -> None:
    bar = HaltBar(context.live, context.focus)
    context.overlays.add(bar, partial(_clear_of, context, lambda: bar.caught))
    bar.note_shown.connect(context.requests.show_note)
    bar.note_taken_back.connect(lambda: context.commands["put_away"].trigger())
    of_a_halt = partial(
        Command, enabled=lambda: bar.halt, words="trap region trigger", menu=menus.COMBAT_MOVES
    )
    context.commands.add(
        of_a_halt("spring_trap", "Spring it", bar.spring, (SPRING_KEY,)),
        of_a_halt("let_pass", "Let them pass", bar.let_pass, (PASS_KEY,)),
    )
    bar.refresh()


def _install_contents(context: FeatureContext) -> None:
    view = ContentsView(context.live, context.focus)
    context.overlays.add(view, partial(_clear_of, context, lambda: context.focus.tokens))
    context.commands.add(
        Command(
            "contents",
            "What it holds…",
            view.open,
            enabled=lambda: len(context.focus.selected) == 1,
            words="chest corpse loot treasure container contents search",
            menu=menus.TOKEN_CHANGE,
        )
    )


def _clear_of(
    context: FeatureContext, tokens: Callable[[], Sequence[Token]], box: QRect, room: QRect
) -> QRect:
    """Return the box in the upper right corner, or in a left one if that covers fewer tokens."""
    spots = [context.canvas.on_screen(token.at) for token in tokens()]
    corners = (
        QPoint(room.right() + 1 - box.width(), room.top()),
        QPoint(room.left(), room.bottom() + 1 - box.height()),
        room.topLeft(),
    )

    def covered(place: QRect) -> int:
        around = place.adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE)
        return sum(map(around.contains, spots))

    return min((QRect(corner, box.size()) for corner in corners), key=covered)
