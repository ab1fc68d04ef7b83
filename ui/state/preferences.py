"""What is remembered for this computer and not for a campaign: recent files, layout, displays."""

import os
from pathlib import Path
from typing import get_args
from urllib.parse import quote, unquote_to_bytes

import msgspec
from PySide6.QtCore import QByteArray, QSettings

from ui.kit.scrolling import Scrolling
from ui.players.lens import Lens
from vtt.disk import folders
from vtt.disk.file_names import real_path

_RECENT = 10


class Preferences:
    """This computer's settings, kept in an INI file."""

    def __init__(self) -> None:
        self._store = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)

    @property
    def recent(self) -> list[Path]:
        """The campaigns that were opened lately, the newest first."""
        names = (self._store.value(f"recent/{place}") for place in range(_RECENT))
        return [Path(name) for name in names if isinstance(name, str)]

    def opened(self, path: Path) -> None:
        """Put a campaign first among the recent ones."""
        paths = list(dict.fromkeys([real_path(path), *self.recent]))
        for place, each in enumerate(paths[:_RECENT]):
            self._store.setValue(f"recent/{place}", str(each))
        self._store.sync()

    @property
    def art_folders(self) -> list[Path]:
        """The folders of the art library."""
        quoted = str(self._store.value("art_folders", "")).split()
        return [Path(os.fsdecode(unquote_to_bytes(each))) for each in quoted]

    def keep_art_folders(self, paths: list[Path]) -> None:
        self._store.setValue("art_folders", " ".join(quote(os.fsencode(each)) for each in paths))
        self._store.sync()

    @property
    def plays_moving_maps(self) -> bool:
        """Whether they move on the GM's own map too. A still spares a laptop's battery."""
        return str(self._store.value("plays_moving_maps", "")) == "yes"

    def keep_playing_moving_maps(self, plays: bool) -> None:
        self._store.setValue("plays_moving_maps", "yes" if plays else "no")

    @property
    def scrolling(self) -> Scrolling:
        """What the wheel, and two fingers on a trackpad, do on a map."""
        kept = self._store.value("scrolling")
        return next((each for each in get_args(Scrolling) if each == kept), "by_device")

    def keep_scrolling(self, scrolling: Scrolling) -> None:
        self._store.setValue("scrolling", scrolling)

    @property
    def warns_of_mirroring(self) -> bool:
        return str(self._store.value("warns_of_mirroring", "")) != "no"

    def keep_warning_of_mirroring(self, warns: bool) -> None:
        self._store.setValue("warns_of_mirroring", "yes" if warns else "no")

    @property
    def share_address(self) -> str:
        """The address of the network that was last chosen to share on."""
        return str(self._store.value("share_address", ""))

    def keep_share_address(self, address: str) -> None:
        self._store.setValue("share_address", address)

    @property
    def share_port(self) -> int | None:
        """The port that was chosen because the usual one was taken, if any."""
        kept = str(self._store.value("share_port", ""))
        return int(kept) if kept.isdecimal() and 0 < int(kept) < 2**16 else None

    def keep_share_port(self, port: int) -> None:
        self._store.setValue("share_port", port)

    def is_first_time(self, hint: str) -> bool:
        """Return whether a hint has yet to be given on this computer, and note that it now is."""
        is_new = not self._store.contains(f"hints/{hint}")
        self._store.setValue(f"hints/{hint}", "given")
        return is_new

    def keep_news(self, news: str) -> None:
        """Keep something that the GM must be told at the next start."""
        self._store.setValue("news", news)
        self._store.sync()

    def take_news(self) -> str:
        """Return what `keep_news` kept, and forget it."""
        news = str(self._store.value("news", ""))
        self._store.remove("news")
        return news

    @property
    def display(self) -> str:
        """The key of the display that was last chosen for the players."""
        return str(self._store.value("display", ""))

    def choose_display(self, key: str) -> None:
        self._store.setValue("display", key)

    def lens(self, display: str) -> Lens:
        """Return how a display was set up, or the plain lens if that is missing or unsound."""
        try:
            lens = msgspec.json.decode(
                str(self._store.value(f"lens/{quote(display, '')}", "{}")), type=Lens
            )
        except msgspec.MsgspecError:
            return Lens()
        return lens if lens.is_convex else Lens()

    def keep_lens(self, display: str, lens: Lens) -> None:
        self._store.setValue(f"lens/{quote(display, '')}", msgspec.json.encode(lens).decode())

    def layout(self, key: str) -> QByteArray:
        value = self._store.value(f"layout/{key}")
        return value if isinstance(value, QByteArray) else QByteArray()

    def keep_layout(self, **parts: QByteArray) -> None:
        for key, value in parts.items():
            self._store.setValue(f"layout/{key}", value)
        self._store.sync()
