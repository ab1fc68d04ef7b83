"""The lab's table of what became of each fighter, what it did, and what it spent."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from rules.numbers import show_chance
from ui.features.lab.series import Series
from vtt.lab.fates import Fate, fates_by_kind, means_in_words

_HEADINGS = (
    *("", "Who", "Down at\nsome point", "Dead at\nthe end", "Fled"),
    *("Actions used in a fight", "Spent in a fight"),
)
_WHO, _FLED, _USED, _SPENT = 1, 4, 5, 6


class FatesTable(QTableWidget):
    """A row for each hero and each kind of enemy, in each trial, the latest trial first."""

    def __init__(self, action_labels: Mapping[str, str]) -> None:
        super().__init__(0, len(_HEADINGS))
        self._action_labels = action_labels
        self.setAccessibleName("Who did what")
        self.setHorizontalHeaderLabels(_HEADINGS)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_WHO, QHeaderView.ResizeMode.Interactive)
        header.resizeSection(_WHO, 150)
        for wordy in (_USED, _SPENT):
            header.setSectionResizeMode(wordy, QHeaderView.ResizeMode.Stretch)

    def display(self, series: Sequence[Series]) -> None:
        rows = [(one, fate) for one in series[::-1] for fate in fates_by_kind(one.match, one.tally)]
        self.setRowCount(0)
        self.setRowCount(len(rows))
        for down, (one, fate) in enumerate(rows):
            for across, text in enumerate([one.letter, *self._cells(fate)]):
                item = QTableWidgetItem(text)
                if across <= _WHO:
                    item.setForeground(QColor(one.color))
                self.setItem(down, across, item)
        self.setColumnHidden(0, len(series) < 2)
        self.setColumnHidden(_FLED, not any(fate.fled for _, fate in rows))
        self.setColumnHidden(_SPENT, not any(fate.spent for _, fate in rows))

    def _cells(self, fate: Fate) -> list[str]:
        shares = map(show_chance, (fate.down, fate.dead, fate.fled))
        used = means_in_words(fate.uses, self._action_labels)
        return [fate.name, *shares, used, means_in_words(fate.spent)]
