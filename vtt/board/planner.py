"""The turn of fighters whom nobody steers: a horde at the table, and everyone in the lab.

Each acts from where it stands if it can, else closes on the nearest enemy and tries again. A
sensible one may go to an ally instead, or close in for a better attack. All move before any acts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from rules.combat.allowance import turn_allowance
from rules.combat.attack_choice import Turn
from rules.combat.opportunities import left_for
from rules.combat.opportunity import Opportunity
from rules.combat.order import Order, Used
from rules.combat.play import Play, Style
from rules.sheets.sheet import Sheet
from rules.tactics.judgement import Judgement
from vtt.board.board import Board
from vtt.board.move_planner import MovePlanner
from vtt.board.obstacles import obstacles_to
from vtt.board.pursuit import Pursuit
from vtt.board.routes import Approach, RouteFinder
from vtt.board.seizing import parting_blow, token_on
from vtt.board.styles import FightingStyle, PlainStyle, SensibleStyle
from vtt.board.surroundings import Fighters, Lookout
from vtt.board.turn_plan import Act, Leave, Move, Swing, TurnPlan
from vtt.records.characters import Side, Token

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
        self._leaves_heroes = leaves_heroes
        self._tactics = judgement.tactics
        self.routes = routes
        self._lookout = Lookout(routes)
        self.surroundings = self._lookout.surroundings
        styles: dict[Style, FightingStyle] = {
            "plain": PlainStyle(self._tactics, self._lookout),
            "sensible": SensibleStyle(judgement, self._lookout),
        }
        self._styles = {side: styles[play.style] for side, play in plays.items()}
        self._moving = MovePlanner(judgement, self._lookout, routes, self._style_of, opens_doors)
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
            self._moving.rise(plan, fighters.sheet(token.character_id))
            style = self._style_of(board, token)
            stays = style.arm(plan, board, fighters, token)
            ally = None if fleeing else style.ally_to_aid(board, fighters, token)
            closes = stays and not fleeing and style.would_close(board, fighters, token)
            if token.locked or (stays and not (fleeing or ally or closes)):
                continue
            approach = approach or self._approach(board, tokens)
            staying = (each for each in obstacles_to(board, token) if each.id not in gone)
            others = [arrived.get(each.id, each) for each in staying if each != token]
            flees = fleeing and self._moving.flee(plan, board, fighters, approach, others)
            aids = ally and self._moving.go_to_aid(plan, board, fighters, ally, others)
            if not (flees or aids or stays):
                self._moving.advance(plan, board, fighters, approach, others, pursuit)
            elif closes and not aids:
                self._moving.close_in(plan, board, fighters, approach, others)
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
            if plan.dash:
                yield Act(plan.token, plan.dash, plan.dash_costs)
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
