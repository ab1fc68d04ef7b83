"""Commands on the selected tokens."""

from functools import partial

from PySide6.QtCore import QObject

from ui.canvas.gm_canvas import GmCanvas
from ui.controls.condition_form import ask_condition
from ui.controls.crop_form import ask_crop
from ui.controls.damage_entry import DamageEntry
from ui.features.tokens.token_form import ask_token_details
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import Popup
from ui.kit.widgets import column
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations import figures, tokens
from vtt.operations.walls import swing_door
from vtt.queries.characters import name_of_tokens
from vtt.records.characters import Character, Token
from vtt.sight.walls import DOORS


class TokenCommands(QObject):
    """The commands that select, target, change and remove tokens."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        chosen = partial(Command, enabled=lambda: focus.selected)
        commands.add(
            Command(
                "select_all",
                "Select all tokens",
                self._select_all,
                ("Ctrl+A",),
                within=canvas,
                menu=menus.EDIT_CLIPBOARD.at(4),
            ),
            Command(
                "target",
                "Target",
                self._target,
                ("T",),
                enabled=lambda: focus.tokens,
                menu=menus.TOKEN_ACT.at(1),
            ),
            chosen(
                "hide",
                "Hidden from players",
                self._toggle_hidden,
                ("H",),
                checked=self._all_hidden,
                menu=menus.TOKEN_CHANGE.at(1),
            ),
            chosen(
                "condition",
                "Add a condition…",
                self._add_condition,
                ("C",),
                menu=menus.TOKEN_ACT.at(3),
            ),
            chosen(
                "trim",
                "Size, colour, elevation and aura…",
                self._ask_details,
                ("Shift+T",),
                menu=menus.TOKEN_CHANGE.at(3),
            ),
            Command(
                "crop",
                "Crop the portrait…",
                lambda: ask_crop(canvas, live, focus.selected_characters[-1]),
                enabled=self._has_portrait,
                menu=menus.TOKEN_ART.at(3),
            ),
            Command(
                "from_above",
                "Drawn from above",
                lambda: live.do(
                    figures.draw_from_above, focus.selected_characters, not self._has_figure()
                ),
                enabled=lambda: self._has_portrait() or self._has_figure(),
                checked=self._has_figure,
                words="top-down shape figure",
                menu=menus.TOKEN_ART.at(4),
            ),
            Command(
                "turn_art",
                "Turn its art by a quarter",
                lambda: live.do(figures.turn_figures, focus.selected_characters),
                enabled=self._has_figure,
                menu=menus.TOKEN_ART.at(5),
            ),
            chosen(
                "lock",
                "Locked in place",
                self._toggle_locked,
                ("Ctrl+L",),
                checked=self._all_locked,
                menu=menus.TOKEN_CHANGE.at(2),
            ),
            chosen(
                "door",
                "Open or close the nearest door",
                self._swing_door,
                ("Shift+O",),
                menu=menus.TOKEN_CHANGE.at(6),
            ),
            chosen(
                "duplicate",
                "Duplicate",
                self._duplicate,
                ("Ctrl+D",),
                menu=menus.TOKEN_MANAGE.at(1),
            ),
            Command(
                "delete",
                "Delete",
                self._delete,
                ("Del",),
                enabled=lambda: focus.selected and not canvas.tool.takes_delete,
                within=canvas,
                menu=menus.TOKEN_MANAGE.at(4),
            ),
        )
        if live.campaign.game.system.takes_damage:
            place = menus.TOKEN_ACT.at(2)
            commands.add(
                chosen("harm", "Damage or heal…", self._ask_harm, ("Shift+D",), menu=place)
            )

    def _select_all(self) -> None:
        self._focus.select(token.id for token in self._focus.tokens)

    def _has_portrait(self) -> bool:
        chosen = self._focus.selected_characters
        return bool(chosen and self._live.campaign.get(Character, chosen[-1]).picture)

    def _has_figure(self) -> bool:
        chosen = self._focus.selected_characters
        return bool(chosen and self._live.campaign.get(Character, chosen[-1]).figure)

    def _all_hidden(self) -> bool:
        return bool(self._focus.selected) and all(
            token.hidden for token in self._focus.selected_tokens
        )

    def _toggle_hidden(self) -> None:
        self._live.do(tokens.set_hidden, self._focus.selected, not self._all_hidden())

    def _all_locked(self) -> bool:
        return bool(self._focus.selected) and all(
            token.locked for token in self._focus.selected_tokens
        )

    def _toggle_locked(self) -> None:
        self._live.do(tokens.set_locked, self._focus.selected, not self._all_locked())

    def _ask_details(self) -> None:
        ask_token_details(self._canvas, self._live.campaign, self._focus.selected_tokens)

    def _ask_harm(self) -> None:
        campaign = self._live.campaign
        whose = tuple(self._focus.selected_characters)
        entry = DamageEntry(self._live, self, "7 or 2d6; +5 heals")
        harm = partial(entry.apply, self._focus.scene_id, whose, heals=False)
        title = f"Damage {name_of_tokens(campaign, self._focus.selected)}"
        popup = Popup(self._canvas, title, column(entry.amount, entry.details), "Apply", harm)
        entry.setParent(popup)
        entry.resized.connect(popup.adjustSize)
        entry.reset()
        popup.open(entry.amount)

    def _swing_door(self) -> None:
        token = self._focus.selected_tokens[-1]
        scene_sight = self._live.campaign.sight(token.scene_id)
        reach = scene_sight.scene.grid.cell * (token.size / 2 + 1)
        if door := scene_sight.walls.nearest(token.at, reach, scene_sight.walls.of_kind(*DOORS)):
            self._live.do(swing_door, door.id)
        else:
            self._live.refused.emit("There is no door beside it.")

    def _add_condition(self) -> None:
        ask_condition(self._canvas, self._live.campaign, self._focus.selected_characters)

    def _duplicate(self) -> None:
        if copies := self._live.do(tokens.duplicate_tokens, self._focus.selected):
            self._focus.select(copy.id for copy in copies)

    def _delete(self) -> None:
        self._live.play(partial(tokens.delete_tokens, self._live.campaign, self._focus.selected))

    def _target(self) -> None:
        """Aim at those in the tool's area, or else at one token.

        That is the token under the pointer; else the selected one; else each opponent in turn.
        """
        focus = self._focus
        campaign = self._live.campaign
        if inside := self._canvas.tool.targets:
            focus.aim_at_all(inside)
            return
        piece = self._canvas.pointed_at(rather_than=next(iter(focus.selected), None))
        pointed = campaign.get(Token, piece.id).character_id if piece else None
        chosen = focus.selected_characters
        is_the_actor = pointed is not None and focus.actor_against(pointed) == pointed
        if piece and pointed and is_the_actor and not self._can_target_itself(pointed):
            self._aim_at_next_opponent(campaign.get(Token, piece.id))
            return
        if pointed is not None and not (focus.aim and focus.aim.target == pointed):
            focus.aim_at(focus.actor_against(pointed), pointed)
        elif len(chosen) == 1 and focus.acting not in (None, *chosen) and not focus.aim:
            focus.take_aim(Aim(focus.actor_against(chosen[0]), chosen[0]))
        elif actor := focus.token_of(chosen[0] if chosen else focus.acting):
            self._aim_at_next_opponent(actor)
        else:
            self._live.refused.emit("Select who acts, then point at the target and press T.")

    def _can_target_itself(self, character_id: int) -> bool:
        campaign = self._live.campaign
        actions = campaign.game.system.actions
        return any(actions[key].target == "self" for key in campaign.sheet(character_id).actions())

    def _aim_at_next_opponent(self, actor: Token) -> None:
        """Aim at the nearest opponent, or at the next further one than the present target."""
        focus = self._focus
        campaign = self._live.campaign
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
            self._live.refused.emit("There is no opponent here. Point at a token and press T.")
            return
        current = focus.token_of(focus.aim.target) if focus.aim else None
        place = opponents.index(current) + 1 if current in opponents and current else 0
        target = opponents[place % len(opponents)]
        focus.token_wanted.emit(target.id)
        focus.aim_at(actor.character_id, target.character_id)
