"""The library of heroes and monsters."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from rules.schema.system import ReadyMade
from vtt.board.arrivals import ready_character
from vtt.board.token_looks import fitted_to_sheet
from vtt.campaign.campaign import Campaign
from vtt.operations.log import reword_log
from vtt.operations.tokens import delete_tokens
from vtt.queries.characters import library
from vtt.queries.colors import hero_colors
from vtt.records.characters import Character, Side, Token, usual_side
from vtt.secrecy.public_names import public_name
from vtt.text.names import clean_name, unique


def add_character(
    campaign: Campaign, role: Literal["hero", "monster"], name: str = ""
) -> Character:
    with campaign.step(f"New {role}") as edit:
        name = _free_name(campaign, clean_name(name or f"New {role}"))
        character = Character(edit.new_id(), name, role, usual_side(role))
        character = fitted_to_sheet(character, campaign.sheet_of(character))
        edit.add(character)
    return character


def add_ready_made(campaign: Campaign, chosen: Iterable[ReadyMade]) -> list[Character]:
    """Add some of the game's ready-made characters to the library, and return them."""
    added = []
    with campaign.step("Add ready-made characters") as edit:
        for each in chosen:
            name = _free_name(campaign, each.name)
            character = ready_character(campaign.game.system, each, edit.new_id())
            character = replace(character, name=name)
            edit.add(character)
            added.append(character)
    return added


def duplicate_character(campaign: Campaign, character_id: int) -> Character:
    original = campaign.get(Character, character_id)
    with campaign.step(f"Duplicate {original.name}") as edit:
        twin = replace(original, id=edit.new_id(), name=_free_name(campaign, original.name))
        if twin.role == "hero":
            twin = replace(twin, color="")
        edit.add(twin)
    return twin


def rename_character(campaign: Campaign, character_id: int, name: str) -> None:
    character = campaign.get(Character, character_id)
    with campaign.step(f"Rename {character.name}") as edit:
        edit.put(replace(character, name=clean_name(name)))


def set_alias(campaign: Campaign, character_ids: Iterable[int], alias: str) -> None:
    """Give characters the name that the players hear. Without any text, that is the real one.

    A copy keeps its number, unless the players already know another by the resulting name.
    """
    alias = clean_name(alias) if alias.strip() else ""
    with campaign.step("Change a public name") as edit:
        chosen = [campaign.get(Character, each) for each in character_ids]
        changing = [each for each in chosen if each.alias != alias]
        taken = {public_name(each) for each in campaign.find(Character) if each not in changing}
        for character in changing:
            renamed = replace(character, alias=alias)
            edit.put(replace(renamed, met=renamed.met and public_name(renamed) not in taken))
            taken.add(public_name(renamed))
        reword_log(campaign, [each.name for each in changing])


def set_side(campaign: Campaign, character_ids: Iterable[int], side: Side) -> None:
    with campaign.step("Change side") as edit:
        edit.put(*(replace(campaign.get(Character, each), side=side) for each in character_ids))


def set_color(campaign: Campaign, character_ids: Iterable[int], color: str) -> None:
    """Give characters a colour of their own. With none, they get the usual one."""
    with campaign.step("Change a colour") as edit:
        _settle_colors(campaign)
        edit.put(*(replace(campaign.get(Character, each), color=color) for each in character_ids))


def _settle_colors(campaign: Campaign) -> None:
    """Let the heroes keep the colours that they were dealt, whatever becomes of the others."""
    with campaign.step("Keep the heroes’ colours") as edit:
        for hero_id, color in hero_colors(campaign).items():
            edit.put(replace(campaign.get(Character, hero_id), color=color))


def delete_character(campaign: Campaign, character_id: int) -> None:
    """Delete a character from the library.

    A hero's tokens go too. A monster's copies are their own characters, and stay.
    """
    character = campaign.get(Character, character_id)
    with campaign.step(f"Delete {character.name} from the library") as edit:
        tokens = campaign.find(Token, character_id=character_id)
        delete_tokens(campaign, [token.id for token in tokens])
        if character.role == "hero":
            _settle_colors(campaign)
        edit.delete(campaign.get(Character, character_id))


def _free_name(campaign: Campaign, name: str) -> str:
    """Return a name, numbered if the library already has it."""
    return unique(name, (character.name for character in library(campaign)))
