"""Installs the dice tray."""

from PySide6.QtCore import QByteArray

from ui.features.dice.tray import DiceTray
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner


def install(context: FeatureContext) -> None:
    """Add the tray's pane, with its chart folded or not as the GM left it."""
    tray = DiceTray(context.live, context.focus, context.commands, context.window)
    context.docks.add_pane(Corner.BOTTOM_RIGHT, tray, stop=tray.entry)

    def remember_chart() -> None:
        context.preferences.keep_layout(
            chart=QByteArray(b"folded" if tray.odds.isHidden() else b"")
        )

    tray.odds.setHidden(not context.preferences.layout("chart").isEmpty())
    tray.fit_wanted.connect(remember_chart)
