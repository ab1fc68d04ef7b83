"""The form for a new campaign."""

import os
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from rules.errors import Refusal
from rules.loading.system_files import load_system, shipped_ids
from ui.kit.files import ask_for_file, ask_for_folder
from ui.kit.widgets import Label, LineEntry, button, column, growing, row
from vtt.disk import folders
from vtt.disk.file_names import file_stem
from vtt.session.opening import create_campaign
from vtt.store.files import SUFFIX
from vtt.text.names import clean_name


class NewCampaign(QDialog):
    """Asks for a name, a game and a folder, and creates the campaign."""

    created = Signal(object)  # the campaign, open

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New campaign")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self.name = LineEntry("Name", placeholder="My campaign")
        self.game = QComboBox()
        for system in map(load_system, shipped_ids()):
            self.game.addItem(f"{system.name} · {system.about}", system.id)
        self.game.setCurrentIndex(self.game.findData("freeform"))
        self.game.setAccessibleName("Game")
        self.folder = LineEntry("Folder")
        self.folder.setText(str(folders.campaigns()))
        self.problem = Label(role="problem", wrap=True)
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("Game", row(self.game, button("Your own…", self._choose_game)))
        form.addRow("Folder", row(growing(self.folder), button("Choose…", self._choose_folder)))
        create = button("Create", self._create, "primary")
        create.setDefault(True)
        note = Label("The campaign is one file, saved as you play.", "muted")
        self.setLayout(
            column(
                form,
                self.problem,
                row(note, None, button("Cancel", self.reject), create),
                margins=(16, 14),
            )
        )

    def _choose_game(self) -> None:
        if path := ask_for_file(self, "A system file", "System files (*.toml)"):
            self.game.addItem(path.parent.name or str(path), str(path))
            self.game.setCurrentIndex(self.game.count() - 1)

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self, "Folder for the campaign", self.folder.text()):
            self.folder.setText(str(folder))

    def _create(self) -> None:
        try:
            name = clean_name(self.name.text().strip() or self.name.placeholderText())
            typed = os.path.expanduser(self.folder.text().strip())  # noqa: PTH111 - Path's can raise
            path = Path(typed or folders.campaigns(), file_stem(name) + SUFFIX)
            campaign = create_campaign(path, self.game.currentData(), name)
        except Refusal as refusal:
            self.problem.setText(str(refusal))
        else:
            self.accept()
            self.created.emit(campaign)
