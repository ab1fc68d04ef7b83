"""Springing a group on the party, and playing its turn."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect

from rules.actions.cup import Cup
from ui.canvas.gm_canvas import GmCanvas
from ui.features.tokens.rehearser import Rehearser
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import Popup
from ui.kit.widgets import Label
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.templates import mark_of
from vtt.drawables.values import Mark
from vtt.operations.hordes import advance_horde, spring
from vtt.queries.characters import horde_of
from vtt.queries.hordes import (
    Advance,
    advance_in_words,
    name_of_movers,
    plan_advance,
    with_acting_side,
)
from vtt.queries.opportunities import open_opportunities
from vtt.records.characters import Token

_CORNER = QPoint(10, 10)  # of the map, where the preview opens unless that would cover the plan


class _WaitingPopup(Popup):
    """Stands in for the preview until the odds are worked out, and remembers an early Go."""

    def __init__(self, canvas: GmCanvas) -> None:
        self._words = Label("Working out the odds…", "muted", wrap=True)
        super().__init__(canvas, "Advance", self._words, "Go", self.accept)
        self.is_confirmed = False

    def accept(self) -> None:
        self.is_confirmed = True
        self._words.setText("They go once the odds are worked out…")


class HordeCommands(QObject):
    """The commands that reveal a horde, and that move it and attack with it at once."""

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        canvas: GmCanvas,
        commands: Commands,
        rehearser: Rehearser,
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._commands = commands
        self._rehearser = rehearser
        chosen = partial(Command, enabled=lambda: focus.selected or focus.acting)
        commands.add(
            chosen(
                "spring",
                "Reveal the group and join the fight",
                self._spring,
                ("Shift+I",),
                menu=menus.COMBAT_MOVES.at(1),
            ),
            chosen(
                "advance",
                "Advance and attack…",
                self._preview_advance,
                ("Shift+A",),
                menu=menus.COMBAT_MOVES.at(2),
            ),
        )

    @property
    def _group(self) -> list[int]:
        """The ids of the tokens in the horde of the selection, or else of whoever is acting."""
        chosen = self._focus.selected_tokens
        acting = self._focus.token_of(self._focus.acting)
        # A hero who is still selected from a move is not sent in, out of turn.
        campaign = self._live.campaign
        only_heroes = all(campaign.sheet(each.character_id).who.open for each in chosen)
        if acting and only_heroes and not (chosen and campaign.sheet(acting.character_id).who.open):
            chosen = [acting]
        return [each.id for each in horde_of(self._live.campaign, chosen)] if chosen else []

    def _spring(self) -> None:
        self._live.play(partial(spring, self._live.campaign, self._group))

    def _preview_advance(self) -> None:
        """Show on the map where the horde would go and whom it would attack, and ask."""
        self._focus.take_aim(None)
        if self._has_an_offer_out_of_turn():
            self._commands["play_offers"].trigger()
            return
        movers = with_acting_side(self._live.campaign, self._group)
        waiting = _WaitingPopup(self._canvas)
        waiting.closed.connect(self._rehearser.stop)
        waiting.open(waiting, self._canvas.mapToGlobal(_CORNER))
        self._rehearser.rehearse(movers, partial(self._plan, movers, waiting))

    def _plan(self, movers: Sequence[int], waiting: _WaitingPopup) -> None:
        go_on = self._play if waiting.is_confirmed else self._ask
        waiting.close()
        if plan := self._live.do(plan_advance, movers):
            go_on(plan)

    def _ask(self, plan: list[Advance]) -> None:
        name = name_of_movers(self._live.campaign, plan)
        words = Label("\n".join(advance_in_words(self._live.campaign, plan)), wrap=True)
        popup = Popup(self._canvas, f"Advance {name}", words, "Go", partial(self._play, plan))
        popup.closed.connect(partial(self._mark_plan, plan, shown=False))
        self._mark_plan(plan, shown=True)
        popup.adjustSize()
        popup.open(popup, self._canvas.mapToGlobal(self._clearest_corner(popup, plan)))

    def _clearest_corner(self, popup: Popup, plan: list[Advance]) -> QPoint:
        """Return the corner of the map where a popup covers least of a plan, stairs above all."""
        room = self._canvas.rect()
        lefts = _CORNER.x(), max(_CORNER.x(), room.width() - popup.width() - _CORNER.x())
        tops = _CORNER.y(), max(_CORNER.y(), room.height() - popup.height() - _CORNER.y())
        passages = [each.plan.passage for each in plan if each.plan.passage]
        stairs = self._boxes_of([end for passage in passages for end in passage])
        targets = [act.target.token for each in plan for act in each.acts if act.target]
        fighters = self._boxes_of([*(each.token for each in plan), *targets])
        here = (each for each in plan if each.token.scene_id == self._focus.scene_id)
        steps = [self._canvas.on_screen(point) for each in here for point in each.way]

        def covered(corner: QPoint) -> tuple[int, int]:
            box = QRect(corner, popup.size())
            others = sum(map(box.intersects, fighters)) + sum(box.contains(each) for each in steps)
            return sum(map(box.intersects, stairs)), others

        return min((QPoint(x, y) for y in tops for x in lefts), key=covered)

    def _boxes_of(self, tokens: Sequence[Token]) -> list[QRect]:
        """Return the places on the screen of those tokens that are on the open scene."""
        boxes = []
        for token in (each for each in tokens if each.scene_id == self._focus.scene_id):
            half = token.size * self._live.campaign.board(token.scene_id).grid.cell / 2
            x, y = token.at
            corners = (x - half, y - half), (x + half, y + half)
            boxes.append(QRect(*map(self._canvas.on_screen, corners)))
        return boxes

    def _play(self, plan: list[Advance]) -> None:
        self._live.play(partial(self._carry_out, plan))

    def _has_an_offer_out_of_turn(self) -> bool:
        """Return whether it is not the group's turn, and one of it has an opportunity."""
        campaign = self._live.campaign
        fight = self._focus.fight
        members = {campaign.get(Token, each).character_id for each in self._group}
        if fight is None or any(map(fight.turns.acts, members)):
            return False
        return any(
            each.opportunity.who in members
            for each in open_opportunities(campaign, self._focus.scene_id)
        )

    def _mark_plan(self, plan: list[Advance], shown: bool) -> None:
        """Draw each mover's way and whom it will strike or help, or take them off the map."""
        for each in (each for each in plan if each.token.scene_id == self._focus.scene_id):
            marks = {"way": Mark("path", each.way[0], each.way[-1], False, via=each.way[1:-1])}
            for act in each.acts:
                if act.target and (area := act.target.area):
                    board = self._live.campaign.board(each.token.scene_id)
                    marks.setdefault("area", mark_of(board, area))
                elif act.target:
                    harms = act.purpose in ("attack", "hinder")
                    mark = Mark("path", each.way[-1], act.target.token.at, False, warns=harms)
                    marks.setdefault("blow" if harms else "help", mark)
            for slot, mark in marks.items():
                self._focus.marks.put(f"{slot} {each.token.id}", mark if shown else None)

    def _carry_out(self, plan: list[Advance], cup: Cup) -> None:
        self._live.said.emit("\n".join(advance_horde(self._live.campaign, plan, cup)))
