"""The turn of fighters whom nobody steers, on all the floors of a site at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from rules.combat.movement import can_move
from rules.combat.order import Used
from vtt.board.board import Board
from vtt.board.passages import Passage, is_at
from vtt.board.planner import Planner
from vtt.board.pursuit import Pursuit, has_enemy
from vtt.board.surroundings import Fighters
from vtt.board.turn_plan import Act, Climb, Leave, Move, Swing, TurnPlan
from vtt.records.characters import Token


class SitePlanner:
    """Has each floor's planner plan for those on it, and leads them by the stairs between.

    `planners` are by scene id, and `board_now` gives a floor's board as it is at the moment.
    """

    def __init__(
        self,
        planners: Mapping[int, Planner],
        board_now: Callable[[int], Board],
        passages: Sequence[Passage],
    ) -> None:
        self._planners = planners
        self._board_now = board_now
        self._passages = passages

    def on(self, scene_id: int) -> Planner:
        return self._planners[scene_id]

    def has_enemy(self, token: Token) -> bool:
        """Return whether a fighter has an enemy anywhere that can still fight."""
        boards = self._boards()
        return has_enemy(boards, boards[token.scene_id].presence(token).side)

    def plan(
        self, fighters: Fighters, movers: Sequence[tuple[Token, Used]], fleeing: bool = False
    ) -> list[TurnPlan]:
        """Plan the turn of a group of one side, floor by floor."""
        pursuit = None
        if self._passages:
            routes = {key: each.routes for key, each in self._planners.items()}
            pursuit = Pursuit(self._boards(), routes, self._passages)
        plans = []
        for scene_id in sorted({token.scene_id for token, _ in movers}):
            here = [each for each in movers if each[0].scene_id == scene_id]
            board = self._board_now(scene_id)
            plans += self.on(scene_id).plan(board, fighters, here, fleeing, pursuit)
        return plans

    def carry_out(
        self, plans: Sequence[TurnPlan], fighters: Fighters
    ) -> Iterator[Move | Climb | Act | Swing | Leave]:
        """Yield the requests of some plans. Each must be carried out before the next is taken.

        All move, then some change floors, and then each acts from where it has come to.
        """
        for plan in plans:
            yield from self.on(plan.token.scene_id).moves(plan, fighters)
        floors = {plan.token.id: plan.token.scene_id for plan in plans}
        for plan in plans:
            if plan.passage:
                board = self._board_now(plan.token.scene_id)
                token = board.token(plan.token.id)
                sheet = fighters.sheet(token.character_id)
                is_able = can_move(sheet) and not sheet.stopped_by
                if is_able and is_at(board, token, plan.passage.entrance):
                    yield Climb(token, plan.passage, plan.passage_costs)
                    floors[token.id] = plan.passage.exit.scene_id
        for plan in plans:
            scene_id = floors[plan.token.id]
            yield from self.on(scene_id).deeds(plan, partial(self._board_now, scene_id), fighters)

    def _boards(self) -> dict[int, Board]:
        return {scene_id: self._board_now(scene_id) for scene_id in self._planners}
