"""The players' camera on its way from one frame to another."""

from PySide6.QtCore import QEasingCurve, QObject, QRectF, QSize, QVariantAnimation
from PySide6.QtGui import QTransform

_MILLISECONDS = 700


class CameraMove(QVariantAnimation):
    """Eases from one transform of the scene to another.

    Drawing the map at a new zoom is slow. So it is drawn once, through `wide`, which takes in
    the whole move, and each frame is a part of that picture.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.setDuration(_MILLISECONDS)
        self.wide = QTransform()
        self._picture = QRectF()

    @property
    def under_way(self) -> bool:
        return self.state() == QVariantAnimation.State.Running

    @property
    def to_screen(self) -> QTransform:
        """The transform from the scene to the picture at this moment."""
        return self._showing(self.currentValue())

    def begin(self, start: QTransform, end: QTransform, size: QSize) -> None:
        self.stop()
        self._picture = QRectF(0, 0, size.width(), size.height())
        first, last = (each.inverted()[0].mapRect(self._picture) for each in (start, end))
        self.wide = self._showing(first | last)
        self.setKeyValues([(0.0, first), (1.0, last)])
        self.start()

    def _showing(self, box: QRectF) -> QTransform:
        zoom = min(self._picture.width() / box.width(), self._picture.height() / box.height())
        return QTransform(zoom, 0, 0, zoom, -box.x() * zoom, -box.y() * zoom)
