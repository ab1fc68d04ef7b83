"""Before a fight: who is in it, and any initiative totals that the players call out."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from rules.combat.order_kinds import order_kind
from rules.numbers import Number
from rules.sheets.sheet import Sheet
from ui.features.initiative.chance import ChanceLine
from ui.kit.widgets import (
    Label,
    LineEntry,
    column,
    empty,
    framed,
    growing,
    no_mnemonic,
    row,
    scrolled,
)
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.characters import may_fight
from vtt.records.characters import Character
from vtt.secrecy.visibility import tokens_in_view


class StartFightForm(QWidget):
    """A row for each creature on the scene, with a tick and a field for its initiative."""

    confirmed = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self.rows: dict[int, tuple[QCheckBox, LineEntry]] = {}
        self._made_from: object = None
        self._sheets: dict[int, Sheet] = {}
        self._shown: dict[int, tuple[str, bool]] = {}
        self._chosen_by_hand: dict[int, bool] = {}
        self._system = live.campaign.game.system
        self._kind = order_kind(self._system.turns)
        self._numbered = self._system.turns.numbered or self._kind.is_dealt
        self._hint = Label(role="muted", wrap=True)
        self._rows = column(spacing=4)
        self.chance = ChanceLine(live, focus)  # below the rows, which must not move as it appears
        self.setLayout(column(self._hint, scrolled(column(self._rows, None)), self.chance))

    def refresh(self) -> None:
        if self.isVisible():
            self._fill()
            self._show_chance()

    def _show_chance(self) -> None:
        self.chance.follow(self._ticked())

    def _ticked(self) -> list[int]:
        """Return the ids of those who are to fight. A typed total is as good as a tick."""
        rows = self.rows.items()
        return [key for key, (tick, entry) in rows if tick.isChecked() or entry.text().strip()]

    def _fill(self) -> None:
        """Bring the rows up to date with the scene. What was typed or ticked stays."""
        self._follow_characters()
        likely = self._likely_fighters()
        for key, (tick, entry) in self.rows.items():
            name = self._sheets[key].name
            ticked = self._chosen_by_hand.get(key, key in likely)
            if self._shown.get(key) != (name, ticked):
                self._shown[key] = name, ticked
                tick.setText(no_mnemonic(name))
                tick.setChecked(ticked)
                entry.setAccessibleName(f"{name}’s initiative")
        if not self._sheets:
            hint = "Drag characters from the Library onto the map, then start a fight."
        elif self._kind.is_dealt:
            hint = "Type any cards that were drawn at the table. The rest are dealt."
        elif self._numbered and self._kind.is_by_sides:
            hint = "Type one total for a side, beside any of its members. The rest are rolled."
        elif self._numbered:
            hint = "Type the totals that are called out. The rest follow from the rules."
        else:
            hint = "Tick who is in it. The rules give the order."
        self._hint.setText(hint)

    def _follow_characters(self) -> None:
        """Keep a row for each creature on the scene and each hero of its site, heroes first."""
        campaign = self._live.campaign
        character_ids = [token.character_id for token in self._focus.tokens]
        for hero in campaign.find(Character, role="hero", side="party"):
            if hero.id not in character_ids and campaign.locate(hero.id, self._focus.scene_id):
                character_ids.append(hero.id)
        made_from = character_ids, campaign.find(Character), campaign.game
        if made_from == self._made_from:  # most changes are moves, of up to hundreds of tokens
            return
        self._made_from = made_from
        heroes_first = sorted(character_ids, key=lambda each: not campaign.sheet(each).who.hero)
        sheets = {key: campaign.sheet(key) for key in heroes_first}
        self._sheets = {key: sheet for key, sheet in sheets.items() if not sheet.prop}
        self._keep_rows(self._sheets)

    def _likely_fighters(self) -> set[int]:
        """Return the ids of those to tick until the GM says otherwise."""
        tokens = self._focus.tokens
        scene = self._focus.scene
        lurking = {token.character_id for token in tokens if token.hidden}
        standing = {
            key
            for key, sheet in self._sheets.items()
            if may_fight(sheet) and (sheet.who.hero or key not in lurking)
        }
        heroes = {key for key in standing if self._sheets[key].who.hero}
        # Rooms that are still covered are not in this fight, unless the GM uses no fog at all.
        shown = tokens_in_view(self._live.campaign, tokens[0].scene_id) if tokens else frozenset()
        in_view = {token.character_id for token in tokens if token.id in shown}
        others_in_view = in_view & (standing - heroes)
        has_sight = scene is not None and scene.sight and heroes
        likely = heroes | others_in_view if others_in_view or has_sight else standing
        if len(self._focus.selected) <= 1:
            return likely
        # Whom the GM selected, and if they are of one side, the other as guessed.
        chosen = set(self._focus.selected_characters)
        sides = {key in heroes for key in chosen}
        return chosen | {key for key in likely if (key in heroes) not in sides}

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def totals(self) -> dict[int, Number | None]:
        """Return those who are to fight, each with its typed total or None to roll for it."""
        self._fill()
        return {key: self._typed_in(self.rows[key][1]) for key in self._ticked()}

    def _typed_in(self, entry: LineEntry) -> Number | None:
        text = entry.text().strip()
        return self._kind.read_score(self._system, text, entry.accessibleName()) if text else None

    def clear(self) -> None:
        empty(self._rows)
        self.rows = {}
        self._chosen_by_hand = {}
        self._shown = {}
        self._made_from = None

    def _keep_rows(self, keys: Collection[int]) -> None:
        for key in self.rows.keys() - keys:
            if frame := self.rows[key][0].parentWidget():
                frame.hide()
                frame.deleteLater()
            self._shown.pop(key, None)
        self.rows = {key: self.rows.get(key) or self._add_row(key) for key in keys}

    def _add_row(self, key: int) -> tuple[QCheckBox, LineEntry]:
        tick = QCheckBox()
        entry = LineEntry("Initiative", placeholder="deal" if self._kind.is_dealt else "roll")
        tick.clicked.connect(lambda on: self._chosen_by_hand.update({key: on}))
        tick.clicked.connect(self._show_chance)
        entry.textEdited.connect(self._show_chance)
        tick.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Tab goes from total to total
        entry.setFixedWidth(80 if self._kind.is_dealt else 50)
        entry.returnPressed.connect(self.confirmed)
        self._rows.addWidget(framed(row(growing(tick), entry, margins=(8, 3)), "card"))
        entry.setVisible(self._numbered)
        return tick, entry
