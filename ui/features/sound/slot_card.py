"""A place on the page that holds one sound, such as a scene's music."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from ui.features.sound.desk import Desk, slider_for
from ui.features.sound.drops import SoundDrops, Take
from ui.kit import theme
from ui.kit.widgets import Label, growing, icon_button, passing_menu, row, styled, tip
from vtt.drawables.sounds import VoiceKind
from vtt.operations.soundtrack import SoundUse, take_off
from vtt.queries.soundtrack import playable

_HEIGHT = 28
_SLIDER_WIDTH = 56


class SlotCard(QFrame):
    """Shows a use of a sound with its volume, or else what belongs here. A click chooses one."""

    def __init__(
        self, desk: Desk, title: str, icon: str, kind: VoiceKind, taker: Callable[[], Take]
    ) -> None:
        """`taker` gives what puts a sound in this slot, as the page stands when it is called."""
        super().__init__()
        self._desk = desk
        self._title = title
        self._icon = icon
        self._kind = kind
        self._taker = taker
        self.use: SoundUse | None = None
        self._chooser = icon_button(icon, f"Choose: {title.lower()}", self._choose)
        self.name = Label()
        self.volume = slider_for(desk, lambda: self.use)
        self.volume.setFixedWidth(_SLIDER_WIDTH)
        self.remover = icon_button("close", "Take it off", self._take_off)
        self.setFixedHeight(_HEIGHT)
        parts = self._chooser, growing(self.name), self.volume, self.remover
        self.setLayout(row(*parts, spacing=2, margins=(1, 0)))
        SoundDrops(self, desk.arrivals, lambda _: taker()).hovered.connect(self._show_drag)

    def display(self, use: SoundUse | None, advice: str, is_heard: bool = False) -> None:
        """Show a use, or with None the advice."""
        self.use = use
        record = playable(self._desk.campaign, use.sound_id) if use else None
        styled(self.name, "" if record else "muted").setText(record.name if record else advice)
        self.setToolTip(tip(f"{self._title}: {record.name}" if record else advice))
        self._chooser.setIcon(theme.icon(self._icon, theme.GOOD if is_heard else theme.MUTED))
        self.volume.setVisible(use is not None)
        self.remover.setVisible(use is not None)
        if use:
            self.volume.display(use.volume)
        self._show_drag(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose()

    def _show_drag(self, point: QPoint | None) -> None:
        at_rest = "card" if self.use else "vacant"
        styled(self, at_rest if point is None else "target")

    def _choose(self) -> None:
        menu = passing_menu(self)
        self._desk.list_choices(menu, self._kind, self._taker())
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _take_off(self) -> None:
        if self.use:
            self._desk.live.do(take_off, self.use)
