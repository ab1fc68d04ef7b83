"""Installs the players' window and the GM's controls for it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ui.features.projector.commands import ProjectorCommands
from ui.features.projector.control import Projector
from ui.features.projector.curtain import MirrorGuard
from ui.features.projector.enemy_details import EnemyDetails
from ui.features.projector.frame_handle import FrameHandle
from ui.features.projector.handouts import Handouts
from ui.features.projector.header_controls import HeaderControls
from ui.features.projector.page_bar import PageBar
from ui.features.projector.preview import PlayersPreview
from ui.features.projector.status import how_to_lift_blackout
from ui.features.projector.theme_commands import add_theme_commands
from ui.features.projector.touch import TouchTable
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the Players menu, the header's controls, the frame on the map and the preview."""
    live = context.live
    canvas = context.canvas
    commands = context.commands
    EnemyDetails(live, context.focus, canvas, commands)
    projector = Projector(
        live,
        context.presenter,
        context.current_picture,
        context.hands.marks,
        context.focus,
        canvas,
        context.preferences,
        context.window,
    )
    steering = ProjectorCommands(live, canvas, commands, projector, context.window)
    TouchTable(context, projector)
    handouts = Handouts(live, context.focus, commands, projector, context.window)
    add_theme_commands(live, commands)
    FrameHandle(live, projector, canvas)
    context.overlays.add_bottom_right(PlayersPreview(projector, commands, steering.overlays))
    context.map_area.add_bar(PageBar(live, commands, projector))
    projector.keys += [commands[name] for name in ("page_back", "page_on")]
    context.after_install.append(lambda: projector.keys.append(commands["invite"]))
    HeaderControls(context, projector)
    MirrorGuard(context, projector)

    def say_as_well(news: str) -> None:
        live.said.emit(f"{context.overlays.toast.message}\n{news}".strip())

    def tell_of_dark_devices() -> None:
        live.said.emit(f"The players’ devices are blacked out. {how_to_lift_blackout(projector)}")
        commands.refresh()

    def open_at_start() -> None:
        projector.open_at_start()
        commands.refresh()

    def take_over_display(old_window: QWidget) -> None:
        """Open black if the old window had the display, or that would show the GM's desktop."""
        old = old_window.findChild(Projector)
        if old and old.displays.window:
            projector.open_dark()
            commands.refresh()

    projector.changed.connect(context.hands.catch_up)
    projector.changed.connect(context.events.presented)
    projector.displays.said.connect(say_as_well)
    projector.devices_darkened.connect(tell_of_dark_devices)
    projector.cued.connect(context.events.cued)
    projector.steered.connect(commands.refresh)
    context.requests.show_picture.connect(partial(handouts.add_picture, use="exhibit"))
    handouts.menu_filling.connect(context.requests.offer_sending)
    context.requests.show_note.connect(handouts.show_note)
    context.requests.open_players_window.connect(open_at_start)
    context.requests.invite.connect(projector.invite)
    context.requests.show_on_devices.connect(projector.show_on_devices)
    context.requests.fit_to_screens.connect(projector.outlets.fit_to_screens)
    context.events.replacing.connect(take_over_display)
    context.events.closing.connect(projector.close)
