"""Decides which deliveries each phone has, and keeps what the table is shown as one."""

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character
from vtt.records.deliveries import Delivery
from vtt.records.notes import Handout, Note
from vtt.session.phones.deliveries import Deliveries
from vtt.session.phones.guest_list import is_playable
from vtt.session.players_presenter import Presenter

MOST_LISTED = 100  # the newest of the table's, and as many of each hero's


class PhoneHandouts:
    """The handouts on the phones. They follow the table's, which a freeze does not hold back."""

    def __init__(self, campaign: Campaign, presenter: Presenter, deliveries: Deliveries) -> None:
        self._deliveries = deliveries
        self._campaign = campaign
        self._presenter = presenter
        # What is before the table, once it has been kept. The GM may then take it back for good.
        self._kept: tuple[int | None, str] | None = None
        self._letters: int | None = None  # as they were then

    def keep_what_is_shown(self, letters: int | None) -> None:
        """Add the table's handout to those that the phones hold, once the table can see it.

        `letters` are those of a note up to the end of the table's page, or None at its last.
        """
        settings = self._presenter.settings
        showing = settings.exhibit, settings.words
        if showing == self._kept and not self._has_turned_page(letters):
            return
        self._kept = None
        if settings.exhibit is None or not self._table_sees_handouts:
            return
        exhibit = self._presenter.view_for("devices").exhibit
        kinds = Handout, Note, Character
        found = (self._campaign.maybe(kind, settings.exhibit) for kind in kinds)
        record = next(filter(None, found), None)
        if exhibit and record:
            self._kept = showing
            self._letters = letters
            self._deliveries.give(None, record, exhibit.words or exhibit.caption, letters)

    def held_by(self, hero_id: int | None) -> list[Delivery] | None:
        """Return a hero's own deliveries or else the table's, the newest first, unless hidden."""
        if hero_id is None and not self._table_sees_handouts:
            return None
        if hero_id is not None and not is_playable(self._campaign, hero_id):
            return None
        return self._deliveries.of(hero_id)[::-1][:MOST_LISTED]

    def _has_turned_page(self, letters: int | None) -> bool:
        """Return whether the table is at another page of a note that has not been taken back."""
        if letters == self._letters:
            return False
        words = self._presenter.settings.words
        return bool(words) and any(each.words == words for each in self._deliveries.of(None))

    @property
    def _table_sees_handouts(self) -> bool:
        presenter = self._presenter
        is_hidden = presenter.blackout or presenter.interval or not presenter.has_screen
        return not is_hidden and presenter.settings.side_of("exhibit") is not None
