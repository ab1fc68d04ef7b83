"""What this computer remembers about sound: the level of each kind, and the chosen device."""

import msgspec
from PySide6.QtCore import QSettings

from ui.audio.messages import Device
from vtt.disk import folders
from vtt.drawables.sounds import VoiceKind


class SoundSettings:
    """The settings of sound, kept in an INI file. One that is unsound has its usual value."""

    def __init__(self) -> None:
        self._store = QSettings(str(folders.settings() / "sound.ini"), QSettings.Format.IniFormat)

    def level(self, kind: VoiceKind) -> float:
        try:
            level = float(str(self._store.value(f"level/{kind}", 1)))
        except ValueError:
            return 1.0
        return level if 0 <= level <= 1 else 1.0

    def keep_level(self, kind: VoiceKind, level: float) -> None:
        self._store.setValue(f"level/{kind}", level)

    @property
    def device(self) -> Device | None:
        try:
            return msgspec.json.decode(str(self._store.value("device", "")), type=Device)
        except msgspec.MsgspecError:
            return None

    def keep_device(self, device: Device | None) -> None:
        self._store.setValue("device", msgspec.json.encode(device).decode())

    def save(self) -> None:
        self._store.sync()
