"""A map's picture, shown to the GM while its grid is found and it is stored."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.kit import theme
from ui.render.tile_cache import image_of_rgb
from vtt.media.pictures import Picture


class ArrivingMap(QWidget):
    """Covers the GM's map, framed as its own scene will be. No click reaches the scene under it."""

    def __init__(self, canvas: GmCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._image = QImage()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        canvas.camera_moved.connect(self._cover_map)  # as it does when the map is resized

    def display(self, picture: Picture) -> None:
        if preview := picture.preview:
            self._image = image_of_rgb(preview.rgb, preview.width, preview.height)
            self.show()
            self._cover_map()

    def put_away(self) -> None:
        self.hide()
        self._image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect())
        size = self._image.size().toSizeF().scaled(whole.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRectF(whole.topLeft(), size)
        place.moveCenter(whole.center())
        with QPainter(self) as painter:
            painter.fillRect(whole, QColor(theme.INK))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self._image)

    def _cover_map(self) -> None:
        if self.isVisible():
            self.setGeometry(self._canvas.viewport().geometry())
