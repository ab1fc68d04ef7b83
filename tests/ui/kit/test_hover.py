"""A button's highlight, after the menu or the popup that it opened."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QPushButton

from ui.kit.widgets import button, framed, row


def settle():
    for _ in range(3):  # a timer, the update that it asks for, and the paint
        QApplication.processEvents()


@pytest.mark.parametrize("make", [QMenu, lambda parent: QFrame(parent, Qt.WindowType.Popup)])
@pytest.mark.parametrize("has_left", [True, False])
def test_a_button_stays_lit_after_a_popup_only_under_the_pointer(themed, qtbot, make, has_left):
    opener = button("Open", lambda: None)
    window = framed(row(opener))
    qtbot.addWidget(window)
    window.show()
    popup = make(window)
    popup.setGeometry(400, 400, 50, 50)
    popup.show()
    QCursor.setPos(opener.mapToGlobal(QPoint(300, 300) if has_left else opener.rect().center()))
    settle()
    opener.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)  # as a real screen's popup leaves it
    popup.close()
    settle()
    assert opener.underMouse() is not has_left


class CountingButton(QPushButton):
    paints = 0

    def paintEvent(self, event):
        self.paints += 1
        super().paintEvent(event)


def test_a_button_that_knows_it_was_left_is_painted_again_after_a_popup(themed, qtbot):
    opener = CountingButton("Open")
    window = framed(row(opener))
    qtbot.addWidget(window)
    window.show()
    popup = QFrame(window, Qt.WindowType.Popup)
    popup.setGeometry(400, 400, 50, 50)
    popup.show()
    QCursor.setPos(opener.mapToGlobal(QPoint(300, 300)))
    settle()
    opener.paints = 0
    popup.close()
    settle()
    assert opener.paints
