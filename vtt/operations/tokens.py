"""Tokens on a scene."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.numbers import plural
from vtt.campaign import Campaign
from vtt.grid import Point
from vtt.names import unnumbered
from vtt.operations.actions import run_automatic
from vtt.operations.copies import add_copy, free_place
from vtt.operations.fights import leave_fight
from vtt.operations.movement import pay_for_move, rouse_along, taken_along
from vtt.records import Character, Scene, Token


def place_character(campaign: Campaign, scene_id: int, character_id: int, near: Point) -> Token:
    """A hero has one token on a scene, and is moved if it is there. A monster gives a new copy."""
    character = campaign.get(Character, character_id)
    with campaign.step(f"Place {character.name}") as edit:
        there = campaign.token_of(character_id, scene_id)
        x, y = free_place(campaign, scene_id, near, there)
        if there:
            edit.put(token := replace(there, x=x, y=y))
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


def move_tokens(campaign: Campaign, places: Mapping[int, Point]) -> list[str]:
    """Gives what the rules would object to, if anything."""
    with campaign.step(f"Move {_named(campaign, list(places))}") as edit:
        moved = [replace(campaign.get(Token, i), x=x, y=y) for i, (x, y) in places.items()]
        if not all(campaign.get(Scene, token.scene_id).holds(token.at) for token in moved):
            raise Refusal("That is off the map.")
        before = [campaign.get(Token, token_id) for token_id in places]
        edit.put(*moved)
        for start, token in zip(before, moved, strict=True):
            edit.put(*(t for t in taken_along(campaign, start, token) if t.id not in places))
            rouse_along(campaign, start, token)
            run_automatic(
                campaign,
                token.scene_id,
                campaign.game.system.turns.on_move,
                token.character_id,
                Cup(),
            )
        return [
            each
            for pair in zip(before, moved, strict=True)
            for each in pay_for_move(campaign, *pair)
        ]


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
