"""The form of a place that acts: whom it is for, and all that it does."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ui.controls.field_editors import Choice
from ui.features.tools.harm_form import HarmForm, side_label
from ui.kit.forms import tick
from ui.kit.widgets import Label, column, growing, row, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.tripwires import change_tripwire
from vtt.queries.tripwires import hidden_groups, lurkers_of, name_of_group
from vtt.records.notes import Note, RollTable
from vtt.records.tripwires import Tripwire
from vtt.records.zones import Zone

_TICKS = {
    "armed": ("Armed", "Without this, everyone walks over it"),
    "stops": ("Ends the move", "Without this, the move goes on once it is sprung"),
    "slows": ("Slows", "Once it is sprung, a step into it costs double"),
    "reveals": ("Comes into view", "Once it is sprung, the players see its shape"),
}
_WHOM = {"heroes": "for heroes", "monsters": "for monsters", "all": "for everyone"}
_HOW_OFTEN = {True: "once", False: "each time"}
_Ambush = tuple[tuple[int, ...], int | None]  # lurkers, and an encounter


class TripwireForm(QWidget):
    """Shows a zone's tripwire, and changes it as soon as anything is entered.

    `do` runs an operation on the zone that is shown.
    """

    def __init__(self, live: LiveCampaign, focus: Focus, do: Callable[..., None]) -> None:
        super().__init__()
        self._campaign = live.campaign
        self._change = partial(do, change_tripwire)
        self.ticks = {key: tick(text) for key, (text, _) in _TICKS.items()}
        self.whom = _Picker("For whom", lambda whom: self._change(whom=whom))
        self.how_often = _Picker("How often", lambda once: self._change(once=once))
        self.harm = HarmForm(live, focus, do)
        self.note = _Picker("Note", lambda note: self._change(note=note))
        self.ambush = _Picker("Brings in", self._set_ambush)
        self.note.setToolTip(tip("It is shown to the players, without its secrets"))
        self.ambush.setToolTip(tip("Hidden tokens of this scene, or a saved encounter"))
        armed, *effects = self.ticks.values()
        armed.setFixedWidth(side_label("").width() + 8)
        brings = Label("Brings in", "muted"), growing(self.ambush)
        self.setLayout(
            column(
                row(armed, growing(self.whom), growing(self.how_often)),
                row(side_label("Sprung, it"), *effects, None),
                self.harm,
                row(side_label("Shows"), growing(self.note), *brings),
                spacing=4,
            )
        )
        for key, box in self.ticks.items():
            box.setToolTip(tip(_TICKS[key][1]))
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(partial(self._set_flag, key))
        for picker in self.findChildren(Choice):
            picker.picked_by_mouse.connect(focus.map_wanted)

    def display(self, zone: Zone, tripwire: Tripwire) -> None:
        for key, box in self.ticks.items():
            box.setChecked(getattr(tripwire, key))
        self.whom.offer(_WHOM, tripwire.whom)
        self.how_often.offer(_HOW_OFTEN, tripwire.once)
        self.harm.display(zone, tripwire.harm)
        notes = sorted(self._campaign.find(Note), key=lambda each: each.name.casefold())
        self.note.offer({None: "No note", **{each.id: each.name for each in notes}}, tripwire.note)
        lurkers = tuple(each.id for each in lurkers_of(self._campaign, zone))
        self.ambush.offer(self._ambushes(zone), (lurkers, tripwire.encounter))

    def _ambushes(self, zone: Zone) -> dict[_Ambush, str]:
        """Return the words for its own lurkers, each hidden group, all of those, and encounters."""
        campaign = self._campaign
        groups = hidden_groups(campaign, zone.scene_id)
        everyone = sorted((token for group in groups for token in group), key=lambda each: each.id)
        ambushes: dict[_Ambush, str] = {((), None): "Nobody"}
        for group in filter(None, (lurkers_of(campaign, zone), *groups, everyone)):
            ambushes[tuple(each.id for each in group), None] = name_of_group(campaign, group)
        for table in campaign.find(RollTable, encounter=True):
            ambushes[(), table.id] = f"Encounter: {table.name}"
        return ambushes

    def _set_flag(self, key: str, *_: object) -> None:
        self._change(**{key: self.ticks[key].isChecked()})

    def _set_ambush(self, ambush: _Ambush) -> None:
        lurkers, encounter = ambush
        self._change(lurkers=lurkers, encounter=encounter)


class _Picker(Choice):
    """A drop-down list of any values, which calls `pick` with the one that a person chooses."""

    def __init__(self, name: str, pick: Callable[[Any], object]) -> None:
        super().__init__()
        self._labels: Mapping[Any, str] = {}
        self.setAccessibleName(name)
        self.activated.connect(lambda place: pick(list(self._labels)[place]))

    def offer(self, labels: Mapping[Any, str], chosen: object) -> None:
        """List some values by their words. One that is not among them shows as the first."""
        if list(labels.items()) != list(self._labels.items()):
            self._labels = labels
            self.clear()
            self.addItems(list(labels.values()))
            self.view().setMinimumWidth(min(400, self.view().sizeHintForColumn(0) + 24))
        self.setCurrentIndex(list(labels).index(chosen) if chosen in labels else 0)
