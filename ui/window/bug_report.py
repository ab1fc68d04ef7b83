"""The text for a bug report. It is made without the campaign, so it can hold nothing of it."""

import platform
from datetime import UTC, datetime
from importlib import metadata

import PySide6
from PySide6.QtCore import QSysInfo, qVersion
from PySide6.QtGui import QGuiApplication, QInputDevice, QScreen

from ui.kit.version import version
from vtt.disk.last_error import last_crash, last_error

_LIBRARIES = "numpy", "pyvips", "SQLAlchemy", "msgspec", "pypdfium2"


def copy_bug_report() -> None:
    QGuiApplication.clipboard().setText(_bug_report())


def _bug_report() -> str:
    """Return the versions, the system, the displays, and the last error and crash."""
    devices = [each.type() for each in QInputDevice.devices()]
    system = f"{QSysInfo.prettyProductName()}, {QSysInfo.currentCpuArchitecture()}"
    screens = enumerate(QGuiApplication.screens(), 1)
    lines = [
        f"Lantern Table {version()}",
        f"Python {platform.python_version()}, Qt {qVersion()}, PySide6 {PySide6.__version__}",
        ", ".join(f"{name} {metadata.version(name)}" for name in _LIBRARIES),
        f"System: {system}, {QGuiApplication.platformName()}",
        *(f"Display {number}: {_describe(screen)}" for number, screen in screens),
        f"Touch screens: {devices.count(QInputDevice.DeviceType.TouchScreen)}",
        f"Copied: {datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "",
        f"Last error: {last_error() or 'none'}",
        "",
        f"Last crash: {last_crash() or 'none'}",
    ]
    return "\n".join(lines) + "\n"


def _describe(screen: QScreen) -> str:
    """Describe a display without its name, which for a tablet or a television is its owner's."""
    box = screen.geometry()
    return (
        f"{box.width()}x{box.height()} at {box.x()},{box.y()}, "
        f"scale {screen.devicePixelRatio():.0%}, {screen.refreshRate():.0f} Hz"
    )
