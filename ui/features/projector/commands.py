"""The commands and menus that steer the players' window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.features.projector import submenus
from ui.features.projector.control import Projector
from ui.features.projector.setup import DisplaySetup
from ui.features.projector.status import how_to_lift_blackout
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.widgets import clear_menu
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.presentation import SIDES, CameraMode

# The label, keys and icon of each mode's command.
CAMERAS: dict[CameraMode, tuple[str, tuple[str, ...], str]] = {
    "action": ("Frame the action", ("Shift+R",), "movie-open-outline"),
    "shown": ("Fit all that shows", (), "select-all"),
    "map": ("Fit the whole map", (), "fit-to-screen-outline"),
    "follow": ("Follow the acting token", (), "target-account"),
    "mirror": ("Mirror my view", (), "eye-arrow-right-outline"),
}
_OVERLAYS = {
    "turns": "Turn order",
    "party": "The heroes",
    "title": "A stage’s title",
    "ask": "The roll that is waited for",
    "roll": "Public rolls",
    "exhibit": "Handouts and portraits",
}


class ProjectorCommands(QObject):
    """The commands for the players' window and its camera, and the menu of its overlays."""

    def __init__(
        self,
        live: LiveCampaign,
        canvas: GmCanvas,
        commands: Commands,
        projector: Projector,
        gm: QWidget,
    ) -> None:
        super().__init__(gm)
        self._live = live
        self._canvas = canvas
        self._projector = projector
        self._gm = gm
        needing_picture = partial(Command, enabled=lambda: projector.picture)
        commands.add(
            Command(
                "players",
                "Players’ window",
                self._toggle_window,
                ("F5",),
                checked=lambda: projector.displays.window or projector.displays.unplugged,
                menu=menus.PLAYERS_WINDOW,
            ),
            Command(
                "show_scene",
                "Show this scene to the players",
                projector.show_scene,
                ("Shift+F5",),
                menu=menus.PLAYERS_WINDOW,
            ),
            needing_picture(
                "blackout",
                "Blackout",
                projector.toggle_blackout,
                ("B", "Ctrl+B"),
                checked=lambda: projector.presenter.blackout,
                menu=menus.PLAYERS_PAUSE,
            ),
            Command(
                "freeze",
                "Freeze",
                projector.toggle_freeze,
                ("F",),
                enabled=lambda: projector.picture or projector.presenter.frozen,
                checked=lambda: projector.presenter.frozen,
                menu=menus.PLAYERS_PAUSE,
            ),
            *(
                needing_picture(
                    f"camera_{mode}",
                    f"Players’ view: {label.lower()}",
                    partial(self._aim, mode),
                    keys,
                    icon,
                    checked=partial(self._is_aimed, mode),
                    menu=submenus.CAMERA_MODES,
                )
                for mode, (label, keys, icon) in CAMERAS.items()
            ),
            Command(
                "send_view",
                "Show the players my view",
                self._send_view,
                ("Shift+V",),
                menu=submenus.CAMERA_MODES,
            ),
            needing_picture(
                "locked",
                "Lock the view",
                lambda: projector.change(locked=not projector.settings.locked),
                icon="lock-outline",
                checked=lambda: projector.settings.locked,
                menu=submenus.CAMERA_OPTIONS,
            ),
            Command(
                "true_scale",
                "True scale",
                self._toggle_true_scale,
                (),
                "ruler",
                enabled=self._may_set_true_scale,
                checked=lambda: projector.settings.true_scale,
                menu=submenus.CAMERA_OPTIONS,
            ),
            needing_picture(
                "figures",
                "Leave out the heroes’ tokens, for real figures",
                lambda: projector.change(figures=not projector.settings.figures),
                checked=lambda: projector.settings.figures,
                menu=submenus.CAMERA_OPTIONS,
            ),
            Command(
                "reduced_motion",
                "Reduce motion",
                lambda: projector.change(reduced_motion=not projector.settings.reduced_motion),
                checked=lambda: projector.settings.reduced_motion,
                menu=menus.PLAYERS_VIEW.at(2),
            ),
            Command(
                "display",
                "Set up the display…",
                self._set_up_display,
                (),
                "projector",
                menu=submenus.DISPLAY.at(1),
            ),
        )
        shared = live.campaign.game.system.shared
        self._open_shared = shared if shared.fields and not shared.secret else None
        if self._open_shared:
            commands.add(
                Command(
                    "show_shared",
                    f"Show the shared sheet: {shared.name}",
                    self._toggle_shared,
                    checked=lambda: projector.settings.side_of("shared"),
                    menu=menus.PLAYERS_HANDOUTS,
                )
            )
        projector.keys = [
            commands[name]
            for name in ("players", "show_scene", "blackout", "freeze", "next", "back")
        ]
        projector.outlets.changed.connect(commands.refresh)
        self.overlays = QMenu("Overlays", gm)
        self.overlays.aboutToShow.connect(self._list_overlays)
        commands.put_in_menu(self.overlays.menuAction(), menus.PLAYERS_VIEW.at(1))

    def _toggle_shared(self) -> None:
        """Turn the shared sheet's overlay off, or on for those who read the heroes' cards."""
        settings = self._projector.settings
        side = None if settings.side_of("shared") else settings.side_of("party") or "bottom"
        self._projector.change(sides=settings.sides | {"shared": side})

    def _toggle_window(self) -> None:
        projector = self._projector
        if projector.displays.window or projector.displays.unplugged:
            projector.displays.dismiss()
            return
        projector.open_dark()
        if projector.presenter.blackout:
            self._live.said.emit(f"The players’ window is black. {how_to_lift_blackout(projector)}")

    def _is_aimed(self, mode: CameraMode) -> bool:
        return self._projector.settings.camera == mode

    def _aim(self, mode: CameraMode) -> None:
        self._live.do(lambda _: self._projector.aim(mode))

    def _send_view(self) -> None:
        """Show the players the GM's scene, framed as the GM has it."""
        self._projector.show_scene()
        self._live.do(lambda _: self._projector.aim("held", self._canvas.camera))

    def _may_set_true_scale(self) -> bool:
        """Return whether true scale can be switched. Devices cannot be calibrated for it."""
        projector = self._projector
        return bool(
            projector.displays.window or (projector.picture and projector.settings.true_scale)
        )

    def _toggle_true_scale(self) -> None:
        projector = self._projector
        on = not projector.settings.true_scale
        camera = projector.settings.camera
        projector.change(
            true_scale=on, camera="held" if on and camera in ("action", "shown") else camera
        )
        if on and not projector.displays.lens.cell:
            self._live.said.emit(
                "This display is not calibrated yet. Measure the bar, or match a bank card."
            )
            self._set_up_display()

    def _set_up_display(self) -> None:
        if self._projector.displays.window is None:
            self._projector.open_dark()
        dialog = self._gm.findChild(DisplaySetup)
        if dialog is None:
            dialog = DisplaySetup(self._projector.displays, self._projector.open_dark, self._gm)
        dialog.show()

    def _list_overlays(self) -> None:
        """Fill the menu that puts each overlay at a side of the table, or turns it off."""
        clear_menu(self.overlays)
        settings = self._projector.settings
        shared = {"shared": self._open_shared.name} if self._open_shared else {}
        for name, label in (_OVERLAYS | shared).items():
            menu = QMenu(label, self.overlays)
            self.overlays.addMenu(menu)
            for side in (*SIDES, None):
                put: Callable[[], None] = partial(
                    self._projector.change, sides=settings.sides | {name: side}
                )
                choice = menu.addAction(f"For those at the {side}" if side else "Off", put)
                choice.setCheckable(True)
                choice.setChecked(settings.side_of(name) == side)
