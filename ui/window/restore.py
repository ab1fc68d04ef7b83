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
from vtt.disk.file_names import real_path
from vtt.store.backups import Backup, BackupFolder, backups_of, with_earlier
from vtt.store.file_uses import FileUse, describe_missing


class RestoreDialog(QDialog):
    """Lists the backups of every campaign, starting on those of the preferred one."""

    restored = Signal(Path, str)  # the new campaign, and a warning if it is not whole

    def __init__(self, preferred: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Restore a backup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._worker = Worker(self)
        self.finished.connect(self._worker.close)
        self._backups = _backups_by_campaign(preferred)
        names = {path: f"{Path(path).stem}  ({Path(path).parent})" for path in self._backups}
        self.campaigns = growing(combo("Campaign", names, str(real_path(preferred))))
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Backups")
        self.list.setHeaderLabels(["When", "Holds", "Last change"])
        self.note = Label(wrap=True)
        self._restore_button = button("Restore and open", self._restore, "primary")
        foot = row(growing(self.note), button("Cancel", self.reject), self._restore_button)
        self.setLayout(column(form_of(self.campaigns), self.list, foot, margins=(14, 12)))
        self.resize(700, 460)
        self.campaigns.currentIndexChanged.connect(self._list_backups)
        self.list.itemActivated.connect(self._restore_button.click)
        self._list_backups()
        self.list.setFocus()

    @property
    def _listed(self) -> list[Backup]:
        return self._backups.get(self.campaigns.currentData(), [])

    def _list_backups(self) -> None:
        self.list.clear()
        for about in (each.about for each in self._listed):
            holds = f"{plural(about.scenes, 'scene')}, {plural(about.characters, 'character')}"
            change = about.last_change or "None yet"
            if about.upgrade:
                change = "Before an upgrade"
            when = f"{datetime.fromtimestamp(about.time):%a %d %b %Y, %H:%M:%S}"
            if about.campaign != self.campaigns.currentData():
                holds += f", as {Path(about.campaign).stem}"
            QTreeWidgetItem(self.list, [when, holds, change])
        for place in (0, 1):
            self.list.resizeColumnToContents(place)
            self.list.setColumnWidth(place, self.list.columnWidth(place) + 16)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._restore_button.setEnabled(bool(self._listed))
        self._say(
            "It becomes a new campaign. Nothing is overwritten."
            if self._listed
            else "There are no backups yet. They are made by themselves as you play."
        )

    def _restore(self) -> None:
        backup = self._listed[self.list.currentIndex().row()]
        path = backup.free_path(Path(self.campaigns.currentData()))

        def restore(closing: Callable[[], bool]) -> list[FileUse]:
            return backup.restore(path, watch=lambda _: not closing())

        def done(missing: list[FileUse]) -> None:
            self.accept()
            self.restored.emit(path, describe_missing(missing) if missing else "")

        def failed(refusal: Refusal) -> None:
            self._restore_button.setEnabled(True)
            self._say(str(refusal), "problem")

        self._restore_button.setEnabled(False)
        self._say(f"Making {path}…")
        self._worker.run(restore, done, failed)

    def _say(self, text: str, role: str = "muted") -> None:
        styled(self.note, role).setText(text)


def _backups_by_campaign(preferred: Path) -> dict[str, list[Backup]]:
    """Return every campaign's backups by its path, the newest first."""
    folders = list(filter(None, (folder.backups() for folder in BackupFolder.all())))
    folders.sort(key=lambda backups: backups[-1].about.time, reverse=True)
    found = {backups[-1].about.campaign: with_earlier(backups) for backups in folders}
    if backups := backups_of(preferred):  # which may have none yet in its present place
        found[str(real_path(preferred))] = backups
    return {path: backups[::-1] for path, backups in found.items()}
