"""What every source of a moving map's frames has in common."""

from PySide6.QtCore import QObject, Signal

from ui.media.frames import RawFrame

DAMAGED_VIDEO = "Its video is damaged. Import the same file again to mend it."


class Decoder(QObject):
    """Gives the frames of one file, each at its time, round and round. It starts out paused."""

    decoded = Signal(RawFrame)
    failed = Signal(str)  # why, in whole sentences about the map

    def play(self) -> None:
        raise NotImplementedError

    def pause(self) -> None:
        raise NotImplementedError

    def set_speed(self, speed: float) -> None:
        """Play so many times as fast as the file says."""
        raise NotImplementedError

    def close(self) -> None:
        """End its threads and close its file. Never call this from one of its own signals."""
        raise NotImplementedError
