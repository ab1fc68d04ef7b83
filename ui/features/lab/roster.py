"""Who on a scene fights in the lab, and from which round."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHeaderView, QSpinBox, QTreeWidget, QTreeWidgetItem

from ui.kit import theme
from ui.kit.forms import spin
from ui.kit.widgets import tip
from vtt.lab.arena import MOST_ROUNDS
from vtt.queries.lineup import Candidate, usual_joining
from vtt.text.names import by_kind_and_number

_SIDES = {"party": "Party", "enemy": "Enemies"}
_CHARACTER_ID = Qt.ItemDataRole.UserRole
_ROUND_WIDTH = 104


class Roster(QTreeWidget):
    """A scene's fighters with ticks: the two sides, and then the rest under why they are out."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.everyone: list[Candidate] = []
        self._ticked_by_hand: dict[int, bool] = {}
        self._rounds: dict[int, int] = {}
        self.setAccessibleName("Who fights")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(20)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, _ROUND_WIDTH)
        # A heading's tick changes each row under it in turn, and that is one change.
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self.changed)
        self.itemChanged.connect(self._take_tick)

    @property
    def joining(self) -> dict[int, int]:
        """The round in which each who is ticked joins, by character id."""
        usual = usual_joining(self.everyone)
        ids = (each.character_id for each in self.everyone)
        ticked = (key for key in ids if self._ticked_by_hand.get(key, key in usual))
        return {key: self._rounds.get(key, 1) for key in ticked}

    def display(self, everyone: list[Candidate]) -> None:
        """List these. What the GM has ticked or unticked stays."""
        if everyone == self.everyone:
            return
        self.everyone = everyone
        groups: dict[str, list[Candidate]] = {}
        for each in sorted(everyone, key=lambda each: bool(each.why_out)):
            groups.setdefault(each.why_out.capitalize() or _SIDES[each.side], []).append(each)
        joining = self.joining
        self.clear()
        self.addTopLevelItems([_heading(*group, joining) for group in groups.items()])
        for place in range(len(groups)):
            self.setFirstColumnSpanned(place, self.rootIndex(), True)
        self.expandAll()
        for item in self.rows():
            self._show_round(item)

    def rows(self) -> Iterator[QTreeWidgetItem]:
        """Yield each fighter's row, from the top."""
        for heading in filter(None, map(self.topLevelItem, range(self.topLevelItemCount()))):
            yield from filter(None, map(heading.child, range(heading.childCount())))

    def _take_tick(self, item: QTreeWidgetItem) -> None:
        if item.parent():
            self._ticked_by_hand[item.data(0, _CHARACTER_ID)] = _is_ticked(item)
            self._show_round(item)
            self._settling.start()

    def _show_round(self, item: QTreeWidgetItem) -> None:
        """Give a row that is ticked the box for its round, and take that from one that is not."""
        if not _is_ticked(item):
            self.removeItemWidget(item, 1)
        elif self.itemWidget(item, 1) is None:
            self.setItemWidget(item, 1, self._round_box(item.data(0, _CHARACTER_ID), item.text(0)))

    def _round_box(self, character_id: int, name: str) -> QSpinBox:
        box = spin(f"{name} joins in round", 1, MOST_ROUNDS, self._rounds.get(character_id, 1))
        box.setPrefix("round ")
        box.setToolTip(tip("The round in which it joins the fight"))
        box.setStyleSheet("padding-top: 0; padding-bottom: 0; font-size: 12px")
        box.valueChanged.connect(lambda value: self._rounds.update({character_id: value}))
        return box


def _heading(title: str, members: list[Candidate], joining: dict[int, int]) -> QTreeWidgetItem:
    """Return a heading with its members' rows. Its tick stands for all of theirs."""
    heading = QTreeWidgetItem([title])
    heading.setFlags(heading.flags() | Qt.ItemFlag.ItemIsAutoTristate)
    heading.setFont(0, theme.font(12, bold=True))
    for each in sorted(members, key=lambda each: by_kind_and_number(each.name)):
        item = QTreeWidgetItem(heading, [each.name])
        item.setData(0, _CHARACTER_ID, each.character_id)
        item.setToolTip(0, tip(each.name))
        ticked = each.character_id in joining
        item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    return heading


def _is_ticked(item: QTreeWidgetItem) -> bool:
    return item.checkState(0) == Qt.CheckState.Checked
