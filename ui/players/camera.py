"""Where the players' picture looks. It moves only for what they can see."""

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QTransform

from ui.players.subjects import action_in, all_shown
from ui.render.layers import rect_of
from vtt.drawables.players import PlayersView
from vtt.drawables.presentation import PresentationSettings, Shot
from vtt.drawables.values import MapBase

_FOLLOWED_CELLS = 24  # cells across, to start with
_FEWEST_CELLS = 3  # cells across


def aimed(
    settings: PresentationSettings, view: PlayersView, size: QSize, free: QRectF, afresh: bool
) -> Shot | None:
    """Return the frame that the camera's mode wants.

    `free` is the part of the picture that no overlay covers. Unless it aims `afresh`, the camera
    holds still for as long as it can, or the map would jump at every step.
    """
    ground = view.ground
    frame = settings.frame
    steered_by_gm = settings.locked or settings.camera in ("held", "mirror")
    if ground is None or view.cover is None or (frame and steered_by_gm):
        return frame
    cell = ground.grid.cell
    whole = QRectF(0, 0, ground.width, ground.height)
    if settings.camera == "map":
        return fitted(whole, size, free)
    if frame and settings.true_scale and settings.camera != "follow":
        return frame  # real figures stand on the picture
    shown = rect_of(view.cover.open_box).intersected(whole) if view.cover.open_box else whole
    subject = (action_in if settings.camera == "action" else all_shown)(view, shown, cell)
    best = fitted(subject.wanted, size, free)
    if frame is None:
        frame = best
        afresh = True
    clear = to_screen(frame, ground, size).inverted()[0].mapRect(free)
    if settings.camera == "follow":
        return _following(frame, view, clear, cell, afresh)
    close_enough = subject.fills(clear) or frame.width <= subject.slack * best.width
    return frame if close_enough and clear.contains(subject.needed) and not afresh else best


def _following(frame: Shot, view: PlayersView, clear: QRectF, cell: float, afresh: bool) -> Shot:
    """Return the frame, centred on whoever is acting if they have left the middle of `clear`."""
    acting = next((QPointF(*piece.at) for piece in view.pieces if piece.acting), None)
    dx, dy = clear.width() / 4, clear.height() / 4
    if acting is None or (clear.adjusted(dx, dy, -dx, -dy).contains(acting) and not afresh):
        return frame
    width = min(frame.width, _FOLLOWED_CELLS * cell) if afresh else frame.width
    return Shot(acting.x(), acting.y(), width)


def to_screen(frame: Shot, ground: MapBase, size: QSize, true_cell: float = 0) -> QTransform:
    """Return the transform from the scene to the picture.

    With `true_cell`, a cell is so many pixels wide. The grid then stays where it is on the glass,
    so the view moves by whole cells.
    """
    grid = ground.grid
    width = min(max(frame.width, _FEWEST_CELLS * grid.cell), 8 * max(ground.width, ground.height))
    zoom = true_cell / grid.cell if true_cell else size.width() / width
    x, y = min(max(frame.x, 0), ground.width), min(max(frame.y, 0), ground.height)
    shifts = [size.width() / 2 - x * zoom, size.height() / 2 - y * zoom]
    if not true_cell:
        return QTransform(zoom, 0, 0, zoom, round(shifts[0]), round(shifts[1]))
    for axis, (side, origin) in enumerate(((size.width(), grid.x), (size.height(), grid.y))):
        period = grid.period[axis] * zoom
        pinned = side % period / 2 - origin * zoom
        shifts[axis] = pinned + round((shifts[axis] - pinned) / period) * period
    return QTransform(zoom, 0, 0, zoom, shifts[0], shifts[1])


def fitted(box: QRectF, size: QSize, free: QRectF) -> Shot:
    """Return the frame that fits a part of the scene in the `free` part of the picture."""
    zoom = min(free.width() / box.width(), free.height() / box.height())
    centre = box.center() + (QPointF(size.width(), size.height()) / 2 - free.center()) / zoom
    return Shot(centre.x(), centre.y(), size.width() / zoom)
