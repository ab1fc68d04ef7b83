"""Who fights in the lab, and by which house rules. None of it goes into the campaign."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSpinBox, QTabWidget, QWidget

from rules.dice.values import show_value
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
    """The lab's settings: the two sides, house rules, and how many fights to play."""

    told = Signal(str)

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._campaign = live.campaign
        self._focus = focus
        campaign = live.campaign
        self._rules = dict(campaign.settings.house_rules)
        self.source = Picker({"scene": "This scene", "library": "The library"})
        self._on_scene = Label(role="muted", wrap=True)
        self.counts: dict[int, tuple[QSpinBox, QSpinBox]] = {}  # in the party, and as enemies
        sides = self._library_grid()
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
        for signal in (self.source.changed, live.changed, focus.scene_changed):
            signal.connect(self._show_source)
        self._show_rules()
        self.source.pick("scene" if self._sides_on_scene() else "library")

    def _library_grid(self) -> QGridLayout:
        """Make a row for each of the library's living, with how many of it are on each side."""
        campaign = self._campaign
        grid = QGridLayout()
        grid.addWidget(Label("Party", "muted"), 0, 1)
        grid.addWidget(Label("Enemy", "muted"), 0, 2)
        living = (each for each in library(campaign) if not campaign.sheet(each.id).out)
        for down, character in enumerate(living, 1):
            in_party = character.role == "hero" and character.side == "party"
            party = spin(f"{character.name}, party", 0, MOST_FIGHTERS, 1 if in_party else 0)
            enemy = spin(f"{character.name}, enemy", 0, MOST_FIGHTERS, 0)
            grid.addWidget(growing(Label(character.name)), down, 0)
            grid.addWidget(party, down, 1)
            grid.addWidget(enemy, down, 2)
            self.counts[character.id] = party, enemy
        grid.setColumnStretch(0, 1)
        return grid

    def match(self) -> Match:
        """Return the match that the settings describe, or refuse if a side is empty."""
        self.rules.commit()
        if self.source.value == "scene":
            match = self._scene_match()
        else:
            party = {key: box.value() for key, (box, _) in self.counts.items()}
            enemies = {key: box.value() for key, (_, box) in self.counts.items()}
            match = library_match(self._campaign, party, enemies, self.apart.value())
        match = replace(match, house_rules=dict(self._rules))
        return match.with_enemies(self.enemies.value() or len(match.enemies))

    def changed_rules(self) -> list[str]:
        """Return, in words, each house rule that differs from the campaign's."""
        ours = make_game(self._campaign.game.system, self._rules).rules
        theirs = self._campaign.game.rules
        changed = []
        for key, spec in ours.specs.items():
            value = ours.value(key)
            if value is not None and value != theirs.value(key):
                changed.append(f"{spec.label.lower()} {show_value(value)}")
        return changed

    def _scene_match(self) -> Match:
        if self._focus.scene_id is None:
            raise Refusal("There is no scene to fight on. Take two sides from the library.")
        return scene_match(self._campaign, self._focus.scene_id)

    def _sides_on_scene(self) -> str:
        """Return who would fight on this scene in words, or nothing if a side is empty."""
        try:
            match = self._scene_match()
        except Refusal:
            return ""
        return " against ".join(map(list_fighters, (match.party, match.enemies)))

    def _show_source(self) -> None:
        on_scene = self.source.value == "scene"
        self._library.setHidden(on_scene)
        nobody = "This scene needs someone of the party on it, and an enemy."
        self._on_scene.say((self._sides_on_scene() or nobody) if on_scene else "")

    def _change_rule(self, key: str, text: str) -> None:
        try:
            self._rules[key] = read_field(self._campaign.game.system.house_rules[key], text)
        except Refusal as refusal:
            self.told.emit(str(refusal))
        self._show_rules()

    def _show_rules(self) -> None:
        self.rules.display(make_game(self._campaign.game.system, dict(self._rules)).rules)


def list_fighters(fighters: Iterable[Fighter]) -> str:
    """Return fighters in words, such as "Mara and 3 Ghouls"."""
    counts = Counter(unnumbered(each.name) for each in fighters).items()
    kinds = [f"{count} {group_name([name])}" if count > 1 else name for name, count in counts]
    return listed(kinds)
