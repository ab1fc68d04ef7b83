"""Taking tokens elsewhere: by the clipboard, or straight to another scene."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.numbers import plural
from vtt.campaign import Campaign
from vtt.grid import Point
from vtt.names import unnumbered
from vtt.operations.copies import add_copy
from vtt.operations.tokens import delete_tokens, named, place_character
from vtt.reach import free_places
from vtt.records import Character, Scene, Token
from vtt.ways import standing_at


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
    lead, placed, hordes = carried.tokens[0][0], [], dict[int, int]()
    with campaign.step(f"Paste {plural(len(carried.tokens), 'token')}") as edit:
        heroes = [campaign.token_of(c.id, scene_id) for _, c in carried.tokens if c.role == "hero"]
        moving = {token.id for token in heroes if token}
        ((x, y),) = free_places(campaign, scene_id, near, 1, lead.size, moving)
        walls = campaign.lookout(scene_id).walls
        for token, character in carried.tokens:
            spot = x + (token.x - lead.x) * scale, y + (token.y - lead.y) * scale
            spot = spot if walls.way_along([(x, y), spot]) else (x, y)
            ((at_x, at_y),) = free_places(campaign, scene_id, spot, 1, token.size, moving)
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
            edit.put(token := standing_at(campaign, token, (at_x, at_y), near))
            moving.discard(token.id)
            placed.append(token)
    return placed


def send_tokens(
    campaign: Campaign, token_ids: Sequence[int], scene_id: int, near: Point, cup: Cup
) -> list[Token]:
    """Take tokens off their scene, and put them down on another."""
    scene, carried = campaign.get(Scene, scene_id), pick_up(campaign, token_ids)
    with campaign.step(f"Move {named(campaign, token_ids)} to {scene.name}"):
        delete_tokens(campaign, token_ids, cup)
        return put_down(campaign, scene_id, carried, near)


def gather_heroes(campaign: Campaign, scene_id: int, near: Point) -> list[Token]:
    heroes = campaign.find(Character, role="hero", side="party")
    if not (living := [each.id for each in heroes if not campaign.sheet(each.id).out]):
        raise Refusal("There are no heroes yet. Make them in the Library.")
    with campaign.step("Bring the heroes"):
        return [place_character(campaign, scene_id, each, near) for each in living]
