"""The GM's side of the players' window: what it shows, and on which display."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Focus
from ui.kit.commands import Command, Commands
from ui.projector.window import PlayersWindow
from ui.table import Table
from vtt.records import Scene
from vtt.view import PlayersView


class Projector(QObject):
    changed = Signal()

    def __init__(
        self, table: Table, focus: Focus, canvas: GmCanvas, commands: Commands, gm: QWidget
    ) -> None:
        super().__init__(gm)
        self._table, self._focus, self._canvas, self._commands, self._gm = (
            table,
            focus,
            canvas,
            commands,
            gm,
        )
        self.window: PlayersWindow | None = None
        self._screen: QScreen | None = None
        self._scene_id: int | None = None
        self._blackout = self._frozen = False
        self._view = PlayersView()
        showing = partial(Command, enabled=lambda: self.window)
        commands.add(
            Command(
                "players", "Players’ window", self._toggle, ("F5",), checked=lambda: self.window
            ),
            Command("show_scene", "Show this scene to the players", self.show_scene, ("Shift+F5",)),
            Command(
                "blackout",
                "Blackout",
                self._toggle_blackout,
                ("B", "Ctrl+B"),
                checked=lambda: self._blackout,
            ),
            Command(
                "freeze",
                "Freeze",
                self._toggle_freeze,
                ("F",),
                enabled=lambda: self.window or self._frozen,
                checked=lambda: self._frozen,
            ),
            Command("send_view", "Show the players my view", self._send_camera, ("Shift+V",)),
            showing(
                "frame_revealed",
                "Show the players all that is revealed",
                self._frame_revealed,
                ("Shift+R",),
            ),
        )
        table.changed.connect(self._update)
        self.changed.connect(self._outline_frame)
        focus.scene_changed.connect(self._outline_frame)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenRemoved.connect(self._screen_removed)

    @property
    def status(self) -> str:
        if self.window is None:
            return (
                "Players: blackout" if self._blackout else "Players: frozen" if self._frozen else ""
            )
        scene = self._table.campaign.maybe(Scene, self._scene_id)
        shown = "blackout" if self._blackout else scene.name if scene else "nothing"
        return f"Players: {shown}{', frozen' if self._frozen and not self._blackout else ''}"

    @property
    def shows_another_scene(self) -> bool:
        return self.window is not None and self._scene_id != self._focus.scene_id

    def show_scene(self) -> None:
        self._scene_id, self._blackout, self._frozen = self._focus.scene_id, False, False
        if self.window is None:
            self._open()
        self._update()

    def close(self) -> None:
        if self.window:
            self.window.close()

    def _toggle(self) -> None:
        """A blackout or a freeze outlasts the window, so that it can be opened safely."""
        if self.window:
            self.close()
            return
        self._scene_id = self._scene_id if self._frozen else self._focus.scene_id
        self._open()
        self._update()

    def open_dark(self) -> None:
        self._blackout = True
        self._toggle()

    def _send_camera(self) -> None:
        self.show_scene()
        if self.window:
            self.window.hold_on(self._canvas.camera)

    def _frame_revealed(self) -> None:
        if self.window:
            self.window.hold_on(None)

    def _outline_frame(self) -> None:
        window = self.window
        seen = window and window.view.ground and not self.shows_another_scene
        self._canvas.outline_players_frame(window.in_view if window and seen else None)

    def _open(self) -> None:
        self.window = window = PlayersWindow(self._canvas.backdrop.art)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.closed.connect(self._closed)
        window.camera_moved.connect(self._outline_frame)
        # A click may leave the keyboard with that window, and a blackout must work all the same.
        window.addActions(
            [
                self._commands[name]
                for name in ("players", "show_scene", "blackout", "freeze", "next", "back")
            ]
        )
        self._screen = next(
            (s for s in QGuiApplication.screens() if s is not self._gm.screen()), None
        )
        if self._screen:
            window.setScreen(self._screen)
            window.setGeometry(self._screen.geometry())
            window.setCursor(Qt.CursorShape.BlankCursor)
            window.showFullScreen()
        else:
            window.show()

    def _closed(self) -> None:
        self.window = self._screen = None
        self._commands.refresh()
        self.changed.emit()

    def _screen_removed(self, screen: QScreen) -> None:
        if screen is self._screen:  # Qt would move it, full screen, over the GM's own window
            self.close()

    def _toggle_blackout(self) -> None:
        self._blackout = not self._blackout
        self._update()

    def _toggle_freeze(self) -> None:
        self._frozen = not self._frozen
        self._update()

    def _update(self) -> None:
        if self.window:
            if not self._frozen:
                self._view = self._table.viewer.players_view(self._scene_id)
            self.window.display(PlayersView() if self._blackout else self._view)
        self.changed.emit()
