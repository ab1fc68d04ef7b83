"""Asking which file."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from vtt import folders
from vtt.names import file_stem
from vtt.store.files import SUFFIX


def ask_for_campaign(parent: QWidget, title: str) -> Path | None:
    kinds = f"Campaigns (*{SUFFIX});;All files (*)"
    name = QFileDialog.getOpenFileName(parent, title, str(folders.campaigns()), kinds)[0]
    return Path(name) if name else None


def ask_for_picture(parent: QWidget, title: str) -> Path | None:
    kinds = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.tif *.tiff);;All files (*)"
    name = QFileDialog.getOpenFileName(parent, title, "", kinds)[0]
    return Path(name) if name else None


def ask_where_to_save(parent: QWidget, name: str, ending: str) -> Path | None:
    dialog = QFileDialog(parent, "Save as", "", f"{ending.upper()} (*.{ending})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(ending)
    if f".{ending}" == SUFFIX:  # which is never overwritten, so there is nothing to confirm
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setDirectory(str(folders.campaigns()))
    dialog.selectFile(f"{file_stem(name)}.{ending}")
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
