"""Takes the gestures on the players' window to the rules for them, and shows what comes of it."""

from dataclasses import replace
from functools import partial
from itertools import cycle

from PySide6.QtCore import QObject, QTimer, QVariantAnimation

from rules.actions.cup import Cup, Waiting
from rules.errors import Refusal
from ui.features.projector.control import Projector
from ui.kit import menus
from ui.kit.commands import Command
from ui.players.window import PlayersWindow
from ui.state.marks import ping_animation
from ui.workspace.context import FeatureContext
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.session.players_requests import WAIT, Declined, HeroMove, PlayersRequests

_MOST_PINGS = 6  # at once
_WORDS_TIME = 2500  # ms


class TouchTable(QObject):
    """The players' window as a touch screen: the command that allows it, and the moves in hand."""

    def __init__(self, context: FeatureContext, projector: Projector) -> None:
        super().__init__(context.window)
        self._live = live = context.live
        self._focus = context.focus
        self._prompt = context.overlays.prompt
        self._projector = projector
        self._requests = PlayersRequests(live.campaign, projector.presenter, live.players_views)
        self._window: PlayersWindow | None = None
        self._scene_id: int | None = None
        self._moves: dict[int, HeroMove] = {}  # by token id
        self._ping_slots = cycle(f"player's ping {number}" for number in range(_MOST_PINGS))
        self._pings: dict[str, QVariantAnimation] = {}  # by slot
        self._is_roll_awaited = False
        context.commands.add(
            Command(
                "touch",
                "Let the players move and ping by touch",
                self._toggle,
                checked=lambda: projector.settings.touch,
                words="touch screen table television drag heroes",
                menu=menus.PLAYERS_WINDOW,
            )
        )
        live.awaited.connect(self._note_awaited_roll)
        projector.changed.connect(self._catch_up)

    def _toggle(self) -> None:
        allowed = not self._projector.settings.touch
        self._projector.change(touch=allowed)
        self._live.said.emit(
            "On their screen, the players can drag their heroes and tap to ping."
            if allowed
            else "The players’ screen ignores touch."
        )

    def _note_awaited_roll(self, waiting: Waiting | None) -> None:
        self._is_roll_awaited = waiting is not None

    def _catch_up(self) -> None:
        """Follow the window, the scene, and whatever the GM has done under the players' fingers."""
        window = self._projector.displays.window
        scene_id = self._projector.settings.scene_id
        is_elsewhere = window is not self._window or scene_id != self._scene_id
        if window and window is not self._window:
            self._listen_to(window)
        self._window = window
        self._scene_id = scene_id
        is_busy = self._moves or self._projector.players_marks
        if is_elsewhere or (is_busy and not self._requests.are_heard):
            self._clear()
        for move in list(self._moves.values()):
            try:
                self._requests.catch_up(move)
            except Declined:
                self._end(move.token.id)
            else:
                self._show(move)

    def _listen_to(self, window: PlayersWindow) -> None:
        gestures = window.gestures
        gestures.tapped.connect(self._ping)
        gestures.picked_up.connect(self._pick_up)
        gestures.led.connect(self._lead)
        gestures.dropped.connect(self._drop)
        gestures.abandoned.connect(self._end)

    def _clear(self) -> None:
        for token_id in list(self._moves):
            self._end(token_id)
        for animation in self._pings.values():
            animation.stop()
        for slot in list(self._projector.players_marks):
            self._projector.put_players_mark(slot, None)
        if self._window:
            self._window.gestures.abandon_all()

    def _ping(self, at: Point) -> None:
        mark = self._requests.ping(at)
        if mark is None:
            return
        slot = next(self._ping_slots)
        if slot not in self._pings:
            self._pings[slot] = ping_animation(self)
            self._pings[slot].valueChanged.connect(partial(self._spread, slot))
            self._pings[slot].finished.connect(
                partial(self._projector.put_players_mark, slot, None)
            )
        self._pings[slot].stop()
        self._projector.put_players_mark(slot, mark)
        self._pings[slot].start()
        if not self._projector.on_this_scene and (scene := self._projector.scene):
            self._live.said.emit(f"A player pings on {scene.name}.")

    def _spread(self, slot: str, age: float) -> None:
        if ping := self._projector.players_marks.get(slot):
            self._projector.put_players_mark(slot, replace(ping, age=age))

    def _pick_up(self, token_id: int) -> None:
        try:
            self._moves[token_id] = self._requests.pick_up(token_id)
        except Declined as declined:
            self._end(token_id)
            self._tell_players(token_id, str(declined))

    def _lead(self, token_id: int, to: Point) -> None:
        if move := self._moves.get(token_id):
            move.lead_to(to)
            self._show(move)

    def _show(self, move: HeroMove) -> None:
        self._projector.put_players_mark(_slot_of(move.token.id), self._requests.mark(move))
        if self._window:
            self._window.picture.carry(move.token.id, move.end)

    def _drop(self, token_id: int) -> None:
        move = self._moves.pop(token_id, None)
        if move is None:
            return
        words = ""
        try:
            self._make(move)
        except Declined as declined:
            words = str(declined)
        except Refusal as refusal:
            words = WAIT
            self._live.refuse(refusal)
        finally:
            self._end(token_id)
        if words:
            self._tell_players(token_id, words)

    def _make(self, move: HeroMove) -> None:
        """Make a move, or leave it at the GM's prompt if it calls for dice. The focus stays put."""
        gms_path = self._focus.marks.shown.get("path")
        if self._is_roll_awaited or (gms_path and gms_path.start == move.token.at):
            raise Declined(WAIT)

        def job(cup: Cup) -> None:
            if objections := self._requests.drop(move, cup):
                self._live.refused.emit(" ".join(objections))

        def job_at_prompt(cup: Cup) -> None:
            try:
                job(cup)
            except Declined:
                raise Refusal("The player’s move is dropped: things have changed since.") from None

        try:
            job(Cup(real=lambda who: True, asks_choices=True))
        except Waiting:
            self._prompt.run(job_at_prompt, take_focus=False)
            if self._prompt.waiting:
                raise Declined(WAIT) from None

    def _end(self, token_id: int) -> None:
        """Show a hero where it stands, with no way."""
        self._moves.pop(token_id, None)
        self._projector.put_players_mark(_slot_of(token_id), None)
        if window := self._projector.displays.window:
            window.gestures.let_go_of(token_id)
            window.picture.carry(token_id, None)

    def _tell_players(self, token_id: int, words: str) -> None:
        """Put some words beside a hero for a moment."""
        pieces = self._window.picture.view.pieces if self._window else ()
        piece = next((each for each in pieces if each.id == token_id), None)
        if piece and self._requests.are_heard:
            mark = Mark("path", piece.at, piece.at, True, words)
            self._projector.put_players_mark(_slot_of(token_id), mark)
            QTimer.singleShot(_WORDS_TIME, self, partial(self._take_back, _slot_of(token_id), mark))

    def _take_back(self, slot: str, mark: Mark) -> None:
        if self._projector.players_marks.get(slot) is mark:
            self._projector.put_players_mark(slot, None)


def _slot_of(token_id: int) -> str:
    return f"player's way {token_id}"
