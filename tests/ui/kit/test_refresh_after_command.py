"""A change amid a command has the commands refreshed once, and none is found out of date."""

from PySide6.QtWidgets import QApplication, QWidget

from ui.kit.commands import Command, Commands


def test_the_refresh_is_put_off_until_it_is_needed(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    window.show()
    commands = Commands(window)
    changes, asked, found = [], [], []

    def is_odd():
        asked.append(1)
        return len(changes) % 2

    def change():
        changes.append(1)
        commands.refresh_after_command()

    def change_and_look():
        change()
        found.append(commands["odd"].isEnabled())
        change()
        QApplication.processEvents()
        found.append(odd.isEnabled())

    commands.add(
        Command("odd", "Odd", print, enabled=is_odd),
        Command("twice", "Twice", lambda: (change(), change())),
        Command("look", "Look", change_and_look),
    )
    odd = commands["odd"]
    commands["twice"].trigger()
    assert (len(asked), odd.isEnabled()) == (1, False)
    commands["look"].trigger()
    assert found == [True, False]
    change()
    assert odd.isEnabled()
