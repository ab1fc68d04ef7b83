"""The tabs above the map, for the scenes that are pinned or in play."""

from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QMouseEvent
from PySide6.QtWidgets import QTabBar

from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.widgets import no_mnemonic, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.floors import floor_name
from vtt.records.characters import Fight
from vtt.records.scenes import Scene
from vtt.text.key_names import native_keys

_LONGEST_TITLE = 18
_LEVEL_ICONS = {-1: "home-floor-negative-1"} | {level: f"home-floor-{level}" for level in range(4)}
_TAB_MENU = (
    "show_scene",
    "pin_scene",
    "rename_scene",
    "duplicate_scene",
    "building",
    "grid",
    "turn_scene_left",
    "turn_scene_right",
    "swap_picture",
    "delete_scene",
)


class _Tab(NamedTuple):
    scene_id: int
    title: str
    hint: str
    icon: str


class SceneTabs(QTabBar):
    """A tab for each scene that is pinned, in view or has a fight.

    The floors of a building stand side by side, the lowest first, each marked with its level.
    """

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._tabs: list[_Tab] = []
        self.setAccessibleName("Scenes")
        self.setExpanding(False)
        self.setIconSize(QSize(20, 20))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions([commands[name] for name in _TAB_MENU])
        self.currentChanged.connect(lambda place: focus.show_scene(self.tabData(place)))
        self.tabBarDoubleClicked.connect(lambda: commands["rename_scene"].trigger())
        live.scenes_changed.connect(self._refresh)
        focus.scene_changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())  # keeps + beside one short tab

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Go to the tab's scene at any click, since the menu's commands act on the one in view."""
        place = self.tabAt(event.position().toPoint())
        if place >= 0:
            self.setCurrentIndex(place)
        super().mousePressEvent(event)

    def _refresh(self) -> None:
        """Touch only the tabs that differ, since Qt measures all of them at each touch."""
        wanted = [_tab_of(each) for each in self._scenes()]
        self.blockSignals(True)
        for tab in set(self._tabs).difference(wanted):
            self._remove(tab)
        for place, tab in enumerate(wanted):
            if self._tabs[place : place + 1] != [tab]:
                self._remove(tab)
                self._insert(place, tab)
        for place, tab in enumerate(wanted):
            if tab.scene_id == self._focus.scene_id:
                self.setCurrentIndex(place)
        self.blockSignals(False)

    def _scenes(self) -> list[Scene]:
        campaign = self._live.campaign
        fought_on = (each for fight in campaign.find(Fight) for each in fight.scene_ids)
        in_play = {self._focus.scene_id, *fought_on}
        due = {each.id: each for each in campaign.find(Scene) if each.pinned or each.id in in_play}
        scenes: dict[int, Scene] = {}
        for scene in due.values():
            if scene.id not in scenes:
                floors = campaign.floors_with(scene.id)
                scenes.update((each.id, each) for each in floors if each.id in due)
        return list(scenes.values())

    def _remove(self, tab: _Tab) -> None:
        if tab in self._tabs:
            self.removeTab(self._tabs.index(tab))
            self._tabs.remove(tab)

    def _insert(self, place: int, tab: _Tab) -> None:
        icon = QIcon()
        if tab.icon:  # as a pixmap, or it is dark, as on a button that is switched on
            icon = QIcon(theme.icon(tab.icon, theme.TEXT).pixmap(32, 32))
        self._tabs.insert(place, tab)
        self.insertTab(place, icon, no_mnemonic(tab.title))
        self.setTabToolTip(place, tip(tab.hint))
        self.setTabData(place, tab.scene_id)


def _tab_of(scene: Scene) -> _Tab:
    title = floor_name(scene)
    hint = scene.name
    icon = ""
    if scene.storey:
        hint += f"\nFloor {scene.storey.level} of {scene.storey.building}"
        hint += native_keys(" · Ctrl+PgUp goes up")
        icon = _LEVEL_ICONS.get(scene.storey.level, "layers-outline")
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE - 1]}…"
    if not scene.pinned:
        title = f"({title})"
        hint += "\nNot pinned: right-click to keep it"
    return _Tab(scene.id, title, hint, icon)
