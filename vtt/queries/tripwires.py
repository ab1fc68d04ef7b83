"""What a tripwire can be given to do, what it would do, and that in words."""

from collections.abc import Sequence

from rules.errors import Refusal
from rules.schema.actions import ActionSpec
from rules.schema.system import System
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import call_on_map
from vtt.records.characters import Character, Token
from vtt.records.log import ActionCall
from vtt.records.notes import Note, RollTable
from vtt.records.tripwires import Harm, Tripwire
from vtt.records.zones import Zone
from vtt.text.names import counted_names, unnumbered

_USUAL_DAMAGE = "2d6"


def tripwire_of(zone: Zone) -> Tripwire:
    if zone.tripwire is None:
        raise Refusal(f"{zone.name} is a plain area, which nobody sets off.")
    return zone.tripwire


def trap_actions(system: System) -> dict[str, ActionSpec]:
    """Return the actions that a trap can run: the game's own for that, and then its saves.

    A save is any roll that everyone can make alone, at no cost and with nothing of their own.
    """
    saves = {key: each for key, each in system.actions.items() if _is_a_save(each)}
    return {system.trap: system.actions[system.trap], **saves} if system.trap else saves


def _is_a_save(action: ActionSpec) -> bool:
    is_for_all = action.offered and not (action.when or action.costs or action.area)
    needs_more = action.at_door or any(each.of for each in action.params.values())
    is_alone = action.target in ("none", "optional")
    return is_for_all and is_alone and action.has_chance and not needs_more


def usual_harm(system: System, plain: bool = False) -> Harm:
    """Return what a new trap does in a game, or if it is `plain` without the game's action."""
    if system.trap and not plain:
        return Harm(system.trap)
    return Harm(damage=_USUAL_DAMAGE if system.damage or system.has_hit_points else "")


def call_of_harm(campaign: Campaign, zone: Zone, token: Token) -> ActionCall | None:
    """Return the call that a trap makes on a token, if it has an action and the game still does."""
    harm = tripwire_of(zone).harm
    spec = harm and campaign.game.system.actions.get(harm.action)
    if not (harm and spec):
        return None
    params = {key: value for key, value in harm.params.items() if key in spec.params}
    call = ActionCall(harm.action, token.character_id, params=params, zone=zone.id)
    return call_on_map(campaign, zone.scene_id, call)


def only_slows(tripwire: Tripwire) -> bool:
    """Return whether a tripwire has nothing left to do once its ground is difficult."""
    brings = tripwire.harm or tripwire.note or tripwire.lurkers or tripwire.encounter
    return tripwire.slows and not (tripwire.stops or brings)


def lurkers_of(campaign: Campaign, zone: Zone) -> list[Token]:
    """Return those of a tripwire's lurkers that still lie hidden on its scene."""
    wanted = tripwire_of(zone).lurkers
    return [each for each in _hidden_creatures(campaign, zone.scene_id) if each.id in wanted]


def hidden_groups(campaign: Campaign, scene_id: int) -> list[list[Token]]:
    """Return the hidden creatures of a scene: by horde, and the others by their kind."""
    groups: dict[object, list[Token]] = {}
    for token in _hidden_creatures(campaign, scene_id):
        character = campaign.get(Character, token.character_id)
        groups.setdefault(character.horde or unnumbered(character.name), []).append(token)
    return list(groups.values())


def _hidden_creatures(campaign: Campaign, scene_id: int) -> list[Token]:
    hidden = (each for each in campaign.tokens(scene_id) if each.hidden)
    return [each for each in hidden if not campaign.sheet(each.character_id).out]


def name_of_group(campaign: Campaign, tokens: Sequence[Token]) -> str:
    return counted_names([campaign.sheet(each.character_id).name for each in tokens])


def effects_in_words(campaign: Campaign, zone: Zone) -> list[str]:
    """Return a phrase for each thing that springing a tripwire would do, but for its harm."""
    tripwire = tripwire_of(zone)
    note = campaign.maybe(Note, tripwire.note)
    table = campaign.maybe(RollTable, tripwire.encounter)
    lurkers = lurkers_of(campaign, zone)
    effects = (
        tripwire.stops and "ends the move",
        note and f"shows “{note.name}”",
        lurkers and f"brings in {name_of_group(campaign, lurkers)}",
        table and f"brings in “{table.name}”",
        tripwire.slows and "is difficult ground",
        tripwire.reveals and zone.hidden and "comes into view",
    )
    return [each for each in effects if isinstance(each, str)]
