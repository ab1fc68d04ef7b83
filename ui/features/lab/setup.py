"""Who fights in the lab, and by which house rules. None of it goes into the campaign."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSpinBox, QTabWidget, QWidget

from rules.dice.evaluate import show_value
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.numbers import listed
from rules.sheets.fields import read_field
from ui.controls.field_editors import FieldForm
from ui.kit.forms import form_of, spin
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, column, framed, growing, row, scrolled
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.lab.match import MOST_FIGHTERS, MOST_RUNS, Fighter, Match
from vtt.queries.characters import library
from vtt.queries.lineup import library_match, scene_match
from vtt.text.names import group_name, unnumbered


class LabSetup(QWidget):
    told = Signal(str)

    def __init__(self, table: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._campaign = table.campaign
        self._focus = focus
        campaign = table.campaign
        self._rules = dict(campaign.settings.house_rules)
        self.source = Picker({"scene": "This scene", "library": "The library"})
        self._on_scene = Label(role="muted", wrap=True)
        sides = QGridLayout()
        self.counts: dict[int, tuple[QSpinBox, ...]] = {}
        for place, title in enumerate(("Party", "Enemy"), 1):
            sides.addWidget(Label(title, "muted"), 0, place)
        able = (each for each in library(campaign) if not campaign.sheet(each.id).out)
        for down, each in enumerate(able, 1):
            starts = {"party": int(each.role == "hero" and each.side == "party"), "enemy": 0}
            boxes = tuple(spin(f"{each.name}, {s}", 0, MOST_FIGHTERS, n) for s, n in starts.items())
            for place, widget in enumerate((growing(Label(each.name)), *boxes)):
                sides.addWidget(widget, down, place)
            self.counts[each.id] = boxes
        sides.setColumnStretch(0, 1)
        self.apart = spin("Cells apart", 1, 200, 6)
        self._library = framed(column(sides, form_of(self.apart)))
        system = campaign.game.system
        self.rules = FieldForm(system.house_rules, system)
        tabs = QTabWidget()
        tabs.setDocumentMode(True)
        tabs.tabBar().setAccessibleName("The lab’s settings")
        who = column(row(self.source, None), self._on_scene, self._library, None, margins=(0, 6))
        tabs.addTab(scrolled(who), "Sides")
        if system.house_rules:
            tabs.addTab(scrolled(column(self.rules, None, margins=(0, 6))), "House rules")
        self.enemies = spin("Enemies", 0, MOST_FIGHTERS, 0)
        self.enemies.setSpecialValueText("as above")
        self.runs = spin("Fights", 10, MOST_RUNS, 1000)
        self.seed = spin("Seed", 0, 10**6, 0)
        self.setLayout(column(tabs, form_of(self.enemies, self.runs, self.seed)))
        self.rules.typed.connect(self._change_rule)
        for signal in (self.source.changed, table.changed, focus.scene_changed):
            signal.connect(self._show_source)
        self._show_rules()
        self.source.pick("scene" if self._cast_of_scene() else "library")

    def match(self) -> Match:
        self.rules.commit()
        if self.source.value == "scene":
            match = scene_match(self._campaign, self._focus.scene_id or 0)
        else:
            party, enemies = (
                {k: b[side].value() for k, b in self.counts.items()} for side in (0, 1)
            )
            match = library_match(self._campaign, party, enemies, self.apart.value())
        match = replace(match, house_rules=dict(self._rules))
        return match.with_enemies(self.enemies.value() or len(match.enemies))

    def changed_rules(self) -> list[str]:
        ours = make_game(self._campaign.game.system, self._rules).rules
        theirs = self._campaign.game.rules
        return [
            f"{spec.label.lower()} {show_value(value)}"
            for key, spec in ours.specs.items()
            if (value := ours.value(key)) is not None and value != theirs.value(key)
        ]

    def _cast_of_scene(self) -> str:
        try:
            match = scene_match(self._campaign, self._focus.scene_id or 0)
        except Refusal:
            return ""
        return " against ".join(map(roll_call, (match.party, match.enemies)))

    def _show_source(self) -> None:
        on_scene = self.source.value == "scene"
        self._library.setHidden(on_scene)
        nobody = "This scene needs someone of the party on it, and an enemy."
        self._on_scene.say((self._cast_of_scene() or nobody) if on_scene else "")

    def _change_rule(self, key: str, text: str) -> None:
        try:
            self._rules[key] = read_field(self._campaign.game.system.house_rules[key], text)
        except Refusal as refusal:
            self.told.emit(str(refusal))
        self._show_rules()

    def _show_rules(self) -> None:
        self.rules.display(make_game(self._campaign.game.system, dict(self._rules)).rules)


def roll_call(fighters: Iterable[Fighter]) -> str:
    counts = Counter(unnumbered(each.name) for each in fighters)
    return listed([name if n == 1 else f"{n} {group_name([name])}" for name, n in counts.items()])
