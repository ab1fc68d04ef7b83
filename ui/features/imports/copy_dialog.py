"""Picks what to copy from another campaign."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from rules.numbers import listed
from ui.kit.progress import Job
from ui.kit.pump import Pump
from ui.kit.widgets import Label, button, column, growing, row
from ui.state.live_campaign import LiveCampaign
from vtt.operations.copy_records import Portable, bringing_files, copy_records
from vtt.queries.characters import library
from vtt.records.notes import Note, Pin, RollTable
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist
from vtt.session.opening import open_campaign


class CopyDialog(QDialog):
    """A window that lists another campaign's records, and copies those that are ticked."""

    def __init__(self, live: LiveCampaign, path: Path, parent: QWidget) -> None:
        with open_campaign(path) as source:
            pinned = {pin.note_id for pin in source.find(Pin)}  # these come with their scenes
            kinds: dict[str, list[Portable]] = {
                "Characters": [*library(source)],
                "Scenes": [*source.find(Scene)],
                "Notes": [each for each in source.find(Note) if each.id not in pinned],
                "Tables": [*source.find(RollTable)],
                "Sounds": [*source.find(Sound)],
                "Playlists": [*source.find(Playlist)],
            }
            name = source.settings.name
            game = source.game.system
        super().__init__(parent)
        self._live = live
        self._path = path
        self._pump = Pump(self)
        self.finished.connect(self._pump.close)
        self.setWindowTitle("Copy from a campaign")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.tree = QTreeWidget()
        self._records = list[tuple[QTreeWidgetItem, Portable]]()
        self.tree.setAccessibleName("What to copy")
        self.tree.setHeaderHidden(True)
        for title, records in kinds.items():
            if not records:
                continue
            group = QTreeWidgetItem(self.tree, [title])
            group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            group.setCheckState(0, Qt.CheckState.Unchecked)
            for each in records:
                item = QTreeWidgetItem(group, [each.name])
                self._records.append((item, each))
                item.setCheckState(0, Qt.CheckState.Unchecked)
        self.tree.expandAll()
        about = f"Tick what to take from {name}."
        if game.id != live.campaign.settings.system:
            about += f" It plays {game.name}, so characters keep only the fields that both have."
        self.problem = Label(role="problem", wrap=True)
        foot = row(
            growing(self.problem),
            button("Cancel", self.close),
            button("Copy", self._copy, "primary"),
        )
        self.setLayout(column(Label(about, wrap=True), self.tree, foot, margins=(14, 12)))
        self.resize(440, 520)

    def _copy(self) -> None:
        chosen = [
            each for item, each in self._records if item.checkState(0) == Qt.CheckState.Checked
        ]
        if not chosen:
            self.problem.setText("Nothing is ticked.")
        elif not self._pump.busy:
            self._pump.run(self._copying(chosen), lambda why: self.problem.setText(str(why)))

    def _copying(self, chosen: list[Portable]) -> Iterator[None]:
        """Bring the files a piece at a time, and then copy the records in one step."""
        campaign = self._live.campaign
        job = Job(f"Copying from {self._path.stem}")
        self._live.started.emit(job)
        try:
            with open_campaign(self._path) as source:
                for share in bringing_files(campaign, source, chosen):
                    job.share = share
                    yield
                    if job.over:
                        return
                names = [each.name for each in copy_records(campaign, source, chosen)]
        finally:
            job.over = True
        if len(names) > 4:
            names = [*names[:4], f"{len(names) - 4} more"]
        self._live.said.emit(f"Copied {listed(names)}.")
        self.close()
