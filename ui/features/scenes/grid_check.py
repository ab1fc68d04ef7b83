"""Shows the grid that was found in a picture over it, until the GM accepts or changes it."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QFrame

from ui.canvas.gm_canvas import GmCanvas
from ui.kit.commands import Commands
from ui.kit.widgets import Label, button, growing, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.scenes import set_grid


class GridCheck(QFrame):
    def __init__(
        self, table: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._table = table
        self._focus = focus
        self._canvas = canvas
        self.setProperty("role", "card")
        self.label = Label(wrap=True)
        self._sizes = [
            button(text, partial(self._scale, by), "option", f"{text} the cells")
            for text, by in (("Halve", 0.5), ("Double", 2))
        ]
        adjust = commands.button("grid", "Adjust…", "option")
        accept = button("Accept", self._accept, "primary")
        self.setLayout(row(growing(self.label), *self._sizes, adjust, accept, margins=(10, 4)))
        focus.scene_changed.connect(self._refresh)
        table.scenes_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        scene = self._focus.scene
        doubted = scene is not None and self._table.campaign.bookmarks.doubts_grid(scene.id)
        if self.parent() or not doubted:  # shown without one, it would be a window
            self.setVisible(doubted)
        self._canvas.light_up_grid(doubted)
        if scene is not None:
            grid = scene.grid
            size = "{:.4g} × {:.4g}".format(*grid.in_cells((scene.width, scene.height)))
            found = f"Do the blue lines fit? {size} cells of {grid.cell:.5g} px."
            self.label.setText(
                "No grid was found in this picture." if grid.kind == "none" else found
            )
            for each in self._sizes:
                each.setHidden(grid.kind == "none")

    def _scale(self, by: float) -> None:
        if scene := self._focus.scene:
            self._table.do(set_grid, scene.id, replace(scene.grid, cell=scene.grid.cell * by))

    def _accept(self) -> None:
        if scene := self._focus.scene:
            self._table.do(lambda campaign: campaign.bookmarks.doubt_grid(scene.id, False))
            self._refresh()
