"""Putting tokens on a scene, changing them and taking them off."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from vtt.board.drag_ways import resized, standing_at
from vtt.board.reach import free_places
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.media.portraits import Portrait
from vtt.operations.experience import remember_removed
from vtt.operations.fights import leave_fight
from vtt.operations.passages import tidy_far_ends
from vtt.operations.portraits import with_portrait
from vtt.operations.spawning import add_copy
from vtt.queries.characters import name_of_tokens
from vtt.records.characters import MAX_SIZE, MIN_SIZE, Aura, Character, Thing, Token
from vtt.text.names import clean_name, unique, unnumbered


def place_character(campaign: Campaign, scene_id: int, character_id: int, near: Point) -> Token:
    """Put a character's token on the free place nearest to a point, and return it.

    A hero has one token on a scene, and is moved if it is there. A monster gives a new copy.
    """
    character = campaign.get(Character, character_id)
    with campaign.step(f"Place {character.name}") as edit:
        existing = campaign.token_of(character_id, scene_id)
        size = existing.size if existing else character.size
        moving = [existing.id] if existing else []
        ((x, y),) = free_places(campaign.board(scene_id), near, 1, size, moving)
        if existing:
            token = replace(existing, way=())
        else:
            if character.role != "hero":
                character = add_copy(campaign, scene_id, character, character.name)
            token = Token(edit.new_id(), scene_id, character.id, x, y, size)
        token = standing_at(campaign.board(scene_id), token, (x, y), near)
        edit.put(token)
    return token


def duplicate_tokens(campaign: Campaign, token_ids: Sequence[int]) -> list[Token]:
    """Place a twin beside each token, with a copy of its character, and return the twins."""
    twins = []
    with campaign.step(f"Duplicate {name_of_tokens(campaign, token_ids)}") as edit:
        for token_id in token_ids:
            token = campaign.get(Token, token_id)
            character = campaign.get(Character, token.character_id)
            stem = unnumbered(character.name) if character.role == "copy" else character.name
            copy = add_copy(campaign, token.scene_id, character, stem)
            ((x, y),) = free_places(campaign.board(token.scene_id), token.at, 1, token.size)
            twin = replace(token, id=edit.new_id(), character_id=copy.id, x=x, y=y, locked=False)
            edit.add(twin)
            twins.append(twin)
    return twins


def set_hidden(campaign: Campaign, token_ids: Sequence[int], hidden: bool) -> None:
    verb = "Hide" if hidden else "Show"
    with campaign.step(f"{verb} {name_of_tokens(campaign, token_ids)}") as edit:
        edit.put(*(replace(campaign.get(Token, each), hidden=hidden) for each in token_ids))


def set_locked(campaign: Campaign, token_ids: Sequence[int], locked: bool) -> None:
    verb = "Lock" if locked else "Unlock"
    with campaign.step(f"{verb} {name_of_tokens(campaign, token_ids)}") as edit:
        edit.put(*(replace(campaign.get(Token, each), locked=locked) for each in token_ids))


def set_size(campaign: Campaign, character_ids: Sequence[int], size: float) -> None:
    """Set the size, in cells, of these characters' tokens and of those that they get later."""
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise Refusal(f"A token is from {MIN_SIZE} to {MAX_SIZE} cells wide.")
    with campaign.step("Change size") as edit:
        edit.put(*(replace(campaign.get(Character, each), size=size) for each in character_ids))
        for token in campaign.find(Token):
            if token.character_id in character_ids and token.size != size:
                edit.put(resized(campaign.board(token.scene_id), token, size))


def set_elevation(campaign: Campaign, token_ids: Sequence[int], elevation: float) -> None:
    with campaign.step("Change elevation") as edit:
        edit.put(*(replace(campaign.get(Token, each), elevation=elevation) for each in token_ids))


def turn_tokens(campaign: Campaign, token_ids: Sequence[int], degrees: float) -> None:
    """Turn tokens clockwise, and show which way they face."""
    with campaign.step("Turn") as edit:
        turned = []
        for token_id in token_ids:
            token = campaign.get(Token, token_id)
            turned.append(replace(token, facing=(token.facing + degrees) % 360, pointing=True))
        edit.put(*turned)


def set_pointing(campaign: Campaign, token_ids: Sequence[int], pointing: bool) -> None:
    with campaign.step("Show facing") as edit:
        edit.put(*(replace(campaign.get(Token, each), pointing=pointing) for each in token_ids))


def set_aura(campaign: Campaign, token_ids: Sequence[int], aura: Aura | None) -> None:
    if aura and not 0 < aura.cells <= 100:
        raise Refusal("An aura reaches up to 100 cells.")
    with campaign.step("Change an aura") as edit:
        edit.put(*(replace(campaign.get(Token, each), aura=aura) for each in token_ids))


def set_blocking(campaign: Campaign, character_ids: Sequence[int], blocks: bool) -> None:
    """Set whether props stand in the way. Creatures among them are left as they are."""
    with campaign.step("Change a prop") as edit:
        for character_id in character_ids:
            character = campaign.get(Character, character_id)
            if character.thing:
                edit.put(replace(character, thing=replace(character.thing, blocks=blocks)))


def add_token(
    campaign: Campaign,
    scene_id: int,
    near: Point,
    name: str,
    thing: Thing | None,
    portrait: Portrait | None,
    hidden: bool = False,
) -> Token:
    """Place a token for a new creature or, given a `thing`, for a new prop.

    A thing is on its scene alone. A creature also becomes a monster of the library.
    """
    name = clean_name(name)
    with campaign.step(f"Place {name}") as edit:
        if thing is None:
            name = unique(name, (each.name for each in campaign.find(Character, role="monster")))
            monster = Character(edit.new_id(), name, "monster", "enemy")
            edit.add(with_portrait(campaign, monster, portrait))
            return place_character(campaign, scene_id, monster.id, near)
        ((x, y),) = free_places(campaign.board(scene_id), near)
        prop = Character(edit.new_id(), name, "copy", "neutral", thing=thing)
        token = Token(edit.new_id(), scene_id, prop.id, x, y, hidden=hidden)
        edit.add(with_portrait(campaign, prop, portrait), token)
    return token


def delete_tokens(campaign: Campaign, token_ids: Sequence[int], cup: Cup | None = None) -> None:
    """Take tokens off their scenes, and out of any fight there.

    A hero stays in the library. A copy exists only as its token. A way goes with both ends.
    """
    with campaign.step(f"Delete {name_of_tokens(campaign, token_ids)}") as edit:
        tokens = [campaign.get(Token, token_id) for token_id in token_ids]
        for scene_id in {token.scene_id for token in tokens}:
            here = [token.character_id for token in tokens if token.scene_id == scene_id]
            remember_removed(campaign, scene_id, here)
            leave_fight(campaign, scene_id, here, cup or Cup())
        characters = [campaign.get(Character, token.character_id) for token in tokens]
        edit.delete(*tokens, *(each for each in characters if each.role == "copy"))
        tidy_far_ends(campaign, tokens)
