"""The library: heroes and monsters, to drag onto the map."""

from functools import partial
from typing import Literal

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QMenu,
    QWidget,
)

from rules.dice.roll import CHANCE
from rules.schema.system import ReadyMade
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.landing import place_heroes
from ui.controls.library_finder import LibraryFinder
from ui.controls.placing import NO_MAP, news_of
from ui.features.library.shelf import Shelf
from ui.kit import menus, mime
from ui.kit.commands import Command, Commands
from ui.kit.forms import tick
from ui.kit.widgets import Label, LineEntry, button, column, growing, no_mnemonic, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations import characters
from vtt.operations.hordes import scatter
from vtt.operations.tokens import place_character
from vtt.queries.characters import library
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.store.editing import Notice
from vtt.text.key_names import native_keys


class LibraryPane(QWidget):
    """The page that lists the library, adds to it, and puts its characters on the map."""

    wanted = Signal()  # its page should come forward

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._canvas = canvas
        self._live = live
        self._focus = focus
        self.setProperty(mime.IS_LIBRARY, True)
        self.search = LibraryFinder(live.campaign, "Find in the library")
        self.shelf = Shelf(live, self.search.sorted_value)
        self._hint = Label(role="muted", wrap=True)
        self.how_many = LineEntry("How many", placeholder="2d6")
        self.hidden = tick("Hidden")
        self.how_many.returnPressed.connect(self._place_chosen)
        on_chosen = partial(
            Command, enabled=lambda: self._chosen_id() is not None, within=self.shelf
        )
        commands.add(
            Command(
                "new_hero", "New hero", partial(self._add, "hero"), menu=menus.EDIT_LIBRARY.at(1)
            ),
            Command(
                "new_monster",
                "New monster",
                partial(self._add, "monster"),
                menu=menus.EDIT_LIBRARY.at(2),
            ),
            on_chosen("place", "Place on the map", self._place_chosen, ("Return",)),
            on_chosen("duplicate_character", "Duplicate in the library", self._duplicate),
            on_chosen("delete_character", "Delete from the library", self._delete, ("Del",)),
        )
        self.hero_button = commands.button("new_hero", "+ Hero")
        self.monster_button = commands.button("new_monster", "+ Monster")
        has_paper = live.campaign.game.system.paper is not None
        on_paper = [commands.button("paper_heroes", "+ On paper")] if has_paper else []
        for each in (self.hero_button, *on_paper, self.monster_button):
            each.setStyleSheet("padding-left: 4px; padding-right: 4px")  # so that three fit
        self.ready_button = button("Ready-made", lambda: None)
        self.ready_button.setMenu(self._ready_menu())
        self.search.textChanged.connect(self._make_room_for_search)
        self.setLayout(
            column(
                row(self.hero_button, *on_paper, self.monster_button, spacing=4),
                row(growing(self.search), self.ready_button),
                self.shelf,
                row(Label("How many", "muted"), growing(self.how_many), self.hidden),
                self._hint,
                margins=(8, 6),
            )
        )
        for entry in (self.search, self.how_many):
            entry.installEventFilter(self)
        self._make_room_for_search()
        self.search.textChanged.connect(self._refresh)
        self.shelf.itemSelectionChanged.connect(self._open_sheet)
        self.shelf.itemPressed.connect(self._open_sheet)
        self.shelf.itemDoubleClicked.connect(self._place_chosen)
        live.changing.connect(self._follow)
        focus.character_changed.connect(self._select_open_character)
        canvas.drops.character_dropped.connect(lambda who, at: self.place(who, canvas.spot(at)))
        self._everyone: list[Character] = []
        self._listed: list[tuple[int, str]] = []  # the ids and names of those who are found
        self._read_library()

    def place(self, character_id: int, at: Point) -> None:
        """Put a character on the map at a point. A monster comes as many times as is typed."""
        live = self._live
        scene_id = self._focus.scene_id
        count = self.how_many.text()
        if scene_id is None:
            live.refused.emit(NO_MAP)
        elif live.campaign.get(Character, character_id).role == "hero":
            if token := live.do(place_character, scene_id, character_id, at):
                self._focus.select([token.id])
        elif placed := live.do(
            scatter, scene_id, character_id, at, count, self.hidden.isChecked(), CHANCE
        ):
            self.how_many.clear()
            self._focus.select(each.id for each in placed)
            if count.strip():
                live.said.emit(news_of(placed))

    def _ready_menu(self) -> QMenu:
        """Return the menu that adds the game's ready-made characters."""
        menu = QMenu(self)
        ready = self._live.campaign.game.system.ready_made

        def add(chosen: list[ReadyMade]) -> None:
            self._live.do(characters.add_ready_made, chosen)

        menu.addAction("Add them all", partial(add, ready))
        menu.addSeparator()
        for each in ready:
            label = f"{each.name} (hero)" if each.role == "hero" else each.name
            menu.addAction(no_mnemonic(label), partial(add, [each]))
        return menu

    def _make_room_for_search(self) -> None:
        has_ready = bool(self._live.campaign.game.system.ready_made)
        self.ready_button.setHidden(not has_ready or bool(self.search.text()))

    def _chosen_id(self) -> int | None:
        place = self.shelf.currentRow()
        return None if place < 0 else self.shelf.id_at(place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Leave the pasting of several lines to the window: that is a stat block, and no search."""
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.Paste)
            and "\n" in QApplication.clipboard().text().strip()
        )

    def _follow(self, notice: Notice) -> None:
        """List the library anew if a change has altered who is in it, which play seldom does."""
        if any(_as_listed(each.before) != _as_listed(each.after) for each in notice.changes):
            self._read_library()
        elif changed := {each.id: each for each in notice.touched(Character) if _as_listed(each)}:
            self._everyone = [changed.get(each.id, each) for each in self._everyone]
            if self.search.reads_values:
                self._refresh()
            self.shelf.viewport().update()

    def _read_library(self) -> None:
        self._everyone = library(self._live.campaign)
        self._refresh()

    def _refresh(self) -> None:
        """List those whom the search finds. While it cannot be read, the list stays as it is."""
        found = self.search.found(self._everyone)
        if self.search.problem:
            shown = {character_id for character_id, _ in self._listed}
            found = [each for each in self._everyone if each.id in shown]
        listed = [(each.id, each.name) for each in found]
        if listed != self._listed:
            self._listed = listed
            self.shelf.fill(listed)
            self._select_open_character()
        self.shelf.viewport().update()
        self._hint.setText(self.search.problem or self._advice())

    def _advice(self) -> str:
        if not self._everyone:
            if self._live.campaign.game.system.imports.formats:
                return (
                    "Make a hero or a monster above, drop a bestiary here, or paste a stat block."
                )
            return "Make a hero or a monster above, or drop a roster here."
        if not self._listed:
            return "Nobody fits that."
        if len(self._listed) < len(self._everyone):
            return f"{len(self._listed):,} of {len(self._everyone):,}. Drag one onto the map."
        return "Drag one onto the map."

    def _select_open_character(self) -> None:
        self.shelf.choose(self._focus.character_id)

    def _open_sheet(self) -> None:
        character_id = self._chosen_id()
        if character_id is not None and self.shelf.selectedItems():
            self._focus.select_character(character_id)

    def _add(self, role: Literal["hero", "monster"]) -> None:
        self.search.clear()
        self._start_editing(self._live.do(characters.add_character, role))

    def _duplicate(self) -> None:
        if (character_id := self._chosen_id()) is not None:
            self._start_editing(self._live.do(characters.duplicate_character, character_id))

    def _start_editing(self, character: Character | None) -> None:
        """Open a new character's sheet, on its name."""
        if character:
            self.wanted.emit()
            self._focus.select_character(character.id)
            self._focus.sheet_wanted.emit(True)

    def _place_chosen(self) -> None:
        if (character_id := self._chosen_id()) is not None:
            self.place_in_view(character_id)
            self._focus.map_wanted.emit()

    def place_in_view(self, character_id: int) -> None:
        """Put a character on the map, when no place was pointed at."""
        character = self._live.campaign.get(Character, character_id)
        place_at = partial(self.place, character_id)
        if character.side == "party":
            place_heroes(self._canvas, self._live.campaign, character.name, place_at)
        else:
            place_at(self._canvas.spot())

    def _delete(self) -> None:
        if (character_id := self._chosen_id()) is not None:
            name = self._live.campaign.sheet(character_id).name
            self._live.do(characters.delete_character, character_id)
            if self._live.campaign.maybe(Character, character_id) is None:
                self._live.said.emit(
                    f"{name} is deleted, sheet and all. {native_keys('Ctrl+Z')} undoes that."
                )


def _as_listed(record: Record | None) -> tuple[str, str] | None:
    """Return what decides a record's place in the library, or None if it has none."""
    if isinstance(record, Character) and record.role != "copy":
        return record.name, record.role
    return None
