"""Putting copies of a monster on the map: by hand, or because an action brings them."""

from msgspec.structs import replace

from rules.actions.requests import Spawn
from rules.errors import Refusal, suggest
from rules.schema.system import ReadyMade, System
from rules.sheets.fields import from_presets
from vtt.board.reach import free_places, place_within_walk
from vtt.campaign.campaign import Campaign
from vtt.operations.piles import add_to_pile
from vtt.records import Character, Scene, Token, usual_side
from vtt.text.names import numbered, unnumbered

MAX_SPAWN = 200


def ready_character(system: System, ready: ReadyMade, character_id: int) -> Character:
    """Return the record for one of a game's ready-made characters, without adding it."""
    inputs = {key: from_presets(system.fields[key], value) for key, value in ready.values.items()}
    side = ready.side or usual_side(ready.role)
    return Character(character_id, ready.name, ready.role, side, inputs)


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
    A thing that is dropped where a like one lies joins that, and makes no token.
    """
    beside = None if scene_id is None else campaign.token_of(wanted.who, scene_id)
    if beside is None:
        raise Refusal(f"{campaign.sheet(wanted.who).name} must be on the map for this.")
    if wanted.count > MAX_SPAWN:
        raise Refusal(f"At most {MAX_SPAWN} can appear at once.")
    scene = campaign.get(Scene, beside.scene_id)
    original = _monster_called(campaign, wanted.kind)
    alias = original.alias or _shared_alias(campaign, original.name)
    original = replace(original, inputs={**original.inputs, **wanted.values}, alias=alias)
    hidden = hidden or beside.hidden
    is_dropped = wanted.offset == (0, 0) and campaign.sheet_of(original).out
    if (
        is_dropped
        and wanted.count == 1
        and add_to_pile(campaign, beside, original, wanted.name, hidden)
    ):
        return []
    near = place_within_walk(campaign.board(scene.id), beside, wanted.offset)
    tokens = []
    with campaign.step("Copy") as edit:
        original = replace(original, horde=edit.new_id() if wanted.count > 1 else None)
        for place in free_places(campaign.board(scene.id), near, wanted.count, original.size):
            copy = add_copy(campaign, scene.id, original, wanted.name or original.name)
            x, y = beside.at if is_dropped else place
            token = Token(edit.new_id(), scene.id, copy.id, x, y, original.size, hidden)
            edit.add(token)
            tokens.append(token)
    return tokens


def _monster_called(campaign: Campaign, name: str) -> Character:
    """Return the library's monster of that name, or else the game's own, or refuse."""
    system = campaign.game.system
    known = [
        *(ready_character(system, each, 0) for each in system.ready_made),
        *campaign.find(Character, role="monster"),
    ]
    by_name = {each.name.casefold(): each for each in known}
    if name.casefold() not in by_name:
        raise Refusal(f"There is no monster called “{name}”.{suggest(name, by_name)}")
    return by_name[name.casefold()]


def _shared_alias(campaign: Campaign, stem: str) -> str:
    """Return the public name that all of a monster's copies have, if they have one."""
    copies = campaign.find(Character, role="copy")
    aliases = {each.alias for each in copies if unnumbered(each.name) == stem}
    return aliases.pop() if len(aliases) == 1 else ""
