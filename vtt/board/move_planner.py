"""Where a fighter that nobody steers moves in its turn, and what it pays for that.

One that can open doors goes by them, and one that notices no enemy wanders. A sensible one may hold
a narrow place.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from rules.actions.barrier_kinds import DoorState
from rules.combat.attack_choice import Turn, fits_in, is_allowed
from rules.combat.movement import move_allowance, notice_range
from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies
from rules.tactics.judgement import Judgement
from vtt.board.allowances import MoveAllowance, allowance_of
from vtt.board.board import Board
from vtt.board.causes import shunned_by_move
from vtt.board.passages import CELLS_TO_TAKE, Passage, is_at
from vtt.board.pursuit import Pursuit
from vtt.board.routes import Approach, Route, RouteFinder
from vtt.board.styles import FightingStyle
from vtt.board.surroundings import Fighters, Lookout, allies_in_a_heap, allies_of, enemies_of
from vtt.board.turn_plan import Aim, TurnPlan
from vtt.board.zones import footing_of
from vtt.records.characters import Token

_USUAL_MOVE = 6  # cells, in a game that sets none


class MovePlanner:
    """Adds moves to the plans of fighters on one scene."""

    def __init__(
        self,
        judgement: Judgement,
        lookout: Lookout,
        routes: RouteFinder,
        style_of: Callable[[Board, Token], FightingStyle],
        opens_doors: bool,
    ) -> None:
        self._system = judgement.game.system
        self._tactics = judgement.tactics
        self._lookout = lookout
        self._routes = routes
        self._style_of = style_of
        self._opens_doors = opens_doors
        moving = [(key, e) for key, e in self._system.actions.items() if e.moves and e.offered]
        self._risings = {key: each for key, each in moving if each.when and not each.costs}
        self._dashes = {key: each for key, each in moving if each.costs and each.target == "none"}

    def _move_left(self, plan: TurnPlan, board: Board, sheet: Sheet) -> tuple[MoveAllowance, int]:
        """Return a fighter's move, and how many cells of it it can still go and pay for."""
        turns = self._system.turns
        used = plan.used
        sheet = plan.risen or sheet
        allowance = allowance_of(
            sheet, board.grid, self._lookout.surroundings(board, plan.token).engaged
        )
        usual = 0 if sheet.holds else _USUAL_MOVE
        cells = allowance.cells_left(turns, used) if turns.move else usual
        if cells and used.lacks(allowance.costs_of(turns, used, cells), allowance.of_turn):
            cells = 0
        return allowance, cells

    def rise(self, plan: TurnPlan, sheet: Sheet) -> None:
        """Begin a plan with any action that costs only part of the move, as standing up does."""
        for action, spec in self._risings.items():
            if not applies(spec.when, sheet) or plan.used.moved:
                continue
            attempt = self._tactics.attempt(action, sheet)
            with suppress(Refusal):
                if attempt.moves < 0 and is_allowed(attempt) and move_allowance(sheet):
                    plan.rising = self._tactics.choice(action, {})
                    plan.used = replace(plan.used, moves=plan.used.moves + attempt.moves)
                    plan.risen = self._tactics.after(plan.rising, sheet, None, Turn())
                    return

    def _add_move(self, plan: TurnPlan, route: Route, allowance: MoveAllowance, aim: Aim) -> None:
        plan.aim = aim
        if len(route.way) > 1:
            plan.route = route
            plan.move_costs = allowance.costs_of(self._system.turns, plan.used, route.cells)
            plan.used = plan.used.paid(plan.move_costs)

    def _add_passage(self, plan: TurnPlan, passage: Passage, allowance: MoveAllowance) -> None:
        """End a plan's move by a passage. It is one more step of that move."""
        used = plan.used
        if plan.route:
            used = replace(used, moved=used.moved + plan.route.cells, way=((0, 0),))
        plan.passage = passage
        plan.passage_costs = allowance.costs_of(self._system.turns, used, CELLS_TO_TAKE)
        plan.used = plan.used.paid(plan.passage_costs)

    def advance(
        self,
        plan: TurnPlan,
        board: Board,
        fighters: Fighters,
        approach: Approach,
        others: Sequence[Token],
        pursuit: Pursuit | None,
    ) -> None:
        """Add a move towards the enemy to a plan, or to a narrow place, and what is done there."""
        token = plan.token
        sheet = fighters.sheet(token.character_id)
        style = self._style_of(board, token)
        allowance, cells = self._move_left(plan, board, sheet)
        if not cells:
            return
        aim: Aim = "advance"
        route = None
        notice = notice_range(sheet)
        footing = footing_of(board, token)
        if not notice and style.would_wait(board, fighters, token):
            allies = allies_of(board, token)
            route = self._routes.to_narrows(approach, token, cells, others, allies, footing)
        if self._opens_doors and (
            self._opens_by_hand(sheet) or self._tactics.door_opening(sheet, DoorState())
        ):
            approach = approach._replace(through_doors=True)
        lead = pursuit.lead(token, approach.through_doors) if pursuit and not route else None
        if lead:
            to_stairs = self._routes.approach([token], [lead.passage.entrance])
            approach = to_stairs._replace(through_doors=approach.through_doors)
        if route:
            aim = "hold"
        elif notice and (lead.cells if lead else self._routes.cells_away(approach, token)) > notice:
            lead = None
            # The same whim for the preview as for the move, and at the table as in the lab.
            whim = Random(f"{token.id} {token.at} {plan.used.round}")
            route = self._routes.wander(token, cells, others, whim, footing)
        else:
            route = self._routes.route(approach, token, cells, others, footing)
            if route.cells and not lead and self._dashes:
                route = self._dash_if_idle(plan, board, fighters, route, approach, others)
            if not route.cells and (heap := allies_in_a_heap(board, token)):
                rest = [each for each in others if each not in heap]
                route = self._routes.route(approach, token, cells, rest, footing)
            if lead and not is_at(board, route.arrived, lead.passage.entrance):
                lead = None
            if approach.through_doors and not (route.cells or lead):
                self._plan_door(plan, board, sheet)
        if _is_shunned(sheet, board, token, route):
            return
        self._add_move(plan, route, allowance, aim)
        if lead and cells - route.cells >= CELLS_TO_TAKE:
            self._add_passage(plan, lead.passage, allowance)
            plan.armed = sheet
        elif plan.route:
            style.arm(plan, board, fighters, route.arrived)

    def _dash_if_idle(
        self,
        plan: TurnPlan,
        board: Board,
        fighters: Fighters,
        route: Route,
        approach: Approach,
        others: Sequence[Token],
    ) -> Route:
        """Return the route to take. It is longer, by a dash, if this one leaves nothing to do."""
        token = plan.token
        sheet = plan.risen or fighters.sheet(token.character_id)
        is_in_fight = plan.used.round > 0
        if not is_in_fight or self._could_act_after(plan, board, fighters, route):
            return route
        turn = Turn(tuple(plan.used.spent.items()))
        for action, spec in self._dashes.items():
            attempt = turn.telling(self._tactics.attempt(action, sheet))
            with suppress(Refusal):
                is_offered = applies(spec.when, sheet) and attempt.moves > 0
                if not (is_offered and fits_in(turn, attempt) and is_allowed(attempt)):
                    continue
                used = plan.used.paid(attempt.costs)
                used = replace(used, moves=used.moves + attempt.moves)
                _, cells = self._move_left(TurnPlan(token, used), board, sheet)
                longer = self._routes.route(
                    approach, token, cells, others, footing_of(board, token)
                )
                if longer.cells > route.cells and not _is_shunned(
                    fighters.sheet(token.character_id), board, token, longer
                ):
                    plan.dash = self._tactics.choice(action, {})
                    plan.dash_costs = attempt.costs
                    plan.used = used
                    return longer
        return route

    def close_in(
        self,
        plan: TurnPlan,
        board: Board,
        fighters: Fighters,
        approach: Approach,
        others: Sequence[Token],
    ) -> None:
        """Add a move towards the enemy to a plan, if that is free and loses it no attack."""
        token = plan.token
        sheet = fighters.sheet(token.character_id)
        allowance, cells = self._move_left(plan, board, sheet)
        route = self._routes.route(approach, token, cells, others, footing_of(board, token))
        if not route.cells or allowance.costs_of(self._system.turns, plan.used, route.cells):
            return
        if _is_shunned(sheet, board, token, route):
            return
        if self._could_act_after(plan, board, fighters, route):
            self._add_move(plan, route, allowance, "advance")

    def _could_act_after(
        self, plan: TurnPlan, board: Board, fighters: Fighters, route: Route
    ) -> bool:
        trial = TurnPlan(plan.token, plan.used)
        return self._style_of(board, plan.token).arm(trial, board, fighters, route.arrived)

    def go_to_aid(
        self, plan: TurnPlan, board: Board, fighters: Fighters, ally: Token, others: Sequence[Token]
    ) -> bool:
        """Add a move to an ally's side to a plan, and return whether it gets there."""
        token = plan.token
        allowance, cells = self._move_left(plan, board, fighters.sheet(token.character_id))
        approach = self._routes.approach([token], [ally])
        route = self._routes.route(approach, token, cells, others, footing_of(board, token))
        if not route.cells or round(board.distance(route.arrived, ally)) > 1:
            return False
        self._add_move(plan, route, allowance, "aid")
        return True

    def flee(
        self,
        plan: TurnPlan,
        board: Board,
        fighters: Fighters,
        approach: Approach,
        others: Sequence[Token],
    ) -> bool:
        """Make a plan one of flight, and return whether that gets a fighter out of all reach.

        One who is held or cornered fights on.
        """
        token = plan.token
        bare = TurnPlan(token, plan.used, risen=plan.risen)
        allowance, cells = self._move_left(bare, board, fighters.sheet(token.character_id))
        route = self._routes.away(approach, token, cells, others, footing_of(board, token))
        enemies = (each for each in enemies_of(board, token) if board.presence(each).can_act)
        if not cells or any(board.is_near(route.arrived, each, 1) for each in enemies):
            return False
        plan.armed = None
        plan.readying = None
        self._add_move(plan, route, allowance, "flee")
        return True

    def _opens_by_hand(self, sheet: Sheet) -> bool:
        """Return whether a fighter simply opens an unlocked door: a hero, if no rule says how."""
        return sheet.who.hero and not self._system.turns.open_door

    def _plan_door(self, plan: TurnPlan, board: Board, sheet: Sheet) -> None:
        """Add to a plan a try at the shut door beside a fighter that can get no nearer."""
        door = board.door_beside(plan.token)
        if door and self._opens_by_hand(sheet):
            plan.swings_door = not (door.open or door.locked or door.barricade)
        elif door and (choice := self._tactics.door_opening(sheet, door.door_state)):
            plan.add_readying(choice, self._tactics.costs(choice, sheet), sheet)


def _is_shunned(sheet: Sheet, board: Board, token: Token, route: Route) -> bool:
    return bool(sheet.applied and shunned_by_move(sheet, board, token, route.arrived))
