"""Draws the QR code and the address at which the players' devices join."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from ui.kit.cards import CENTRE, paint_text
from ui.kit.qr_code import paint_qr_code
from ui.players.plates import Room, new_image, shrunk
from vtt.drawables.players import Invitation

# In units:
_MARGIN = 2
_HEADING = 5
_ADDRESS = 6


def draw_invitation(invitation: Invitation, room: Room) -> QImage:
    """Draw the code as large as the screen allows, since it is scanned from across a room."""
    unit = room.unit
    theme = room.theme
    margin = _MARGIN * unit
    words_height = (_HEADING + _ADDRESS) * unit
    side = min(room.size.width() - 2 * margin, room.size.height() - words_height) - margin

    def paint(painter: QPainter, whole: QRect) -> None:
        theme.paint_plate(painter, whole, unit)
        above = QRect(0, 0, whole.width(), _HEADING * unit)
        heading = "Join the Wi-Fi, then scan"
        font = shrunk(theme.title_font(2 * unit), heading, side)
        paint_text(painter, above, heading, font, theme.accent, CENTRE)
        paint_qr_code(painter, QRect(margin, above.height(), side, side), invitation.address)
        below = QRect(0, above.height() + side, whole.width(), _ADDRESS * unit)
        font = shrunk(theme.font(2.9 * unit, True), invitation.as_typed, side)
        paint_text(painter, below, invitation.as_typed, font, theme.text, CENTRE)

    return new_image(side + 2 * margin, side + words_height, paint)
