"""Putting copies of a monster on the map: by hand, or because an action brings them."""

from msgspec.structs import replace

from rules.actions.happenings import Spawn
from rules.errors import Refusal
from vtt.board.arrivals import monster_for, spawning_places
from vtt.campaign.campaign import Campaign
from vtt.operations.piles import add_to_pile
from vtt.records.characters import Character, Token
from vtt.records.scenes import Scene
from vtt.text.names import numbered, unnumbered


def add_copy(campaign: Campaign, scene_id: int, original: Character, stem: str) -> Character:
    """Add a character for one token, named `stem` and a number that is free on the scene."""
    with campaign.step("Copy") as edit:
        tokens = campaign.tokens(scene_id)
        taken = (campaign.get(Character, token.character_id).name for token in tokens)
        name = stem if original.thing else numbered(stem, taken)
        copy = replace(original, id=edit.new_id(), name=name, role="copy", met=False)
        edit.add(copy)
    return copy


def spawn(campaign: Campaign, scene_id: int | None, wanted: Spawn, hidden: bool) -> list[Token]:
    """Place copies of the library's monster of that name, or else of the game's own.

    They stand where one could walk to from the character beside whom they come, and are one horde.
    Those that come beside a hidden token are hidden too, or they would mark its place.
    Creatures join the scene's fight as the step ends.
    A thing that is dropped where a like one lies joins that, and makes no token.
    """
    beside = None if scene_id is None else campaign.token_of(wanted.who, scene_id)
    if beside is None:
        raise Refusal(f"{campaign.sheet(wanted.who).name} must be on the map for this.")
    scene = campaign.get(Scene, beside.scene_id)
    original = monster_for(wanted, campaign.game.system, campaign.find(Character, role="monster"))
    alias = original.alias or _shared_alias(campaign, original.name)
    original = replace(original, alias=alias)
    hidden = hidden or beside.hidden
    is_thing = campaign.sheet_of(original).out
    is_dropped = is_thing and wanted.offset == (0, 0)
    if (
        is_dropped
        and wanted.count == 1
        and add_to_pile(campaign, beside, original, wanted.name, hidden)
    ):
        return []
    places = spawning_places(campaign.board(scene.id), beside, wanted, original.size, is_thing)
    tokens = []
    with campaign.step("Copy") as edit:
        original = replace(original, horde=edit.new_id() if wanted.count > 1 else None)
        for x, y in places:
            copy = add_copy(campaign, scene.id, original, wanted.name or original.name)
            token = Token(edit.new_id(), scene.id, copy.id, x, y, original.size, hidden)
            edit.add(token)
            tokens.append(token)
        if not is_thing:
            edit.spawned += [token.id for token in tokens]
    return tokens


def _shared_alias(campaign: Campaign, stem: str) -> str:
    """Return the public name that all of a monster's copies have, if they have one."""
    copies = campaign.find(Character, role="copy")
    aliases = {each.alias for each in copies if unnumbered(each.name) == stem}
    return aliases.pop() if len(aliases) == 1 else ""
