"""What is remembered for this computer and not for a campaign: recent files, layout, displays."""

from pathlib import Path
from urllib.parse import quote

import msgspec
from PySide6.QtCore import QByteArray, QSettings

from ui.players.lens import Lens
from vtt.disk import folders

_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)

    @property
    def recent(self) -> list[Path]:
        """The newest first."""
        names = (self._store.value(f"recent/{place}") for place in range(_RECENT))
        return [Path(name) for name in names if isinstance(name, str)]

    def opened(self, path: Path) -> None:
        for place, each in enumerate(list(dict.fromkeys([path.resolve(), *self.recent]))[:_RECENT]):
            self._store.setValue(f"recent/{place}", str(each))
        self._store.sync()

    def keep_news(self, news: str) -> None:
        """Keep something that the GM must be told at the next start."""
        self._store.setValue("news", news)
        self._store.sync()

    def take_news(self) -> str:
        news = str(self._store.value("news", ""))
        self._store.remove("news")
        return news

    @property
    def display(self) -> str:
        return str(self._store.value("display", ""))

    def choose_display(self, key: str) -> None:
        self._store.setValue("display", key)

    def lens(self, display: str) -> Lens:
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
