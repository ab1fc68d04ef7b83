"""The turn of fighters whom nobody steers: a horde at the table, and everyone in the lab.

Each attacks while it can, else readies a weapon if that lets it attack, else closes on the nearest
enemy and tries again. One that can open doors goes by them, and one that notices no enemy wanders.
All move before any attacks.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple, Protocol

from rules.actions.barrier_kinds import BEYOND_REACH, STOP_SHOTS, DoorState
from rules.combat.allowance import turn_allowance
from rules.combat.attack_choice import ActionChoice, Attack, Tactics, Turn
from rules.combat.movement import notice_range
from rules.combat.order import Used
from rules.schema.system import System
from rules.sheets.sheet import Sheet
from vtt.board.allowances import allowance_of
from vtt.board.board import Board
from vtt.board.routes import Approach, Route, RouteFinder
from vtt.records import Token

_USUAL_MOVE = 6  # cells, in a game that sets none
_TARGETS_TRIED = 3  # the nearest
_MOST_ATTACKS = 100  # of one fighter in a turn
_REMEMBERED = 8000


class Fighters(Protocol):
    """What the planner reads of those on the board, always as they are now."""

    def sheet(self, character_id: int) -> Sheet: ...

    def fresh_turn(self, character_id: int) -> Turn:
        """Return a fighter's turn before it has done anything."""


class Target(NamedTuple):
    """An enemy with no wall between it and the attacker."""

    token: Token
    distance: int
    screened: bool = False  # by a window or a fence, which a shot passes and a blow does not

    @property
    def as_far_as(self) -> int:
        """The distance for which an attack on it must be chosen."""
        return max(self.distance, BEYOND_REACH) if self.screened else self.distance


class Surroundings(NamedTuple):
    """What a fighter faces from where it stands."""

    targets: list[Target]  # the nearest first
    engaged: int  # opponents who hold it in melee


@dataclass(slots=True)
class TurnPlan:
    """What one fighter means to do with its turn."""

    token: Token
    used: Used  # of its turn, once it has moved and readied
    route: Route | None = None
    move_costs: Mapping[str, int] = field(default_factory=dict)
    readying: ActionChoice | None = None  # of a weapon, or a try at a door that is in its way
    readying_costs: Mapping[str, int] = field(default_factory=dict)
    armed: Sheet | None = None  # as it expects to be when it attacks; None if it will not


class Move(NamedTuple):
    """A request to move a token."""

    token: Token
    route: Route
    costs: Mapping[str, int]


class Act(NamedTuple):
    """A request to play an action: an attack, or without a target a readying."""

    token: Token
    choice: ActionChoice
    costs: Mapping[str, int]
    target: Target | None = None


def enemies_of(board: Board, token: Token) -> list[Token]:
    """Return the living tokens of the other side. A fighter knows of none that is hidden."""
    other_side = "enemy" if board.presence(token).side == "party" else "party"
    return [
        other
        for other in board.tokens
        if board.presence(other).side == other_side
        and not (board.presence(other).out or other.hidden)
    ]


class Planner:
    """Plans turns on one scene with its walls, and remembers what follows from who stands where."""

    def __init__(
        self, system: System, tactics: Tactics, routes: RouteFinder, opens_doors: bool = False
    ) -> None:
        self._system = system
        self._opens_doors = opens_doors
        self._tactics = tactics
        self._routes = routes
        self.surroundings = lru_cache(_REMEMBERED)(self._look_around)

    def plan(
        self, board: Board, fighters: Fighters, movers: Sequence[tuple[Token, Used]]
    ) -> list[TurnPlan]:
        """Plan the turn of a group of one side, given what each has used of it.

        The nearest to an enemy go first, and so make room for the rest.
        """
        tokens = [token for token, _ in movers]
        approach = None
        if len(movers) > 1:
            approach = self._approach(board, tokens)
            away = {token.id: self._routes.cells_away(approach, token) for token in tokens}
            movers = sorted(movers, key=lambda mover: away[mover[0].id])
        arrived: dict[int, Token] = {}
        plans = []
        for token, used in movers:
            plan = TurnPlan(token, used)
            plans.append(plan)
            if used.lost or self._plan_attack(plan, board, fighters, token) or token.locked:
                continue
            approach = approach or self._approach(board, tokens)
            others = (arrived.get(each.id, each) for each in board.blocking() if each != token)
            self._plan_move(plan, board, fighters, approach, list(others))
            if plan.route:
                arrived[token.id] = plan.route.arrived
        return plans

    def carry_out(
        self, plans: Sequence[TurnPlan], board_now: Callable[[], Board], fighters: Fighters
    ) -> Iterator[Move | Act]:
        """Yield the moves and actions of a plan. Each must be carried out before the next is taken.

        Each attack is chosen afresh, so one whose target has fallen turns on another in reach.
        """
        for plan in plans:
            if plan.route:
                yield Move(plan.token, plan.route, plan.move_costs)
        for plan in plans:
            who = plan.token.character_id
            if plan.readying and self._is_still_of_use(plan, board_now(), fighters.sheet(who)):
                yield Act(board_now().token(plan.token.id), plan.readying, plan.readying_costs)
            spent = tuple(plan.used.spent.items())
            last_attack = ""
            for _ in range(_MOST_ATTACKS if plan.armed else 0):
                board = board_now()
                token = board.token(plan.token.id)
                sheet = fighters.sheet(who)
                turn = fighters.fresh_turn(who)._replace(spent=spent, last_attack=last_attack)
                found = self._attack(board, fighters, token, sheet, turn)
                if found is None:
                    break
                attack, target = found
                yield Act(token, attack.choice, attack.costs, target)
                spent = turn.paid(attack.costs).spent
                last_attack = attack.choice.action

    def forecast(
        self, plan: TurnPlan, board: Board, fighters: Fighters
    ) -> list[tuple[Attack, Target]]:
        """Return the attacks that a plan would lead to if nobody fell."""
        token = plan.route.arrived if plan.route else plan.token
        turn = fighters.fresh_turn(token.character_id).paid(plan.used.spent)
        sheet = plan.armed
        attacks: list[tuple[Attack, Target]] = []
        while sheet and len(attacks) < _MOST_ATTACKS:
            found = self._attack(board, fighters, token, sheet, turn)
            if found is None:
                break
            attacks.append(found)
            attack, target = found
            victim = fighters.sheet(target.token.character_id)
            sheet = self._tactics.after_attacking(attack, sheet, victim, turn)
            turn = turn.after(attack)
        return attacks

    def _is_still_of_use(self, plan: TurnPlan, board: Board, sheet: Sheet) -> bool:
        """Return whether a fighter can still act, and nobody has just opened its door for it."""
        if plan.readying and plan.readying.action == self._system.turns.open_door:
            door = board.door_beside(plan.token)
            return door is not None and not door.open and not sheet.stopped_by
        return not sheet.stopped_by

    def _approach(self, board: Board, movers: Sequence[Token]) -> Approach:
        return self._routes.approach(movers, self._enemies_to_fight(board, movers[0]))

    def _plan_move(
        self,
        plan: TurnPlan,
        board: Board,
        fighters: Fighters,
        approach: Approach,
        others: Sequence[Token],
    ) -> None:
        """Add a move towards the enemy to a plan, and any attack that can be made from there."""
        turns = self._system.turns
        token = plan.token
        used = plan.used
        sheet = fighters.sheet(token.character_id)
        allowance = allowance_of(sheet, board.grid, self.surroundings(board, token).engaged)
        usual = 0 if sheet.holds else _USUAL_MOVE
        cells = allowance.cells_left(turns, used) if turns.move else usual
        if not cells or used.lacks(allowance.costs_of(turns, used, cells), allowance.of_turn):
            return
        if self._opens_doors and self._tactics.door_opening(sheet, DoorState()):
            approach = approach._replace(through_doors=True)
        notice = notice_range(sheet)
        if notice and self._routes.cells_away(approach, token) > notice:
            # The same whim for the preview as for the move, and at the table as in the lab.
            whim = Random(f"{token.id} {token.at} {used.round}")
            route = self._routes.wander(token, cells, others, whim)
        else:
            route = self._routes.route(approach, token, cells, others)
            if approach.through_doors and not route.cells:
                self._plan_door(plan, board, sheet)
        if len(route.way) > 1:
            plan.route = route
            plan.move_costs = allowance.costs_of(turns, used, route.cells)
            plan.used = used.paid(plan.move_costs)
            self._plan_attack(plan, board, fighters, route.arrived)

    def _plan_door(self, plan: TurnPlan, board: Board, sheet: Sheet) -> None:
        """Add to a plan a try at the shut door beside a fighter that can get no nearer."""
        door = board.door_beside(plan.token)
        if door and (choice := self._tactics.door_opening(sheet, door.door_state)):
            self._plan_readying(plan, choice, sheet)

    def _plan_readying(self, plan: TurnPlan, choice: ActionChoice, sheet: Sheet) -> bool:
        """Add an action without a target to a plan, and return whether it can be paid for."""
        costs = self._tactics.costs(choice, sheet)
        if plan.used.lacks(costs, turn_allowance(sheet)):
            return False
        plan.readying = choice
        plan.readying_costs = costs
        plan.used = plan.used.paid(costs)
        return True

    def _plan_attack(self, plan: TurnPlan, board: Board, fighters: Fighters, token: Token) -> bool:
        """Arm a plan if there is an attack from where `token` is, and return whether there is.

        One that must wait for the next turn counts too, since it is a reason to stay.
        """
        sheet = fighters.sheet(token.character_id)
        turn = fighters.fresh_turn(token.character_id)
        if self._attack(board, fighters, token, sheet, turn):
            plan.armed = sheet
            return True
        for choice, ready in self._tactics.readyings(sheet):
            helps = self._attack(board, fighters, token, ready, turn)
            if helps and self._plan_readying(plan, choice, sheet):
                plan.armed = ready
                return True
        return False

    def _attack(
        self, board: Board, fighters: Fighters, token: Token, sheet: Sheet, turn: Turn
    ) -> tuple[Attack, Target] | None:
        """Return the best attack on the nearest target that the rules let this sheet strike."""
        if sheet.stopped_by or self._tactics.is_spent(sheet, turn):
            return None
        targets, engaged = self.surroundings(board, token)
        for target in targets:
            victim = fighters.sheet(target.token.character_id)
            if attack := self._tactics.best_attack(sheet, victim, target.as_far_as, engaged, turn):
                return attack, target
        return None

    def _look_around(self, board: Board, token: Token) -> Surroundings:
        nearest = islice(
            _targets(board, token, self._enemies_to_fight(board, token)), _TARGETS_TRIED
        )
        return Surroundings(list(nearest), engaged=len(board.engaged_with(token)))

    def _enemies_to_fight(self, board: Board, token: Token) -> list[Token]:
        """Return a token's enemies. Those who are down count only if it can get at no other."""
        enemies = enemies_of(board, token)
        standing = [each for each in enemies if board.presence(each).can_act]
        if len(standing) in (0, len(enemies)):
            return enemies
        if any(_targets(board, token, standing)):
            return standing
        way_round = self._routes.cells_away(self._routes.approach([token], standing), token)
        return standing if way_round < math.inf else enemies


def _targets(board: Board, token: Token, enemies: Sequence[Token]) -> Iterator[Target]:
    """Yield the enemies that no wall shields from a token, the nearest first."""
    distances = [(round(board.distance(token, enemy)), enemy) for enemy in enemies]
    for distance, enemy in sorted(distances, key=lambda pair: pair[0]):
        barrier = board.barrier(token, enemy)
        if barrier not in STOP_SHOTS:
            yield Target(enemy, distance, screened=bool(barrier))
