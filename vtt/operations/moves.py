"""Moving tokens: the way that each goes, and what it sees on it."""

import math
from collections.abc import Container, Mapping, Sequence
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.movement import can_move
from rules.combat.turn_requests import RunAction
from rules.errors import Refusal
from vtt.board.board import Board
from vtt.board.drag_ways import is_stopped_by_walls, standing_at, way_of
from vtt.board.effects import dragged_by_move, moves_have_effects, woken_by_move
from vtt.board.queueing import way_behind
from vtt.board.tripping import Walk, first_tripping
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.applying import run_automatic
from vtt.operations.exploring import explore, eyes_along
from vtt.operations.halts import as_it_stands, halt_for
from vtt.operations.meeting import meet_newcomers
from vtt.operations.move_costs import pay_for_move
from vtt.operations.opening_opportunities import open_for_move
from vtt.operations.sheets import save_sheet
from vtt.operations.zone_actions import act_on_the_shifted, walk_through_zones
from vtt.queries.allowances import allowances, used_by
from vtt.queries.characters import name_of_tokens
from vtt.queries.melee import objections_to_nearing, what_holds
from vtt.queries.zones import board_if_zones_act
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone
from vtt.secrecy.visibility import may_tell_of, watchers
from vtt.text.key_names import native_keys

_MOST_WAYS = 40  # in a larger group, only those who mind walls are given a way round them


def move_tokens(
    campaign: Campaign,
    places: Mapping[int, Point],
    trail: Sequence[Point] = (),
    stops: Sequence[Point] = (),
    cup: Cup | None = None,
    lifted: bool = False,
    passed: Sequence[int] = (),
) -> list[str]:
    """Move tokens, the first leading the rest, and return what the rules would object to.

    Locked tokens stay. Walls are passed with an objection. It is `vtt.board.drag_ways` that stops a
    drag short of them. `walk_ways` says what happens on the way.
    """
    name = name_of_tokens(campaign, list(places))
    with campaign.step(f"Move {name}"):
        chosen = (campaign.get(Token, each) for each in places)
        before = [token for token in chosen if not token.locked]
        if not before:
            raise Refusal(f"{name} is locked. {native_keys('Ctrl+L')} frees it.")
        scene = campaign.get(Scene, before[0].scene_id)
        if not all(scene.holds(places[token.id]) for token in before):
            raise Refusal("That is off the map.")
        board = campaign.board(scene.id)
        minding = _minding_walls(campaign, scene, before)
        walks: list[Walk] = []
        for token in before:
            goal = places[token.id]
            if token.id in minding or len(before) <= _MOST_WAYS:
                leaders_way = walks[0].way if walks else ()
                walks.append(Walk(token, *way_of(board, token, goal, trail, stops, leaders_way)))
            else:
                walks.append(Walk(token, [token.eye, goal]))
        return walk_ways(campaign, walks, cup or Cup(), lifted, passed)


def _minding_walls(campaign: Campaign, scene: Scene, tokens: Sequence[Token]) -> set[int]:
    """Return the ids of those tokens that are acting, or through whose eyes the players look."""
    fight = campaign.fight(scene.id)
    acting = {each.id for each in tokens if fight and fight.turns.acts(each.character_id)}
    return acting | {each.id for each in watchers(campaign, scene)}


def walk_ways(
    campaign: Campaign,
    walks: Sequence[Walk],
    cup: Cup,
    lifted: bool = False,
    passed: Sequence[int] = (),
) -> list[str]:
    """Take tokens of one scene along their ways, and return what the rules would object to.

    Zones act along a way, with the cup's dice, and can end it early. A tripwire that has not been
    `passed` halts them all, until the GM answers. Those `lifted` enter only where they land.
    The first walk is the foremost: the rest stop behind any who is stopped.
    """
    if not walks:
        return []
    board = campaign.board(walks[0].token.scene_id)
    tripping = first_tripping(board, walks, passed, lifted)
    if tripping is None:
        return _walk(campaign, walks, cup, lifted)
    with campaign.step("Move") as edit:
        halt = halt_for(campaign, board, tripping, passed)
        objections = _walk(campaign, tripping.walks, cup, lifted)
        halt = as_it_stands(campaign, halt)
        if not halt.trips:  # something else has stopped them short of it
            return objections + resume_move(campaign, halt, cup)
        edit.add(replace(halt, id=edit.new_id()))
        return objections


def resume_move(campaign: Campaign, halt: Halt, cup: Cup) -> list[str]:
    """Take those of a halt who can still move the rest of their ways, unless a door has shut."""
    board = campaign.board(halt.scene_id)
    walks = []
    for each in halt.ways:
        token = board.token(each.token_id)
        is_stuck = each.was_mobile and not can_move(campaign.sheet(token.character_id))
        if not each.ahead or is_stuck:
            continue
        way = [token.eye, *each.ahead]
        walls = board.for_mover(token).walls
        clear = all(walls.way_along(leg) for leg in pairwise(way))
        if clear or not is_stopped_by_walls(board, token):
            walks.append(Walk(token, way, clear, begun=each, stays=not halt.travel))
    return walk_ways(campaign, walks, cup, passed=halt.passed)


def _walk(campaign: Campaign, walks: Sequence[Walk], cup: Cup, lifted: bool) -> list[str]:
    """Move tokens along ways that no tripwire cuts, with all that follows from a move."""
    before = [each.token for each in walks]
    company = {token.id for token in before}
    scene = campaign.get(Scene, before[0].scene_id)
    with campaign.step("Move") as edit:
        looking = {token.id for token in watchers(campaign, scene)}
        minding = _minding_walls(campaign, scene, before)
        fight = campaign.fight(scene.id)
        known = partial(may_tell_of, campaign, scene.id)
        were_known = {token.id for token in before if fight and known(token.character_id)}
        holding = {token.id: what_holds(campaign, token) for token in before}
        allowed = {
            each.id: allowances(campaign, each) for each in before if used_by(campaign, each)
        }
        board = campaign.board(scene.id)
        walks = _in_file(campaign, walks, cup, lifted)
        through = [each.token.id for each in walks if not each.clear and each.token.id in minding]
        objections = (
            [f"{name_of_tokens(campaign, through)} went through a wall."] if through else []
        )
        exploring = (each for each in walks if each.clear and each.token.id in looking)
        passing = [eye for each in exploring for eye in eyes_along(campaign, each.token, each.way)]
        moved = [_arrived(board, each.token, each.way) for each in walks]
        edit.put(*moved)
        if moves_have_effects(campaign.game.system):
            for walk, token in zip(walks, moved, strict=True):
                _apply_effects(campaign, walk, token, company, cup)
        heroes_moved = any(token.id in looking for token in moved)
        if heroes_moved:
            explore(campaign, scene.id, passing)
        if heroes_moved or fight:
            meet_newcomers(campaign, scene.id)
        for (start, _, _, begun, stays), token in zip(walks, moved, strict=True):
            # A move's length would tell where in the dark it began or ended.
            public = token.id in were_known and known(token.character_id)
            costly = []
            if allowance := allowed.get(token.id):
                costly = pay_for_move(campaign, start, token, allowance, public, begun, stays)
            held = holding[token.id] if token.at != start.at else ""
            objections += [held] if held else costly
            if not lifted:
                objections += objections_to_nearing(campaign, start, token)
                open_for_move(campaign, board, start, token)
        return objections


def _in_file(campaign: Campaign, walks: Sequence[Walk], cup: Cup, lifted: bool) -> list[Walk]:
    """Have zones act on each in turn, and return the walks as far as they get, if anywhere."""
    board = campaign.board(walks[0].token.scene_id)
    company = {each.token.id for each in walks}
    stopped: list[Token] = []
    gone: dict[int, Walk] = {}  # by token id
    for walk in walks:
        token = walk.token
        way = walk.way
        if stopped and not lifted:
            ended = {each.token.id: each.way[-1] for each in gone.values()}
            way = way_behind(board, token, way, stopped, ended)
            if len(way) < 2:
                stopped.append(token)
                continue
        way = walk_through_zones(campaign, token, way, cup, company, lifted)
        gone[token.id] = walk._replace(way=way)
        if way[-1] != walk.way[-1]:
            stopped.append(_arrived(board, token, way))
    return list(gone.values())


def _apply_effects(
    campaign: Campaign, walk: Walk, after: Token, moving: Container[int], cup: Cup
) -> None:
    """Drag along and wake those whom a move touches, and play the game's action for a move."""
    before = walk.token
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
        on_move = campaign.game.system.turns.on_move
        if on_move and not walk.begun:
            run_automatic(campaign, scene.id, RunAction(on_move, after.character_id), Cup())


def step_tokens(
    campaign: Campaign, token_ids: Sequence[int], across: int, down: int, cup: Cup | None = None
) -> list[str]:
    """Move tokens by some cells, as the arrow keys do, and return what the rules would object to.

    Walls stop a step, and so does a tripwire that waits for the GM, since one key too many would
    show the players what lies beyond.
    """
    places = {}
    for token in (campaign.get(Token, each) for each in token_ids):
        refuse_if_halted(campaign, token)
        board = campaign.board(token.scene_id)
        places[token.id] = board.grid.step(token.at, across, down, token.size)
        if board.walls.way_along([token.eye, places[token.id]]) is None:
            raise Refusal(
                native_keys("A wall or a closed door is in the way. Hold Ctrl and drag to pass it.")
            )
    return move_tokens(campaign, places, cup=cup)


def refuse_if_halted(campaign: Campaign, token: Token) -> None:
    """Refuse to move by a key one whose move waits at a tripwire."""
    for halt in campaign.find(Halt, scene_id=token.scene_id):
        if any(each.token_id == token.id for each in halt.ways):
            place = campaign.get(Zone, halt.trips[0].zone_id).name
            raise Refusal(f"The move waits at {place}. Spring it, or let them pass.")


def _arrived(board: Board, token: Token, way: Sequence[Point]) -> Token:
    """Return the token at the end of a way, facing along its last leg."""
    came_from, at = way[-2:]
    facing = math.degrees(math.atan2(at[1] - came_from[1], at[0] - came_from[0])) % 360
    turned = replace(token, facing=round(facing, 1), way=tuple(way[1:-1]))
    return standing_at(board, turned, at, came_from)
