"""Asking which file."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QSplitter, QToolButton, QWidget

from ui.kit import theme
from vtt.disk import folders
from vtt.disk.file_names import file_stem
from vtt.store.files import SUFFIX

_Mode = QFileDialog.FileMode
_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def ask_for_file(parent: QWidget, title: str, kinds: str, folder: str = "") -> Path | None:
    return _ask_for_one(QFileDialog(parent, title, folder, kinds), _Mode.ExistingFile)


def ask_for_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return _ask(QFileDialog(parent, title, "", kinds), _Mode.ExistingFiles)


def ask_for_folder(parent: QWidget, title: str, folder: str = "") -> Path | None:
    return _ask_for_one(QFileDialog(parent, title, folder), _Mode.Directory)


def ask_for_campaign(parent: QWidget, title: str) -> Path | None:
    kinds = f"Campaigns (*{SUFFIX});;All files (*)"
    return ask_for_file(parent, title, kinds, _campaigns_folder())


def ask_for_picture(parent: QWidget, title: str) -> Path | None:
    kinds = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.tif *.tiff);;All files (*)"
    return ask_for_file(parent, title, kinds)


def ask_where_to_save(
    parent: QWidget, name: str, ending: str, title: str = "Save as"
) -> Path | None:
    """Ask for a path to write to, suggesting `name`. `ending` has no dot."""
    dialog = QFileDialog(parent, title, "", f"*.{ending}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(ending)
    if f".{ending}" == SUFFIX:  # which is never overwritten, so there is nothing to confirm
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setDirectory(_campaigns_folder())
    dialog.selectFile(f"{file_stem(name)}.{ending}")
    return _ask_for_one(dialog, _Mode.AnyFile)


def _campaigns_folder() -> str:
    return str(folders.campaigns() if folders.campaigns().is_dir() else Path.home())


def _ask_for_one(dialog: QFileDialog, mode: QFileDialog.FileMode) -> Path | None:
    paths = _ask(dialog, mode)
    return paths[0] if paths else None


def _ask(dialog: QFileDialog, mode: QFileDialog.FileMode) -> list[Path]:
    """Run a file dialog, and return what was picked: nothing if it was cancelled."""
    dialog.setFileMode(mode)
    # Only Qt's own has these, where the desktop brings none. It is cramped, and black on dark.
    if splitter := dialog.findChild(QSplitter):
        dialog.setViewMode(QFileDialog.ViewMode.List)
        dialog.resize(820, 480)
        splitter.setSizes([150, 650])
    for each in dialog.findChildren(QToolButton):
        if each.objectName() in _ARROWS:
            each.setIcon(theme.icon(_ARROWS[each.objectName()], theme.TEXT))
    paths = list(map(Path, dialog.selectedFiles())) if dialog.exec() else []
    dialog.deleteLater()
    return paths
