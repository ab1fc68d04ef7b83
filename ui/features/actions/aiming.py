"""Where the shape of the action on the card lies, and whom it catches."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace as replace_fields

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from rules.actions.attempt import Attempt
from rules.actions.shapes import Shape
from rules.schema.formulas import holds
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.aiming import Catch, catch_of, lay_shape, usual_heading
from vtt.board.board import Board
from vtt.board.templates import mark_of
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.queries.aiming import on_most_enemies
from vtt.records.characters import Token
from vtt.records.log import ActionCall
from vtt.secrecy.areas import seen_fill
from vtt.secrecy.visibility import may_tell_of

TURN = math.pi / 12
_SLOT = "aim"
_FAR = 12  # cells to the point at which keys aim a shape that starts at the actor


class Aiming(QObject):
    """The shape that is being aimed. It follows the pointer until it is placed.

    Where there is no map to lay it on, or the victims were chosen beforehand, it has no `area`, and
    they are only named.
    """

    moved = Signal()  # it has begun, ended, or lies elsewhere
    changed = Signal()  # and so its victims, or how it lies from the actor
    settled = Signal()  # the GM has let go of it

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QObject) -> None:
        super().__init__(parent)
        self._campaign = live.campaign
        self._focus = focus
        self.pointer: Callable[[], Point | None] = lambda: None
        self.shape: Shape | None = None
        self._attempt: Attempt | None = None
        self._forget()

    def _forget(self) -> None:
        self.area: AreaTemplate | None = None
        self.is_placed = False
        self.spared: frozenset[int] = frozenset()
        self._catch = Catch((), 0, "")
        self._point: Point | None = None
        self._heading: float | None = None
        self._is_free = False
        self._is_objected_to = False

    @property
    def caught(self) -> tuple[int, ...]:
        """The characters who are in it, or who can be named, with any that are spared."""
        return self._catch.victims

    @property
    def victims(self) -> list[int]:
        return [each for each in self.caught if each not in self.spared]

    @property
    def can_be_laid(self) -> bool:
        return self._actor is not None and self._board.has_places

    @property
    def _actor(self) -> Token | None:
        return self._focus.token_of(self._attempt.actor.who.id) if self._attempt else None

    @property
    def _board(self) -> Board:
        assert self._focus.scene_id is not None
        return self._campaign.board(self._focus.scene_id)

    def is_friend(self, character_id: int) -> bool:
        """Return whether someone is of the actor's side."""
        actor = self._actor
        token = self._focus.token_of(character_id)
        if actor is None or token is None:
            return False
        return self._board.presence(actor).side == self._board.presence(token).side

    def applied_to(self, call: ActionCall) -> tuple[ActionCall, Sequence[int]]:
        """Return a call as it is aimed, and the victims that are named besides its target."""
        if self.area:
            return replace(call, target=None, area=self.area, spared=tuple(sorted(self.spared))), []
        named = self.victims
        rest = tuple(
            each.character_id for each in self._focus.tokens if each.character_id not in named
        )
        return replace(call, target=next(iter(named), None), spared=rest), named[1:]

    # What the card does

    def end(self) -> None:
        if self.shape:
            self.shape = None
            self._attempt = None
            self._forget()
            self._focus.marks.put(_SLOT, None)
            self.moved.emit()

    def follow(self, aim: Aim, attempt: Attempt) -> None:
        """Take up an attempt's shape, or lay the same one afresh among things as they now are."""
        if attempt.shape is None:
            self.end()
            return
        is_new = self.shape is None
        is_same = attempt.shape == self.shape
        self.shape = attempt.shape
        self._attempt = attempt
        if is_new and (aim.also or not self.can_be_laid):
            self._name(aim)
        elif is_new:
            self._start(aim, attempt)
        elif self._point and self.can_be_laid:
            self._lay(self.area if is_same and not self.shape.from_actor else None)
        else:
            present = tuple(filter(self._campaign.has_sheet, self.caught))
            self.area = None
            self._catch = Catch(present, 0, "")
        self._show()

    def fix(self) -> None:
        """Leave it where it is, as the dice are about to be thrown."""
        if self.area and not self.is_placed:
            self.is_placed = True
            self._show()

    def warn(self, is_objected_to: bool) -> None:
        if is_objected_to != self._is_objected_to:
            self._is_objected_to = is_objected_to
            self._show()

    def _name(self, aim: Aim) -> None:
        """Start with those who are aimed at. On a stage, anyone there can be added."""
        assert self._attempt and self._attempt.spec.area and self.shape
        named = [each for each in (aim.target, *aim.also) if each is not None]
        around = [each.character_id for each in self._focus.tokens] if self._focus.stage else []
        others = [
            each.who.id
            for each in map(self._campaign.sheet, around)
            if not (each.out or each.who.id in named)
            and not (self.shape.from_actor and each.who.id == aim.actor)
            and holds(self._attempt.spec.area.where, each)
        ]
        self._catch = Catch((*named, *others), 0, "")
        self.spared = frozenset(others)

    def _start(self, aim: Aim, attempt: Attempt) -> None:
        """Lay it on the target, or else under the pointer, or else on most enemies."""
        target = self._focus.token_of(None if aim.target == aim.actor else aim.target)
        self._point = target.at if target else self.pointer()
        best = None
        if self._point is None:
            assert self._actor and self.shape
            call = ActionCall(attempt.action, aim.actor, params=dict(attempt.params))
            best = on_most_enemies(self._campaign, self._focus.scene_id, call).area
            aside = self._actor.x + (self.shape.size + 2) * self._board.grid.cell, self._actor.y
            self._point = best.middle if best else self._on_the_map(aside)
        self._lay(best)

    # What the GM does

    def hover(self, point: Point, free: bool) -> None:
        if self.area and not self.is_placed:
            self._go(point, free)

    def place(self, point: Point, free: bool = False) -> None:
        """Put it at a point, where it stays and the players see it."""
        was_placed = self.is_placed
        self.is_placed = True
        self._go(point, free, show=not was_placed)

    def turn_towards(self, point: Point, free: bool) -> None:
        """Turn it about its place, by even steps unless `free`."""
        assert self._point
        heading = math.atan2(point[1] - self._point[1], point[0] - self._point[0])
        self._heading = heading if free else round(heading / TURN) * TURN
        self.place(self._point, self._is_free)

    def turn(self, steps: int) -> None:
        """Turn it clockwise: about the actor if it starts there, and else about its place."""
        actor = self._actor
        assert actor and self.shape and self._point
        x, y = self._point
        if self.shape.from_actor:
            heading = (round(math.atan2(y - actor.y, x - actor.x) / TURN) + steps) * TURN
            far = (_FAR + actor.size) * self._board.grid.cell
            self.place((actor.x + far * math.cos(heading), actor.y + far * math.sin(heading)))
            return
        if self._heading is None:
            self._heading = usual_heading(self._board.grid, actor, self.shape, self._point)
        self._heading += steps * TURN
        self.place(self._point, self._is_free)

    def nudge(self, across: int, down: int) -> None:
        """Move it by a cell. One that starts at the actor turns instead."""
        assert self.shape and self._point
        if self.shape.from_actor:
            self.turn(across + down)
            return
        grid = self._board.grid
        x, y = self._point
        to = x + across * grid.cell, y + down * grid.cell
        if grid.hexes:
            to = grid.step(self._point, across, down)
        self.place(self._on_the_map(to), self._is_free)

    def toggle(self, character_id: int) -> None:
        """Spare someone who is caught, or strike them after all."""
        if character_id in self.caught:
            self.spared ^= {character_id}
            self.moved.emit()
            self.changed.emit()

    def _on_the_map(self, point: Point) -> Point:
        scene = self._board.scene
        return min(max(0, point[0]), scene.width), min(max(0, point[1]), scene.height)

    def _go(self, point: Point, free: bool, show: bool = False) -> None:
        before = self.area, self._catch
        self._point = point
        self._is_free = free
        self._lay()
        if show or before[0] != self.area:
            self._show()
        if show or before[0] is None or before[1] != self._catch:
            self.changed.emit()

    def _lay(self, area: AreaTemplate | None = None) -> None:
        """Find whom an area catches: this one, or else the shape as it is aimed."""
        actor = self._actor
        assert actor and self.shape and self._point and self._attempt and self._attempt.spec.area
        board = self._board
        shape = self.shape
        self.area = area or lay_shape(
            board, actor, shape, self._point, self._heading, self._is_free
        )
        spec = self._attempt.spec.area
        self._catch = catch_of(board, actor, shape, self.area, spec, self._campaign.sheet)

    def _show(self) -> None:
        mark = None
        if (area := self.area) and self._attempt:
            campaign = self._campaign
            scene_id = self._board.scene.id
            is_secret = campaign.rolls_in_secret or self._attempt.spec.secret
            is_told = may_tell_of(campaign, scene_id, self._attempt.actor.who.id)
            mark = replace_fields(mark_of(self._board, area), warns=self._is_objected_to)
            if self.is_placed and is_told and not is_secret:
                seen = seen_fill(campaign, scene_id, area)
                mark = replace_fields(mark, public=True, seen_fill=seen)
        self._focus.marks.put(_SLOT, mark)
        self.moved.emit()
