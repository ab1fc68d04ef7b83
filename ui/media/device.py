"""A Python file as the `QIODevice` from which Qt's players and decoders read.

FFmpeg's threads need Python's lock to read from it. `QAudioDecoder.stop`, and `setSourceDevice` on
a decoder or a player that has a source, wait for those threads while they hold that lock, and so
hang for ever. Give each player or decoder one source, once, and end it with `discard`.
"""

import io
from contextlib import suppress
from typing import IO

import shiboken6
from PySide6.QtCore import QIODevice, QObject

from vtt.media.sound_tags import TAG_HEADER, tag_length


class MediaDevice(QIODevice):
    """An open, seekable device over a file, such as `campaign.files.reader(key)`.

    FFmpeg's threads call it. Once its file is closed, a read finds the end.

    It leaves out a leading tag, since Qt 6.8.3 and 6.9.0 get no sound from an MP3 with a cover.
    """

    def __init__(self, file: IO[bytes] | io.RawIOBase) -> None:
        super().__init__()
        self.failed = False  # a part of the file could not be read
        self._file = file
        self._start = 0
        with suppress(OSError):  # the first real read notices it too
            file.seek(0)
            self._start = tag_length(file.read(TAG_HEADER) or b"")
        self._size = max(0, file.seek(0, io.SEEK_END) - self._start)
        self.open(QIODevice.OpenModeFlag.ReadOnly | QIODevice.OpenModeFlag.Unbuffered)

    def isSequential(self) -> bool:
        return False

    def size(self) -> int:
        return self._size

    def atEnd(self) -> bool:
        # FFmpeg tries for ever to read from a device that gives nothing and is not at its end.
        return self.failed or self._file.closed or self.pos() >= self._size

    def readData(self, maxlen: int) -> bytes:
        data = b""
        with suppress(OSError, ValueError):
            self._file.seek(self._start + self.pos())
            data = self._file.read(maxlen) or b""
        if maxlen and not data and not self.atEnd():
            self.failed = True
        return data

    def writeData(self, data: object, length: int) -> int:
        return -1

    def close_file(self) -> None:
        self._file.close()


def discard(player: QObject, device: MediaDevice) -> None:
    """End a player or a decoder and close its file. Never call this from one of its own signals.

    Deleting waits for FFmpeg's threads with Python's lock released, so it cannot hang.
    """
    device.close_file()
    if shiboken6.isValid(player):
        player.blockSignals(True)
        shiboken6.delete(player)
