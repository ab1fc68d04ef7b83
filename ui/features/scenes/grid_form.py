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
from vtt.records import Scene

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
    def __init__(
        self, campaign: Campaign, scene: Scene, canvas: GmCanvas, align: Callable[[], object]
    ) -> None:
        self._scene = scene
        self._canvas = canvas
        grid = scene.grid
        self._size = grid.cell  # what is shown is rounded; 59 columns must stay 59
        labels = "Columns", "Cell size, px", "Shift right, px", "Shift down, px"
        self._columns, self._cell, self._x, self._y = entries = [LineEntry(each) for each in labels]
        for entry, value in zip(
            entries, (scene.width / grid.cell, grid.cell, grid.x, grid.y), strict=True
        ):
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
            set_grid(campaign, scene.id, self._chosen())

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

    def _chosen(self, drawn: bool = False) -> Grid:
        if min(map(typed_number, (self._columns, self._cell, self._span))) <= 0:
            raise Refusal("Columns and sizes must be above 0.")
        return Grid(
            self._size,
            typed_number(self._x),
            typed_number(self._y),
            self._kind.currentData(),
            drawn or self._drawn.isChecked(),
            typed_number(self._span),
            self._unit.text().strip(),
            self._color.color,
            self._diagonal.currentData(),
        )

    def _edited(self, entry: LineEntry, text: str) -> None:
        with suppress(Refusal, ZeroDivisionError):
            if entry in (self._columns, self._cell):
                across = self._scene.width / typed_number(entry)
                self._size = across if entry is self._columns else typed_number(entry)
                (self._cell if entry is self._columns else self._columns).setText(f"{across:.6g}")
                if self._kind.currentData() == "none":  # whoever counts cells wants some
                    self._kind.setCurrentIndex(0)
            self._preview()

    def _preview(self) -> None:
        self._diagonal.setEnabled(self._kind.currentData() == "square")
        with suppress(Refusal):
            self._canvas.preview_grid(self._chosen(drawn=True))
