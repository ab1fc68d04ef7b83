"""The menus of a token and of the floor."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from rules.sheets.gear import can_hold_things
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.landing import place_heroes
from ui.features.tokens.passage_commands import PassageCommands
from ui.kit import menus, theme
from ui.kit.commands import Command, Commands
from ui.kit.widgets import no_mnemonic, passing_menu
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations import characters, sheets
from vtt.operations.clipboard import gather_heroes
from vtt.operations.tokens import add_token
from vtt.queries.cutouts import cutouts_at
from vtt.records.characters import CHEST, Character, Side, Thing, Token

_MOST_PICTURES = 5  # in the menu of a place
_THINGS = {
    "Marker": Thing("map-marker"),
    "Flag": Thing("flag"),
    "Fire": Thing("fire"),
    "Chest": CHEST,
    "Crate": Thing("package-variant-closed", blocks=True),
    "Barrel": Thing("barrel", blocks=True),
    "Tree": Thing("pine-tree", blocks=True),
    "Car": Thing("car", blocks=True),
}


class MapMenus(QObject):
    """The map's right-click menus, and the commands that bring heroes and add props."""

    pin_wanted = Signal(object)  # a new note, at this point of the scene
    trap_wanted = Signal(object)  # likewise

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._commands = commands
        self._passages = PassageCommands(live, focus, canvas, commands)
        on_scene = partial(Command, enabled=lambda: focus.scene)
        commands.add(
            on_scene("heroes", "Bring the heroes here", self._bring_heroes, menu=menus.TOKEN_ADD),
            on_scene("marker", "Add a prop or marker…", self._ask_thing, menu=menus.TOKEN_ADD),
        )
        focus.token_menu_wanted.connect(self._open_token_menu)
        focus.floor_menu_wanted.connect(self._open_floor_menu)

    @property
    def _spot(self) -> Point:
        """The point of the scene under the pointer, or else in the middle of the view."""
        return self._canvas.spot(self._canvas.pointer)

    def _bring_heroes(self) -> None:
        canvas = self._canvas
        place_heroes(canvas, self._live.campaign, "the heroes", self._gather, canvas.pointer)

    def _gather(self, at: Point) -> None:
        if (scene := self._focus.scene) is None:
            return
        if placed := self._live.do(gather_heroes, scene.id, at):
            self._focus.select(each.id for each in placed)

    def _add_thing(self, at: Point, name: str) -> None:
        if (scene := self._focus.scene) is None:
            return
        if token := self._live.do(add_token, scene.id, at, name, _THINGS[name], None):
            self._focus.select([token.id])

    def _list_things(self, menu: QMenu) -> QMenu:
        for name, thing in _THINGS.items():
            menu.addAction(theme.icon(thing.icon), name, partial(self._add_thing, self._spot, name))
        menu.addSeparator()
        if self._focus.map:
            menu.addAction(theme.icon("alert"), "Trap", partial(self.trap_wanted.emit, self._spot))
        return self._passages.list_kinds(menu, self._spot)

    def _ask_thing(self) -> None:
        self._list_things(passing_menu(self._canvas)).popup(QCursor.pos())

    def _open_floor_menu(self) -> None:
        menu = passing_menu(self._canvas)
        menu.addAction("Bring the heroes here", partial(self._gather, self._spot))
        self._list_things(menu.addMenu("Add a prop or marker"))
        menu.addAction("Pin a new note here", partial(self.pin_wanted.emit, self._spot))
        menu.addActions(self._commands.enabled("paste"))
        menu.addSeparator()
        for cutout in cutouts_at(self._live.campaign, self._focus.scene_id, self._spot)[
            :_MOST_PICTURES
        ]:
            pick = partial(self._focus.cutouts_wanted.emit, [cutout.id])
            menu.addAction(no_mnemonic(f"Select the picture “{cutout.name}”"), pick)
        menu.popup(QCursor.pos())

    def _open_token_menu(self, token_id: int) -> None:
        focus = self._focus
        campaign = self._live.campaign
        enabled = self._commands.enabled
        clicked = campaign.get(Character, campaign.get(Token, token_id).character_id)
        actor = focus.actor_against(clicked.id)  # before the selection changes
        if token_id not in focus.selected:
            focus.select([token_id])
        is_creature = not clicked.thing
        menu = passing_menu(self._canvas)
        if is_creature:
            self._list_actions(menu, actor, clicked.id)
        menu.addSeparator()
        if self._passages.passages_at_hand():
            menu.addActions(enabled("take_way") if is_creature else [])
            menu.addActions(enabled("party_follows", "far_end", "one_way"))
        menu.addActions(enabled("lead_to"))
        menu.addSeparator()
        menu.addAction("Open sheet", partial(focus.sheet_wanted.emit, False))
        if campaign.sheet(clicked.id).out and can_hold_things(campaign.game.system):
            menu.addActions(enabled("contents"))
        if is_creature:
            if self._live.campaign.game.system.takes_damage:
                menu.addActions(enabled("harm"))
            menu.addActions(enabled("condition"))
        menu.addActions(enabled("hide"))
        self._list_conditions(menu, clicked)
        if is_creature:
            menu.addActions(enabled("spring", "advance", "join", "leave"))
        menu.addSeparator()
        menu.addActions(enabled("trim", "crop", "from_above", "turn_art", "lock"))
        menu.addMenu("Sight").addActions(enabled("senses", "preview", "watcher"))
        menu.addMenu("For the players").addActions(enabled("alias", "portrait", "send_portrait"))
        self._list_sides(menu.addMenu("Side"), clicked.side)
        menu.addSeparator()
        menu.addActions(enabled("copy", "send", "duplicate", "save_encounter", "delete"))
        menu.popup(QCursor.pos())

    def _list_actions(self, menu: QMenu, actor: int, target: int) -> None:
        """List what the actor can do to the target, and to the rest of the selection with it."""
        chosen = self._focus.selected_characters
        others = () if actor in chosen else tuple(each for each in chosen if each != target)
        sheet = self._live.campaign.sheet(actor)
        for key, action in sheet.actions().items():
            if action.target == "none" or (actor == target and action.target != "self"):
                aim = Aim(actor, None, key)
            else:
                aim = Aim(actor, target, key, also=others)
            label = no_mnemonic(f"{sheet.name}: {action.label}")
            menu.addAction(label, partial(self._focus.take_aim, aim))

    def _list_conditions(self, menu: QMenu, character: Character) -> None:
        """List this character's conditions, to remove from or reveal on the whole selection."""
        live = self._live
        chosen = self._focus.selected_characters
        for held in character.conditions:
            label = no_mnemonic(live.campaign.game.system.condition(held.name).label)
            remove = partial(live.do, sheets.remove_condition, chosen, held.name)
            menu.addAction(f"Remove {label}", remove)
            if held.secret:
                reveal = partial(live.do, sheets.reveal_condition, chosen, held.name)
                menu.addAction(f"Show the players {label}", reveal)

    def _list_sides(self, menu: QMenu, current: Side) -> None:
        chosen = self._focus.selected_characters
        for side in get_args(Side):
            change = partial(self._live.do, characters.set_side, chosen, side)
            choice = menu.addAction(side.capitalize(), change)
            choice.setCheckable(True)
            choice.setChecked(side == current)
