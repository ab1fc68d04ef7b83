"""The part of a place's form that says what harm it does."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from rules.actions.attempt import Attempt
from rules.schema.system import System
from rules.sheets.values import applies
from ui.controls.field_editors import Choice, FieldEditor
from ui.kit.forms import tick
from ui.kit.widgets import Label, LineEntry, column, empty, growing, row, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations import tripwires
from vtt.queries.tripwires import trap_actions, usual_harm
from vtt.records.characters import Character
from vtt.records.tripwires import Harm
from vtt.records.zones import Zone
from vtt.text.key_names import native_keys

LABEL_WIDTH = 62
_NONE = "no harm"  # as a choice; it cannot be an action's key


class HarmForm(QWidget):
    """Asks for a trap's action with its parameters, and for plain damage after a save.

    `do` runs an operation on the zone that is shown.
    """

    def __init__(self, live: LiveCampaign, focus: Focus, do: Callable[..., None]) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._do = do
        self._harm: Harm | None = None
        self._action: str | None = None  # that the editors are for
        self.editors: dict[str, FieldEditor] = {}
        self._labels: dict[str, Label] = {}
        self.kind = Choice()
        self.kind.setAccessibleName("Harm")
        for key, words in _kinds_of(live.campaign.game.system).items():
            self.kind.addItem(words, key)
        self.damage = LineEntry("Damage", placeholder="2d6")
        self.damage.setFixedWidth(90)
        self.damage.setToolTip(tip(native_keys("As for Shift+D. With a + it heals.")))
        self.half = tick("Half")
        self.half.setToolTip(tip("A success takes half of the damage, and not none"))
        self.half.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnMinimumWidth(0, LABEL_WIDTH)
        for place in (1, 3):
            self._grid.setColumnStretch(place, 1)
        first = row(side_label("Harm"), growing(self.kind), self.damage, self.half)
        self.setLayout(column(first, self._grid, spacing=4))

        self.kind.activated.connect(self._choose)
        self.damage.committed.connect(lambda text: do(tripwires.change_harm, damage=text))
        self.half.clicked.connect(lambda on: do(tripwires.change_harm, half=on))
        self._hand_back_keys(self.damage)

    def commit(self) -> None:
        self.damage.commit()
        for editor in self.editors.values():
            editor.commit()

    def display(self, zone: Zone, harm: Harm | None) -> None:
        campaign = self._live.campaign
        system = campaign.game.system
        self._harm = harm
        action = harm.action if harm and harm.action in system.actions else ""
        self.kind.setCurrentIndex(self.kind.findData(action if harm else _NONE))
        is_plain = harm is not None and not (action and action == system.trap)
        self.damage.setVisible(is_plain)
        self.damage.display(harm.damage if harm else "")
        self.half.setVisible(is_plain and bool(action))
        self.half.setChecked(bool(harm and harm.half))
        if action != self._action:
            self._make_editors(action)
        if harm and action:
            anybody = campaign.sheet_of(Character(zone.id, "", "monster", "enemy"))
            values = Attempt(action, anybody, params=harm.params).scope.params
            for key, editor in self.editors.items():
                editor.display(values)
                for widget in (editor.widget, self._labels[key]):
                    widget.setEnabled(applies(editor.field.show, values))

    def _make_editors(self, action: str) -> None:
        system = self._live.campaign.game.system
        empty(self._grid)
        for editor in self.editors.values():
            editor.deleteLater()
        self._action = action
        params = system.actions[action].params if action else {}
        asked = {key: each for key, each in params.items() if not (each.quiet or each.of)}
        self.editors = {key: FieldEditor(key, each, system, self) for key, each in asked.items()}
        self._labels = {key: Label(each.label, "muted") for key, each in asked.items()}
        earlier: QWidget = self.half
        for place, (key, editor) in enumerate(self.editors.items()):
            down, across = divmod(place, 2)
            self._labels[key].setMinimumWidth(self._labels[key].sizeHint().width())
            self._grid.addWidget(self._labels[key], down, 2 * across)
            self._grid.addWidget(growing(editor.widget), down, 2 * across + 1)
            QWidget.setTabOrder(earlier, editor.widget)
            earlier = editor.widget
            editor.typed.connect(lambda key, text: self._do(tripwires.type_param, key, text))
            if isinstance(editor.widget, LineEntry):
                self._hand_back_keys(editor.widget)

    def _hand_back_keys(self, entry: LineEntry) -> None:
        entry.returnPressed.connect(self._focus.map_wanted)
        entry.escaped.connect(self._focus.map_wanted)

    def _choose(self) -> None:
        action = self.kind.currentData()
        if action == _NONE:
            self._do(tripwires.change_tripwire, harm=None)
        elif not (self._harm and self._harm.action == action):
            usual = usual_harm(self._live.campaign.game.system, plain=True)
            damage = (self._harm and self._harm.damage) or usual.damage
            self._do(tripwires.change_harm, action=action, damage=damage)


def side_label(text: str) -> Label:
    """Return a label for the form's left column."""
    label = Label(text, "muted")
    label.setFixedWidth(LABEL_WIDTH)
    return label


def _kinds_of(system: System) -> dict[str, str]:
    """Return the words for each kind of harm, by its action."""
    kinds = {
        key: each.label if key == system.trap else f"{each.label}, damage"
        for key, each in trap_actions(system).items()
    }
    return {_NONE: "None", **kinds, "": "Plain damage"}
