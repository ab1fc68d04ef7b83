"""The real program with faults put in. Qt treats an error differently inside its own loop."""

import sys
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

from ui.cli.main import main
from ui.window.shell import Shell
from vtt.campaign.campaign import Campaign


def press(window, key):
    for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
        QApplication.postEvent(window.canvas, QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier))


def script(shell):
    window = shell.window
    token = window.focus.tokens[0]
    window.focus.select([token.id])
    step = partial(press, window, Qt.Key.Key_Right)
    for owner, name, cause in (
        (Campaign, "_complete", step),  # in an event
        (Campaign, "_complete", partial(QTimer.singleShot, 0, window.commands["hide"].trigger)),
        (type(window.canvas.guides), "paint_over", window.canvas.viewport().update),  # in painting
    ):
        sound = getattr(owner, name)
        setattr(owner, name, lambda *_: 1 / 0)
        window.alerts.say("")
        cause()
        while not window.alerts.isVisible():
            yield
        setattr(owner, name, sound)
        print(window.alerts.label.text())
    assert window.focus.tokens[0] == token
    step()
    while window.focus.tokens[0] == token:
        yield
    QApplication.postEvent(QApplication.instance(), QFileOpenEvent(sys.argv[2]))
    while shell.window is window:
        yield
    print(shell.window.windowTitle())
    shell.window.close()


def start(shell, campaign, start=Shell.start):
    window, steps = start(shell, campaign), script(shell)
    timer = QTimer(shell, interval=20)
    timer.timeout.connect(lambda: next(steps, None))
    timer.start()
    return window


if __name__ == "__main__":
    Shell.start = start
    sys.exit(main(sys.argv[1:2]))
