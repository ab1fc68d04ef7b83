"""Handouts, portraits, notes and the interval screen, put before the players."""

import math
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from ui.controls.note_wording import word_for_players
from ui.features.projector import submenus
from ui.features.projector.control import Projector
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_picture
from ui.kit.widgets import clear_menu, no_mnemonic, passing_menu
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.handouts import add_handout, delete_handout
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.records.notes import Handout, Note

PictureUse = Literal["exhibit", "interval"]

_MENU_ROWS = 25


class Handouts(QObject):
    """The commands and the menu that show the players a picture, a portrait or a note."""

    menu_filling = Signal(object, object)  # a handout's `QMenu`, and the handout

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        commands: Commands,
        projector: Projector,
        gm: QWidget,
    ) -> None:
        super().__init__(gm)
        self._live = live
        self._focus = focus
        self._projector = projector
        self._gm = gm
        self._worker = Worker(self)
        commands.add(
            Command(
                "interval",
                "Interval screen",
                self._toggle_interval,
                ("Shift+B",),
                enabled=lambda: projector.picture,
                checked=lambda: projector.presenter.interval,
                menu=menus.PLAYERS_PAUSE,
            ),
            Command(
                "handout",
                "Show the players a picture…",
                partial(self._choose_picture, "exhibit"),
                menu=submenus.HANDOUTS_SHOW,
            ),
            Command(
                "portrait",
                "Show the players this portrait",
                self._show_portrait,
                enabled=self._selected_portrait,
                menu=submenus.HANDOUTS_SHOW,
            ),
            Command(
                "put_away",
                "Put the picture away",
                partial(projector.change, exhibit=None),
                ("Shift+H",),
                enabled=lambda: projector.settings.exhibit,
                menu=submenus.HANDOUTS_SHOW,
            ),
        )
        focus.record_wanted.connect(self._offer)
        self._pictures_menu = QMenu("Pictures", gm)
        self._pictures_menu.aboutToShow.connect(self._list_pictures)
        commands.put_in_menu(self._pictures_menu.menuAction(), menus.PLAYERS_HANDOUTS.at(1))

    def _selected_portrait(self) -> str | None:
        character = self._live.campaign.maybe(Character, self._focus.character_id)
        return character.picture if character else None

    def _show_portrait(self) -> None:
        self._exhibit(self._focus.character_id)

    def _toggle_interval(self) -> None:
        projector = self._projector
        has_picture = self._live.campaign.maybe(Handout, projector.settings.interval)
        if projector.presenter.interval or has_picture:
            projector.toggle_interval()
        else:
            self._choose_picture("interval")

    def show_note(self, note: Note) -> None:
        """Show the players a note, without its secrets."""
        word_for_players(self._live, self._gm, note, "Show", partial(self._exhibit, note.id))

    def _exhibit(self, record_id: int | None, words: str = "") -> None:
        """Show a handout, a portrait or a note's words, even if that overlay was turned off."""
        projector = self._projector
        side = projector.settings.side_of("exhibit") or "bottom"
        sides = projector.settings.sides | {"exhibit": side}
        projector.change(exhibit=record_id, words=words, page=0, sides=sides)
        if projector.outlets.devices_watch and projector.presenter.blackout:
            self._live.said.emit("It will show once B lifts the blackout.")
        elif projector.picture is None or projector.presenter.blackout:
            self._live.said.emit(
                "It will show once the players’ window is open and not blacked out."
            )

    def _choose_picture(self, use: PictureUse) -> None:
        if path := ask_for_picture(self._gm, "Choose a picture"):
            self.add_picture(path, use)

    def add_picture(self, path: Path, use: PictureUse) -> None:
        """Read a picture in the background, keep it as a handout, and show it."""
        from vtt.importers.files import read_handout

        def keep(picture: bytes) -> None:
            if handout := self._live.do(add_handout, path.stem, picture):
                show = self._projector.start_interval if use == "interval" else self._exhibit
                show(handout.id)

        self._worker.run(lambda _: read_handout(path), keep, self._live.refuse)

    def _offer(self, record: Record) -> None:
        """Offer to show a handout that was clicked in a note or found in the palette."""
        if isinstance(record, Handout):
            menu = passing_menu(self._gm)
            menu.addAction("Show to players", partial(self._exhibit, record.id))
            self.menu_filling.emit(menu, record)
            menu.popup(QCursor.pos())

    def _add_pictures(self, menu: QMenu, handouts: list[Handout]) -> None:
        """Give each handout a submenu. A vault's hundreds go in runs, filled when opened."""
        run = math.ceil(len(handouts) / _MENU_ROWS)
        if run > 1:
            run = max(run, _MENU_ROWS)
            for start in range(0, len(handouts), run):
                some = handouts[start : start + run]
                inner = QMenu(no_mnemonic(f"{some[0].name[:20]} to {some[-1].name[:20]}"), menu)
                inner.aboutToShow.connect(partial(self._fill_once, inner, some))
                menu.addMenu(inner)
            return
        for handout in handouts:
            inner = QMenu(no_mnemonic(handout.name), menu)
            menu.addMenu(inner)
            inner.addAction("Show as a handout", partial(self._exhibit, handout.id))
            self.menu_filling.emit(inner, handout)
            inner.addAction(
                "Show as the interval screen", partial(self._projector.start_interval, handout.id)
            )
            inner.addAction("Delete", partial(self._live.do, delete_handout, handout.id))

    def _fill_once(self, menu: QMenu, handouts: list[Handout]) -> None:
        if menu.isEmpty():
            self._add_pictures(menu, handouts)

    def _list_pictures(self) -> None:
        clear_menu(self._pictures_menu)
        handouts = sorted(self._live.campaign.find(Handout), key=lambda each: each.name.casefold())
        self._add_pictures(self._pictures_menu, handouts)
        self._pictures_menu.addAction(
            "Another interval screen…", partial(self._choose_picture, "interval")
        )
