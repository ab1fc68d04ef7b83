"""The two ways in which a fighter picks what to do from where it stands: plainly, or sensibly."""

from functools import partial
from typing import Protocol, cast

from rules.actions.barrier_kinds import BEYOND_REACH
from rules.combat.attack_choice import Tactics, Turn
from rules.combat.movement import move_allowance, notice_range
from rules.sheets.sheet import Sheet
from rules.tactics.judgement import Deed, Judgement
from vtt.board.board import Board
from vtt.board.surroundings import BoardOutlook, Fighters, Lookout, Target, allies_of, enemies_of
from vtt.board.turn_plan import Act, TurnPlan
from vtt.records.characters import Token

_WORTH_STAYING = 0.5  # of its usual attack: for less, a fighter had better close in
_BADLY_HURT = 0.5  # of its hit points


class FightingStyle(Protocol):
    """What the planner asks of a fighter's way of choosing."""

    def arm(self, plan: TurnPlan, board: Board, fighters: Fighters, token: Token) -> bool:
        """Say in a plan how it will act from where `token` is. Return if that is a reason to stay.

        What must wait for the next turn is a reason too.
        """

    def next_act(
        self, board: Board, fighters: Fighters, token: Token, sheet: Sheet, turn: Turn
    ) -> Act | None:
        """Return what a fighter does next in its turn, if anything."""

    def ally_to_aid(self, board: Board, fighters: Fighters, token: Token) -> Token | None:
        """Return an ally to whom it is better to go than to do anything from here."""

    def would_wait(self, board: Board, fighters: Fighters, token: Token) -> bool:
        """Return whether it would let the enemy come to it, if it had a narrow place to hold."""

    def would_close(self, board: Board, fighters: Fighters, token: Token) -> bool:
        """Return whether it would rather go nearer, though it could act from where it stands."""


class PlainStyle:
    """The best attack on the nearest enemy, or else a readying that allows one."""

    def __init__(self, tactics: Tactics, lookout: Lookout) -> None:
        self._tactics = tactics
        self._lookout = lookout

    def arm(self, plan: TurnPlan, board: Board, fighters: Fighters, token: Token) -> bool:
        sheet = fighters.sheet(token.character_id)
        turn = fighters.fresh_turn(token.character_id)
        if self.next_act(board, fighters, token, sheet, turn):
            plan.armed = sheet
            return True
        for choice, ready in self._tactics.readyings(sheet):
            helps = self.next_act(board, fighters, token, ready, turn)
            if helps and plan.add_readying(choice, self._tactics.costs(choice, sheet), sheet):
                plan.armed = ready
                return True
        return False

    def next_act(
        self, board: Board, fighters: Fighters, token: Token, sheet: Sheet, turn: Turn
    ) -> Act | None:
        if sheet.stopped_by or self._tactics.is_spent(sheet, turn):
            return None
        targets, engaged = self._lookout.surroundings(board, token)
        for target in targets:
            victim = fighters.sheet(target.who)
            if attack := self._tactics.best_attack(sheet, victim, target.as_far_as, engaged, turn):
                return Act(token, attack.choice, attack.costs, target, "attack", attack.mean_damage)
        return None

    def ally_to_aid(self, board: Board, fighters: Fighters, token: Token) -> Token | None:
        return None

    def would_wait(self, board: Board, fighters: Fighters, token: Token) -> bool:
        return False

    def would_close(self, board: Board, fighters: Fighters, token: Token) -> bool:
        return False


class SensibleStyle:
    """Whatever the judgement finds best, of all that a fighter can do."""

    def __init__(self, judgement: Judgement, lookout: Lookout) -> None:
        self._judgement = judgement
        self._lookout = lookout

    def arm(self, plan: TurnPlan, board: Board, fighters: Fighters, token: Token) -> bool:
        sheet = plan.armed = fighters.sheet(token.character_id)
        targets, engaged = self._lookout.surroundings(board, token)
        for target in targets:
            victim = fighters.sheet(target.who)
            if self._judgement.can_strike(sheet, victim, target.as_far_as, engaged):
                return True
        turn = fighters.fresh_turn(token.character_id)
        deed = self._deed(board, fighters, token, sheet, turn)
        if deed and deed.purpose != "attack" and deed.costs and not any(deed.costs.values()):
            # A free roar comes first, but it is the breath after it that is worth staying for.
            deed = self._deed(board, fighters, token, sheet, turn, but_free=True)
        if deed is None or deed.purpose == "bolster" or not any(deed.costs.values()):
            return deed is not None and deed.purpose == "attack"
        return deed.purpose == "attack" or deed.turns_worth >= _WORTH_STAYING

    def next_act(
        self, board: Board, fighters: Fighters, token: Token, sheet: Sheet, turn: Turn
    ) -> Act | None:
        if sheet.stopped_by or self._judgement.is_spent(sheet, turn):
            return None
        deed = self._deed(board, fighters, token, sheet, turn)
        if deed is None:
            return None
        target = cast(Target | None, deed.target)
        return Act(token, deed.choice, deed.costs, target, deed.purpose, deed.mean_damage)

    def ally_to_aid(self, board: Board, fighters: Fighters, token: Token) -> Token | None:
        for ally in allies_of(board, token):
            other = fighters.sheet(ally.character_id)
            is_in_need = other.stopped_by or (other.health or 1) < _BADLY_HURT
            if is_in_need and self._may_help(board, fighters, token, other):
                break
        else:
            return None
        sheet = fighters.sheet(token.character_id)
        surroundings = self._lookout.surroundings(board, token)
        turn = fighters.fresh_turn(token.character_id)
        beside = BoardOutlook(board, fighters, token, surroundings, at_their_side=True)
        deed = self._judgement.best_deed(sheet, beside, turn)
        if not (deed and deed.purpose == "help" and deed.target) or surroundings.engaged:
            return None
        from_here = self._deed(board, fighters, token, sheet, turn)
        is_in_reach = from_here and from_here.target and from_here.target.who == deed.target.who
        return None if is_in_reach else beside.allies[deed.target.who]

    def would_wait(self, board: Board, fighters: Fighters, token: Token) -> bool:
        """Only the outnumbered wait, and only for those who must come. So no two sides both do."""
        if not board.walls.walls or token.size > 1:
            return False
        enemies = [each for each in enemies_of(board, token) if board.presence(each).can_act]
        friends = sum(board.presence(each).can_act for each in allies_of(board, token))
        if len(enemies) <= friends + 1:
            return False
        nearest = min(enemies_of(board, token), key=partial(board.distance, token))
        if nearest not in enemies:
            return False  # one who has fallen may bar their way
        own = fighters.sheet(token.character_id)
        return all(
            self._must_come(each, fighters.sheet(each.character_id), own) for each in enemies
        )

    def would_close(self, board: Board, fighters: Fighters, token: Token) -> bool:
        targets, engaged = self._lookout.surroundings(board, token)
        if engaged or not targets:
            return False
        nearest = targets[0]
        own, victim = fighters.sheet(token.character_id), fighters.sheet(nearest.who)
        is_better = self._judgement.is_better_closer(own, victim, nearest.as_far_as)
        return is_better and not self.would_wait(board, fighters, token)

    def _may_help(self, board: Board, fighters: Fighters, token: Token, ally: Sheet) -> bool:
        sheet = fighters.sheet(token.character_id)
        enemies = (fighters.sheet(each.character_id) for each in enemies_of(board, token)[:1])
        return any(self._judgement.may_help(sheet, ally, enemy) for enemy in enemies)

    def _must_come(self, token: Token, sheet: Sheet, victim: Sheet) -> bool:
        """Return whether an enemy can do nothing from afar, and is sure to close in."""
        is_able = token.size <= 1 and not (token.locked or notice_range(sheet))
        is_stuck = sheet.game.system.turns.move and not move_allowance(sheet)
        shoots = self._judgement.can_strike(sheet, victim, BEYOND_REACH - 1, 0)
        return is_able and not (is_stuck or shoots)

    def _deed(
        self,
        board: Board,
        fighters: Fighters,
        token: Token,
        sheet: Sheet,
        turn: Turn,
        but_free: bool = False,
    ) -> Deed | None:
        outlook = BoardOutlook(board, fighters, token, self._lookout.surroundings(board, token))
        return self._judgement.best_deed(sheet, outlook, turn, but_free)
