"""Above the map: a line that says what the players see, and the buttons that change it."""

from PySide6.QtCore import QMargins, QObject, QSize
from PySide6.QtGui import QResizeEvent

from ui.features.projector.control import Projector
from ui.features.projector.status import status_of
from ui.kit.widgets import Label, styled
from ui.workspace.context import FeatureContext


class _Status(Label):
    """What the players see. Short of room, it leaves out who they are and keeps what they see."""

    _whole = ""

    def say(self, text: str) -> None:
        self._whole = text
        super().say(text)
        self._fit()

    def sizeHint(self) -> QSize:
        """Ask for room for the whole text, or a short one would never grow again."""
        width = self.fontMetrics().horizontalAdvance
        return (
            super().sizeHint().grownBy(QMargins(0, 0, width(self._whole) - width(self.text()), 0))
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        fits = self.fontMetrics().horizontalAdvance(self._whole) <= self.contentsRect().width()
        self.setText(self._whole if fits else self._whole.split(": ", 1)[-1])


class HeaderControls(QObject):
    """Puts the status and buttons in the header, and shows only those that apply."""

    def __init__(self, context: FeatureContext, projector: Projector) -> None:
        super().__init__(context.window)
        commands = context.commands
        self._projector = projector
        self.status = _Status(role="good")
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
        status = status_of(projector)
        styled(self.status, "good" if projector.is_live else "accent").say(status)
        self._show_this.setVisible(bool(projector.picture) and not projector.on_this_scene)
        self._freeze.setVisible(bool(status))
        self._blackout.setVisible(bool(status))
