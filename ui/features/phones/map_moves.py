"""Answers the phones' pings and moves, and tells each phone the way of its hero."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from rules.actions.cup import Cup, RollingJob
from ui.features.phones.request_router import RequestRouter
from ui.features.phones.rolling import PhoneRolling
from ui.features.phones.sharing import Sharing, channel_of
from ui.workspace.context import FeatureContext
from vtt.drawables.phones.map import OwnWay
from vtt.operations.by_players import moved_by_player
from vtt.server.requests import Drop, Lead, LetGo, PickUp, Ping
from vtt.session.phones.presenter import PhonePresenter
from vtt.session.players_requests import WAIT, Declined, HeroMove
from vtt.views.phones.map import own_piece

_IDLE_TIME = 30_000  # ms after which a hero that is not led is let go of
_OVERSHOOT = 3  # cells beyond all that shows, to which a hero may be led


class MapMoves(QObject):
    """Joins each phone to its own hero's token in the players' hands. No request names a token."""

    def __init__(
        self,
        context: FeatureContext,
        sharing: Sharing,
        router: RequestRouter,
        rolling: PhoneRolling,
        phones: PhonePresenter,
    ) -> None:
        super().__init__(sharing)
        self._live = context.live
        self._rolling = rolling
        self._phones = phones
        self._presenter = context.presenter
        self._hands = context.hands
        self._sharing = sharing
        self._tokens: dict[int, int] = {}  # by hero's id, the id of the token in hand
        self._idle: dict[int, QTimer] = {}  # by hero's id
        router.for_heroes(Ping, self._ping)
        router.for_heroes(PickUp, self._pick_up)
        router.for_heroes(Lead, self._lead)
        router.for_heroes(Drop, self._drop)
        router.for_heroes(LetGo, lambda hero_id, request: self._let_go(hero_id))
        self._hands.changed.connect(self._publish_way)
        sharing.changed.connect(self._follow_devices)

    def _ping(self, hero_id: int, request: Ping) -> None:
        at = self._phones.origin.in_scene(request.at)
        self._hands.ping(at, "devices", self._live.players_views.looks.look(hero_id).name)

    def _pick_up(self, hero_id: int, request: PickUp) -> None:
        view = self._presenter.view_for("devices")
        piece = own_piece(self._live.campaign, self._presenter.settings.scene_id, view, hero_id)
        if piece is None:
            raise Declined(WAIT)
        self._let_go(hero_id)
        self._hands.pick_up(piece.id, "devices")
        self._tokens[hero_id] = piece.id
        self._publish_way(piece.id)
        self._restart_idle_time(hero_id)

    def _lead(self, hero_id: int, request: Lead) -> None:
        """Lead a hero to a point. A far one is brought near, or planning would be slow."""
        move = self._move_of(hero_id)
        cover = self._presenter.view_for("devices").cover
        if not (move and cover and cover.open_box):
            return
        left, top, right, bottom = cover.open_box
        beyond = _OVERSHOOT * move.ways.board.grid.cell
        x, y = self._phones.origin.in_scene(request.to)
        x = min(max(x, left - beyond), right + beyond)
        y = min(max(y, top - beyond), bottom + beyond)
        self._hands.lead(move.token.id, (x, y), "devices")
        self._restart_idle_time(hero_id)

    def _drop(self, hero_id: int, request: Drop) -> None:
        move = self._move_of(hero_id)
        if move is None or request.at != self._phones.origin.on_phone(move.end):
            raise Declined("That move has changed. Look again")
        self._rolling.check_free(hero_id)  # or a step out of reach would call a bad roll off

        def move_by(job: RollingJob, cup: Cup) -> None:
            with moved_by_player(self._live.campaign, move.token):
                job(cup)

        self._hands.drop(
            move.token.id, "devices", lambda job: self._rolling.play(hero_id, partial(move_by, job))
        )

    def _let_go(self, hero_id: int) -> None:
        if hero_id in self._tokens:
            self._hands.let_go(self._tokens[hero_id], "devices")

    def _move_of(self, hero_id: int) -> HeroMove | None:
        token_id = self._tokens.get(hero_id)
        return None if token_id is None else self._hands.move_of(token_id, "devices")

    def _restart_idle_time(self, hero_id: int) -> None:
        if hero_id not in self._idle:
            self._idle[hero_id] = QTimer(self, singleShot=True, interval=_IDLE_TIME)
            self._idle[hero_id].timeout.connect(partial(self._let_go, hero_id))
        self._idle[hero_id].start()

    def _follow_devices(self) -> None:
        """Let go of the heroes whose phones have gone, or may no longer move them."""
        here = self._sharing.heroes_here
        for hero_id in list(self._tokens):
            if hero_id not in here or not self._sharing.guest_list.allows("move"):
                self._let_go(hero_id)

    def _publish_way(self, token_id: int) -> None:
        hero_id = next((hero for hero, token in self._tokens.items() if token == token_id), None)
        if hero_id is None:
            return
        way = None
        if move := self._move_of(hero_id):
            mark = self._hands.way_of(token_id)
            points = self._phones.origin.all_on_phone((move.token.at, *move.way[1:]))
            way = OwnWay(points, mark.label if mark else "")
        else:
            del self._tokens[hero_id]
        self._sharing.publish(channel_of(hero_id), {"own_way": way})
