"""The options of the selected area: its name, size, colour and time, and what it does."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from rules.errors import Refusal
from rules.schema.colours import COLOURS, USUAL_COLOUR
from rules.words import plain_signs
from ui.features.tools.tripwire_form import TripwireForm
from ui.kit.forms import number_entry, tick, typed_number
from ui.kit.pickers import Swatch
from ui.kit.widgets import Label, LineEntry, column, icon_button, row, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.zones import footprint_of
from vtt.campaign.campaign import Campaign
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.reshaping import measures, with_measures
from vtt.operations import zones
from vtt.queries.zones import time_left, zone_in_words
from vtt.records.scenes import Scene
from vtt.records.zones import Zone
from vtt.text.durations import read_span
from vtt.text.key_names import native_keys

TURN = 15  # degrees, for a key or a button
_TICKS = {
    "blocks_sight": ("Blocks sight", "The players cannot see into it, out of it or across it"),
    "slows": ("Difficult ground", "A step into it costs double"),
    "hidden": ("Hidden", "The players get nothing of it  (H)"),
}


class ZoneBar(QWidget):
    """A bar that shows one zone, and changes it as soon as anything is entered."""

    reshaped = Signal(object)  # the shape that the zone is to have
    turned = Signal(float)
    dismissed = Signal()
    displayed = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._zone: Zone | None = None
        self.name = LineEntry("Name")
        self.name.setFixedWidth(140)
        self.sides = number_entry("Size"), number_entry("Width")
        self._size_label = Label(role="muted")
        self._by = Label("×", "muted")
        self._unit = Label(role="muted")
        self.lasts = number_entry("Lasts", "no end", width=84)
        self.lasts.setToolTip(tip("Rounds, or a time such as 10 min. With a + it is added."))
        self.swatch = Swatch(USUAL_COLOUR, offered={k.capitalize(): v for k, v in COLOURS.items()})
        self.ticks = {key: tick(text) for key, (text, _) in _TICKS.items()}
        self.about = Label(role="muted", wrap=True)
        self._turners = [
            icon_button("rotate-left", "Turn left  (,)", partial(self.turned.emit, -TURN)),
            icon_button("rotate-right", "Turn right  (.)", partial(self.turned.emit, TURN)),
        ]
        delete = icon_button(
            "delete-outline", native_keys("Delete  (Del)"), lambda: self._do(zones.delete_zone)
        )
        size = self._size_label, self.sides[0], self._by, self.sides[1], self._unit
        lasts = Label("Lasts", "muted"), self.lasts
        self.tripwire = TripwireForm(live, focus, self._do)
        self._of_plain_areas = *lasts, self.ticks["blocks_sight"], self.ticks["slows"]
        first = row(self.name, self.swatch, *size, None, *lasts, spacing=5)
        second = row(*self.ticks.values(), None, *self._turners, delete, spacing=8)
        self.setLayout(column(first, second, self.tripwire, self.about, spacing=4))

        self.name.committed.connect(lambda text: self._do(zones.rename_zone, text))
        self.lasts.committed.connect(lambda text: self._do(_set_time, text))
        self.swatch.changed.connect(lambda: self._do(zones.change_zone, color=self.swatch.color))
        for entry in self.sides:
            entry.committed.connect(self._resize)
        for entry in (self.name, self.lasts, *self.sides):
            entry.returnPressed.connect(focus.map_wanted)
            entry.escaped.connect(focus.map_wanted)
        for key, box in self.ticks.items():
            box.setToolTip(tip(_TICKS[key][1]))
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(partial(self._set_flag, key))

    def display(self, zone: Zone | None) -> None:
        """Show a zone as it now is. What was being typed for another is entered first."""
        if self._zone and (zone is None or zone.id != self._zone.id):
            for entry in (self.name, self.lasts, *self.sides):
                entry.commit()
            self.tripwire.harm.commit()
        self._zone = zone
        if zone is None:
            return
        campaign = self._live.campaign
        unit, length = self._measure(zone)
        sides = measures(zone.shape)
        for entry, side in zip(self.sides, sides, strict=False):
            entry.display(f"{round(side / length, 1):g}")
        for widget in (self._by, self.sides[1]):
            widget.setVisible(len(sides) > 1)
        for button in self._turners:
            button.setVisible(zone.shape.kind != "circle")
        self._size_label.setText("Radius" if zone.shape.kind == "circle" else "Size")
        self._unit.setText(unit)
        self.name.display(zone.name)
        self.lasts.display(time_left(campaign, zone))
        self.swatch.display(zone.color)
        for key, box in self.ticks.items():
            box.setChecked(getattr(zone, key))
        for part in self._of_plain_areas:
            part.setVisible(zone.tripwire is None)
        self.tripwire.setVisible(zone.tripwire is not None)
        if zone.tripwire:
            self.tripwire.display(zone, zone.tripwire)
        self.about.say(zone_in_words(campaign, zone))
        self.displayed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take an Esc that any of its entries has passed on."""
        if event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def _measure(self, zone: Zone) -> tuple[str, float]:
        """Return the unit in which a zone's size is typed, and its length in the scene's pixels."""
        campaign = self._live.campaign
        grid = campaign.get(Scene, zone.scene_id).grid
        unit = campaign.game.system.unit or grid.unit
        return (unit, grid.cell / grid.span) if unit else ("cells", grid.cell)

    def _do(self, operation: Callable[..., None], *args: object, **changes: object) -> None:
        """Run an operation on the zone, and show what stands then: it may have been refused."""
        campaign = self._live.campaign
        if self._zone and campaign.maybe(Zone, self._zone.id):
            self._live.do(operation, self._zone.id, *args, **changes)
            self.display(campaign.maybe(Zone, self._zone.id) if self._zone else None)

    def _set_flag(self, key: str, *_: object) -> None:
        self._do(zones.change_zone, **{key: self.ticks[key].isChecked()})

    def _resize(self) -> None:
        self._do(lambda campaign, zone_id: self.reshaped.emit(self._as_typed(campaign, zone_id)))

    def _as_typed(self, campaign: Campaign, zone_id: int) -> AreaTemplate:
        """Return a zone's shape with the typed measures. Text that is not a number is refused."""
        zone = campaign.get(Zone, zone_id)
        shape = footprint_of(campaign.board(zone.scene_id), zone).shape
        _, length = self._measure(zone)
        pairs = zip(self.sides, measures(shape), strict=False)
        wanted = [typed_number(entry, now / length) * length for entry, now in pairs]
        if min(wanted) <= 0:
            raise Refusal("An area’s size must be more than 0.")
        return with_measures(shape, *wanted)


def _set_time(campaign: Campaign, zone_id: int, text: str) -> None:
    """Set how long a zone lasts from what was typed. A number alone is of rounds."""
    plain = plain_signs(text)
    seconds = None
    if plain:
        with_unit = f"{plain} rounds" if plain[-1].isdigit() else plain
        seconds = read_span(with_unit, campaign.game.system.turns.round_seconds)
        until = campaign.get(Zone, zone_id).until
        if plain[0] in "+-" and until is not None:
            seconds += until - campaign.settings.clock
    zones.set_duration(campaign, zone_id, seconds)
