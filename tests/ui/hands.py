"""A GM's hands. Events enter at the window, so Qt itself routes them, as it does real ones."""

import numpy as np
import PySide6
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl, QVariantAnimation
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QWidget

from tests.helpers import at, contents
from tests.ui.parts import name_parts
from ui.controls.dice_prompt import DicePrompt
from ui.features.sheet.values import ValuesPart
from ui.kit.pump import Pump
from ui.kit.worker import Worker
from ui.players.camera_move import CameraMove
from vtt.records.characters import Character

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, SHIFT, ALT, CTRL = (
    getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("No", "Shift", "Alt", "Control")
)

name_parts()


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 2::-1]


def alike(a, b):
    """Where a picture was drawn in parts, scaling may round a pixel the other way."""
    return np.abs(a.astype(int) - b).max() <= 2


def drag_point(point):
    """A point as the events of a drag take it: the newest Qt wants fractions, older ones none."""
    return QPointF(point) if PySide6.__version_info__ >= (6, 12) else point


class Gm:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.campaign, self.canvas, self.card = (
            window.live.campaign,
            window.canvas,
            window.stage.card,
        )
        window.showNormal()
        window.resize(1366, 768)
        self.come_back()

    def come_back(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(lambda: QApplication.activeWindow() is self.window)
        self.settle()

    def _workers(self):
        """All that may be at work in the background. Some are made only when first needed."""
        workers = self.window.findChildren(Worker) + self.window.findChildren(Pump)
        if picture := self.window.projector.picture:
            workers.append(picture)
        return workers

    def settle(self):
        workers = self._workers()
        if picture := self.window.projector.picture:
            if (move := picture.findChild(CameraMove)).under_way:  # no test need sit through it
                move.setCurrentTime(move.duration())
            for glide in picture.findChildren(QVariantAnimation, "glides"):
                if glide.state() == glide.State.Running:
                    glide.setCurrentTime(glide.duration())
        self.qtbot.waitUntil(lambda: not any(worker.busy for worker in workers), timeout=60_000)
        if (picture := self.window.projector.picture) and not picture.effects.clock.is_held:
            picture.effects.stop()  # a test of them holds their clock
        for _ in range(3):
            QApplication.processEvents()
        if any(worker.busy for worker in self._workers()):  # painting asks for tiles
            self.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    # Keys

    def _keyboard(self):
        return (QApplication.activePopupWidget() or QApplication.activeWindow()).windowHandle()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            chord = combination.key(), combination.keyboardModifiers()
            # Apart: QTest would crash on releasing a key in a window that the press has closed.
            QTest.keyPress(self._keyboard(), *chord)
            if QApplication.activePopupWidget() or QApplication.activeWindow():
                QTest.keyRelease(self._keyboard(), *chord)
            QApplication.processEvents()
            if key == "Shift+A":  # its preview comes from a worker
                self.settle()

    def type(self, text, *then):
        for character in text:
            QTest.keyClick(self._keyboard(), character)
        self.press(*then)

    # Mouse

    def _where(self, spot):
        """A widget, a widget and a point in it, or a cell of a blank scene."""
        if isinstance(spot, QWidget):
            spot = spot, spot.rect().center()
        elif not isinstance(spot[0], QWidget):
            spot = self.point(at(*spot))
        widget, point = spot
        assert widget.isVisible()
        return widget.window().windowHandle(), widget.mapTo(widget.window(), point)

    def point(self, place):
        return self.canvas.viewport(), self.canvas.on_screen(place)

    def hover(self, spot):
        QTest.mouseMove(*self._where(spot))

    def click(self, spot, button=LEFT, keys=PLAIN, times=1):
        self.settle()  # odds that arrive can move a button
        handle, point = self._where(spot)
        QTest.mouseMove(handle, point)
        (QTest.mouseClick if times == 1 else QTest.mouseDClick)(handle, button, keys, point)
        QApplication.processEvents()

    def drag(self, *spots, button=LEFT, keys=PLAIN, midway=lambda: None):
        (handle, start), *rest = map(self._where, spots)
        QTest.mouseMove(handle, start)
        QTest.mousePress(handle, button, keys, start)
        for _, point in rest:
            QTest.mouseMove(handle, (start + point) / 2)
            QTest.mouseMove(handle, start := point)
        midway()
        QTest.mouseRelease(handle, button, keys, start)
        QApplication.processEvents()

    def undoable(self, gesture):
        """It changes something, in one step, which Ctrl+Z takes back whole. It is then redone."""
        before = contents(self.campaign)
        gesture()
        self.settle()
        after = contents(self.campaign)
        assert after != before, self.message
        self.canvas.setFocus()
        self.press("Ctrl+Z")
        assert contents(self.campaign) == before
        self.press("Ctrl+Y")
        assert contents(self.campaign) == after

    def wheel(self, point, notches):
        """At a point of the window."""
        spot = self.canvas.viewport().mapFrom(self.window, point)
        turn = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, PLAIN
        event = QWheelEvent(spot, spot, *turn, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.canvas.viewport(), event)

    def push(self, text, within=None):
        within = within or QApplication.activePopupWidget() or self.window
        self.settle()
        buttons = [each for each in within.findChildren(QAbstractButton) if each.isVisible()]
        (button,) = [each for each in buttons if text in (each.text(), each.accessibleName())]
        self.click(button)

    def choose(self, text):
        menu = QApplication.activePopupWidget()
        (action,) = [each for each in menu.actions() if each.text() == text]
        middle = menu.actionGeometry(action).center()
        # Qt closes a menu on a click where the mouse was as it opened, unless that has moved a lot.
        for short in range(7, 0, -1):
            self.hover((menu, middle - QPoint(short, 0)))
        self.click((menu, middle))

    def dialog(self):
        (dialog,) = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        dialog.activateWindow()
        self.qtbot.waitUntil(dialog.isActiveWindow)
        return dialog

    def read_dialog(self, then):
        words = "\n".join(each.text() for each in self.dialog().findChildren(QLabel))
        self.push(then, self.dialog())
        self.come_back()
        return words

    def act(self, cell, *faces, action=None):
        self.hover(cell)
        self.press("T")
        if action:
            self.push(action, self.card)
        self.throw(*faces)

    def from_sheet(self, action, *faces):
        self.push(action, self.window.sheet.pages)
        self.throw(*faces)

    def throw(self, *faces):
        """Each is one line at the prompt. The GM's dice are asked for too."""
        for face in faces:
            self.type(str(face))
            for prompt in self.window.findChildren(DicePrompt):
                if prompt.all_dice.isVisible():
                    prompt.all_dice.setChecked(True)
            self.press("Return")

    def command(self, words):
        self.press("Ctrl+K")
        self.type(words, "Return")

    def tab(self, tabs, title):
        place = [tabs.tabText(i) for i in range(tabs.count())].index(title)
        self.click((tabs, tabs.tabRect(place).center()))

    def row(self, view, place):
        return view.viewport(), view.visualRect(view.model().index(place, 0)).center()

    def drop(self, data, spot=None, onto=None):
        """No display can carry a drag here, so this sends what the end of one sends."""
        widget, point = spot or (onto or self.canvas.viewport(), QPoint(20, 20))
        rest = Qt.DropAction.CopyAction, data, LEFT, PLAIN
        QApplication.sendEvent(widget, enter := QDragEnterEvent(drag_point(point), *rest))
        assert enter.isAccepted()
        QApplication.sendEvent(widget, QDropEvent(QPointF(point), *rest))
        self.settle()

    def drop_files(self, *paths, onto=None, spot=None, becomes="New scene"):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        self.drop(data, spot, onto)
        if QApplication.activePopupWidget():
            self.choose(becomes)
            self.settle()

    def drag_from_library(self, name, place):
        shelf = self.window.library.shelf
        self.drop(
            shelf.mimeData(shelf.findItems(name, Qt.MatchFlag.MatchExactly)), self.point(place)
        )

    # The sheet

    def values_with(self, key):
        return next(
            p for p in self.window.sheet.parts if isinstance(p, ValuesPart) and key in p.editors
        )

    def field(self, key):
        return self.values_with(key).editors[key].widget

    def fill(self, **values):
        for key, value in values.items():
            self.click(self.field(key))
            self.type(str(value), "Return")

    # What is so

    def id(self, name):
        return next(each.id for each in self.campaign.find(Character) if each.name == name)

    def sheet(self, name):
        return self.campaign.sheet(self.id(name))

    def token(self, name):
        return self.window.focus.token_of(self.id(name))

    @property
    def selected(self):
        return [self.campaign.sheet(each).name for each in self.window.focus.selected_characters]

    @property
    def order(self):
        order = self.window.initiative.order
        rows = [] if order.isHidden() else order.rows
        return [("*" if row.acting else "") + row.look.name for row in rows]

    @property
    def message(self):
        toast = self.window.stage.toast
        return toast.label.text() if toast.isVisible() else ""

    def open_players(self):
        self.press("Shift+F5")
        self.come_back()
        return self.window.projector.displays.window
