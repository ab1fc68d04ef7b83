"""The keys that move and turn a shape from the action card, and the words that tell of them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from ui.features.actions.aiming import Aiming
from ui.kit.keys import ARROWS
from vtt.text.key_names import native_keys


def is_shape_key(aiming: Aiming, event: QKeyEvent) -> bool:
    """Return whether a key is for the shape. With Ctrl, an arrow is left to pick the action."""
    if not (aiming.shape and aiming.area) or aiming.shape.surrounds_actor:
        return False
    if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return False
    return event.key() in ARROWS or (event.key() == Qt.Key.Key_R and aiming.shape.can_be_turned)


def steer(aiming: Aiming, event: QKeyEvent) -> None:
    """Move or turn the shape by one of its keys."""
    if arrow := ARROWS.get(Qt.Key(event.key())):
        aiming.nudge(*arrow)
    else:
        aiming.turn(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)


def how_to_aim(aiming: Aiming) -> str:
    """Return what the GM can do next with the shape, or nothing once that is to roll."""
    shape = aiming.shape
    if shape is None:
        return ""
    if not aiming.can_be_laid:
        return "Click or tick whom it strikes."
    if aiming.area is None:
        return "Click the map to place its shape instead."
    if shape.can_be_turned:
        return "Click to place it. Drag or press R to turn it."
    if aiming.is_placed:
        return ""
    if shape.surrounds_actor:
        return "A click on the map shows it to the players."
    return native_keys("Click or use the arrows to place it. Alt leaves the grid.")
