"""The turn of fighters whom nobody steers: a horde at the table, and everyone in the lab.

Each acts from where it stands if it can, else closes on the nearest enemy and tries again. One that
can open doors goes by them, and one that notices no enemy wanders. A sensible one may go to an ally
instead, or hold a narrow place. All move before any acts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from rules.actions.barrier_kinds import DoorState
from rules.combat.allowance import turn_allowance
from rules.combat.attack_choice import Turn, is_allowed
from rules.combat.movement import move_allowance, notice_range
from rules.combat.opportunities import left_for
from rules.combat.opportunity import Opportunity
from rules.combat.order import Order, Used
from rules.combat.play import Play, Style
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
from vtt.board.seizing import parting_blow, token_on
from vtt.board.styles import FightingStyle, PlainStyle, SensibleStyle
from vtt.board.surroundings import Fighters, Lookout, allies_in_a_heap, allies_of, enemies_of
from vtt.board.turn_plan import Act, Aim, Leave, Move, Swing, TurnPlan
from vtt.board.zones import footing_of
from vtt.records.characters import Side, Token

_USUAL_MOVE = 6  # cells, in a game that sets none
_MOST_ACTS = 100  # of one fighter in a turn


class Planner:
    """Plans turns on one scene with its walls, for the sides that have a play.

    Where it `leaves_heroes`, a hero does nothing out of turn: that is for its player to say.
    """

    def __init__(
        self,
        judgement: Judgement,
        routes: RouteFinder,
        plays: Mapping[Side, Play],
        opens_doors: bool = False,
        leaves_heroes: bool = False,
    ) -> None:
        self._system = judgement.game.system
        self._opens_doors = opens_doors
        self._leaves_heroes = leaves_heroes
        self._tactics = judgement.tactics
        self._judgement = judgement
        self.routes = routes
        self._lookout = Lookout(routes)
        self.surroundings = self._lookout.surroundings
        styles: dict[Style, FightingStyle] = {
            "plain": PlainStyle(self._tactics, self._lookout),
            "sensible": SensibleStyle(judgement, self._lookout),
        }
        self._styles = {side: styles[play.style] for side, play in plays.items()}
        self._moving_actions = {
            key: each
            for key, each in self._system.actions.items()
            if each.moves and each.offered and each.when and not each.costs
        }
        self._has_free_actions = any(each.free_action for each in self._system.conditions.values())

    def plan(
        self,
        board: Board,
        fighters: Fighters,
        movers: Sequence[tuple[Token, Used]],
        fleeing: bool = False,
        pursuit: Pursuit | None = None,
    ) -> list[TurnPlan]:
        """Plan the turn of a group of one side, given what each has used of it.

        The nearest to an enemy go first, and so make room for the rest. In flight they go last.
        With a `pursuit`, they may go by stairs.
        """
        tokens = [token for token, _ in movers]
        approach = None
        if len(movers) > 1:
            approach = self._approach(board, tokens)
            away = {token.id: self._cells_away(approach, token, pursuit) for token in tokens}
            movers = sorted(movers, key=lambda mover: away[mover[0].id], reverse=fleeing)
        arrived: dict[int, Token] = {}
        gone: set[int] = set()  # by stairs, so that they leave room for those behind
        plans = []
        for token, used in movers:
            plan = TurnPlan(token, used)
            plans.append(plan)
            if used.lost:
                continue
            self._plan_rising(plan, fighters.sheet(token.character_id))
            style = self._style_of(board, token)
            stays = style.arm(plan, board, fighters, token)
            ally = None if fleeing else style.ally_to_aid(board, fighters, token)
            if token.locked or (stays and not (fleeing or ally)):
                continue
            approach = approach or self._approach(board, tokens)
            staying = (each for each in board.blocking() if each.id not in gone)
            others = [arrived.get(each.id, each) for each in staying if each != token]
            flees = fleeing and self._plan_flight(plan, board, fighters, approach, others)
            aids = ally and self._plan_aid(plan, board, fighters, ally, others)
            if not (flees or aids or stays):
                self._plan_advance(plan, board, fighters, approach, others, pursuit)
            if plan.passage:
                gone.add(token.id)
            if plan.route:
                arrived[token.id] = plan.route.arrived
        return plans

    def moves(self, plan: TurnPlan, fighters: Fighters) -> Iterator[Move | Act]:
        """Yield the first part of a plan. Each request must be carried out before the next."""
        if plan.rising:
            yield Act(plan.token, plan.rising, {})
        if plan.route and not fighters.sheet(plan.token.character_id).stopped_by:
            yield Move(plan.token, plan.route, plan.move_costs)

    def deeds(
        self, plan: TurnPlan, board_now: Callable[[], Board], fighters: Fighters
    ) -> Iterator[Act | Swing | Leave]:
        """Yield what a fighter does once all have moved.

        Each action is chosen afresh, so one whose target has fallen turns on another in reach.
        """
        who = plan.token.character_id
        if plan.aim == "flee" and not fighters.sheet(who).stopped_by:
            yield Leave(board_now().token(plan.token.id))
            return
        if plan.swings_door and not fighters.sheet(who).stopped_by:
            yield Swing(board_now().token(plan.token.id))
        if plan.readying and self._is_still_of_use(plan, board_now(), fighters.sheet(who)):
            yield Act(board_now().token(plan.token.id), plan.readying, plan.readying_costs)
        if plan.armed:
            yield from self._acts(plan, board_now, fighters)

    def free_acts(self, board_now: Callable[[], Board], fighters: Fighters) -> Iterator[Act]:
        """Yield the actions of those who have been granted a free one, such as a riposte."""
        for _ in range(_MOST_ACTS if self._has_free_actions else 0):
            board = board_now()
            acts = (self._free_act(board, fighters, each) for each in board.tokens)
            act = next(filter(None, acts), None)
            if act is None:
                return
            yield act

    def seize(
        self, board: Board, fighters: Fighters, order: Order, alternatives: Sequence[Opportunity]
    ) -> tuple[Opportunity, Act] | None:
        """Return which of an occasion's opportunities a fighter takes, if any, and how."""
        first = alternatives[0]
        token = token_on(board, first.who)
        style = token and self._styles.get(board.presence(token).side)
        if not (token and style) or token.hidden or not board.presence(token).can_act:
            return None
        sheet = fighters.sheet(first.who)
        left = left_for(order, sheet, first)
        if (self._leaves_heroes and sheet.who.hero) or not any(left.values()):
            return None
        if first.on == "leaving":
            return parting_blow(self._tactics, board, fighters, alternatives, left)
        if first.on != "turn_end":
            return None
        spent = tuple(
            (part, most - left.get(part, 0)) for part, most in turn_allowance(sheet).items()
        )
        turn = fighters.fresh_turn(first.who)._replace(spent=spent, occasion=first.on)
        act = style.next_act(board, fighters, token, sheet, turn)
        return (first, act) if act else None

    def forecast(self, plan: TurnPlan, board: Board, fighters: Fighters) -> list[Act]:
        """Return the actions that a plan would lead to if nobody fell, and none was healed."""
        token = plan.route.arrived if plan.route else plan.token
        turn = fighters.fresh_turn(token.character_id).paid(plan.used.spent)
        style = self._style_of(board, token)
        sheet = plan.armed
        acts: list[Act] = []
        while sheet and len(acts) < _MOST_ACTS:
            act = style.next_act(board, fighters, token, sheet, turn)
            if act is None:
                break
            acts.append(act)
            target = fighters.sheet(act.target.who) if act.target else None
            if act.purpose == "ready":
                sheet = self._tactics.after(act.choice, sheet, target, turn)
            else:
                sheet = self._tactics.counted(act.choice, sheet, target, turn)
            turn = turn.after(act.choice, act.costs)
        return acts

    def _acts(
        self, plan: TurnPlan, board_now: Callable[[], Board], fighters: Fighters
    ) -> Iterator[Act]:
        """Yield what one fighter does with its turn, and the free actions that this sets off."""
        who = plan.token.character_id
        style = self._style_of(board_now(), plan.token)
        done = Turn(tuple(plan.used.spent.items()))
        for _ in range(_MOST_ACTS):
            board = board_now()
            sheet = fighters.sheet(who)
            is_free = self._has_free_actions and sheet.free_action
            turn = fighters.fresh_turn(who)
            if not is_free and (done.spent or done.last_attack):
                turn = turn._replace(spent=done.spent, last_attack=done.last_attack)
            act = style.next_act(board, fighters, board.token(plan.token.id), sheet, turn)
            if act is None:
                return
            if is_free and act.costs:
                yield act._replace(costs={})
            else:
                yield act
                done = done.after(act.choice, act.costs)
            if self._has_free_actions:
                yield from self.free_acts(board_now, fighters)

    def _free_act(self, board: Board, fighters: Fighters, token: Token) -> Act | None:
        presence = board.presences[token.character_id]
        style = self._styles.get(presence.side)
        if style is None or not presence.can_act or token.hidden:
            return None
        sheet = fighters.sheet(token.character_id)
        if not (sheet.applied and sheet.free_action) or (self._leaves_heroes and sheet.who.hero):
            return None
        act = style.next_act(board, fighters, token, sheet, fighters.fresh_turn(token.character_id))
        return act._replace(costs={}) if act and act.costs else None

    def _style_of(self, board: Board, token: Token) -> FightingStyle:
        """Return a fighter's style. One whose side has no play has just changed sides."""
        return self._styles.get(board.presence(token).side) or next(iter(self._styles.values()))

    def _is_still_of_use(self, plan: TurnPlan, board: Board, sheet: Sheet) -> bool:
        """Return whether a fighter can still act, and nobody has just opened its door for it."""
        if plan.readying and plan.readying.action == self._system.turns.open_door:
            door = board.door_beside(plan.token)
            return door is not None and not door.open and not sheet.stopped_by
        return not sheet.stopped_by

    def _approach(self, board: Board, movers: Sequence[Token]) -> Approach:
        return self.routes.approach(movers, self._lookout.enemies_to_fight(board, movers[0]))

    def _cells_away(self, approach: Approach, token: Token, pursuit: Pursuit | None) -> float:
        lead = pursuit and pursuit.lead(token, through_doors=False)
        return lead.cells if lead else self.routes.cells_away(approach, token)

    def _move_left(self, plan: TurnPlan, board: Board, sheet: Sheet) -> tuple[MoveAllowance, int]:
        """Return a fighter's move, and how many cells of it it can still go and pay for."""
        turns = self._system.turns
        used = plan.used
        sheet = plan.risen or sheet
        allowance = allowance_of(sheet, board.grid, self.surroundings(board, plan.token).engaged)
        usual = 0 if sheet.holds else _USUAL_MOVE
        cells = allowance.cells_left(turns, used) if turns.move else usual
        if cells and used.lacks(allowance.costs_of(turns, used, cells), allowance.of_turn):
            cells = 0
        return allowance, cells

    def _plan_rising(self, plan: TurnPlan, sheet: Sheet) -> None:
        """Begin a plan with any action that costs only part of the move, as standing up does."""
        for action, spec in self._moving_actions.items():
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

    def _plan_advance(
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
            route = self.routes.to_narrows(approach, token, cells, others, allies, footing)
        if self._opens_doors and (
            self._opens_by_hand(sheet) or self._tactics.door_opening(sheet, DoorState())
        ):
            approach = approach._replace(through_doors=True)
        lead = pursuit.lead(token, approach.through_doors) if pursuit and not route else None
        if lead:
            to_stairs = self.routes.approach([token], [lead.passage.entrance])
            approach = to_stairs._replace(through_doors=approach.through_doors)
        if route:
            aim = "hold"
        elif notice and (lead.cells if lead else self.routes.cells_away(approach, token)) > notice:
            lead = None
            # The same whim for the preview as for the move, and at the table as in the lab.
            whim = Random(f"{token.id} {token.at} {plan.used.round}")
            route = self.routes.wander(token, cells, others, whim, footing)
        else:
            route = self.routes.route(approach, token, cells, others, footing)
            if not route.cells and (heap := allies_in_a_heap(board, token)):
                rest = [each for each in others if each not in heap]
                route = self.routes.route(approach, token, cells, rest, footing)
            if lead and not is_at(board, route.arrived, lead.passage.entrance):
                lead = None
            if approach.through_doors and not (route.cells or lead):
                self._plan_door(plan, board, sheet)
        if sheet.applied and shunned_by_move(sheet, board, token, route.arrived):
            return
        self._add_move(plan, route, allowance, aim)
        if lead and cells - route.cells >= CELLS_TO_TAKE:
            self._add_passage(plan, lead.passage, allowance)
            plan.armed = sheet
        elif plan.route:
            style.arm(plan, board, fighters, route.arrived)

    def _plan_aid(
        self, plan: TurnPlan, board: Board, fighters: Fighters, ally: Token, others: Sequence[Token]
    ) -> bool:
        """Add a move to an ally's side to a plan, and return whether it gets there."""
        token = plan.token
        allowance, cells = self._move_left(plan, board, fighters.sheet(token.character_id))
        approach = self.routes.approach([token], [ally])
        route = self.routes.route(approach, token, cells, others, footing_of(board, token))
        if not route.cells or round(board.distance(route.arrived, ally)) > 1:
            return False
        self._add_move(plan, route, allowance, "aid")
        return True

    def _plan_flight(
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
        route = self.routes.away(approach, token, cells, others, footing_of(board, token))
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
