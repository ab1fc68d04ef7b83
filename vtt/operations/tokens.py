"""Tokens on a scene."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.numbers import plural
from vtt.campaign import Campaign
from vtt.exploring import explore, eyes_along
from vtt.grid import Point
from vtt.names import unnumbered
from vtt.operations.actions import run_automatic
from vtt.operations.copies import add_copy, free_place
from vtt.operations.fights import leave_fight
from vtt.operations.movement import pay_for_move, rouse_along, taken_along
from vtt.records import Character, Scene, Token
from vtt.seen import is_known, watchers

_MOST_WAYS = 40


def place_character(campaign: Campaign, scene_id: int, character_id: int, near: Point) -> Token:
    """A hero has one token on a scene, and is moved if it is there. A monster gives a new copy."""
    character = campaign.get(Character, character_id)
    with campaign.step(f"Place {character.name}") as edit:
        there = campaign.token_of(character_id, scene_id)
        x, y = free_place(campaign, scene_id, near, there)
        if there:
            edit.put(token := replace(there, x=x, y=y, lean=(0.0, 0.0)))
            return token
        if character.role != "hero":
            character = add_copy(campaign, scene_id, character, character.name)
        edit.add(token := Token(edit.new_id(), scene_id, character.id, x, y))
    return token


def duplicate_tokens(campaign: Campaign, token_ids: Sequence[int]) -> list[Token]:
    twins = []
    with campaign.step(f"Duplicate {_named(campaign, token_ids)}") as edit:
        for token in (campaign.get(Token, token_id) for token_id in token_ids):
            character = campaign.get(Character, token.character_id)
            stem = unnumbered(character.name) if character.role == "copy" else character.name
            copy = add_copy(campaign, token.scene_id, character, stem)
            x, y = free_place(campaign, token.scene_id, token.at)
            twins.append(replace(token, id=edit.new_id(), character_id=copy.id, x=x, y=y))
            edit.add(twins[-1])
    return twins


def move_tokens(
    campaign: Campaign, places: Mapping[int, Point], trail: Sequence[Point] = ()
) -> list[str]:
    """Gives what the rules would object to, if anything.

    `trail` is where the drag went, as steps from its start. It is the way round any walls.
    """
    with campaign.step(f"Move {_named(campaign, list(places))}") as edit:
        before = [campaign.get(Token, token_id) for token_id in places]
        scene = campaign.get(Scene, before[0].scene_id)
        if not all(map(scene.holds, places.values())):
            raise Refusal("That is off the map.")
        looking, fight = {token.id for token in watchers(campaign, scene)}, campaign.fight(scene.id)
        objections, passing, moved = [], [], []
        known = partial(is_known, campaign, scene.id)
        were_known = {token.id for token in before if known(token.character_id)}
        for token in before:
            way = [token.eye, places[token.id]]
            bound = token.id in looking or (fight and fight.turns.acts(str(token.character_id)))
            if bound or len(before) <= _MOST_WAYS:
                dragged = ((token.x + x, token.y + y) for x, y in trail)
                walked = campaign.lookout(scene.id).walls.way_along([way[0], *dragged, way[1]])
                if walked is None and bound:
                    objections.append(f"{_named(campaign, [token.id])} went through a wall.")
                elif walked and token.id in looking:
                    passing += eyes_along(campaign, token, walked)
                way = walked or way
            moved.append(_arrived(campaign, token, way))
        edit.put(*moved)
        for start, token in zip(before, moved, strict=True):
            edit.put(*(t for t in taken_along(campaign, start, token) if t.id not in places))
            rouse_along(campaign, start, token)
            on_move = campaign.game.system.turns.on_move
            run_automatic(campaign, scene.id, on_move, token.character_id, Cup())
        for start, token in zip(before, moved, strict=True):
            # A move's length would tell where in the dark it began or ended.
            public = token.id in were_known and known(token.character_id)
            objections += pay_for_move(campaign, start, token, public)
        if passing:
            explore(campaign, scene.id, passing)
        return objections


def step_tokens(campaign: Campaign, token_ids: Sequence[int], across: int, down: int) -> list[str]:
    """Walls stop a step, since one key too many would show the players the room beyond."""
    places = {}
    for token in (campaign.get(Token, each) for each in token_ids):
        lookout = campaign.lookout(token.scene_id)
        places[token.id] = lookout.scene.grid.step(token.at, across, down)
        if lookout.walls.way_along([token.eye, places[token.id]]) is None:
            raise Refusal("A wall or a closed door is in the way. Drag the token to pass it.")
    return move_tokens(campaign, places)


def _arrived(campaign: Campaign, token: Token, way: Sequence[Point]) -> Token:
    """It faces the way that it came."""
    came_from, at = way[-2:]
    facing = math.degrees(math.atan2(at[1] - came_from[1], at[0] - came_from[0])) % 360
    lean = campaign.lookout(token.scene_id).walls.lean(at, came_from)
    return replace(
        token, x=at[0], y=at[1], facing=round(facing, 1), lean=lean, way=tuple(way[1:-1])
    )


def set_hidden(campaign: Campaign, token_ids: Sequence[int], hidden: bool) -> None:
    with campaign.step(f"{'Hide' if hidden else 'Show'} {_named(campaign, token_ids)}") as edit:
        edit.put(*(replace(campaign.get(Token, each), hidden=hidden) for each in token_ids))


def delete_tokens(campaign: Campaign, token_ids: Sequence[int], cup: Cup | None = None) -> None:
    """A hero stays in the library. A copy exists only as its token."""
    with campaign.step(f"Delete {_named(campaign, token_ids)}") as edit:
        tokens = [campaign.get(Token, token_id) for token_id in token_ids]
        for scene_id in {token.scene_id for token in tokens}:
            here = [token.character_id for token in tokens if token.scene_id == scene_id]
            leave_fight(campaign, scene_id, here, cup or Cup())
        characters = [campaign.get(Character, token.character_id) for token in tokens]
        edit.delete(*tokens, *(each for each in characters if each.role == "copy"))


def _named(campaign: Campaign, token_ids: Sequence[int]) -> str:
    if len(token_ids) != 1:
        return plural(len(token_ids), "token")
    return campaign.get(Character, campaign.get(Token, token_ids[0]).character_id).name
