"""A holder passes on a change of its least size, and no other."""

from random import Random

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from ui.kit.holder import Holder
from ui.kit.widgets import Label, column, framed


class Window(QWidget):
    layouts = 0

    def event(self, event):
        self.layouts += event.type() == QEvent.Type.LayoutRequest
        return super().event(event)


def test_only_a_new_least_size_has_the_window_laid_out(qapp):
    def settle():
        for _ in range(4):
            qapp.processEvents()

    label = Label("Saved")
    content = framed(column(label))
    holder = Holder()
    holder.hold(content)
    window = Window()
    window.setLayout(column(holder))
    window.show()
    settle()
    rng = Random(2)
    for _ in range(30):
        is_hidden = rng.random() < 0.3
        holder.setHidden(is_hidden)
        label.setMinimumWidth(rng.choice([50, 300, 700]))
        if rng.random() < 0.5:
            holder.updateGeometry()
            window.layout().activate()
            label.setMinimumWidth(rng.choice([50, 300, 700]))
        holder.show()
        settle()
        assert window.minimumWidth() == label.minimumWidth()
        assert content.size() == holder.size()
        before = window.layouts
        label.setText("Saved" * rng.randrange(1, 9))
        settle()
        assert window.layouts == before
    window.close()
