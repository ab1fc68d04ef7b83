"""The menus of the menu bar and their groups, by which a command says where it belongs."""

from __future__ import annotations

from dataclasses import dataclass, replace

_LAST = 100


@dataclass(frozen=True)
class Menu:
    """A menu of the bar, or a submenu. A submenu that only one feature fills is declared there."""

    title: str
    inside: MenuPlace | None = None  # where a submenu opens from

    def group(self, number: int) -> MenuPlace:
        """Return the end of a group. Groups stand in order of number, with separators between."""
        return MenuPlace(self, number)


@dataclass(frozen=True)
class MenuPlace:
    """Where an entry stands in a menu. Entries of equal rank stand in the order of their adding."""

    menu: Menu
    group: int
    rank: float = _LAST

    def at(self, rank: float) -> MenuPlace:
        """Return a place in the same group. Ranks count from 1, and come before the unranked."""
        return replace(self, rank=rank)


FILE = Menu("&File")
FILE_OPEN = FILE.group(1)
FILE_SAVE = FILE.group(2)
FILE_IMPORT = FILE.group(3)
FILE_EXPORT = FILE.group(4)
FILE_RULES = FILE.group(5)
FILE_QUIT = FILE.group(6)

EDIT = Menu("&Edit")
EDIT_HISTORY = EDIT.group(1)
EDIT_CLIPBOARD = EDIT.group(2)
EDIT_CHARACTERS = EDIT.group(3)
EDIT_LOG = EDIT.group(4)
EDIT_LIBRARY = Menu("Heroes and monsters", inside=EDIT_CHARACTERS.at(1)).group(1)
EDIT_PARTY = Menu("The whole party", inside=EDIT_CHARACTERS.at(4)).group(1)
EDIT_NOTES = Menu("Notes and tables", inside=EDIT_CHARACTERS).group(1)

TOKEN = Menu("&Token")
TOKEN_ACT = TOKEN.group(1)
TOKEN_CHANGE = TOKEN.group(2)
TOKEN_ADD = TOKEN.group(3)
TOKEN_MANAGE = TOKEN.group(4)
TOKEN_ART = Menu("Facing and art", inside=TOKEN_CHANGE.at(7)).group(1)

SCENE = Menu("&Scene")
SCENE_OPEN = SCENE.group(1)
SCENE_MANAGE = SCENE.group(2)
SCENE_GRID = SCENE.group(3)
SCENE_CONTENTS = SCENE.group(4)
SCENE_PICTURE = Menu("Its picture", inside=SCENE_GRID.at(3)).group(1)
SCENE_TOOLS = Menu("Tools", inside=SCENE_CONTENTS.at(1)).group(1)

SIGHT = Menu("S&ight")
SIGHT_SCENE = SIGHT.group(1)
SIGHT_TOOLS = SIGHT.group(2)
SIGHT_TOKEN = SIGHT.group(3)
SIGHT_WHOLE_MAP = SIGHT.group(4)
SIGHT_FOG_TOOLS = Menu("Fog tools", inside=SIGHT_TOOLS).group(1)

COMBAT = Menu("&Combat")
COMBAT_TURNS = COMBAT.group(1)
COMBAT_MOVES = COMBAT.group(2)
COMBAT_AIDS = COMBAT.group(3)

DICE = Menu("&Dice")
DICE_TRAY = DICE.group(1)
DICE_WHO_ROLLS = DICE.group(2)

PLAYERS = Menu("&Players")
PLAYERS_WINDOW = PLAYERS.group(1)
PLAYERS_DEVICES = PLAYERS.group(2)
PLAYERS_PAUSE = PLAYERS.group(3)
PLAYERS_VIEW = PLAYERS.group(4)
PLAYERS_HANDOUTS = PLAYERS.group(5)
PLAYERS_ENEMIES = PLAYERS.group(6)

SOUND = Menu("S&ound")
SOUND_PAGE = SOUND.group(1)
SOUND_PLAYING = SOUND.group(2)
SOUND_BOARD = SOUND.group(3)
SOUND_MUTE = SOUND.group(4)

VIEW = Menu("&View")
VIEW_ZOOM = VIEW.group(1)
VIEW_LAYOUT = VIEW.group(2)
VIEW_PANES = VIEW.group(3)

HELP = Menu("&Help")
HELP_TOPICS = HELP.group(1)

MENU_BAR = FILE, EDIT, TOKEN, SCENE, SIGHT, COMBAT, DICE, PLAYERS, SOUND, VIEW, HELP
