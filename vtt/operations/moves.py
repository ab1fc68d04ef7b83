"""Moving tokens: the way that each goes, and what it sees on it."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from vtt.board.ways import standing_at, way_of
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.actions import run_automatic
from vtt.operations.exploring import explore, eyes_along
from vtt.operations.meeting import meet_newcomers
from vtt.operations.move_costs import pay_for_move, rouse_along, taken_along
from vtt.queries.characters import name_of_tokens
from vtt.records import Scene, Token
from vtt.secrecy.visibility import may_tell_of, watchers

_MOST_WAYS = 40


def move_tokens(
    campaign: Campaign,
    places: Mapping[int, Point],
    trail: Sequence[Point] = (),
    stops: Sequence[Point] = (),
) -> list[str]:
    """Move tokens, the first leading the rest, and return what the rules would object to.

    Locked tokens stay. Walls are passed with an objection: `vtt.ways` gives places short of them.
    """
    with campaign.step(f"Move {name_of_tokens(campaign, list(places))}") as edit:
        before = [token for each in places if not (token := campaign.get(Token, each)).locked]
        if not before:
            raise Refusal(f"{name_of_tokens(campaign, list(places))} is locked. Ctrl+L frees it.")
        scene = campaign.get(Scene, before[0].scene_id)
        if not all(scene.holds(places[token.id]) for token in before):
            raise Refusal("That is off the map.")
        looking = {token.id for token in watchers(campaign, scene)}
        fight = campaign.fight(scene.id)
        objections = []
        passing = []
        moved = []
        known = partial(may_tell_of, campaign, scene.id)
        were_known = {token.id for token in before if fight and known(token.character_id)}
        leaders_way: list[Point] = []
        for token in before:
            way = [token.eye, places[token.id]]
            bound = token.id in looking or (fight and fight.turns.acts(str(token.character_id)))
            if bound or len(before) <= _MOST_WAYS:
                way, clear = way_of(
                    campaign.board(token.scene_id),
                    token,
                    places[token.id],
                    trail,
                    stops,
                    leaders_way,
                )
                if not clear and bound:
                    objections.append(
                        f"{name_of_tokens(campaign, [token.id])} went through a wall."
                    )
                elif clear and token.id in looking:
                    passing += eyes_along(campaign, token, way)
            leaders_way = leaders_way or way
            moved.append(_arrived(campaign, token, way))
        edit.put(*moved)
        for start, token in zip(before, moved, strict=True):
            edit.put(*(t for t in taken_along(campaign, start, token) if t.id not in places))
            rouse_along(campaign, start, token)
            on_move = campaign.game.system.turns.on_move
            run_automatic(campaign, scene.id, on_move, token.character_id, Cup())
        heroes_moved = any(token.id in looking for token in moved)
        if heroes_moved:
            explore(campaign, scene.id, passing)
        if heroes_moved or fight:
            meet_newcomers(campaign, scene.id)
        for start, token in zip(before, moved, strict=True):
            # A move's length would tell where in the dark it began or ended.
            public = token.id in were_known and known(token.character_id)
            objections += pay_for_move(campaign, start, token, public)
        return objections


def step_tokens(campaign: Campaign, token_ids: Sequence[int], across: int, down: int) -> list[str]:
    """Walls stop a step, since one key too many would show the players the room beyond."""
    places = {}
    for token in (campaign.get(Token, each) for each in token_ids):
        scene_sight = campaign.sight(token.scene_id)
        places[token.id] = scene_sight.scene.grid.step(token.at, across, down, token.size)
        if scene_sight.walls.way_along([token.eye, places[token.id]]) is None:
            raise Refusal("A wall or a closed door is in the way. Hold Ctrl and drag to pass it.")
    return move_tokens(campaign, places)


def _arrived(campaign: Campaign, token: Token, way: Sequence[Point]) -> Token:
    """It faces the way that it came."""
    came_from, at = way[-2:]
    facing = math.degrees(math.atan2(at[1] - came_from[1], at[0] - came_from[0])) % 360
    turned = replace(token, facing=round(facing, 1), way=tuple(way[1:-1]))
    return standing_at(campaign.board(turned.scene_id), turned, at, came_from)
