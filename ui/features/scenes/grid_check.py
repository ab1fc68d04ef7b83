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
    """The bar that asks whether a found grid fits. It shows only while that is in doubt."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self.setProperty("role", "card")
        self.label = Label(wrap=True)
        self._scale_buttons = [
            button(text, partial(self._scale, factor), "option", f"{text} the cells")
            for text, factor in (("Halve", 0.5), ("Double", 2))
        ]
        adjust = commands.button("grid", "Adjust…", "option")
        accept = button("Accept", self._accept, "primary")
        self.setLayout(
            row(growing(self.label), *self._scale_buttons, adjust, accept, margins=(10, 4))
        )
        focus.scene_changed.connect(self._refresh)
        live.scenes_changed.connect(self._refresh)
        canvas.grid_trial_ended.connect(self._refresh)  # a grid set by hand needs no check
        self._refresh()

    def _refresh(self) -> None:
        scene = self._focus.scene
        doubted = scene is not None and self._live.campaign.bookmarks.doubts_grid(scene.id)
        if self.parent() or not doubted:  # shown without one, it would be a window
            self.setVisible(doubted)
        self._canvas.light_up_grid(doubted)
        if scene is not None:
            grid = scene.grid
            across, down = grid.in_cells((scene.width, scene.height))
            cells = "Hexes" if grid.hexes else f"{across:.4g} × {down:.4g} cells"
            found = f"Do the blue lines fit? {cells} of {grid.cell:.5g} px."
            self.label.setText(
                "No grid was found in this picture." if grid.kind == "none" else found
            )
            for each in self._scale_buttons:
                each.setHidden(grid.kind != "square")  # hexes hold no smaller hexes

    def _scale(self, factor: float) -> None:
        if scene := self._focus.scene:
            self._live.do(set_grid, scene.id, replace(scene.grid, cell=scene.grid.cell * factor))

    def _accept(self) -> None:
        if scene := self._focus.scene:
            self._live.do(lambda campaign: campaign.bookmarks.doubt_grid(scene.id, False))
            self._refresh()
