"""Each command is declared once. Its menu entry, keys, tooltip and palette row come from that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from ui.kit import theme
from ui.kit.keys import DELETE, first_key_of, sequences
from ui.kit.menus import MenuPlace
from ui.kit.widgets import button, tip

# The commands that macOS keeps in the menu of the program's name. Qt would guess from the labels.
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


@dataclass(frozen=True)
class Command:
    """Something that the GM can do by a key, a menu, a button or the palette."""

    id: str
    label: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()  # as Windows writes them; `keys_for` adds any second keys
    icon: str = ""
    enabled: Callable[[], object] | None = None  # without it, always
    checked: Callable[[], object] | None = None
    within: QWidget | None = None  # its keys work only while this has the focus
    words: str = ""  # others by which the palette finds it
    menu: MenuPlace | None = None  # without one, it is not in the menu bar


class Commands(QObject):
    """A window's commands by id, each with the one Qt action that stands for it everywhere."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._all: dict[str, QAction] = {}
        # Many commands share a question, which is then asked once for all of them.
        self._enabled_by: dict[Callable[[], object], list[QAction]] = {}
        self._answers: dict[Callable[[], object], bool] = {}  # that those actions have been given
        self._checked_by: list[tuple[Callable[[], object], QAction]] = []
        self.menu_entries: list[tuple[MenuPlace, QAction]] = []
        self._running = 0  # commands, since one may run another
        self._put_off = QTimer(self, singleShot=True)
        self._put_off.timeout.connect(self._refresh_unless_closed)

    def __getitem__(self, command_id: str) -> QAction:
        if self._put_off.isActive():  # a command asks for another, after a change of its own
            self.refresh()
        return self._all[command_id]

    def __iter__(self) -> Iterator[QAction]:
        return iter(self._all.values())

    def add(self, *commands: Command) -> None:
        for command in commands:
            assert command.id not in self._all, f"two commands have the id {command.id}"
            action = self._make_action(command)
            (command.within or self._window).addAction(action)
            self._all[command.id] = action
            if command.enabled:
                self._enabled_by.setdefault(command.enabled, []).append(action)
                self._answers.pop(command.enabled, None)
            if command.checked:
                self._checked_by.append((command.checked, action))
            if command.menu:
                self.put_in_menu(action, command.menu)

    def put_in_menu(self, action: QAction, place: MenuPlace) -> None:
        """Give a place in the menu bar to any action, such as a changing submenu's."""
        self.menu_entries.append((place, action))

    def enabled(self, *command_ids: str) -> list[QAction]:
        """Return the actions of those commands that are enabled."""
        return [self[each] for each in command_ids if self[each].isEnabled()]

    def refresh(self) -> None:
        """Ask each command again whether it is enabled and checked."""
        self._put_off.stop()
        for is_enabled, actions in self._enabled_by.items():
            enabled = bool(is_enabled())
            if enabled != self._answers.get(is_enabled):
                self._answers[is_enabled] = enabled
                for action in actions:
                    action.setEnabled(enabled)
        for is_checked, action in self._checked_by:
            action.setChecked(bool(is_checked()))

    def refresh_after_command(self) -> None:
        """Refresh now or, amid a command, once that has ended or waits for events."""
        if self._running:
            self._put_off.start()
        else:
            self.refresh()

    def button(self, command_id: str, text: str, role: str = "") -> QPushButton:
        """Return a text button that runs a command and follows its state."""
        action = self[command_id]
        result = button(text, action.trigger, role)
        result.setToolTip(action.toolTip())
        result.setCheckable(action.isCheckable())
        result.setChecked(action.isChecked())
        result.setEnabled(action.isEnabled())
        action.enabledChanged.connect(result.setEnabled)
        action.toggled.connect(result.setChecked)
        result.clicked.connect(lambda: result.setChecked(action.isChecked()))
        return result

    def tool_button(self, command_id: str, role: str = "flat", size: int = 16) -> QToolButton:
        """Return a button that shows a command's icon."""
        result = QToolButton()
        result.setDefaultAction(self[command_id])
        result.setAccessibleName(self[command_id].text())
        result.setProperty("role", role)
        result.setIconSize(QSize(size, size))
        return result

    def _make_action(self, command: Command) -> QAction:
        action = QAction(command.label, self)
        action.setShortcuts(sequences(*command.keys))
        keys = first_key_of(action)
        action.setToolTip(tip(f"{command.label}  ({keys})" if keys else command.label))
        # Or a Backspace that is held too long would delete one thing after another.
        action.setAutoRepeat(not any(QKeySequence(key) in action.shortcuts() for key in DELETE))
        action.setMenuRole(_ROLES.get(command.id, QAction.MenuRole.NoRole))
        action.setData(command.words)
        action.setCheckable(command.checked is not None)
        action.setIconVisibleInMenu(False)
        if command.icon:
            action.setIcon(theme.icon(command.icon))
        if command.within:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self._run(command.run))
        return action

    def _run(self, run: Callable[[], object]) -> None:
        self._running += 1
        try:
            run()
        finally:
            self._running -= 1
        self._refresh_unless_closed()

    def _refresh_unless_closed(self) -> None:
        self._put_off.stop()
        if self._window.isVisible():  # the command may have closed it, and its campaign with it
            self.refresh()
