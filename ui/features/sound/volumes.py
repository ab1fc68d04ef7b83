"""What belongs to this computer: the volume of each kind of sound, and the device."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QWidget

from ui.audio.messages import Device
from ui.features.sound.desk import KIND_NAMES, Desk, VolumeSlider
from ui.kit.widgets import Label, column, growing, row

_WIDTH = 290


class VolumesPopup(QFrame):
    """A slider for each kind, the choice of device, and mute. Each works at once."""

    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._sound = desk.sound
        self._player = player = desk.sound.player
        self._devices: list[Device | None] = []
        self.setProperty("role", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(_WIDTH)
        form = QFormLayout()
        form.setVerticalSpacing(10)
        self.sliders = {}
        for kind, name in KIND_NAMES.items():
            set_level = partial(player.set_level, kind)
            slider = self.sliders[kind] = VolumeSlider(name, set_level, set_level)
            slider.display(player.level(kind))
            form.addRow(Label(name), slider)
        self.device = QComboBox()
        self.device.setAccessibleName("Sound device")
        self.device.activated.connect(lambda place: player.choose_device(self._devices[place]))
        form.addRow(Label("Play on"), row(growing(self.device)))
        self._trouble = Label(role="problem", wrap=True)
        mute = desk.commands.button("mute", "Mute all", "option")
        mute.setChecked(desk.sound.muted)
        heading = row(Label("On this computer", "strong"), None, mute)
        self.setLayout(column(heading, form, self._trouble, spacing=10, margins=(12, 10)))
        desk.sound.devices_changed.connect(self._list_devices)
        desk.sound.changed.connect(self._show_trouble)
        player.prepare()
        self._list_devices()
        self._show_trouble()

    def open(self, at: QPoint) -> None:
        room = self.screen().availableGeometry()
        self.move(min(at.x(), room.right() - _WIDTH), min(at.y(), room.bottom() - self.height()))
        self.show()
        self.sliders["music"].setFocus()

    def _list_devices(self) -> None:
        """List the devices that are there, and the chosen one even if it is not."""
        present = self._player.devices
        chosen = self._player.chosen_device
        same = [each for each in present if chosen and each.name == chosen.name]
        chosen = same[0] if same and chosen not in same else chosen
        self._devices = list(dict.fromkeys([None, *present, chosen]))
        self.device.clear()
        for each in self._devices:
            is_gone = bool(present) and each not in present
            name = f"{each.name} (unplugged)" if each and is_gone else each.name if each else ""
            self.device.addItem(name or "The system’s choice")
        self.device.setCurrentIndex(self._devices.index(chosen))

    def _show_trouble(self) -> None:
        self._trouble.say(self._sound.trouble)
        self.adjustSize()
