"""What can be dropped on the GM's map: characters, items, notes, sounds and files."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QDropEvent

from ui.canvas.map_view import MapView
from ui.kit import mime
from ui.state.gifts import give_dropped, is_gift
from ui.state.live_campaign import LiveCampaign
from vtt.records.characters import Token


class Drops(QObject):
    """Takes what is dropped on the map. It hands a gift to a token, and signals all else."""

    # Each with its position in the viewport.
    character_dropped = Signal(int, QPointF)
    note_dropped = Signal(int, QPointF)
    sounds_dropped = Signal(list, QPointF)  # the ids of sounds or playlists
    sound_file_dropped = Signal(Path, QPointF)  # one by itself
    files_dropped = Signal(list, QPointF)
    art_dropped = Signal(list, QPointF)  # from the art library

    def __init__(self, live: LiveCampaign, view: MapView) -> None:
        super().__init__(view)
        self._live = live
        self._view = view
        view.setAcceptDrops(True)
        view.setProperty(mime.TAKES, "files")
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return event.type() == QEvent.Type.DragLeave  # the graphics scene knows of no drag
        data = event.mimeData()
        position = event.position()
        piece = self._view.pieces.at(self._view.in_scene(position))
        # A gift is let in anywhere, or no move would follow, to find a token under it.
        given = is_gift(data) and (piece or event.type() == QEvent.Type.DragEnter)
        event.setDropAction(Qt.DropAction.CopyAction)
        ours = any(map(data.hasFormat, (mime.CHARACTER, mime.NOTE, mime.ART, mime.SOUNDS)))
        event.setAccepted(bool(given or ours or files_in(data)))
        if event.type() != QEvent.Type.Drop or not event.isAccepted():
            return True
        from vtt.importers.sounds import SOUND_ENDINGS

        self._view.activateWindow()
        self._view.setFocus()
        if is_gift(data):
            if piece:
                give_dropped(
                    self._live, data, self._live.campaign.get(Token, piece.id).character_id
                )
        elif character_id := mime.unpacked(data, mime.CHARACTER):
            self.character_dropped.emit(character_id, position)
        elif note_id := mime.unpacked(data, mime.NOTE):
            self.note_dropped.emit(note_id, position)
        elif sound_ids := mime.unpacked(data, mime.SOUNDS):
            self.sounds_dropped.emit(sound_ids, position)
        elif paths := mime.unpacked(data, mime.ART):
            self.art_dropped.emit(list(map(Path, paths)), position)
        elif len(files := files_in(data)) == 1 and files[0].suffix.lower() in SOUND_ENDINGS:
            self.sound_file_dropped.emit(files[0], position)
        else:
            self.files_dropped.emit(files, position)
        return True


def files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
