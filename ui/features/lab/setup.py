"""Who fights in the lab, how, and by which house rules. None of it goes into the campaign."""

from collections import Counter
from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from rules.dice.values import show_value
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.sheets.fields import read_field
from ui.controls.field_editors import FieldForm
from ui.features.lab.library_sides import LibrarySides
from ui.features.lab.play_form import PlayForm
from ui.features.lab.roster import Roster
from ui.kit.forms import combo, form_of, spin
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, column, framed, growing, row, scrolled
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.lab.match import MOST_FIGHTERS, MOST_RUNS, Match
from vtt.queries.lineup import (
    candidates,
    left_out_in_words,
    library_match,
    on_paper_in_words,
    opened_doors_in_words,
    scene_match,
    walled_off_in_words,
)
from vtt.text.names import group_name, unnumbered


class LabSetup(QWidget):
    """The lab's settings: the two sides, their tactics, house rules, and the number of fights."""

    told = Signal(str)

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._campaign = live.campaign
        self._focus = focus
        campaign = live.campaign
        self._rules = dict(campaign.settings.house_rules)
        self.source = Picker({"scene": "This scene", "library": "The library"})
        self._on_scene = Label(role="muted", wrap=True)
        self.roster = Roster()
        self.sides = LibrarySides(campaign)
        self.apart = spin("Cells apart", 1, 200, 6)
        self._library = scrolled(column(self.sides, form_of(self.apart), None))
        self.party_play = PlayForm("Party")
        self.enemy_play = PlayForm("Enemy")
        system = campaign.game.system
        self.rules = FieldForm(system.house_rules, system)
        tabs = QTabWidget()
        tabs.setDocumentMode(True)
        tabs.tabBar().setAccessibleName("The lab’s settings")
        who = row(self.source, None), self._on_scene, self.roster, self._library
        tabs.addTab(framed(column(*who, margins=(0, 6))), "Sides")
        plays = column(self.party_play, self.enemy_play, None, spacing=14, margins=(0, 6))
        tabs.addTab(framed(plays), "Tactics")
        if system.house_rules:
            tabs.addTab(scrolled(column(self.rules, None, margins=(0, 6))), "House rules")
        self.kind = growing(combo("The kind of enemy whose number varies", {}))
        self.enemies = spin("How many of that kind", 0, MOST_FIGHTERS, 0)
        self.enemies.setSpecialValueText("as above")
        self.runs = spin("Fights", 10, MOST_RUNS, 1000)
        self.seed = spin("Seed", 0, 10**6, 0)
        how_many = "How many", row(self.kind, self.enemies)
        self.setLayout(column(tabs, form_of(how_many, self.runs, self.seed)))
        self.rules.typed.connect(self._change_rule)
        # Finding who could reach whom is not to be done at each step of a game behind the lab.
        self._outdated = QTimer(self, interval=300, singleShot=True)
        self._outdated.timeout.connect(self._read_scene)
        live.changed.connect(self._read_scene_soon)
        focus.scene_changed.connect(self._read_scene)
        self.source.changed.connect(self._show_sides)
        self.roster.changed.connect(self._show_sides)
        self.sides.enemies_changed.connect(self._show_kinds)
        self.kind.activated.connect(lambda: self.enemies.setValue(0))
        self._show_rules()
        self._read_scene()
        on_scene = {each.side for each in self.roster.everyone}
        self.source.pick("scene" if len(on_scene) > 1 else "library")

    def match(self) -> Match:
        """Return the match that the settings describe, or refuse if a side is empty."""
        self.rules.commit()
        if self._outdated.isActive():
            self._read_scene()
        self._show_kinds()
        if self.source.value == "scene":
            match = self._scene_match()
        else:
            party = self.sides.chosen(self.sides.party)
            enemies = self.sides.chosen(self.sides.enemies)
            match = library_match(self._campaign, party, enemies, self.apart.value())
        if wanted := self.enemies.value():
            match = match.with_enemies(wanted, self.kind.currentData())
        return replace(
            match,
            house_rules=dict(self._rules),
            party_play=self.party_play.play,
            enemy_play=self.enemy_play.play,
        )

    def remarks(self, match: Match) -> str:
        """Return who of the settings' match is left out, walled off or on paper, and its doors."""
        on_paper = on_paper_in_words(match)
        if self.source.value != "scene":
            return on_paper
        left_out = left_out_in_words(self.roster.everyone, self.roster.joining)
        doors = opened_doors_in_words(self._campaign, match)
        return " ".join(filter(None, [on_paper, left_out, doors, walled_off_in_words(match)]))

    def changes(self) -> list[str]:
        """Return, in words, each way of playing and each house rule that is not the usual one."""
        return [*self.party_play.changes(), *self.enemy_play.changes(), *self._changed_rules()]

    def _changed_rules(self) -> list[str]:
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
        return scene_match(self._campaign, self._focus.scene_id, self.roster.joining)

    def _read_scene_soon(self) -> None:
        self._outdated.start()

    def _read_scene(self) -> None:
        self._outdated.stop()
        scene = self._focus.scene
        self.roster.display(candidates(self._campaign, scene.id) if scene else [])
        self._show_sides()

    def _show_sides(self) -> None:
        on_scene = self.source.value == "scene"
        self._library.setHidden(on_scene)
        self.roster.setVisible(on_scene)
        joining = self.roster.joining
        sides = {each.side for each in self.roster.everyone if each.character_id in joining}
        lack = "A fight needs someone of the party, and an enemy." if len(sides) < 2 else ""
        self._on_scene.say(lack if on_scene else "")
        self._show_kinds()

    def _show_kinds(self) -> None:
        """Offer the kinds of the enemies as they are set, the most numerous first."""
        kinds = [kind for kind, _ in Counter(map(unnumbered, self._enemy_names())).most_common()]
        picked = self.kind.currentData()
        self.kind.clear()
        for kind in kinds:
            self.kind.addItem(group_name([kind]), kind)
        if picked in kinds:
            self.kind.setCurrentIndex(kinds.index(picked))
        else:
            self.enemies.setValue(0)

    def _enemy_names(self) -> list[str]:
        if self.source.value == "scene":
            joining = self.roster.joining
            enemies = (each for each in self.roster.everyone if each.side == "enemy")
            return [each.name for each in enemies if each.character_id in joining]
        return self.sides.enemy_names

    def _change_rule(self, key: str, text: str) -> None:
        try:
            self._rules[key] = read_field(self._campaign.game.system.house_rules[key], text)
        except Refusal as refusal:
            self.told.emit(str(refusal))
        self._show_rules()

    def _show_rules(self) -> None:
        self.rules.display(make_game(self._campaign.game.system, dict(self._rules)).rules)
