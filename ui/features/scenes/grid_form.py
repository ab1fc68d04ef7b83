"""A scene's grid, shown over the map while it is changed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rules.errors import Refusal
from ui.canvas.gm_canvas import GmCanvas
from ui.kit.forms import combo, form_of, number_entry, tick, typed_number
from ui.kit.pickers import Swatch
from ui.kit.popup import Popup
from ui.kit.widgets import Label, LineEntry, button, row
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Grid
from vtt.operations.scenes import set_grid
from vtt.records.scenes import Scene

_KINDS = {
    "square": "Squares",
    "hex-pointy": "Hexes, point up",
    "hex-flat": "Hexes, side up",
    "none": "None",
}
_DIAGONALS = {
    "one": "1 cell",
    "alternate": "1, 2, 1, 2…",
    "two": "2 cells",
    "exact": "As the crow flies",
}


class GridForm:
    """A popup that edits a scene's grid. It opens when it is made.

    `align` starts the tool that fits the grid to a box.
    """

    def __init__(
        self, campaign: Campaign, scene: Scene, canvas: GmCanvas, align: Callable[[], object]
    ) -> None:
        self._scene = scene
        self._canvas = canvas
        grid = scene.grid
        self._cell_size = grid.cell  # what is shown is rounded; 59 columns must stay 59
        self._columns = LineEntry("Columns")
        self._cell = LineEntry("Cell size, px")
        self._x = LineEntry("Shift right, px")
        self._y = LineEntry("Shift down, px")
        entries = {
            self._columns: scene.width / grid.cell,
            self._cell: grid.cell,
            self._x: grid.x,
            self._y: grid.y,
        }
        for entry, value in entries.items():
            entry.setText(f"{value:.6g}")
            entry.textEdited.connect(partial(self._edited, entry))
        self._kind = combo("Kind", _KINDS, grid.kind)
        self._diagonal = combo("A diagonal is", _DIAGONALS, grid.diagonal)
        self._span = number_entry("A cell’s length", width=60)
        self._unit = LineEntry("Unit", placeholder="ft, m, km")
        self._span.setText(f"{grid.span:g}")
        self._unit.setText(grid.unit)
        self._unit.setMaxLength(12)
        self._drawn = tick("Draw the lines", grid.drawn)
        self._color = Swatch(grid.color, "Colour of the lines")
        unit = campaign.game.system.unit

        def keep() -> None:
            set_grid(campaign, scene.id, self._typed_grid())
            campaign.bookmarks.doubt_grid(scene.id, False)

        def box_it() -> None:
            popup.accept()
            if not popup.isVisible():
                align()

        form = form_of(
            *entries,
            ("", button("Align by boxing a few cells…", box_it, "option")),
            self._kind,
            self._diagonal,
            ("A cell is", row(self._span, Label(unit) if unit else self._unit)),
            ("", row(self._drawn, None, Label("in", "muted"), self._color)),
        )
        self._kind.currentIndexChanged.connect(self._preview)
        popup = Popup(canvas, "Grid", form, "Set", keep)
        popup.closed.connect(lambda: canvas.preview_grid(None))
        popup.open(self._columns, canvas.mapToGlobal(canvas.rect().topLeft()))
        self._preview()

    def _typed_grid(self, drawn: bool = False) -> Grid:
        """Return the grid as the form has it. `drawn` shows its lines whatever the form says."""
        if min(map(typed_number, (self._columns, self._cell, self._span))) <= 0:
            raise Refusal("Columns and sizes must be above 0.")
        return Grid(
            cell=self._cell_size,
            x=typed_number(self._x),
            y=typed_number(self._y),
            kind=self._kind.currentData(),
            drawn=drawn or self._drawn.isChecked(),
            span=typed_number(self._span),
            unit=self._unit.text().strip(),
            color=self._color.color,
            diagonal=self._diagonal.currentData(),
        )

    def _edited(self, entry: LineEntry, text: str) -> None:
        """Keep the number of columns and the cell's size in step, and preview the grid."""
        with suppress(Refusal, ZeroDivisionError):
            if entry in (self._columns, self._cell):
                quotient = self._scene.width / typed_number(entry)
                if entry is self._columns:
                    self._cell_size = quotient
                    self._cell.setText(f"{quotient:.6g}")
                else:
                    self._cell_size = typed_number(entry)
                    self._columns.setText(f"{quotient:.6g}")
                if self._kind.currentData() == "none":  # whoever counts cells wants some
                    self._kind.setCurrentIndex(0)
            self._preview()

    def _preview(self) -> None:
        self._diagonal.setEnabled(self._kind.currentData() == "square")
        with suppress(Refusal):
            self._canvas.preview_grid(self._typed_grid(drawn=True))
