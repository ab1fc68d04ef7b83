"""The submenus of the Players menu."""

from ui.kit import menus

DISPLAY = menus.Menu("Display", inside=menus.PLAYERS_WINDOW).group(1)

_CAMERA = menus.Menu("Camera", inside=menus.PLAYERS_VIEW)
CAMERA_MODES = _CAMERA.group(1)
CAMERA_OPTIONS = _CAMERA.group(2)
CAMERA_PREVIEW = _CAMERA.group(3)

_HANDOUTS = menus.Menu("Handouts", inside=menus.PLAYERS_HANDOUTS.at(2))
HANDOUTS_SHOW = _HANDOUTS.group(1)
HANDOUTS_PAGES = _HANDOUTS.group(2)

HEALTH = menus.Menu("Health", inside=menus.PLAYERS_ENEMIES).group(1)
THEME = menus.Menu("Theme", inside=menus.PLAYERS_VIEW).group(1)
