"""Putting tokens on a scene, changing them and taking them off."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from vtt.board.reach import free_places
from vtt.board.ways import resized, standing_at
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.fights import leave_fight
from vtt.operations.spawning import add_copy
from vtt.queries.characters import name_of_tokens
from vtt.records import MAX_SIZE, Aura, Character, Thing, Token
from vtt.text.names import clean_name, unique, unnumbered


def place_character(campaign: Campaign, scene_id: int, character_id: int, near: Point) -> Token:
    """A hero has one token on a scene, and is moved if it is there. A monster gives a new copy."""
    character = campaign.get(Character, character_id)
    with campaign.step(f"Place {character.name}") as edit:
        there = campaign.token_of(character_id, scene_id)
        size, moving = (there.size, [there.id]) if there else (character.size, [])
        ((x, y),) = free_places(campaign.board(scene_id), near, 1, size, moving)
        if there:
            edit.put(
                token := standing_at(campaign.board(scene_id), replace(there, way=()), (x, y), near)
            )
            return token
        if character.role != "hero":
            character = add_copy(campaign, scene_id, character, character.name)
        token = Token(edit.new_id(), scene_id, character.id, x, y, size)
        edit.add(token := standing_at(campaign.board(token.scene_id), token, token.at, near))
    return token


def duplicate_tokens(campaign: Campaign, token_ids: Sequence[int]) -> list[Token]:
    twins = []
    with campaign.step(f"Duplicate {name_of_tokens(campaign, token_ids)}") as edit:
        for token in (campaign.get(Token, token_id) for token_id in token_ids):
            character = campaign.get(Character, token.character_id)
            stem = unnumbered(character.name) if character.role == "copy" else character.name
            copy = add_copy(campaign, token.scene_id, character, stem)
            ((x, y),) = free_places(campaign.board(token.scene_id), token.at, 1, token.size)
            twins.append(
                replace(token, id=edit.new_id(), character_id=copy.id, x=x, y=y, locked=False)
            )
            edit.add(twins[-1])
    return twins


def set_hidden(campaign: Campaign, token_ids: Sequence[int], hidden: bool) -> None:
    with campaign.step(
        f"{'Hide' if hidden else 'Show'} {name_of_tokens(campaign, token_ids)}"
    ) as edit:
        edit.put(*(replace(campaign.get(Token, each), hidden=hidden) for each in token_ids))


def set_locked(campaign: Campaign, token_ids: Sequence[int], locked: bool) -> None:
    with campaign.step(
        f"{'Lock' if locked else 'Unlock'} {name_of_tokens(campaign, token_ids)}"
    ) as edit:
        edit.put(*(replace(campaign.get(Token, each), locked=locked) for each in token_ids))


def set_size(campaign: Campaign, character_ids: Sequence[int], size: float) -> None:
    """Of these characters' tokens, and of their next."""
    if not 0.25 <= size <= MAX_SIZE:
        raise Refusal(f"A token is from 0.25 to {MAX_SIZE} cells wide.")
    with campaign.step("Change size") as edit:
        edit.put(*(replace(campaign.get(Character, each), size=size) for each in character_ids))
        for token in campaign.find(Token):
            if token.character_id in character_ids and token.size != size:
                edit.put(resized(campaign.board(token.scene_id), token, size))


def set_elevation(campaign: Campaign, token_ids: Sequence[int], elevation: float) -> None:
    with campaign.step("Change elevation") as edit:
        edit.put(*(replace(campaign.get(Token, each), elevation=elevation) for each in token_ids))


def turn_tokens(campaign: Campaign, token_ids: Sequence[int], degrees: float) -> None:
    with campaign.step("Turn") as edit:
        tokens = (campaign.get(Token, each) for each in token_ids)
        edit.put(
            *(
                replace(token, facing=(token.facing + degrees) % 360, pointing=True)
                for token in tokens
            )
        )


def set_pointing(campaign: Campaign, token_ids: Sequence[int], pointing: bool) -> None:
    with campaign.step("Show facing") as edit:
        edit.put(*(replace(campaign.get(Token, each), pointing=pointing) for each in token_ids))


def set_aura(campaign: Campaign, token_ids: Sequence[int], aura: Aura | None) -> None:
    if aura and not 0 < aura.cells <= 100:
        raise Refusal("An aura reaches up to 100 cells.")
    with campaign.step("Change an aura") as edit:
        edit.put(*(replace(campaign.get(Token, each), aura=aura) for each in token_ids))


def set_blocking(campaign: Campaign, character_ids: Sequence[int], blocks: bool) -> None:
    with campaign.step("Change a prop") as edit:
        for each in (campaign.get(Character, character_id) for character_id in character_ids):
            edit.put(replace(each, thing=each.thing and replace(each.thing, blocks=blocks)))


def add_token(
    campaign: Campaign,
    scene_id: int,
    near: Point,
    name: str,
    thing: Thing | None,
    portrait: bytes | None,
    hidden: bool = False,
) -> Token:
    """A thing is on its scene alone. A creature also becomes a monster of the library."""
    picture = campaign.pictures.add(portrait) if portrait else None
    name = clean_name(name)
    with campaign.step(f"Place {name}") as edit:
        if thing is None:
            name = unique(name, (each.name for each in campaign.find(Character, role="monster")))
            edit.add(Character(new := edit.new_id(), name, "monster", "enemy", picture=picture))
            return place_character(campaign, scene_id, new, near)
        ((x, y),) = free_places(campaign.board(scene_id), near)
        edit.add(
            Character(new := edit.new_id(), name, "copy", "neutral", picture=picture, thing=thing)
        )
        edit.add(token := Token(edit.new_id(), scene_id, new, x, y, hidden=hidden))
    return token


def delete_tokens(campaign: Campaign, token_ids: Sequence[int], cup: Cup | None = None) -> None:
    """A hero stays in the library. A copy exists only as its token."""
    with campaign.step(f"Delete {name_of_tokens(campaign, token_ids)}") as edit:
        tokens = [campaign.get(Token, token_id) for token_id in token_ids]
        for scene_id in {token.scene_id for token in tokens}:
            here = [token.character_id for token in tokens if token.scene_id == scene_id]
            leave_fight(campaign, scene_id, here, cup or Cup())
        characters = [campaign.get(Character, token.character_id) for token in tokens]
        edit.delete(*tokens, *(each for each in characters if each.role == "copy"))
