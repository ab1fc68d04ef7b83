"""Decides all that the players' phones are given, apart from the pixels of the map."""

from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.map import OwnToken
from vtt.drawables.phones.owner import PhoneOwner
from vtt.drawables.phones.table import OwnTurn, PhoneTurns
from vtt.server.requests import PERMISSIONS, Permission
from vtt.session.phones.dice import PhoneDice
from vtt.session.phones.guest_list import GuestList, is_playable
from vtt.session.players_presenter import Presenter
from vtt.session.players_requests import WAIT, Declined
from vtt.views.looks import hit_points_of
from vtt.views.phones.log import PhoneLog
from vtt.views.phones.map import own_token
from vtt.views.phones.origin import Origin, Origins
from vtt.views.phones.sheet import PhoneSheets
from vtt.views.phones.turns import FaceMaker, own_turn, phone_turns
from vtt.views.players import PlayersViewBuilder

Parts = dict[str, object]  # views by name; None takes one away


class PhonePresenter:
    """The parts of the phones' page. It follows the `Presenter` of the table.

    A blackout or an interval hides what the table's screen would show, and leaves each player their
    sheet and the log. A freeze holds everything.
    """

    def __init__(
        self,
        campaign: Campaign,
        presenter: Presenter,
        builder: PlayersViewBuilder,
        guest_list: GuestList,
        face: FaceMaker = lambda look: None,
    ) -> None:
        """`face` draws a character's face, which takes Qt."""
        self._campaign = campaign
        self._presenter = presenter
        self._builder = builder
        self._guest_list = guest_list
        self._face = face
        self._origins = Origins()
        self._log = PhoneLog(campaign)
        self.dice = PhoneDice(campaign, presenter, builder, guest_list)
        self._sheets = PhoneSheets(campaign, builder.looks)

    @property
    def is_held(self) -> bool:
        """Whether the phones keep what they have, since the GM may be working unwatched."""
        return self._presenter.frozen

    @property
    def origin(self) -> Origin:
        """The point of the shown scene from which every place on a phone is measured."""
        presenter = self._presenter
        return self._origins.of(presenter.settings.scene_id, presenter.view_for("devices"))

    def check_may(self, hero_id: int, permission: Permission) -> None:
        """Raise `Declined` unless a hero's phone may make that kind of request now."""
        if not self._guest_list.allows(permission):
            raise Declined("The GM has turned that off")
        if self.is_held or not is_playable(self._campaign, hero_id):
            raise Declined(WAIT)

    def parts_for_all(self) -> Parts:
        """Return the parts that every phone gets. One that is left out stays as it was."""
        parts: Parts = {
            "paused": self.is_held,
            "allowed": [each for each in PERMISSIONS if self._guest_list.allows(each)],
            "turns": self._turns(),  # a blackout hides them even in a freeze
        }
        if self._presenter.settings.side_of("roll") is None:  # public rolls are off at the table
            parts["log"] = None
        elif not self.is_held:
            parts["log"] = self._log.entries(self._presenter.is_live)
        return parts

    def parts_for(self, hero_id: int) -> Parts:
        """Return the parts that only this hero's phones get."""
        if self.is_held:
            return {}
        makers = {
            "owner": self._owner,
            "own_turn": self._own_turn,
            "question": self.dice.questions.view,
            "waits_for_gm": self.dice.questions.is_waiting_for_gm,
            "offer": self.dice.offer_for,
            "result": self.dice.results.view,
            "own_token": self._own_token,
            "sheet": self._sheets.view,
        }
        is_theirs = is_playable(self._campaign, hero_id)
        parts: Parts = {name: make(hero_id) if is_theirs else None for name, make in makers.items()}
        return parts | {"no_hero": None if is_theirs else True}

    def _own_token(self, hero_id: int) -> OwnToken | None:
        view = self._presenter.view_for("devices")
        scene_id = self._presenter.settings.scene_id
        return own_token(self._campaign, scene_id, view, hero_id, self.origin)

    def _turns(self) -> PhoneTurns | None:
        presenter = self._presenter
        if presenter.blackout or presenter.interval:
            return None
        return phone_turns(presenter.view_for("devices"), presenter.settings, self._face)

    def _own_turn(self, hero_id: int) -> OwnTurn | None:
        return own_turn(self._presenter.view_for("devices"), self._presenter.settings, hero_id)

    def _owner(self, hero_id: int) -> PhoneOwner:
        look = self._builder.looks.look(hero_id)
        hit_points = hit_points_of(self._builder.looks.apparent(hero_id))
        return PhoneOwner(look.name, look.color, look.health, hit_points)
