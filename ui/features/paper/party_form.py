"""The form that makes a whole party from names and a few numbers."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout

from rules.errors import Refusal
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.landing import place_heroes
from ui.kit.forms import tick
from ui.kit.widgets import Label, LineEntry, button, column, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.paper_heroes import add_paper_heroes, place_together
from vtt.text.key_names import native_keys

_FIRST_ROWS = 4
_MOST_ROWS = 12
_HINT = native_keys(
    "Their players keep the sheets, and call their totals. Enter on an empty row adds them all."
)


class PartyForm(QDialog):
    """A row for each hero, with always one to spare. Tab and Enter go from field to field."""

    def __init__(self, live: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        system = live.campaign.game.system
        assert system.paper is not None
        # The sheet calls the most hit points its maximum, beside those that are left.
        labels = {
            key: system.fields["hp" if key == "max_hp" else key].label
            for key in system.paper.fields
        }
        self._keys = list(labels)
        self._headings = ["Name", *labels.values()]
        self.rows: list[list[LineEntry]] = []
        self.setWindowTitle("New heroes on paper")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)  # so that the most rows fit a small screen
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnMinimumWidth(0, 180)
        for place, heading in enumerate(self._headings):
            self._grid.addWidget(Label(heading, "muted"), 0, place)
        self.on_the_map = tick("Put them on the map")
        self.on_the_map.setChecked(focus.scene is not None)
        self.on_the_map.setEnabled(focus.scene is not None)
        self.problem = Label(role="problem", wrap=True)
        self.problem.hide()
        buttons = row(
            self.on_the_map, None, button("Cancel", self.close), button("Add", self._add, "primary")
        )
        hint = Label(_HINT, "muted", wrap=True)
        self.setLayout(
            column(hint, self._grid, self.problem, None, buttons, spacing=8, margins=(14, 12))
        )
        for _ in range(_FIRST_ROWS):
            self._add_row()
        self.rows[0][0].setFocus()

    def _add_row(self) -> None:
        entries = [LineEntry(heading) for heading in self._headings]
        last = self.rows[-1][-1] if self.rows else None
        self.rows.append(entries)
        for place, entry in enumerate(entries):
            self._grid.addWidget(entry, len(self.rows), place)
            entry.textEdited.connect(self._keep_a_row_spare)
            entry.returnPressed.connect(partial(self._go_on, entries, place))
            if place:
                entry.setFixedWidth(92)
            if last:
                self.setTabOrder(last, entry)
            last = entry

    def _keep_a_row_spare(self) -> None:
        if _is_begun(self.rows[-1]) and len(self.rows) < _MOST_ROWS:
            self._add_row()

    def _go_on(self, entries: list[LineEntry], place: int) -> None:
        """Go to the next field, or add the heroes if there is no more to type."""
        if not _is_begun(entries) or entries[place] is self.rows[-1][-1]:
            self._add()
        else:
            self.focusNextChild()

    def _add(self) -> None:
        typed = [
            (name.text(), {key: each.text() for key, each in zip(self._keys, rest, strict=True)})
            for name, *rest in filter(_is_begun, self.rows)
        ]
        try:
            heroes = [each.id for each in add_paper_heroes(self._live.campaign, typed)]
        except Refusal as refusal:
            self.problem.say(str(refusal))
            return
        self.close()
        if self.on_the_map.isChecked() and self._focus.scene_id is not None:
            live = self._live
            scene_id = self._focus.scene_id
            place_heroes(
                self._canvas,
                live.campaign,
                "the heroes",
                lambda at: live.do(place_together, scene_id, heroes, at),
            )


def _is_begun(entries: list[LineEntry]) -> bool:
    return any(each.text().strip() for each in entries)
