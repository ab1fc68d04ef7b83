"""Takes the gestures on the players' window to their hands, and carries the heroes in those."""

from functools import partial

from PySide6.QtCore import QObject

from ui.features.projector import submenus
from ui.features.projector.control import Projector
from ui.kit.commands import Command
from ui.players.window import PlayersWindow
from ui.workspace.context import FeatureContext
from vtt.geometry.grid import Point
from vtt.session.players_requests import WAIT, Declined


class TouchTable(QObject):
    """The players' window as a touch screen, and the command that allows it."""

    def __init__(self, context: FeatureContext, projector: Projector) -> None:
        super().__init__(context.window)
        self._live = context.live
        self._hands = context.hands
        self._projector = projector
        self._window: PlayersWindow | None = None
        self._scene_id: int | None = None
        context.commands.add(
            Command(
                "touch",
                "Let the players move and ping by touch",
                self._toggle,
                checked=lambda: projector.settings.touch,
                words="touch screen table television drag heroes",
                menu=submenus.DISPLAY,
            )
        )
        projector.changed.connect(self._catch_up)
        self._hands.changed.connect(self._carry)

    @property
    def _is_heard(self) -> bool:
        """Whether the GM allows touch, and the window shows a scene with nothing over it."""
        settings = self._projector.settings
        if not (settings.touch and self._window):
            return False
        view = self._window.picture.view
        return view.ground is not None and not (view.exhibit and settings.side_of("exhibit"))

    def _toggle(self) -> None:
        allowed = not self._projector.settings.touch
        self._projector.change(touch=allowed)
        self._live.said.emit(
            "On their screen, the players can drag their heroes and tap to ping."
            if allowed
            else "The players’ screen ignores touch."
        )

    def _catch_up(self) -> None:
        """Follow the window and its scene, and end all gestures when either goes."""
        window = self._projector.displays.window
        scene_id = self._projector.settings.scene_id
        is_elsewhere = window is not self._window or scene_id != self._scene_id
        if window and window is not self._window:
            self._listen_to(window)
        self._window = window
        self._scene_id = scene_id
        if is_elsewhere or not self._is_heard:
            self._hands.let_go_of_all("table")
        if is_elsewhere and window:
            window.gestures.abandon_all()

    def _listen_to(self, window: PlayersWindow) -> None:
        gestures = window.gestures
        gestures.tapped.connect(self._ping)
        gestures.picked_up.connect(self._pick_up)
        gestures.led.connect(partial(self._hands.lead, by="table"))
        gestures.dropped.connect(self._drop)
        gestures.abandoned.connect(partial(self._hands.let_go, by="table"))

    def _ping(self, at: Point) -> None:
        if self._is_heard:
            self._hands.ping(at, "table")

    def _pick_up(self, token_id: int) -> None:
        try:
            if not self._is_heard:
                raise Declined(WAIT)
            self._hands.pick_up(token_id, "table")
        except Declined as declined:
            self._carry(token_id)
            self._tell_players(token_id, str(declined))

    def _drop(self, token_id: int) -> None:
        try:
            self._hands.drop(token_id, "table")
        except Declined as declined:
            self._tell_players(token_id, str(declined))

    def _carry(self, token_id: int) -> None:
        """Show a hero at the end of its way while a finger has it, and else where it stands."""
        if window := self._projector.displays.window:
            move = self._hands.move_of(token_id, "table")
            if move is None:
                window.gestures.let_go_of(token_id)
            window.picture.carry(token_id, move.end if move else None)

    def _tell_players(self, token_id: int, words: str) -> None:
        pieces = self._window.picture.view.pieces if self._window else ()
        piece = next((each for each in pieces if each.id == token_id), None)
        if piece and self._is_heard:
            self._hands.tell_beside(token_id, piece.at, words)
