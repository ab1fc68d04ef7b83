"""The options of the fog tools, and their commands."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from ui.kit import menus, theme
from ui.kit.commands import Command, Commands
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.fog import paint_all_fog
from vtt.sight.fog import HIDDEN, REVEALED, UNSET

_LABELS = {REVEALED: "Reveal", HIDDEN: "Hide", UNSET: "Leave to sight"}
_HINTS = {
    REVEALED: "It shows, in sight or not. X swaps this and Hide.",
    HIDDEN: "It is black, in sight or not. X swaps this and Reveal.",
    UNSET: "Rubs out what you revealed or hid",
}
_COLORS = {REVEALED: theme.ACCENT, HIDDEN: theme.SIDES["party"], UNSET: theme.GOOD}


class FogBar(QWidget):
    """The bar that all fog tools share: what they paint, and the brush's size."""

    changed = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._size = QSlider(Qt.Orientation.Horizontal)
        self._size.setRange(1, 16)
        self._size.setValue(4)
        self._size.setAccessibleName("Brush size")
        self._size.setFixedWidth(80)
        self._size.valueChanged.connect(self.changed)
        on_map = partial(Command, enabled=lambda: focus.map)
        commands.add(
            Command(
                "fog_swap", "Swap reveal and hide", self._swap, ("X",), menu=menus.SIGHT_FOG_TOOLS
            ),
            Command("brush_larger", "Larger brush", partial(self._resize, 1), ("]",)),
            Command("brush_smaller", "Smaller brush", partial(self._resize, -1), ("[",)),
            on_map(
                "reveal_all",
                "Reveal the whole map",
                partial(self._paint_all, REVEALED),
                menu=menus.SIGHT_WHOLE_MAP.at(1),
            ),
            on_map(
                "cover_all",
                "Cover the whole map",
                partial(self._paint_all, HIDDEN),
                menu=menus.SIGHT_WHOLE_MAP.at(2),
            ),
            on_map(
                "unset_all",
                "Leave the whole map to sight",
                partial(self._paint_all, UNSET),
                menu=menus.SIGHT_WHOLE_MAP.at(3),
            ),
        )
        self._mode = Picker(_LABELS, _HINTS)
        self._mode.changed.connect(self.changed)
        self.brush = framed(row(Label("Size", "muted"), self._size, margins=(4, 0)))
        everywhere = (
            commands.button("reveal_all", "Reveal all", "flat"),
            commands.button("cover_all", "Cover all", "flat"),
        )
        self.setLayout(row(self._mode, self.brush, *everywhere))
        focus.scene_changed.connect(partial(self._mode.pick, REVEALED))

    @property
    def color(self) -> str:
        return _COLORS[self.state]

    @property
    def brush_cells(self) -> float:
        return self._size.value() / 2

    @property
    def state(self) -> int:
        """The state of fog that the tools paint."""
        return self._mode.value

    def _swap(self) -> None:
        self._mode.pick(HIDDEN if self.state == REVEALED else REVEALED)

    def _resize(self, by: int) -> None:
        self._size.setValue(self._size.value() + by)

    def _paint_all(self, state: int) -> None:
        if scene := self._focus.scene:
            self._live.do(paint_all_fog, scene.id, state)
            if scene.sight and state == HIDDEN:
                self._live.said.emit(
                    "Even what the heroes see is covered. "
                    "Sight > Leave the whole map to sight ends that."
                )
