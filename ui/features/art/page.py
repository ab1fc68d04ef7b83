"""The Art page: a search of the GM's folders of pictures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from rules.numbers import listed, plural
from ui.canvas.drops import files_in
from ui.canvas.gm_canvas import GmCanvas
from ui.controls.picture_placing import PicturePlacer
from ui.controls.placing import NO_MAP
from ui.features.art.gallery import Gallery
from ui.kit import menus, mime
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_folder
from ui.kit.keys import ENTER
from ui.kit.widgets import (
    Label,
    LineEntry,
    button,
    clear_menu,
    column,
    growing,
    no_mnemonic,
    row,
)
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from ui.state.preferences import Preferences
from vtt.importers.art_folders import MOST_PICTURES, Survey, survey
from vtt.importers.art_index import ArtIndex
from vtt.text.names import storable

_NO_FOLDERS = (
    "Add the folders that hold your furniture, tokens and portraits, or drop them here. "
    "Only the pictures that you use are copied into a campaign."
)


class ArtPage(QWidget):
    """Lists and searches the art folders. They are not looked at until the page is first shown."""

    wanted = Signal()  # its page should come forward

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        canvas: GmCanvas,
        commands: Commands,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._preferences = preferences
        self._placer = PicturePlacer(live, focus, self)
        self._worker = Worker(self)
        self._index: ArtIndex | None = None  # until the folders have been looked through
        self._trouble = ""
        self.search = LineEntry("Find a picture", placeholder="Find by name or folder")
        self.gallery = Gallery()
        self.hint = Label(role="muted", wrap=True)
        self._add_commands(commands)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_folders)
        self.folders_button = button("Folders", lambda: None)
        self.folders_button.setMenu(self._menu)
        self._first_button = button("Add a folder…", self._ask_folder, "primary")
        self.setLayout(
            column(
                row(growing(self.search), self.folders_button),
                self.hint,
                self._first_button,
                self.gallery,
                margins=(8, 6),
            )
        )
        self.setAcceptDrops(True)
        self.setProperty(mime.TAKES, "files")
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._refresh)
        self.search.escaped.connect(focus.map_wanted)
        self.gallery.doubleClicked.connect(self._place_chosen)
        canvas.drops.art_dropped.connect(self._take_drop)

    def _add_commands(self, commands: Commands) -> None:
        on_chosen = partial(Command, within=self.gallery)
        commands.add(
            Command(
                "art_library",
                "Art library",
                self._open,
                ("Ctrl+Shift+A",),
                words="pictures furniture assets tiles tokens portraits",
                menu=menus.SCENE_CONTENTS,
            ),
            on_chosen("lay_art", "Lay it on the map", self._place_chosen, ("Return", "Enter")),
            on_chosen("use_art", "Use it as…", self._ask_use),
        )

    def add_folders(self, folders: list[Path]) -> None:
        self._set_folders([*self._preferences.art_folders, *folders])

    def look_again(self) -> None:
        """Look through the folders in the background. What was found before stays meanwhile."""
        folders = self._preferences.art_folders

        def index(cancelled: Callable[[], bool]) -> tuple[ArtIndex, Survey]:
            found = survey(folders, cancelled)
            return ArtIndex(found.pictures), found

        self._worker.cancel()
        self._worker.run(index, self._take_index, self._live.refuse)
        self._first_button.setVisible(not folders)
        self.hint.setText("Looking through your folders…" if folders else _NO_FOLDERS)

    def showEvent(self, event: QShowEvent) -> None:
        if self._index is None and not self._worker.busy:
            self.look_again()

    def dragEnterEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(files_in(event.mimeData())))

    def dragMoveEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Take dropped folders into the library, and the folders of dropped files."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = files_in(event.mimeData())
        self.add_folders([each if each.is_dir() else each.parent for each in paths])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Go from the search to its first picture on Enter or Down."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if self.gallery.files and event.key() in (*ENTER, Qt.Key.Key_Down):
            self.gallery.setFocus()
            self.gallery.setCurrentIndex(self.gallery.model().index(0, 0))
            return True
        return False

    def _open(self) -> None:
        self.wanted.emit()
        self.search.setFocus()
        self.search.selectAll()

    def _set_folders(self, folders: list[Path]) -> None:
        self._preferences.keep_art_folders(list(dict.fromkeys(folders)))
        self.look_again()

    def _ask_folder(self) -> None:
        if folder := ask_for_folder(self, "Add a folder of pictures"):
            self.add_folders([folder])

    def _list_folders(self) -> None:
        clear_menu(self._menu)
        self._menu.addAction("Add a folder…", self._ask_folder)
        if folders := self._preferences.art_folders:
            self._menu.addAction("Look for new pictures", self.look_again)
            self._menu.addSeparator()
        for folder in folders:
            rest = [each for each in folders if each != folder]
            label = no_mnemonic(f"Forget {storable(folder.name or str(folder))}")
            self._menu.addAction(label, partial(self._set_folders, rest))

    def _take_index(self, result: tuple[ArtIndex, Survey]) -> None:
        self._index, found = result
        troubles = []
        if found.missing:
            troubles.append(f"Not found: {listed([storable(str(f)) for f in found.missing[:3]])}.")
        if found.is_cut_short:
            troubles.append(f"Only the first {MOST_PICTURES:,} are listed.")
        self._trouble = " ".join(troubles)
        self.gallery.thumbnails.clear()
        self._refresh()

    def _refresh(self) -> None:
        if self._index is None:
            return
        found = self._index.search(self.search.text())
        self.gallery.show_found(found)
        count = len(self._index.files)
        if not self._first_button.isHidden():
            advice = _NO_FOLDERS
        elif not found.count:
            advice = "No picture fits that." if count else "Your folders hold no pictures."
        else:
            share = (
                plural(count, "picture")
                if found.count == count
                else f"{found.count:,} of {count:,}"
            )
            advice = f"{share}, to drag to the map."
        self.hint.setText(f"{advice} {self._trouble}".strip())

    @property
    def _chosen(self) -> list[Path]:
        return [Path(each.path) for each in self.gallery.chosen]

    def _place_chosen(self) -> None:
        if self._chosen:
            self._lay(self._chosen, self._middle)

    def _ask_use(self) -> None:
        """Offer all that a dropped file can become, at the selected token if there is one."""
        tokens = self._focus.selected_tokens
        position = QPointF(self._canvas.on_screen(tokens[-1].at)) if tokens else self._middle
        if self._chosen:
            self._canvas.drops.files_dropped.emit(self._chosen, position)

    @property
    def _middle(self) -> QPointF:
        return QPointF(self._canvas.viewport().rect().center())

    def _take_drop(self, paths: list[Path], position: QPointF) -> None:
        """Lay dropped art. On a token it may as well be a portrait or a figure, so ask."""
        if len(paths) == 1 and self._canvas.pieces.at(self._canvas.in_scene(position)):
            self._canvas.drops.files_dropped.emit(paths, position)
        else:
            self._lay(paths, position)

    def _lay(self, paths: list[Path], position: QPointF) -> None:
        if scene := self._focus.map:
            self._placer.lay(scene.id, self._canvas.spot(position), paths)
        elif self._focus.stage:
            self._canvas.drops.files_dropped.emit(paths, position)
        else:
            self._live.refused.emit(NO_MAP)
