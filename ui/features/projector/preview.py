"""The GM's live preview of the players' picture, with the buttons of its camera."""

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from ui.features.projector import submenus
from ui.features.projector.commands import CAMERAS
from ui.features.projector.control import Projector
from ui.kit.commands import Command, Commands
from ui.kit.widgets import column, icon_button, row
from ui.players.screen import PlayersScreen

_SIZE = QSize(216, 122)


class _Thumbnail(QWidget):
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("What the players see. A click makes it larger or smaller.")
        self.setAccessibleName("What the players see")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        place = self.rect()
        place.setSize(self.image.deviceIndependentSize().toSize())
        place.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.drawImage(place.topLeft(), self.image)


class PlayersPreview(QFrame):
    """A small copy of the players' picture over the GM's map, while anyone watches it."""

    def __init__(self, projector: Projector, commands: Commands, overlays: QMenu) -> None:
        super().__init__()
        self._projector = projector
        self._picture: PlayersScreen | None = None
        self.setProperty("role", "floating")
        self.screen_shown = _Thumbnail()
        self.screen_shown.clicked.connect(self._toggle_size)
        self._large = False
        # A few times a second: it must not cost the map a frame.
        self._copy_timer = QTimer(self, interval=120, singleShot=True)
        self._copy_timer.timeout.connect(self._copy_picture)
        commands.add(
            Command(
                "live_preview",
                "Live preview",
                self._toggle_thumbnail,
                icon="monitor-eye",
                checked=lambda: not self.screen_shown.isHidden(),
                menu=submenus.CAMERA_PREVIEW,
            ),
            Command(
                "large_preview",
                "Large preview",
                self._toggle_size,
                checked=lambda: self._large,
                menu=submenus.CAMERA_PREVIEW,
            ),
        )
        self._commands = commands
        names = (*(f"camera_{mode}" for mode in CAMERAS), "locked", "true_scale")
        buttons = [commands.tool_button(name) for name in names]
        buttons.append(icon_button("layers-outline", "Overlays", overlays))
        buttons.append(commands.tool_button("live_preview"))
        self.setLayout(
            column(self.screen_shown, row(*buttons, spacing=2), spacing=3, margins=(5, 5))
        )
        self._fit()
        projector.outlets.changed.connect(self._follow_outlets)

    def _toggle_thumbnail(self) -> None:
        self.screen_shown.setHidden(not self.screen_shown.isHidden())
        self._fit()

    def _toggle_size(self) -> None:
        self._large = not self._large
        self._commands.refresh()
        self._fit()

    def _fit(self) -> None:
        size = _SIZE * 2 if self._large and not self.screen_shown.isHidden() else _SIZE
        self.screen_shown.setFixedSize(size)
        self.setFixedWidth(size.width() + 12)
        self._copy_picture()

    def _follow_outlets(self) -> None:
        picture = self._projector.picture
        if picture and picture is not self._picture:
            picture.spoiled.connect(self._copy_soon)
        self._picture = picture
        self.setVisible(picture is not None)
        self._copy_soon()

    def _copy_soon(self) -> None:
        if not self._copy_timer.isActive():
            self._copy_timer.start()

    def _copy_picture(self) -> None:
        projector = self._projector
        source = projector.picture if projector.outlets.is_seen else projector.displays.window
        if source and self.screen_shown.isVisible():
            image = source.image()
            size = self.screen_shown.size() * self.devicePixelRatioF()
            keep = Qt.AspectRatioMode.KeepAspectRatio
            rough = image.scaled((size * 3).boundedTo(image.size()), keep)
            self.screen_shown.image = rough.scaled(
                size, keep, Qt.TransformationMode.SmoothTransformation
            )
            self.screen_shown.image.setDevicePixelRatio(self.devicePixelRatioF())
            self.screen_shown.update()
