"""Plans a horde's turn: each closes on its nearest enemy, and attacks if it then can."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rules.combat.order import Used
from rules.combat.tactics import USUAL_MOVE, Tactics
from rules.errors import Refusal
from vtt.board.reach import filled_by
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.queries.allowances import allowances, cells_left
from vtt.queries.lengths import cell_span
from vtt.queries.situations import attempt_of
from vtt.records import ActionCall, Character, Scene, Token
from vtt.text.names import group_name, unnumbered

_DETOUR = 15  # cells beyond the box around both sides
_FARTHEST = 80


@dataclass(frozen=True)
class Advance:
    token: Token
    way: tuple[Point, ...]  # from where it stands
    deed: ActionCall | None = None
    times: int = 0
    damage: float = 0  # the mean of all of them


def name_of_movers(campaign: Campaign, plan: Sequence[Advance]) -> str:
    names = [campaign.sheet(each.token.character_id).name for each in plan]
    return group_name(names) if len(names) > 1 else names[0]


def enemies_of(campaign: Campaign, token: Token) -> list[Token]:
    """Those who are down are left for last."""
    theirs = "enemy" if campaign.get(Character, token.character_id).side == "party" else "party"
    found = [
        each
        for each in campaign.tokens(token.scene_id)
        if campaign.get(Character, each.character_id).side == theirs
        and not (each.hidden or campaign.sheet(each.character_id).out)
    ]
    return [each for each in found if not campaign.sheet(each.character_id).stopped_by] or found


def plan_advance(campaign: Campaign, token_ids: Sequence[int]) -> list[Advance]:
    """The nearest go first, and so make room for the rest."""
    chosen = [campaign.get(Token, each) for each in token_ids]
    movers = [each for each in chosen if not campaign.sheet(each.character_id).stopped_by]
    if not movers:
        sheets = (campaign.sheet(each.character_id) for each in chosen[:3])
        why = "".join(f"{each.name} cannot act: {each.stopped_by.lower()}. " for each in sheets)
        raise Refusal(f"{why}Select one of the group that is to advance.")
    if len({campaign.get(Character, each.character_id).side == "party" for each in movers}) > 1:
        raise Refusal("Select one side only.")
    if not (enemies := enemies_of(campaign, movers[0])):
        raise Refusal("They have no enemy on this map.")
    planner = _Planner(campaign, movers, enemies)
    return [planner.plan(each) for each in sorted(movers, key=planner.steps_away)]


def attack_from(
    campaign: Campaign, tactics: Tactics, token: Token, enemies: Sequence[Token]
) -> tuple[ActionCall, float] | None:
    """At the nearest enemy in line that the rules let it strike, with its mean damage."""
    board = campaign.board(token.scene_id)
    span = float(cell_span(campaign, token.scene_id))
    away = {each.id: round(board.distance(token, each)) for each in enemies}
    engaged = sum(cells <= 1 for cells in away.values())
    for enemy in sorted(enemies, key=lambda each: away[each.id])[:3]:
        if board.in_line(token, enemy):
            deed = ActionCall(
                "", token.character_id, enemy.character_id, {}, away[enemy.id], engaged
            )
            situation = attempt_of(
                campaign, replace(deed, span=span, clock=campaign.settings.clock)
            )
            if best := tactics.best(situation, (unnumbered(situation.actor.name), enemy.id)):
                return replace(deed, action=best[0].action, params=dict(best[0].params)), best[1]
    return None


class _Planner:
    def __init__(self, campaign: Campaign, movers: list[Token], enemies: list[Token]) -> None:
        self._campaign = campaign
        self._enemies = enemies
        self._tactics = Tactics()
        scene_id = movers[0].scene_id
        self._grid = grid = campaign.get(Scene, scene_id).grid
        self._terrain = campaign.board(scene_id).terrain_around(
            [t.at for t in movers + enemies], _DETOUR
        )
        self._field = self._terrain.walk(filled_by(grid, enemies), _FARTHEST).costs
        self._standing = {each.id: each for each in campaign.board(scene_id).blocking()}

    def steps_away(self, token: Token) -> float:
        return min(self._field.get(cell, math.inf) for cell in filled_by(self._grid, [token]))

    def plan(self, token: Token) -> Advance:
        campaign = self._campaign
        turns = self._campaign.game.system.turns
        fight = campaign.fight(token.scene_id)
        used = (fight.turns.used_by(str(token.character_id)) if fight else None) or Used(0)
        way = [token.at]
        attack = attack_from(campaign, self._tactics, token, self._enemies)
        free = allowances(campaign, token)[1]
        can_move = used.way or not used.lacks(turns.move_costs, turns.allowance)
        if attack is None and can_move and not token.locked:
            way = self._way(token, cells_left(campaign, token) if turns.move else USUAL_MOVE)
            self._standing[token.id] = moved = replace(token, x=way[-1][0], y=way[-1][1])
            attack = attack_from(campaign, self._tactics, moved, self._enemies)
            if used.moved + self._grid.length(way) > free and not used.way:
                used = used.paid(turns.move_costs)
        if attack is None:
            return Advance(token, tuple(way))
        costs = campaign.game.system.actions[attack[0].action].costs
        left = used.left(turns.allowance)
        times = min((left[name] // cost for name, cost in costs.items() if cost), default=1)
        return Advance(token, tuple(way), attack[0] if times else None, times, times * attack[1])

    def _way(self, token: Token, cells: int) -> list[Point]:
        grid = self._grid
        size = token.size
        taken = filled_by(grid, (each for each in self._standing.values() if each.id != token.id))
        start = grid.cell_at(token.at, size)
        body = grid.body(size)
        walk = self._terrain.walk([start], cells, size, taken)

        def rank(cell: tuple[int, int]) -> tuple[float, float]:
            left = min(self._field.get((cell[0] + a, cell[1] + b), math.inf) for a, b in body)
            return max(1, round(left)) if left < math.inf else left, walk.costs[cell]

        goal = min(walk.costs, key=rank, default=start)
        return [token.at, *(grid.centre(each, size) for each in walk.way_to(goal)[1:])]
