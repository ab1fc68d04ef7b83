"""Widgets whose classes are made after the program has started, as most of the window's are."""

from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

T = TypeVar("T")


def test_a_late_widget_can_be_generic(themed):
    class Holder(QWidget, Generic[T]):
        def sizeHint(self):
            return super().sizeHint().expandedTo(self.minimumSize())

    holder = Holder[int]()
    holder.setMinimumSize(7, 9)
    assert holder.sizeHint().toTuple() == (7, 9)
