"""Where a player's hero acts, and at whom a phone may aim."""

from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from rules.actions.attempt import Attempt
from rules.actions.flow import refs_in
from rules.actions.sheet_reads import sheet_reads
from rules.actions.verdicts import hits_or_misses
from rules.schema.formulas import holds
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.rolls import RollTarget
from vtt.drawables.players import PlayersView
from vtt.drawables.values import CharacterView
from vtt.queries.lengths import show_length
from vtt.records.characters import Token
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import known_heroes
from vtt.views.looks import Looks


class Aimable(NamedTuple):
    """A possible target: who it really is, and what the phone is told of it."""

    character_id: int
    shown: RollTarget


def acting_scene(campaign: Campaign, hero_id: int) -> int | None:
    """Return the scene on which a player's roll is made.

    That is the hero's floor of the players' site, or else one on which the hero is in a fight. A
    token that was merely left on another scene does not count, or the roll would not be public.
    """
    shown_id = campaign.audience.scene_id
    if token := campaign.locate(hero_id, shown_id):
        return token.scene_id
    for token in campaign.find(Token, character_id=hero_id):
        fight = campaign.fight(token.scene_id)
        if fight and hero_id in fight.turns.members:
            return token.scene_id
    return shown_id


def aimables(campaign: Campaign, looks: Looks, view: PlayersView, hero_id: int) -> list[Aimable]:
    """Return all in view, the nearest first. With no view of the hero's scene, only the party."""
    scene_id = acting_scene(campaign, hero_id)
    own = None if scene_id is None else campaign.token_of(hero_id, scene_id)
    if not (own and view.pieces and scene_id == campaign.audience.scene_id):
        return _party_with(campaign, looks, hero_id, scene_id)
    board = campaign.board(own.scene_id)
    is_in_view = any(piece.id == own.id for piece in view.pieces)  # or distances would place it
    found = []
    for piece in view.pieces:
        token = campaign.get(Token, piece.id)
        cells = round(board.distance(own, token)) if is_in_view else 0
        has_distance = is_in_view and token.id != own.id and not view.stage
        distance = show_length(campaign, own.scene_id, cells) if has_distance else ""
        shown = _target(piece.look, f"{piece.at[0]:.0f} {piece.at[1]:.0f}", distance)
        order = piece.look.out, piece.look.side == "party", cells, piece.look.name, piece.at
        found.append((order, Aimable(token.character_id, shown)))
    return [aimable for _, aimable in sorted(found, key=lambda each: each[0])]


def can_be_aimed_at(campaign: Campaign, own: Attempt, target: Aimable) -> bool:
    """Return whether an action is done to such a one: any creature, or a thing that it `suits`.

    Nobody attacks themselves, and stairs and other props have no part in the rules. Of one of the
    game's own things, such as a stash, only what makes it that thing is read, or the list would
    tell what it holds.
    """
    if target.character_id == own.actor.who.id:
        return own.spec.target == "self" or not hits_or_misses(own)
    sheet = apparent_sheet(campaign.sheet(target.character_id))
    if sheet.prop is None:
        return True
    if sheet.who.prop or own.spec.suits is None:
        return False
    system = sheet.game.system
    causes = [each.when.tree for each in system.conditions.values() if each.prop and each.when]
    keys = {ref.path[0] for each in causes for ref in refs_in(each)}
    keys |= sheet_reads(system).behind(causes)
    plain = {key: value for key, value in sheet.stored.items() if key in keys}
    as_seen = Sheet(sheet.game, sheet.who, plain, sheet.applied)
    return holds(own.spec.suits, replace(own, target=as_seen).scope)


def _party_with(
    campaign: Campaign, looks: Looks, hero_id: int, scene_id: int | None
) -> list[Aimable]:
    """Return the heroes who are where this one is: on its site, or off it."""
    is_placed = campaign.locate(hero_id, scene_id) is not None
    return [
        Aimable(hero.id, _target(looks.look(hero.id), str(place)))
        for place, hero in enumerate(known_heroes(campaign))
        if (campaign.locate(hero.id, scene_id) is not None) == is_placed
    ]


def _target(look: CharacterView, place: str, distance: str = "") -> RollTarget:
    """The place is in the key, since a name can pass to another who comes into view."""
    key = sha256(f"{look.name} {place}".encode()).hexdigest()[:16]
    return RollTarget(key, look.name, look.side, distance, look.note, look.out)
