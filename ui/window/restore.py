"""Picks a backup, and makes a new campaign of it."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from rules.errors import Refusal
from rules.numbers import plural
from ui.kit.forms import combo, form_of
from ui.kit.widgets import Label, button, column, growing, row, styled
from ui.kit.worker import Worker
from vtt.store.backups import Backup, BackupFolder, backups_of, with_earlier
from vtt.store.pictures import describe_missing


class RestoreDialog(QDialog):
    restored = Signal(Path, str)  # the new campaign, and a warning if it is not whole

    def __init__(self, first: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Restore a backup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._worker = Worker(self)
        self.finished.connect(self._worker.close)
        self._backups = _backups_by_campaign(first)
        names = {path: f"{Path(path).stem}  ({Path(path).parent})" for path in self._backups}
        self.campaigns = growing(combo("Campaign", names, str(first.resolve())))
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Backups")
        self.list.setHeaderLabels(["When", "Holds", "Last change"])
        self.note = Label(wrap=True)
        self._go = button("Restore and open", self._restore, "primary")
        foot = row(growing(self.note), button("Cancel", self.reject), self._go)
        self.setLayout(column(form_of(self.campaigns), self.list, foot, margins=(14, 12)))
        self.resize(700, 460)
        self.campaigns.currentIndexChanged.connect(self._fill)
        self.list.itemActivated.connect(self._go.click)
        self._fill()
        self.list.setFocus()

    @property
    def _listed(self) -> list[Backup]:
        return self._backups.get(self.campaigns.currentData(), [])

    def _fill(self) -> None:
        self.list.clear()
        for about in (each.about for each in self._listed):
            holds = f"{plural(about.scenes, 'scene')}, {plural(about.characters, 'character')}"
            change = "Before an upgrade" if about.upgrade else about.last_change or "None yet"
            when = f"{datetime.fromtimestamp(about.time):%a %d %b %Y, %H:%M:%S}"
            if about.campaign != self.campaigns.currentData():
                holds += f", as {Path(about.campaign).stem}"
            QTreeWidgetItem(self.list, [when, holds, change])
        for place in (0, 1):
            self.list.resizeColumnToContents(place)
            self.list.setColumnWidth(place, self.list.columnWidth(place) + 16)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._go.setEnabled(bool(self._listed))
        self._say(
            "It becomes a new campaign. Nothing is overwritten."
            if self._listed
            else "There are no backups yet. They are made by themselves as you play."
        )

    def _restore(self) -> None:
        backup = self._listed[self.list.currentIndex().row()]
        path = backup.free_path(Path(self.campaigns.currentData()))

        def restore(closing: Callable[[], bool]) -> list[str]:
            return backup.restore(path, watch=lambda _: not closing())

        def done(missing: list[str]) -> None:
            self.accept()
            self.restored.emit(path, describe_missing(missing) if missing else "")

        def failed(refusal: Refusal) -> None:
            self._go.setEnabled(True)
            self._say(str(refusal), "problem")

        self._go.setEnabled(False)
        self._say(f"Making {path}…")
        self._worker.run(restore, done, failed)

    def _say(self, text: str, role: str = "muted") -> None:
        styled(self.note, role).setText(text)


def _backups_by_campaign(first: Path) -> dict[str, list[Backup]]:
    """Return every campaign's backups by its path, the newest first."""
    shelves = sorted(
        filter(None, map(BackupFolder.backups, BackupFolder.all())), key=_last_time, reverse=True
    )
    found = {backups[-1].about.campaign: with_earlier(backups) for backups in shelves}
    if backups := backups_of(first):  # which may have none yet in its present place
        found[str(first.resolve())] = backups
    return {path: backups[::-1] for path, backups in found.items()}


def _last_time(backups: list[Backup]) -> float:
    return backups[-1].about.time
