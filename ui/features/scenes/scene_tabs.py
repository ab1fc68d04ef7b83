"""The tabs above the map, for the scenes that are pinned or in play."""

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


class SceneTabs(QTabBar):
    """A tab for each scene that is pinned, in view or has a fight.

    The floors of a building stand side by side, the lowest first, each marked with its level.
    """

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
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
        campaign = self._live.campaign
        fought_on = (each for fight in campaign.find(Fight) for each in fight.scene_ids)
        in_play = {self._focus.scene_id, *fought_on}
        scenes = [each for each in campaign.find(Scene) if each.pinned or each.id in in_play]
        by_building = (floor for each in scenes for floor in campaign.floors_with(each.id))
        scenes = [each for each in dict.fromkeys(by_building) if each in scenes]
        self.blockSignals(True)
        while self.count() > len(scenes):
            self.removeTab(self.count() - 1)
        for place, scene in enumerate(scenes):
            if place == self.count():
                self.addTab("")
            self._label_tab(place, scene)
            if scene.id == self._focus.scene_id:
                self.setCurrentIndex(place)
        self.blockSignals(False)

    def _label_tab(self, place: int, scene: Scene) -> None:
        title = floor_name(scene)
        hint = scene.name
        icon = QIcon()
        if scene.storey:
            hint += f"\nFloor {scene.storey.level} of {scene.storey.building} · Ctrl+PgUp goes up"
            sign = theme.icon(_LEVEL_ICONS.get(scene.storey.level, "layers-outline"), theme.TEXT)
            icon = QIcon(sign.pixmap(32, 32))  # or it is dark, as on a button that is switched on
        self.setTabIcon(place, icon)
        if len(title) > _LONGEST_TITLE:
            title = f"{title[: _LONGEST_TITLE - 1]}…"
        if not scene.pinned:
            title = f"({title})"
            hint += "\nNot pinned: right-click to keep it"
        self.setTabText(place, no_mnemonic(title))
        self.setTabToolTip(place, tip(hint))
        self.setTabData(place, scene.id)
