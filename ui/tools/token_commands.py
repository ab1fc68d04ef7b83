"""Commands on the selected tokens, and the menu of a token."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Aim, Focus
from ui.kit.commands import Command, Commands
from ui.kit.widgets import no_mnemonic
from ui.sheet.conditions import ask_condition
from ui.table import Table
from vtt.operations import characters, sheets, tokens
from vtt.records import Character, Side, Token


class TokenCommands(QObject):
    def __init__(self, table: Table, focus: Focus, canvas: GmCanvas, commands: Commands) -> None:
        super().__init__(canvas)
        self._table, self._focus, self._canvas, self._commands = table, focus, canvas, commands
        chosen = partial(Command, enabled=lambda: focus.selected)
        commands.add(
            Command(
                "select_all", "Select all tokens", self._select_all, ("Ctrl+A",), within=canvas
            ),
            Command("target", "Target", self._target, ("T",), enabled=lambda: focus.tokens),
            chosen("hide", "Hidden from players", self._hide, ("H",), checked=self._all_hidden),
            chosen("condition", "Add a condition…", self._add_condition, ("C",)),
            chosen("duplicate", "Duplicate", self._duplicate, ("Ctrl+D",)),
            Command(
                "delete",
                "Delete",
                self._delete,
                ("Del",),
                enabled=lambda: focus.selected and not canvas.tool.takes_delete,
                within=canvas,
            ),
        )
        focus.token_menu_wanted.connect(self._open_menu)

    def _select_all(self) -> None:
        self._focus.select(token.id for token in self._focus.tokens)

    def _all_hidden(self) -> bool:
        return bool(self._focus.selected) and all(t.hidden for t in self._focus.selected_tokens)

    def _hide(self) -> None:
        self._table.do(tokens.set_hidden, self._focus.selected, not self._all_hidden())

    def _add_condition(self) -> None:
        ask_condition(self._canvas, self._table.campaign, self._focus.selected_characters)

    def _duplicate(self) -> None:
        if twins := self._table.do(tokens.duplicate_tokens, self._focus.selected):
            self._focus.select(twin.id for twin in twins)

    def _delete(self) -> None:
        self._table.play(partial(tokens.delete_tokens, self._table.campaign, self._focus.selected))

    def _target(self) -> None:
        """The token under the pointer; else the selected one; else each opponent, nearest first."""
        focus, campaign = self._focus, self._table.campaign
        piece = self._canvas.pointed_at(rather_than=next(iter(focus.selected), None))
        pointed = campaign.get(Token, piece.id).character_id if piece else None
        chosen = focus.selected_characters
        if pointed is not None and not (focus.aim and focus.aim.target == pointed):
            focus.take_aim(Aim(focus.actor_against(pointed), pointed))
        elif len(chosen) == 1 and focus.acting not in (None, *chosen) and not focus.aim:
            focus.take_aim(Aim(focus.actor_against(chosen[0]), chosen[0]))
        elif actor := focus.token_of(chosen[0] if chosen else focus.acting):
            self._next_opponent(actor)
        else:
            self._table.refused.emit("Select who acts, then point at the target and press T.")

    def _next_opponent(self, actor: Token) -> None:
        focus, campaign = self._focus, self._table.campaign
        side = campaign.get(Character, actor.character_id).side
        assert focus.scene is not None
        distance = partial(focus.scene.grid.distance, actor.at)
        opponents = [
            token
            for token in sorted(focus.tokens, key=lambda token: distance(token.at))
            if campaign.get(Character, token.character_id).side != side
            and not campaign.sheet(token.character_id).out
        ]
        if not opponents:
            self._table.refused.emit("There is no opponent here. Point at a token and press T.")
            return
        current = focus.token_of(focus.aim.target) if focus.aim else None
        place = opponents.index(current) + 1 if current in opponents and current else 0
        target = opponents[place % len(opponents)]
        focus.token_wanted.emit(target.id)
        focus.take_aim(Aim(actor.character_id, target.character_id))

    def _open_menu(self, token_id: int) -> None:
        focus, table = self._focus, self._table
        target = table.campaign.get(Token, token_id).character_id
        actor = focus.actor_against(target)
        if token_id not in focus.selected:
            focus.select([token_id])
        menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        system = table.campaign.game.system
        who = no_mnemonic(table.campaign.get(Character, actor).name)
        for key, action in table.campaign.sheet(actor).actions().items():
            alone = action.target == "none" or (actor == target and action.target != "self")
            aim = Aim(actor, None if alone else target, key)
            menu.addAction(f"{who}: {no_mnemonic(action.label)}", partial(focus.take_aim, aim))
        menu.addSeparator()
        menu.addAction("Open sheet", partial(focus.sheet_wanted.emit, False))
        menu.addActions([self._commands["condition"], self._commands["hide"]])
        chosen = focus.selected_characters
        for held in table.campaign.sheet(target).applied:
            remove = partial(table.do, sheets.remove_condition, chosen, held.name)
            menu.addAction(f"Remove {no_mnemonic(system.condition(held.name).label)}", remove)
        menu.addActions(
            [
                self._commands[name]
                for name in ("senses", "preview", "watcher", "alias", "portrait")
                if self._commands[name].isEnabled()
            ]
        )
        sides = menu.addMenu("Side")
        for side in get_args(Side):
            choice = sides.addAction(
                side.capitalize(), partial(table.do, characters.set_side, chosen, side)
            )
            choice.setCheckable(True)
            choice.setChecked(table.campaign.get(Character, target).side == side)
        menu.addActions(
            [self._commands[name] for name in ("join", "leave") if self._commands[name].isEnabled()]
        )
        menu.addSeparator()
        menu.addActions([self._commands["duplicate"], self._commands["delete"]])
        menu.popup(QCursor.pos())
