"""Sends a handout, a portrait, a note or a line to one player's phone."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from ui.controls.note_wording import word_for_players
from ui.features.phones.sharing import Sharing
from ui.kit.widgets import no_mnemonic, passing_menu
from ui.kit.worker import Worker
from ui.workspace.context import FeatureContext
from vtt.operations.handouts import add_handout
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.records.notes import Note
from vtt.session.phones.deliveries import Deliveries
from vtt.session.phones.guest_list import is_playable


class HandoutSender(QObject):
    """Offers the heroes who have phones in other features' menus, and does the sending."""

    def __init__(self, context: FeatureContext, sharing: Sharing, deliveries: Deliveries) -> None:
        super().__init__(sharing)
        self.deliveries = deliveries
        self._context = context
        self._live = context.live
        self._sharing = sharing
        self._worker = Worker(self)
        context.requests.offer_sending.connect(self._add_recipients)
        sharing.changed.connect(lambda: context.events.phones_changed.emit(bool(self.recipients)))

    @property
    def recipients(self) -> list[Character]:
        """The heroes who have a phone, whether or not it is connected."""
        campaign = self._live.campaign
        ids = (each for each in self._sharing.guest_list.hero_ids if is_playable(campaign, each))
        heroes = (campaign.get(Character, each) for each in ids)
        return sorted(heroes, key=lambda hero: hero.name.casefold())

    def ask_whom_to_send(self, record: Record) -> None:
        menu = passing_menu(self._context.window)
        self._add_recipients(menu, record)
        if menu.isEmpty():
            menu.addAction("No hero has a phone").setEnabled(False)
        menu.popup(QCursor.pos())

    def send_line(self, hero: Character, line: str) -> bool:
        """Send a typed line, and return whether it went."""
        went = self._live.do(lambda _: self.deliveries.give_line(hero.id, line)) is not None
        if went:
            self._report(hero)
        return went

    def send_file(self, hero: Character, path: Path) -> None:
        """Read a picture in the background, keep it as a handout, and send it."""
        from vtt.importers.files import read_handout

        def keep(picture: bytes) -> None:
            if handout := self._live.do(add_handout, path.stem, picture):
                self._send(hero, handout)

        self._worker.run(lambda _: read_handout(path), keep, self._live.refuse)

    def _add_recipients(self, menu: QMenu, record: Record) -> None:
        for hero in self.recipients:
            label = no_mnemonic(f"Send to {hero.name} alone")
            menu.addAction(label, partial(self._send, hero, record))

    def _send(self, hero: Character, record: Record) -> None:
        def send_with(words: str) -> None:
            if self._live.do(lambda _: self.deliveries.give(hero.id, record, words)):
                self._report(hero)

        if isinstance(record, Note):
            word_for_players(self._live, self._context.window, record, "Send", send_with)
        elif isinstance(record, Character):
            send_with(self._live.players_views.looks.look(record.id).name)
        else:
            send_with("")

    def _report(self, hero: Character) -> None:
        is_here = hero.id in self._sharing.heroes_here
        later = "" if is_here else " It arrives when their phone connects."
        self._live.said.emit(f"Sent to {hero.name} alone.{later}")
