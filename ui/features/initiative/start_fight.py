"""Before a fight: who is in it, and any initiative totals that the players call out."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from rules.combat.order_kinds import order_kind
from rules.numbers import Number
from ui.features.initiative.chance import ChanceLine
from ui.features.initiative.fighter_list import FighterList, initiative_of
from ui.kit.widgets import Label, column
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.characters import may_fight
from vtt.records.characters import Character
from vtt.secrecy.visibility import tokens_in_view


class _Candidate(NamedTuple):
    """One version of a character, and whether that may fight."""

    character: Character
    may_fight: bool


class StartFightForm(QWidget):
    """A row for each creature on the scene, with a tick and a field for its initiative."""

    confirmed = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._made_from: object = None
        self._game = live.campaign.game
        self._candidates: dict[int, _Candidate] = {}  # only those who are listed
        self._names: dict[int, str] = {}
        self._heroes: set[int] = set()
        self._able: set[int] = set()
        self._system = live.campaign.game.system
        self._kind = order_kind(self._system.turns)
        self._numbered = self._system.turns.numbered or self._kind.is_dealt
        self._hint = Label(role="muted", wrap=True)
        self.fighters = FighterList(self._kind.is_dealt, self._numbered)
        self.fighters.edited.connect(self._show_chance)
        self.fighters.confirmed.connect(self.confirmed)
        self.chance = ChanceLine(live, focus)  # below the rows, which must not move as it appears
        self.setLayout(column(self._hint, self.fighters, self.chance))

    def refresh(self) -> None:
        if self.isVisible():
            self._fill()
            self._show_chance()

    def _show_chance(self) -> None:
        self.chance.follow(list(self.fighters.chosen))

    def _fill(self) -> None:
        """Bring the rows up to date with the scene. What was typed or ticked stays."""
        self._follow_characters()
        self.fighters.list_fighters(self._names, self._likely_fighters())
        if not self._names:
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
        """Take in each creature on the scene and each hero of its site, heroes first."""
        campaign = self._live.campaign
        character_ids = [token.character_id for token in self._focus.tokens]
        for hero in campaign.find(Character, role="hero", side="party"):
            if hero.id not in character_ids and campaign.locate(hero.id, self._focus.scene_id):
                character_ids.append(hero.id)
        made_from = character_ids, campaign.find(Character), campaign.game
        if made_from == self._made_from:  # most changes are moves, of up to hundreds of tokens
            return
        self._made_from = made_from
        known = self._candidates if campaign.game is self._game else {}
        self._game = campaign.game
        present = [campaign.get(Character, each) for each in character_ids]
        creatures = [each for each in present if not each.thing]
        creatures.sort(key=lambda each: each.role != "hero")
        self._candidates = {
            each.id: self._candidate(each, known.get(each.id)) for each in creatures
        }
        self._names = {each.id: each.name for each in creatures}
        self._heroes = {each.id for each in creatures if each.role == "hero"}
        self._able = {key for key, each in self._candidates.items() if each.may_fight}

    def _candidate(self, character: Character, known: _Candidate | None) -> _Candidate:
        if known and known.character is character:
            return known
        return _Candidate(character, may_fight(self._live.campaign.sheet(character.id)))

    def _likely_fighters(self) -> set[int]:
        """Return the ids of those to tick until the GM says otherwise."""
        tokens = self._focus.tokens
        scene = self._focus.scene
        lurking = {token.character_id for token in tokens if token.hidden}
        standing = self._able - (lurking - self._heroes)
        heroes = standing & self._heroes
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
        return {key: self._score(key, text) for key, text in self.fighters.chosen.items()}

    def _score(self, character_id: int, text: str) -> Number | None:
        what = initiative_of(self._names[character_id])
        return self._kind.read_score(self._system, text, what) if text else None

    def clear(self) -> None:
        self.fighters.clear()
