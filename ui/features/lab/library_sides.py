"""How many of each of the library's characters fight on each side in the lab."""

from functools import partial
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from ui.controls.library_finder import LibraryFinder
from ui.kit.forms import spin
from ui.kit.widgets import Label, column, growing
from vtt.campaign.campaign import Campaign
from vtt.lab.match import MOST_FIGHTERS
from vtt.queries.characters import library
from vtt.records.characters import Character

_MOST_ROWS = 30  # of those who are on neither side; the others are found by typing


class LibrarySides(QWidget):
    """A row for each of the library's living, with two numbers. A large library gets a Find box."""

    enemies_changed = Signal()

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self._campaign = campaign
        self._everyone = library(campaign)
        heroes = (each for each in self._everyone if each.role == "hero" and each.side == "party")
        # By character id, how many fight.
        self.party = {each.id: 1 for each in heroes if self._lives(each)}
        self.enemies: dict[int, int] = {}
        self.finder = LibraryFinder(campaign, "Find a fighter")
        self._rows = QWidget()
        self._more = Label(role="muted", wrap=True)
        self._column = column(self.finder, self._rows, self._more)
        self.setLayout(self._column)
        self.finder.setVisible(len(self._everyone) > _MOST_ROWS)
        self.finder.textChanged.connect(self._list)
        self._list()

    def chosen(self, counts: dict[int, int]) -> dict[int, int]:
        """Return one side's numbers in the library's order, without the noughts."""
        return {each.id: counts[each.id] for each in self._everyone if counts.get(each.id)}

    @property
    def enemy_names(self) -> list[str]:
        return [each.name for each in self._everyone for _ in range(self.enemies.get(each.id, 0))]

    def _lives(self, character: Character) -> bool:
        return not self._campaign.sheet_of(character).out

    def _list(self) -> None:
        """List the first that are found, and after them all others who fight."""
        found = self.finder.found(self._everyone)
        first = list(islice(filter(self._lives, found), _MOST_ROWS))
        fighting = {*self.chosen(self.party), *self.chosen(self.enemies)}
        fighting -= {each.id for each in first}
        rows = QWidget()
        grid = QGridLayout(rows)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.addWidget(Label("Party", "muted"), 0, 1)
        grid.addWidget(Label("Enemy", "muted"), 0, 2)
        listed = [*first, *(each for each in self._everyone if each.id in fighting)]
        for down, character in enumerate(listed, 1):
            grid.addWidget(growing(Label(character.name)), down, 0)
            grid.addWidget(self._box(character, "party", self.party), down, 1)
            grid.addWidget(self._box(character, "enemy", self.enemies), down, 2)
        self._column.replaceWidget(self._rows, rows)
        self._rows.hide()
        self._rows.deleteLater()
        self._rows = rows
        more = len(found) - _MOST_ROWS
        self._more.say(f"{more:,} more. Type to find them." if more > 0 else self.finder.problem)

    def _box(self, character: Character, side: str, counts: dict[int, int]) -> QSpinBox:
        box = spin(f"{character.name}, {side}", 0, MOST_FIGHTERS, counts.get(character.id, 0))
        box.valueChanged.connect(partial(self._count, counts, character.id))
        return box

    def _count(self, counts: dict[int, int], character_id: int, number: int) -> None:
        counts[character_id] = number
        if counts is self.enemies:
            self.enemies_changed.emit()
