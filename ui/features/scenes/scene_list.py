"""All scenes, with thumbnails, in folders and buildings."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from ui.features.scenes.floor_commands import ask_building
from ui.features.scenes.scene_thumbnails import THUMBNAIL_SIZE, SceneThumbnails
from ui.kit import theme
from ui.kit.cards import RECORD
from ui.kit.popup import ask_text
from ui.kit.widgets import LineEntry, button, column, row
from ui.render.map_pictures import MapArt
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations import scenes
from vtt.operations.copy_records import copy_records
from vtt.queries.floors import floor_name
from vtt.records.scenes import Scene


class SceneList(QDialog):
    """A window for finding, opening and organising scenes."""

    def __init__(self, live: LiveCampaign, focus: Focus, art: MapArt, parent: QWidget) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._items: dict[int, QTreeWidgetItem] = {}
        self.setWindowTitle("Scenes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = LineEntry("Find a scene", placeholder="Find")
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Scenes")
        self.tree.setHeaderHidden(True)
        self.tree.setIconSize(THUMBNAIL_SIZE)
        self._thumbnails = SceneThumbnails(live, art, self.tree)
        self.tree.setItemDelegate(self._thumbnails)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._pin = button("Pin", self._toggle_pins, hint="Only pinned scenes are tabs")
        self._buttons = [
            self._pin,
            button("Rename…", self._rename),
            button("Duplicate", self._duplicate),
            button("Folder…", self._move_to_folder),
            button("Building…", lambda: ask_building(self, live, self._selected_scenes)),
            button("Delete", lambda: live.do(scenes.delete_scenes, self._selected_ids)),
            button("Open", self._open, "primary"),
        ]
        *others, last = self._buttons
        self.setLayout(column(self.search, self.tree, row(*others, None, last), margins=(14, 12)))
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self._open)
        self.tree.itemActivated.connect(lambda item: None if item.childCount() else self._open())
        self.tree.itemSelectionChanged.connect(self._enable_buttons)
        live.scenes_changed.connect(self._refresh)
        self.finished.connect(self._thumbnails.close)
        self.resize(640, 560)
        self._refresh()

    @property
    def _selected_ids(self) -> list[int]:
        """The ids of the selected scenes. A folder stands for all that is in it."""
        return [scene_id for scene_id, item in self._items.items() if _is_selected(item)]

    @property
    def _selected_scenes(self) -> list[Scene]:
        return [self._live.campaign.get(Scene, each) for each in self._selected_ids]

    def _refresh(self) -> None:
        """List the scenes that match the search, keeping the selection."""
        chosen = set(self._selected_ids) or {self._focus.scene_id or 0}
        wanted = self.search.text().strip().casefold()
        self._items = {}
        folders = dict[str, QTreeWidgetItem]()
        self.tree.clear()
        everything = self._live.campaign.find(Scene)
        for scene in sorted(everything, key=_by_heading):
            heading = _heading(scene)
            if wanted not in f"{scene.name} {scene.folder} {heading}".casefold():
                continue
            if heading and heading not in folders:
                folder = QTreeWidgetItem(self.tree, [heading])
                folders[heading] = folder
                if scene.storey:
                    folder.setIcon(0, QIcon(theme.icon("home-outline").pixmap(18, 18)))
                folder.setFont(0, theme.font(13, True))
                folder.setExpanded(True)
            item = QTreeWidgetItem([_caption(scene)])
            folders.get(heading, self.tree.invisibleRootItem()).addChild(item)
            item.setData(0, RECORD, scene.id)
            item.setIcon(0, self._thumbnails.blank)
            self._items[scene.id] = item
        kept = [item for key, item in self._items.items() if key in chosen]
        candidates = kept or list(self._items.values())
        if candidates:
            self.tree.setCurrentItem(candidates[0])
        for item in kept:
            item.setSelected(True)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        chosen = self._selected_scenes
        self._pin.setText("Unpin" if chosen and all(each.pinned for each in chosen) else "Pin")
        for each in self._buttons:
            each.setEnabled(bool(chosen))

    def _open(self) -> None:
        if self._selected_ids:
            self._focus.show_scene(self._selected_ids[0])
            self.close()

    def _toggle_pins(self) -> None:
        self._live.do(
            scenes.pin_scenes,
            self._selected_ids,
            not all(each.pinned for each in self._selected_scenes),
        )

    def _rename(self) -> None:
        ask_scenes_name(self, self._live, self._selected_scenes[0])

    def _duplicate(self) -> None:
        self._live.do(copy_records, self._live.campaign, self._selected_scenes)

    def _move_to_folder(self) -> None:
        put = partial(scenes.file_scenes, self._live.campaign, self._selected_ids)
        ask_text(self, "Folder, or nothing for none", self._selected_scenes[0].folder, "File", put)


def _heading(scene: Scene) -> str:
    """Return what a scene is listed under: its building, or else its folder."""
    return f"{scene.storey.building} (building)" if scene.storey else scene.folder


def _by_heading(scene: Scene) -> tuple[str, int, str]:
    """Return a key that puts the floors of a building from the top down, and others by name."""
    height = scene.storey.level if scene.storey else 0
    return _heading(scene).casefold(), -height, scene.name.casefold()


def _is_selected(item: QTreeWidgetItem) -> bool:
    folder = item.parent()
    return item.isSelected() or bool(folder and folder.isSelected())


def _caption(scene: Scene) -> str:
    columns, rows = scene.grid.in_cells((scene.width, scene.height))
    size = "no grid" if scene.grid.kind == "none" else f"{columns:.0f} × {rows:.0f} cells"
    pinned = " · pinned" if scene.pinned else ""
    level = f"Floor {scene.storey.level} · " if scene.storey else ""
    return f"{floor_name(scene)}\n{level}{size}{pinned}"


def ask_scenes_name(over: QWidget, live: LiveCampaign, scene: Scene) -> None:
    """Open a popup that renames a scene."""
    rename = partial(scenes.rename_scene, live.campaign, scene.id)
    ask_text(over, "Rename the scene", scene.name, "Rename", rename)
