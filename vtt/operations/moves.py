"""Moving tokens: the way that each goes, and what it sees on it."""

import math
from collections.abc import Container, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.turn_requests import RunAction
from rules.errors import Refusal
from vtt.board.board import Board
from vtt.board.drag_ways import standing_at, way_of
from vtt.board.effects import dragged_by_move, woken_by_move
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.applying import run_automatic
from vtt.operations.exploring import explore, eyes_along
from vtt.operations.meeting import meet_newcomers
from vtt.operations.move_costs import pay_for_move
from vtt.operations.opening_opportunities import open_for_move
from vtt.operations.sheets import save_sheet
from vtt.operations.zone_actions import act_on_the_shifted, walk_through_zones
from vtt.queries.allowances import allowances, used_by
from vtt.queries.characters import name_of_tokens
from vtt.queries.melee import what_holds
from vtt.queries.zones import board_if_zones_act
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import may_tell_of, watchers

_MOST_WAYS = 40  # in a larger group, only those who mind walls are given a way round them


def move_tokens(
    campaign: Campaign,
    places: Mapping[int, Point],
    trail: Sequence[Point] = (),
    stops: Sequence[Point] = (),
    cup: Cup | None = None,
    lifted: bool = False,
) -> list[str]:
    """Move tokens, the first leading the rest, and return what the rules would object to.

    Locked tokens stay. Walls are passed with an objection. It is `vtt.board.drag_ways` that stops a
    drag short of them. Zones act along the way, with the cup's dice, and can end a move early.
    Tokens that are `lifted` enter only those where they land.
    """
    cup = cup or Cup()
    name = name_of_tokens(campaign, list(places))
    with campaign.step(f"Move {name}") as edit:
        chosen = (campaign.get(Token, each) for each in places)
        before = [token for token in chosen if not token.locked]
        if not before:
            raise Refusal(f"{name} is locked. Ctrl+L frees it.")
        scene = campaign.get(Scene, before[0].scene_id)
        if not all(scene.holds(places[token.id]) for token in before):
            raise Refusal("That is off the map.")
        looking = {token.id for token in watchers(campaign, scene)}
        fight = campaign.fight(scene.id)
        known = partial(may_tell_of, campaign, scene.id)
        were_known = {token.id for token in before if fight and known(token.character_id)}
        holding = {token.id: what_holds(campaign, token) for token in before}
        allowed = {
            each.id: allowances(campaign, each) for each in before if used_by(campaign, each)
        }
        objections = []
        passing = []
        moved = []
        leaders_way: list[Point] = []
        board = campaign.board(scene.id)
        for token in before:
            goal = places[token.id]
            way = [token.eye, goal]
            acting = fight is not None and fight.turns.acts(token.character_id)
            minds_walls = acting or token.id in looking
            clear = True
            if minds_walls or len(before) <= _MOST_WAYS:
                way, clear = way_of(board, token, goal, trail, stops, leaders_way)
            leaders_way = leaders_way or way
            way = walk_through_zones(campaign, token, way, cup, places, lifted)
            if not clear and minds_walls:
                objections.append(f"{name_of_tokens(campaign, [token.id])} went through a wall.")
            elif clear and token.id in looking:
                passing += eyes_along(campaign, token, way)
            moved.append(_arrived(board, token, way))
        edit.put(*moved)
        for start, token in zip(before, moved, strict=True):
            _apply_effects(campaign, start, token, places, cup)
        heroes_moved = any(token.id in looking for token in moved)
        if heroes_moved:
            explore(campaign, scene.id, passing)
        if heroes_moved or fight:
            meet_newcomers(campaign, scene.id)
        for start, token in zip(before, moved, strict=True):
            # A move's length would tell where in the dark it began or ended.
            public = token.id in were_known and known(token.character_id)
            allowance = allowed.get(token.id)
            costly = pay_for_move(campaign, start, token, allowance, public) if allowance else []
            held = holding[token.id] if token.at != start.at else ""
            objections += [held] if held else costly
            if not lifted:
                open_for_move(campaign, board, start, token)
        return objections


def _apply_effects(
    campaign: Campaign, before: Token, after: Token, moving: Container[int], cup: Cup
) -> None:
    """Drag along and wake those whom a move touches, and play the game's action for a move."""
    scene = campaign.get(Scene, after.scene_id)
    clock = campaign.settings.clock
    with campaign.step("Move") as edit:
        dragged = dragged_by_move(scene, campaign.tokens(scene.id), campaign.sheet, before, after)
        undragged = board_if_zones_act(campaign, scene.id) if dragged else None
        edit.put(*(token for token in dragged if token.id not in moving))
        act_on_the_shifted(campaign, undragged, cup)
        board = campaign.board(scene.id)
        for sheet in woken_by_move(board, board.tokens, campaign.sheet, before, after, clock):
            save_sheet(campaign, sheet)
        if on_move := campaign.game.system.turns.on_move:
            run_automatic(campaign, scene.id, RunAction(on_move, after.character_id), Cup())


def step_tokens(
    campaign: Campaign, token_ids: Sequence[int], across: int, down: int, cup: Cup | None = None
) -> list[str]:
    """Move tokens by some cells, as the arrow keys do, and return what the rules would object to.

    Walls stop a step, since one key too many would show the players the room beyond.
    """
    places = {}
    for token in (campaign.get(Token, each) for each in token_ids):
        board = campaign.board(token.scene_id)
        places[token.id] = board.grid.step(token.at, across, down, token.size)
        if board.walls.way_along([token.eye, places[token.id]]) is None:
            raise Refusal("A wall or a closed door is in the way. Hold Ctrl and drag to pass it.")
    return move_tokens(campaign, places, cup=cup)


def _arrived(board: Board, token: Token, way: Sequence[Point]) -> Token:
    """Return the token at the end of a way, facing along its last leg."""
    came_from, at = way[-2:]
    facing = math.degrees(math.atan2(at[1] - came_from[1], at[0] - came_from[0])) % 360
    turned = replace(token, facing=round(facing, 1), way=tuple(way[1:-1]))
    return standing_at(board, turned, at, came_from)
