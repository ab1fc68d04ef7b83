"""Installs sound: what the table hears, the Sound menu and the Sound page."""

from PySide6.QtWidgets import QWidget

from ui.features.sound.commands import SoundCommands
from ui.features.sound.cue_form import CueForm
from ui.features.sound.cue_player import CuePlayer
from ui.features.sound.drops import Arrivals
from ui.features.sound.map_drops import MapDrops
from ui.features.sound.table_sound import TableSound
from ui.features.sound.waiting_page import WaitingPage
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """It comes after the projector, whose presenter must hear of each change first."""
    sound = TableSound(context.live, context.window)
    page = WaitingPage(context, sound)
    SoundCommands(context, sound, page.open)
    arrivals = Arrivals(context.requests, context.window)
    MapDrops(context, arrivals)
    cues = CuePlayer(context.live.campaign, sound)
    context.commands.add(
        Command(
            "cue_sounds",
            "Dice, blows and doors…",
            lambda: context.show_dialog(CueForm, lambda: CueForm(context, cues, arrivals)),
            words="default sounds effects hit miss",
            menu=menus.SOUND_PAGE,
        )
    )

    def stay_muted(old_window: QWidget) -> None:
        if old := old_window.findChild(TableSound):
            sound.set_muted(old.muted)

    context.events.imported.connect(arrivals.hand_over)
    context.events.imported.connect(sound.take_imports)
    context.events.cued.connect(cues.hear)
    context.events.presented.connect(lambda: sound.watch(context.presenter))
    context.events.replacing.connect(stay_muted)
    context.events.closing.connect(sound.close)
