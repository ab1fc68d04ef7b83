"""The submenus of the Players menu."""

from ui.kit import menus

_CAMERA = menus.Menu("Camera", inside=menus.PLAYERS_VIEW)
CAMERA_MODES = _CAMERA.group(1)
CAMERA_OPTIONS = _CAMERA.group(2)
CAMERA_PREVIEW = _CAMERA.group(3)

HEALTH = menus.Menu("Health", inside=menus.PLAYERS_ENEMIES).group(1)
THEME = menus.Menu("Theme", inside=menus.PLAYERS_VIEW).group(1)
