"""The submenu of the Players menu that has all of sharing but Share itself."""

from ui.kit import menus

_PHONES = menus.Menu("Phones and screens", inside=menus.PLAYERS_DEVICES.at(2))
JOINING = _PHONES.group(1)
SENDING = _PHONES.group(2)
STOPPING = _PHONES.group(3)
