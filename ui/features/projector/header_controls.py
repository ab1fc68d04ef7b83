"""Above the map: a line that says what the players see, and the buttons that change it."""

from PySide6.QtCore import QObject

from ui.features.projector.control import Projector
from ui.kit.widgets import Label, styled
from ui.workspace.context import FeatureContext


class HeaderControls(QObject):
    """Puts the status and buttons in the header, and shows only those that apply."""

    def __init__(self, context: FeatureContext, projector: Projector) -> None:
        super().__init__(context.window)
        commands = context.commands
        self._projector = projector
        self.status = Label(role="good")
        self.status.setMaximumWidth(240)
        self.status.setMinimumWidth(110)
        self._show_this = commands.button("show_scene", "Show this", "option")
        self._freeze = commands.button("freeze", "Freeze", "option")
        self._blackout = commands.button("blackout", "Blackout", "option")
        players = commands.button("players", "Players", "option")
        context.map_area.add_header_right(
            self.status, self._show_this, self._freeze, self._blackout, players
        )
        projector.changed.connect(self._refresh)
        context.live.scenes_changed.connect(self._refresh)
        context.focus.scene_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        projector = self._projector
        status = projector.status
        styled(self.status, "good" if projector.is_live else "accent").say(status)
        self._show_this.setVisible(bool(projector.picture) and not projector.on_this_scene)
        self._freeze.setVisible(bool(status))
        self._blackout.setVisible(bool(status))
