"""The top of the sheet: portrait, name and side."""

from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QSize
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMenu

from rules.sheets.experience import what_is_due
from rules.sheets.sheet import Sheet
from ui.controls.crop_form import ask_crop
from ui.features.sheet.part import SheetPart
from ui.kit import mime, theme
from ui.kit.files import ask_for_picture
from ui.kit.widgets import Label, LineEntry, button, column, growing, icon_button, row
from ui.kit.worker import Worker
from ui.render.token_art import face_pixmap
from ui.state.focus import Focus
from ui.state.gifts import GiftDrops
from ui.state.live_campaign import LiveCampaign
from vtt.media.portraits import Portrait
from vtt.operations.characters import rename_character, set_color, set_side
from vtt.operations.portraits import set_portrait
from vtt.queries.colors import HERO_COLORS
from vtt.records.characters import Character, Side
from vtt.secrecy.public_names import public_name

_ROLES = {"hero": "{game} · hero", "monster": "Monster, for new copies", "copy": "This token only"}
_FACE_PIXELS = 40


class SheetHeader(SheetPart):
    """A character's portrait, name and side, each of which can be changed here."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._worker = Worker(self)
        pictures = QMenu(self)
        self._portrait_menu = pictures
        crop = pictures.addAction("Crop and zoom…", lambda: ask_crop(self, live, self.character_id))
        pictures.addAction("Choose a portrait…", self._choose_portrait)
        plain = pictures.addAction(
            "Use the plain icon", lambda: live.do(set_portrait, self.character_id, None)
        )
        self._needing_portrait = crop, plain
        colors = pictures.addMenu("Colour")
        for label, color in HERO_COLORS.items():
            colors.addAction(theme.icon("circle", color), label, partial(self._set_color, color))
        colors.addAction("The usual one", partial(self._set_color, ""))
        self._face = icon_button(
            "account", "Portrait and colour: click, or drop a picture here", self._face_clicked
        )
        self._face.setIconSize(QSize(_FACE_PIXELS, _FACE_PIXELS))
        self._face.setStyleSheet("padding: 0")
        self.name = LineEntry("Name", "name")
        self.name.committed.connect(self._rename)
        self.name.returnPressed.connect(focus.map_wanted)
        self.name.escaped.connect(focus.map_wanted)
        self._subtitle = Label(role="muted", wrap=True)
        self._subtitle.setIndent(3)
        sides = QMenu(self)
        for side in get_args(Side):
            sides.addAction(side.capitalize(), partial(self._set_side, side))
        self.side = button("", lambda: None, "chip", "Side")
        self.side.setMenu(sides)
        words = column(growing(self.name), row(growing(self._subtitle), self.side), spacing=0)
        self.due = Label(role="good", wrap=True)
        self.due.hide()
        self.setLayout(column(row(self._face, words, spacing=8), self.due, spacing=2))
        self.setAcceptDrops(True)
        GiftDrops(live, self, lambda _: self.character_id)
        self.setProperty(mime.TAKES, "pictures")

    def display(self, sheet: Sheet) -> None:
        """Show the character, with the name that the players know it by if that differs."""
        character = self._live.campaign.get(Character, self.character_id)
        look = self._live.gm_views.look(self.character_id)
        self._face.setIcon(QIcon(face_pixmap(look, _FACE_PIXELS, self.devicePixelRatioF())))
        self.name.display(character.name)
        if character.alias:
            self._subtitle.setText(f"To the players: {public_name(character)}")
        elif character.thing:
            self._subtitle.setText("a prop")
        else:
            self._subtitle.setText(_ROLES[character.role].format(game=sheet.game.system.name))
        self.side.setText(character.side.capitalize())
        self.due.say(what_is_due(sheet))

    def commit(self) -> None:
        self.name.commit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self._load_portrait(Path(event.mimeData().urls()[0].toLocalFile()))

    def _rename(self, name: str) -> None:
        if self._live.campaign.maybe(Character, self.character_id):
            self._live.do(rename_character, self.character_id, name)
            self.display(self._live.campaign.sheet(self.character_id))

    def _set_side(self, side: Side) -> None:
        self._live.do(set_side, [self.character_id], side)

    def _set_color(self, color: str) -> None:
        self._live.do(set_color, [self.character_id], color)

    def _face_clicked(self) -> None:
        picture = self._live.campaign.get(Character, self.character_id).picture
        for action in self._needing_portrait:
            action.setVisible(picture is not None)
        self._portrait_menu.popup(self._face.mapToGlobal(self._face.rect().bottomLeft()))

    def _choose_portrait(self) -> None:
        if path := ask_for_picture(self, "Choose a portrait"):
            self._load_portrait(path)

    def _load_portrait(self, path: Path) -> None:
        """Read a picture in the background, and give it to the character who is shown now."""
        from vtt.importers.files import read_portrait

        whose = self.character_id

        def keep(portrait: Portrait) -> None:
            self._live.do(set_portrait, whose, portrait)

        self._worker.run(lambda _: read_portrait(path), keep, self._live.refuse)
