"""Taking tokens elsewhere: by the clipboard, or straight to another scene."""

from collections.abc import Sequence
from dataclasses import replace as replace_fields

import msgspec
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.numbers import plural
from rules.sheets.named_characters import redirected
from vtt.board.board import Board
from vtt.board.drag_ways import standing_at
from vtt.board.reach import free_places
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.spawning import add_copy
from vtt.operations.tokens import place_character
from vtt.operations.whereabouts import carry_over
from vtt.queries.characters import name_of_tokens
from vtt.records.characters import Character, Token
from vtt.records.scenes import Scene
from vtt.text.names import unnumbered


class Carried(msgspec.Struct, frozen=True):
    """Tokens and their characters, as the clipboard holds them."""

    campaign: str  # the path of the one that they are from
    cell: float  # of their scene's grid
    tokens: list[tuple[Token, Character]]


def pick_up(campaign: Campaign, token_ids: Sequence[int]) -> Carried:
    """Return tokens of one scene with their characters, to be put down elsewhere."""
    tokens = [campaign.get(Token, each) for each in token_ids]
    pairs = [(token, campaign.get(Character, token.character_id)) for token in tokens]
    scene = campaign.get(Scene, tokens[0].scene_id)
    if scene.stage:  # where places and sizes are the portraits', and no formation
        pairs = [(replace(token, x=0, y=0, size=each.size), each) for token, each in pairs]
    return Carried(str(campaign.path), scene.grid.cell, pairs)


def put_down(campaign: Campaign, scene_id: int, carried: Carried, near: Point) -> list[Token]:
    """Place tokens on a scene in their formation, as far as it fits, and return them.

    A hero stays one character; any other becomes a copy.
    """
    if carried.campaign != str(campaign.path):
        raise Refusal(
            "Those tokens are another campaign’s. File > Copy from a campaign brings characters."
        )
    lead, _ = carried.tokens[0]
    placed = []
    new_hordes: dict[int, int] = {}
    with campaign.step(f"Paste {plural(len(carried.tokens), 'token')}") as edit:
        heroes = (character for _, character in carried.tokens if character.role == "hero")
        already_here = (campaign.token_of(hero.id, scene_id) for hero in heroes)
        moving = {token.id for token in already_here if token}
        (middle,) = free_places(campaign.board(scene_id), near, 1, lead.size, moving)
        for token, character in carried.tokens:
            spot = _in_formation(campaign.board(scene_id), carried, token, middle)
            (place,) = free_places(campaign.board(scene_id), spot, 1, token.size, moving)
            existing = None
            if character.role == "hero" and campaign.maybe(Character, character.id):
                existing = campaign.token_of(character.id, scene_id)
            else:
                horde = character.horde and new_hordes.setdefault(character.horde, edit.new_id())
                character = replace(_pasted_copy(campaign, scene_id, character), horde=horde)
                edit.put(character)
            token_id = existing.id if existing else edit.new_id()
            token = replace(token, id=token_id, scene_id=scene_id, character_id=character.id)
            token = standing_at(campaign.board(scene_id), replace(token, way=()), place, near)
            edit.put(token)
            moving.discard(token.id)
            placed.append(token)
        originals = (character.id for _, character in carried.tokens)
        new_ids = zip(originals, (token.character_id for token in placed), strict=True)
        _redirect_fields(campaign, {old: new for old, new in new_ids if old != new})
    return placed


def _redirect_fields(campaign: Campaign, new_ids: dict[int, int]) -> None:
    """Make pasted copies name each other, where their originals did, and nobody who is gone."""

    def copy_of(old: int) -> int | None:
        return new_ids.get(old, old if campaign.has_sheet(old) else None)

    with campaign.step("Paste") as edit:
        for copy in (campaign.get(Character, each) for each in new_ids.values()):
            inputs = redirected(campaign.game.system.fields, copy.inputs, copy_of)
            if inputs != copy.inputs:
                edit.put(replace(copy, inputs=inputs))


def _pasted_copy(campaign: Campaign, scene_id: int, original: Character) -> Character:
    """Add a copy of a character, and return it under the original's name if that is free here."""
    taken = {campaign.sheet(token.character_id).name for token in campaign.tokens(scene_id)}
    copy = add_copy(campaign, scene_id, original, unnumbered(original.name))
    if original.name in taken and not copy.thing:
        return copy
    return replace(copy, name=original.name)


def send_tokens(
    campaign: Campaign, token_ids: Sequence[int], scene_id: int, near: Point, cup: Cup
) -> list[Token]:
    """Move tokens to another scene, in their formation. Those in a fight stay in it."""
    board = campaign.board(scene_id)
    carried = pick_up(campaign, token_ids)
    coming = {character.id for _, character in carried.tokens}
    board = replace_fields(
        board, tokens=tuple(each for each in board.tokens if each.character_id not in coming)
    )
    lead, _ = carried.tokens[0]
    (middle,) = free_places(board, near, 1, lead.size)
    arrived = []
    for token, _ in carried.tokens:
        (place,) = free_places(board, _in_formation(board, carried, token, middle), 1, token.size)
        arrived.append(standing_at(board, replace(token, scene_id=scene_id, way=()), place, near))
        board = replace_fields(board, tokens=(*board.tokens, arrived[-1]))
    with campaign.step(f"Move {name_of_tokens(campaign, token_ids)} to {board.scene.name}"):
        carry_over(campaign, arrived, cup)
    return arrived


def _in_formation(board: Board, carried: Carried, token: Token, middle: Point) -> Point:
    """Return where a token belongs if the first is at `middle`, or that itself behind a wall."""
    lead, _ = carried.tokens[0]
    scale = board.grid.cell / carried.cell
    spot = middle[0] + (token.x - lead.x) * scale, middle[1] + (token.y - lead.y) * scale
    return spot if board.walls.way_along([middle, spot]) else middle


def gather_heroes(campaign: Campaign, scene_id: int, near: Point) -> list[Token]:
    """Place or move the token of each of the party's heroes who is not out, near a point."""
    heroes = campaign.find(Character, role="hero", side="party")
    living = [each.id for each in heroes if not campaign.sheet(each.id).out]
    if not living:
        raise Refusal("There are no heroes yet. Make them in the Library.")
    with campaign.step("Bring the heroes"):
        return [place_character(campaign, scene_id, each, near) for each in living]
