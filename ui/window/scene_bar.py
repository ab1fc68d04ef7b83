"""Above the map: tabs for the scenes that are pinned or in play, and the players' controls."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from ui.features.projector.control import Projector
from ui.kit.commands import Commands
from ui.kit.widgets import Label, icon_button, no_mnemonic, row, styled, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.records import Fight, Scene

_LONGEST = 18
_TAB_MENU = "show_scene", "pin_scene", "rename_scene", "duplicate_scene", "grid", "delete_scene"


class _Tabs(QTabBar):
    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())  # keeps + beside one short tab

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The menu's commands are of the scene in view, so a right click goes there first."""
        if (place := self.tabAt(event.position().toPoint())) >= 0:
            self.setCurrentIndex(place)
        super().mousePressEvent(event)


class SceneBar(QWidget):
    def __init__(
        self, table: LiveCampaign, focus: Focus, commands: Commands, projector: Projector
    ) -> None:
        super().__init__()
        self._table = table
        self._focus = focus
        self._projector = projector
        self.tabs = _Tabs()
        self.tabs.setAccessibleName("Scenes")
        self.tabs.setExpanding(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tabs.addActions([commands[name] for name in _TAB_MENU])
        adding = QMenu(self)
        adding.addActions([commands[name] for name in ("import", "import_folder", "blank_scene")])
        self.status = Label(role="good")
        self.status.setMaximumWidth(240)
        self.status.setMinimumWidth(110)
        self._send = commands.button("show_scene", "Show this", "option")
        self._controls = (
            commands.button("freeze", "Freeze", "option"),
            commands.button("blackout", "Blackout", "option"),
        )
        parts = self.tabs, icon_button("plus", "Add a scene", adding), None, self.status, self._send
        self.setLayout(
            row(
                commands.tool_button("scenes"),
                *parts,
                *self._controls,
                commands.button("players", "Players", "option"),
                margins=(6, 2),
            )
        )
        self.setMinimumHeight(36)
        self.tabs.currentChanged.connect(lambda place: focus.show_scene(self.tabs.tabData(place)))
        self.tabs.tabBarDoubleClicked.connect(lambda: commands["rename_scene"].trigger())
        table.scenes_changed.connect(self._refresh)
        focus.scene_changed.connect(self._refresh)
        projector.changed.connect(self._show_status)
        self._refresh()

    def _refresh(self) -> None:
        campaign = self._table.campaign
        busy = {self._focus.scene_id, *(fight.scene_id for fight in campaign.find(Fight))}
        scenes = [each for each in campaign.find(Scene) if each.pinned or each.id in busy]
        self.tabs.blockSignals(True)
        while self.tabs.count() > len(scenes):
            self.tabs.removeTab(self.tabs.count() - 1)
        for place, scene in enumerate(scenes):
            if place == self.tabs.count():
                self.tabs.addTab("")
            name = scene.name if len(scene.name) <= _LONGEST else f"{scene.name[: _LONGEST - 1]}…"
            self.tabs.setTabText(place, no_mnemonic(name if scene.pinned else f"({name})"))
            self.tabs.setTabToolTip(
                place, tip(scene.name + "\nNot pinned: right-click to keep it" * (not scene.pinned))
            )
            self.tabs.setTabData(place, scene.id)
            if scene.id == self._focus.scene_id:
                self.tabs.setCurrentIndex(place)
        self.tabs.blockSignals(False)
        self._show_status()

    def _show_status(self) -> None:
        projector = self._projector
        styled(self.status, "good" if projector.live else "accent").say(projector.status)
        self._send.setVisible(bool(projector.picture) and not projector.on_this_scene)
        for control in self._controls:
            control.setVisible(bool(self._projector.status))
