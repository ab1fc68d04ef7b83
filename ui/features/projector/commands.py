"""The commands and menus that steer the players' window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.features.projector.control import Projector
from ui.features.projector.setup import DisplaySetup
from ui.kit.commands import Command, Commands
from ui.kit.widgets import clear_menu
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import SIDES, CameraMode

CAMERAS: dict[CameraMode, tuple[str, tuple[str, ...], str]] = {
    "shown": ("Fit all that shows", ("Shift+R",), "select-all"),
    "map": ("Fit the whole map", (), "fit-to-screen-outline"),
    "follow": ("Follow the acting token", (), "target-account"),
    "mirror": ("Mirror my view", (), "eye-arrow-right-outline"),
}
_OVERLAYS = {
    "turns": "Turn order",
    "party": "The heroes",
    "ask": "The roll that is waited for",
    "roll": "Public rolls",
    "exhibit": "Handouts and portraits",
}


class ProjectorCommands(QObject):
    def __init__(
        self,
        table: LiveCampaign,
        canvas: GmCanvas,
        commands: Commands,
        projector: Projector,
        gm: QWidget,
    ) -> None:
        super().__init__(gm)
        self._table = table
        self._canvas = canvas
        self._projector = projector
        self._gm = gm
        opened = partial(Command, enabled=lambda: projector.picture)

        def switch(name: str, label: str, keys: tuple[str, ...], icon: str = "") -> Command:
            flip = lambda: projector.change(**{name: not getattr(projector.showing, name)})  # noqa: E731
            return opened(
                name, label, flip, keys, icon, checked=lambda: getattr(projector.showing, name)
            )

        commands.add(
            Command(
                "players",
                "Players’ window",
                self._toggle_window,
                ("F5",),
                checked=lambda: projector.picture or projector.displays.unplugged,
            ),
            Command(
                "show_scene", "Show this scene to the players", projector.show_scene, ("Shift+F5",)
            ),
            opened(
                "blackout",
                "Blackout",
                partial(projector.toggle, "blackout"),
                ("B", "Ctrl+B"),
                checked=lambda: projector.blackout,
            ),
            Command(
                "freeze",
                "Freeze",
                partial(projector.toggle, "frozen"),
                ("F",),
                enabled=lambda: projector.picture or projector.frozen,
                checked=lambda: projector.frozen,
            ),
            *(
                opened(
                    f"camera_{mode}",
                    f"Players’ view: {label.lower()}",
                    partial(self._aim, mode),
                    keys,
                    icon,
                    checked=partial(self._is_aimed, mode),
                )
                for mode, (label, keys, icon) in CAMERAS.items()
            ),
            Command("send_view", "Show the players my view", self._send_view, ("Shift+V",)),
            switch("locked", "Lock the view", (), "lock-outline"),
            opened(
                "true_scale",
                "True scale",
                self._toggle_true_scale,
                (),
                "ruler",
                checked=lambda: projector.showing.true_scale,
            ),
            switch("figures", "Leave out the heroes’ tokens, for real figures", ()),
            Command("display", "Set up the display…", self._set_up, (), "projector"),
        )
        projector.keys = [
            commands[name]
            for name in ("players", "show_scene", "blackout", "freeze", "next", "back")
        ]
        projector.displays.changed.connect(commands.refresh)
        self.overlays = QMenu("Overlays", gm)
        self.overlays.aboutToShow.connect(self._list_overlays)

    def _toggle_window(self) -> None:
        projector = self._projector
        if projector.picture or projector.displays.unplugged:
            projector.displays.close()
            return
        projector.open_dark()
        behind = f"B lifts the blackout from {projector.scene.name}. " if projector.scene else ""
        self._table.said.emit(
            f"The players’ window is black. {behind}Shift+F5 shows the scene that you have in view."
        )

    def _is_aimed(self, mode: CameraMode) -> bool:
        return self._projector.showing.camera == mode

    def _aim(self, mode: CameraMode) -> None:
        self._table.do(lambda _: self._projector.aim(mode))

    def _send_view(self) -> None:
        self._projector.show_scene()
        self._table.do(lambda _: self._projector.aim("held", self._canvas.camera))

    def _toggle_true_scale(self) -> None:
        projector = self._projector
        on = not self._projector.showing.true_scale
        camera = projector.showing.camera
        projector.change(true_scale=on, camera="held" if on and camera == "shown" else camera)
        if on and not projector.displays.lens.cell:
            self._table.said.emit(
                "This display is not calibrated yet. Measure the bar, or match a bank card."
            )
            self._set_up()

    def _set_up(self) -> None:
        if self._projector.picture is None:
            self._projector.open_dark()
        dialog = self._gm.findChild(DisplaySetup)
        (
            dialog or DisplaySetup(self._projector.displays, self._projector.open_dark, self._gm)
        ).show()

    def _list_overlays(self) -> None:
        clear_menu(self.overlays)
        showing = self._projector.showing
        for name, label in _OVERLAYS.items():
            menu = QMenu(label, self.overlays)
            self.overlays.addMenu(menu)
            for side in (*SIDES, None):
                put: Callable[[], None] = partial(
                    self._projector.change, sides=showing.sides | {name: side}
                )
                choice = menu.addAction(f"For those at the {side}" if side else "Off", put)
                choice.setCheckable(True)
                choice.setChecked(showing.side_of(name) == side)
