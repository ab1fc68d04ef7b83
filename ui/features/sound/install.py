"""Installs sound: what the table hears, the Sound menu and the Sound page."""

from PySide6.QtWidgets import QWidget

from ui.features.sound.commands import SoundCommands
from ui.features.sound.table_sound import TableSound
from ui.features.sound.waiting_page import WaitingPage
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """It comes after the projector, whose presenter must hear of each change first."""
    sound = TableSound(context.live, context.window)
    page = WaitingPage(context, sound)
    SoundCommands(context, sound, page.open)

    def stay_muted(old_window: QWidget) -> None:
        if old := old_window.findChild(TableSound):
            sound.set_muted(old.muted)

    context.events.presented.connect(sound.watch)
    context.events.replacing.connect(stay_muted)
    context.events.closing.connect(sound.close)
