"""The window that shows who has what, and hands coins and gear over."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rules.actions.cup import Cup
from rules.dice.values import show_value
from rules.sheets.gear import count_of, gear_of
from rules.sheets.sheet import Sheet
from ui.controls.dice_prompt import DicePrompt
from ui.kit.forms import combo
from ui.kit.widgets import Label, LineEntry, button, column, growing, row, styled, tip
from ui.state.focus import Focus
from ui.state.gifts import GiftDrops
from ui.state.live_campaign import LiveCampaign
from vtt.operations.treasure import belongings, hand_over_typed
from vtt.queries.party import living_heroes, party_heroes
from vtt.text.key_names import native_keys
from vtt.text.treasure import Find

# What From and To can be, besides a character's id.
_NOBODY = "nobody"
_PARTY = "party"


class TreasureDialog(QDialog):
    """The purses and gear of the heroes and of others here, over a line that moves them."""

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QWidget) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._listed: list[int] = []
        coins = live.campaign.game.system.coins
        self.setWindowTitle("Coins and gear" if coins else "Gear")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 400)
        self.grid = QTableWidget(0, len(coins) + 1)
        self.grid.setAccessibleName("Who has what")
        self.grid.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.grid.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.grid.setHorizontalHeaderLabels([*(each.words[0] for each in coins.values()), "Gear"])
        for header in (self.grid.horizontalHeader(), self.grid.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.grid.horizontalHeader().setMinimumSectionSize(48)
        self.grid.horizontalHeader().setSectionResizeMode(
            len(coins), QHeaderView.ResizeMode.Stretch
        )
        for part in (self.grid.viewport(), self.grid.verticalHeader().viewport()):
            GiftDrops(live, part, self._character_at)

        usual = next((each for each in coins.values() if not each.rare), None)
        money = f"120 {usual.words[0]}, " if usual else ""
        self.what = LineEntry("What", "roll", f"{money}1d4 torches, a rope; or all")
        self.source = combo("From", {})
        self.goal = combo("To", {})
        self.go_button = button("Give", self._hand_over, "primary", native_keys("Enter"))
        self.prompt = DicePrompt(live)
        self.finished.connect(self.prompt.cancel)
        self.outcome = Label(role="accent", wrap=True)
        self.outcome.hide()
        ends = row(
            Label("From", "muted"),
            growing(self.source),
            Label("To", "muted"),
            growing(self.goal),
            self.go_button,
        )
        self.setLayout(
            column(self.grid, self.what, ends, self.prompt, self.outcome, margins=(12, 12))
        )
        self.what.returnPressed.connect(self._hand_over)
        for box in (self.source, self.goal):
            box.currentIndexChanged.connect(self._name_button)
            box.activated.connect(lambda: self.what.setFocus())
        live.characters_changed.connect(self._refresh)
        live.refused.connect(lambda text: styled(self.outcome, "problem").say(text))
        focus.scene_changed.connect(self._refresh)
        focus.selection_changed.connect(self._follow_selection)
        self._follow_selection()
        self.what.setFocus()

    def _follow_selection(self) -> None:
        """Give to the one hero who is selected, or take from the one other who has anything."""
        self._refresh()
        campaign = self._live.campaign
        source: int | str = _NOBODY
        goal: int | str = _PARTY
        match self._focus.selected_characters:
            case [hero] if hero in party_heroes(campaign):
                goal = hero
            case [other] if belongings(campaign.sheet(other)):
                source = other
        self.source.setCurrentIndex(self.source.findData(source))
        self.goal.setCurrentIndex(self.goal.findData(goal))

    def _refresh(self) -> None:
        campaign = self._live.campaign
        here = (token.character_id for token in self._focus.tokens)
        holders = (each for each in here if belongings(campaign.sheet(each)))
        chosen = self._focus.selected_characters
        self._listed = list(dict.fromkeys([*party_heroes(campaign), *holders, *chosen]))
        sheets = [campaign.sheet(each) for each in self._listed]
        self.grid.setRowCount(len(sheets))
        self.grid.setVerticalHeaderLabels([each.name[:24] for each in sheets])
        for down, sheet in enumerate(sheets):
            self._show_row(down, sheet)
        names: dict[int | str, str] = {each.who.id: each.name for each in sheets}
        _refill(self.source, {_NOBODY: "Nobody: it is found", _PARTY: "The party, evenly", **names})
        _refill(self.goal, {_PARTY: "The party, evenly", _NOBODY: "Nobody: it is spent", **names})
        self._name_button()

    def _show_row(self, down: int, sheet: Sheet) -> None:
        coins = sheet.game.system.coins
        for across, key in enumerate(coins):
            count = sheet.value(key)
            cell = QTableWidgetItem(show_value(count) if count else "")
            cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            self.grid.setItem(down, across, cell)
        things = [str(Find(item.name, count_of(item))) for item in gear_of(sheet)]
        cell = QTableWidgetItem(", ".join(things))
        cell.setToolTip(tip("\n".join(things)))
        self.grid.setItem(down, len(coins), cell)

    def _character_at(self, position: QPoint) -> int | None:
        down = self.grid.rowAt(position.y())
        return self._listed[down] if down >= 0 else None

    def _name_button(self) -> None:
        if self.goal.currentData() == _NOBODY:
            self.go_button.setText("Take")
        else:
            self.go_button.setText("Split" if self.goal.currentData() == _PARTY else "Give")

    def _chosen(self, box: QComboBox) -> list[int]:
        chosen = box.currentData()
        if chosen == _PARTY:
            return living_heroes(self._live.campaign)
        return [] if chosen == _NOBODY else [chosen]

    def _hand_over(self) -> None:
        givers, takers = self._chosen(self.source), self._chosen(self.goal)
        text = self.what.text()
        if _PARTY in (self.source.currentData(), self.goal.currentData()) and not living_heroes(
            self._live.campaign
        ):
            self._live.refused.emit("The party has no living hero.")
            return

        def job(cup: Cup) -> None:
            done = hand_over_typed(self._live.campaign, givers, takers, text, cup)
            styled(self.outcome, "accent").say(done)
            self.what.clear()
            self.what.setFocus()

        self.prompt.run(job)


def _refill(box: QComboBox, labels: dict[int | str, str]) -> None:
    """Replace a drop-down list's entries, and keep its choice if that is still among them."""
    listed = [(box.itemData(place), box.itemText(place)) for place in range(box.count())]
    if listed == list(labels.items()):
        return  # it may be open, while a player changes a sheet
    chosen = box.currentData()
    box.clear()
    for value, label in labels.items():
        box.addItem(label, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))
