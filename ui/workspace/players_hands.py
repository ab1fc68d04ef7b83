"""The heroes that the players have in hand, and their pings, from a touch table or from phones."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from rules.actions.cup import Cup, RollingJob
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from ui.controls.dice_prompt import DicePrompt, open_prompts
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from ui.state.players_marks import PlayersMarks
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.session.players_presenter import AudienceName, Presenter
from vtt.session.players_requests import WAIT, Declined, HeroMove, PlayersRequests


class _Held(NamedTuple):
    move: HeroMove
    by: AudienceName


class PlayersHands(QObject):
    """Takes the players' gestures to the rules for them, and marks what comes of it.

    A hero is in one hand at a time: the one that picked it up last.
    """

    changed = Signal(int)  # the token with this id has been picked up, led or let go of

    def __init__(
        self,
        live: LiveCampaign,
        presenter: Presenter,
        focus: Focus,
        prompt: DicePrompt,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._live = live
        self._presenter = presenter
        self._focus = focus
        self._prompt = prompt
        self.marks = PlayersMarks(presenter, focus, self)
        self._scene_id: int | None = None
        self._held: dict[int, _Held] = {}  # by token id

    def move_of(self, token_id: int, by: AudienceName) -> HeroMove | None:
        """Return a token's move, if that audience has it in hand."""
        held = self._held.get(token_id)
        return held.move if held and held.by == by else None

    def way_of(self, token_id: int) -> Mark | None:
        """Return the mark of a token's way, if it is in hand and has been led anywhere."""
        return self.marks.shown.get(_slot_of(token_id)) if token_id in self._held else None

    def catch_up(self) -> None:
        """Follow the scene, and whatever the GM has done under the players' fingers."""
        scene_id = self._presenter.settings.scene_id
        if scene_id != self._scene_id:
            self._scene_id = scene_id
            for token_id, held in list(self._held.items()):
                self.let_go(token_id, held.by)
            self.marks.clear()
        for token_id, (move, by) in list(self._held.items()):
            try:
                self._requests(by).catch_up(move)
            except Declined:
                self.let_go(token_id, by)
            else:
                self._show(move, by)

    def ping(self, at: Point, by: AudienceName, name: str = "") -> None:
        """Ping a point, with the name of the hero whose player does so if that is known."""
        mark = self._requests(by).ping(at, name)
        if mark is None:
            return
        self.marks.ping(mark)
        self._tell_if_gm_is_elsewhere(f"{name or 'A player'} pings")

    def pick_up(self, token_id: int, by: AudienceName) -> None:
        """Begin a hero's move, or raise `Declined`."""
        move = self._requests(by).pick_up(token_id)
        self._held[token_id] = _Held(move, by)
        self._show(move, by)

    def lead(self, token_id: int, to: Point, by: AudienceName) -> None:
        if move := self.move_of(token_id, by):
            move.lead_to(to)
            self._show(move, by)

    def drop(
        self, token_id: int, by: AudienceName, play: Callable[[RollingJob], None] | None = None
    ) -> None:
        """Make a move, or raise `Declined`. The GM is told of any other refusal.

        `play` runs it, if its dice are not to be asked for at the GM's prompt.
        """
        move = self.move_of(token_id, by)
        if move is None:
            return
        del self._held[token_id]
        try:
            self._make(move, by, play or self._play_at_prompt)
        except Declined:
            raise
        except Refusal as refusal:
            self._live.refuse(refusal)
            raise Declined(WAIT) from None
        finally:
            self._show_at_rest(token_id)

    def let_go(self, token_id: int, by: AudienceName) -> None:
        """Leave a hero where it stands."""
        if self.move_of(token_id, by):
            del self._held[token_id]
            self._show_at_rest(token_id)

    def let_go_of_all(self, by: AudienceName) -> None:
        for token_id in list(self._held):
            self.let_go(token_id, by)

    def tell_beside(self, token_id: int, at: Point, words: str) -> None:
        """Put some words beside a hero for a moment."""
        self.marks.put_briefly(_slot_of(token_id), Mark("path", at, at, True, words))

    def _requests(self, by: AudienceName) -> PlayersRequests:
        return PlayersRequests(self._live.campaign, self._presenter, self._live.players_views, by)

    def _tell_if_gm_is_elsewhere(self, deed: str) -> None:
        if not self.marks.are_before_gm and (scene := self._presenter.scene):
            self._live.said.emit(f"{deed} on {scene.name}.")

    def _awaited(self) -> list[Waiting]:
        return [each.waiting for each in open_prompts(self._live) if each.waiting]

    def _show(self, move: HeroMove, by: AudienceName) -> None:
        self.marks.put(_slot_of(move.token.id), self._requests(by).mark(move))
        self.changed.emit(move.token.id)

    def _show_at_rest(self, token_id: int) -> None:
        self.marks.put(_slot_of(token_id), None)
        self.changed.emit(token_id)

    def _make(self, move: HeroMove, by: AudienceName, play: Callable[[RollingJob], None]) -> None:
        gms_path = self._focus.marks.shown.get("path")
        if gms_path and gms_path.start == move.token.at:
            raise Declined(WAIT)
        name = self._live.campaign.sheet(move.token.character_id).name
        earlier = self._awaited()

        def job(cup: Cup) -> None:
            awaited = [each for each in self._awaited() if each in earlier]
            with self._focus.player_acting():
                objections = self._requests(by).drop(move, cup, awaited)
            if objections:
                self._live.refused.emit(" ".join(objections))
            elif move.end != move.token.at:
                self._tell_if_gm_is_elsewhere(f"{name} moves")

        play(job)

    def _play_at_prompt(self, job: RollingJob) -> None:
        """Make a move, or leave it at the GM's prompt if it calls for dice. The focus stays put."""

        def job_at_prompt(cup: Cup) -> None:
            try:
                job(cup)
            except Declined:
                raise Refusal("The player’s move is dropped: things have changed since.") from None

        try:
            job(Cup(real=lambda who: True, asks_choices=True))
        except Waiting:
            if self._awaited():
                raise Declined(WAIT) from None
            self._prompt.run(job_at_prompt, take_focus=False)
            if self._prompt.waiting:
                raise Declined(WAIT) from None


def _slot_of(token_id: int) -> str:
    return f"player's way {token_id}"
