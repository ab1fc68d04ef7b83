"""Taking tokens elsewhere: by the clipboard, or straight to another scene."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.numbers import plural
from vtt.board.reach import free_places
from vtt.board.ways import standing_at
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.spawning import add_copy
from vtt.operations.tokens import delete_tokens, place_character
from vtt.queries.characters import name_of_tokens
from vtt.records import Character, Scene, Token
from vtt.text.names import unnumbered


class Carried(msgspec.Struct, frozen=True):
    campaign: str
    cell: float
    tokens: list[tuple[Token, Character]]


def pick_up(campaign: Campaign, token_ids: Sequence[int]) -> Carried:
    tokens = [campaign.get(Token, each) for each in token_ids]
    pairs = [(token, campaign.get(Character, token.character_id)) for token in tokens]
    return Carried(str(campaign.path), campaign.get(Scene, tokens[0].scene_id).grid.cell, pairs)


def put_down(campaign: Campaign, scene_id: int, carried: Carried, near: Point) -> list[Token]:
    """In their formation, where it fits. A hero stays one character; any other becomes a copy."""
    if carried.campaign != str(campaign.path):
        raise Refusal(
            "Those tokens are another campaign’s. File > Copy from a campaign brings characters."
        )
    scale = campaign.get(Scene, scene_id).grid.cell / carried.cell
    lead = carried.tokens[0][0]
    placed = []
    hordes = dict[int, int]()
    with campaign.step(f"Paste {plural(len(carried.tokens), 'token')}") as edit:
        heroes = [campaign.token_of(c.id, scene_id) for _, c in carried.tokens if c.role == "hero"]
        moving = {token.id for token in heroes if token}
        ((x, y),) = free_places(campaign.board(scene_id), near, 1, lead.size, moving)
        walls = campaign.sight(scene_id).walls
        for token, character in carried.tokens:
            spot = x + (token.x - lead.x) * scale, y + (token.y - lead.y) * scale
            spot = spot if walls.way_along([(x, y), spot]) else (x, y)
            ((at_x, at_y),) = free_places(campaign.board(scene_id), spot, 1, token.size, moving)
            there = None
            if character.role == "hero" and campaign.maybe(Character, character.id):
                there = campaign.token_of(character.id, scene_id)
            else:
                horde = character.horde and hordes.setdefault(character.horde, edit.new_id())
                names = {campaign.sheet(t.character_id).name for t in campaign.tokens(scene_id)}
                copy = add_copy(campaign, scene_id, character, unnumbered(character.name))
                name = copy.name if character.name in names and not copy.thing else character.name
                edit.put(character := replace(copy, name=name, horde=horde))
            ids = {"id": there.id if there else edit.new_id(), "character_id": character.id}
            token = replace(token, scene_id=scene_id, way=(), **ids)
            edit.put(
                token := standing_at(campaign.board(token.scene_id), token, (at_x, at_y), near)
            )
            moving.discard(token.id)
            placed.append(token)
    return placed


def send_tokens(
    campaign: Campaign, token_ids: Sequence[int], scene_id: int, near: Point, cup: Cup
) -> list[Token]:
    """Take tokens off their scene, and put them down on another."""
    scene = campaign.get(Scene, scene_id)
    carried = pick_up(campaign, token_ids)
    with campaign.step(f"Move {name_of_tokens(campaign, token_ids)} to {scene.name}"):
        delete_tokens(campaign, token_ids, cup)
        return put_down(campaign, scene_id, carried, near)


def gather_heroes(campaign: Campaign, scene_id: int, near: Point) -> list[Token]:
    heroes = campaign.find(Character, role="hero", side="party")
    if not (living := [each.id for each in heroes if not campaign.sheet(each.id).out]):
        raise Refusal("There are no heroes yet. Make them in the Library.")
    with campaign.step("Bring the heroes"):
        return [place_character(campaign, scene_id, each, near) for each in living]
