"""What follows when tokens come to another scene: a fight goes with them, and nobody is double."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.order_kinds import order_kind
from vtt.campaign.campaign import Campaign
from vtt.operations.fights import join_fight
from vtt.operations.upkeep import bring_auras
from vtt.records.characters import Character, Fight, Token
from vtt.records.scenes import Scene
from vtt.secrecy.numbering import copy_number
from vtt.store.history import Change
from vtt.text.names import numbered, unnumbered


def carry_over(campaign: Campaign, arrived: Sequence[Token], cup: Cup) -> None:
    """Put tokens of one scene in their places on another. Those in a fight bring it along."""
    scene_id = arrived[0].scene_id
    source = campaign.get(Scene, campaign.get(Token, arrived[0].id).scene_id)
    coming = {each.character_id for each in arrived}
    fight = campaign.fight(source.id)
    with campaign.step("Move to another scene") as edit:
        if source.id != scene_id:
            doubles = [campaign.token_of(each, scene_id) for each in coming]
            edit.delete(*filter(None, doubles))
            if any(each.id == source.watcher for each in arrived):
                edit.put(replace(source, watcher=None))
        edit.put(*arrived)
        bring_auras(campaign)
        for token in arrived:
            _tell_apart(campaign, token)
        if fight and not coming.isdisjoint(fight.turns.members):
            _spread(campaign, fight, scene_id, cup)


def _spread(campaign: Campaign, fight: Fight, scene_id: int, cup: Cup) -> None:
    """Have a fight be on one more scene. Those of another fight there join it."""
    other = campaign.fight(scene_id)
    if other is None or other.id == fight.id:
        with campaign.step("Into the fight") as edit:
            edit.put(fight.spread_to([scene_id]))
    else:
        _merge(campaign, fight.spread_to([scene_id]), other, cup)


def _merge(campaign: Campaign, fight: Fight, other: Fight, cup: Cup) -> None:
    """End another fight, and have its members join this one, as they rolled."""
    turns = campaign.game.system.turns
    keeps_scores = turns.numbered and not order_kind(turns).is_dealt
    totals = {
        member: slot.number if keeps_scores else None
        for slot in other.turns.slots
        for member in slot.members
        if member not in fight.turns.members
    }
    with campaign.step("Into the fight") as edit:
        edit.delete(other)
        fought = tuple(dict.fromkeys([*fight.fought, *other.fought]))
        merged = replace(fight, fought=fought, removed=(*fight.removed, *other.removed))
        edit.put(merged.spread_to(other.scene_ids))
        if totals:
            join_fight(campaign, other.scene_ids[0], totals, cup)


def _tell_apart(campaign: Campaign, token: Token) -> None:
    """Renumber a copy that has come to a namesake, or the namesake if the players never met it."""
    newcomer = campaign.get(Character, token.character_id)
    if not copy_number(newcomer):
        return
    tokens = campaign.tokens(token.scene_id)
    present = [campaign.get(Character, each.character_id) for each in tokens]
    twins = (each for each in present if each.name == newcomer.name and each.id != newcomer.id)
    if twin := next(twins, None):
        renamed = newcomer if twin.met or twin.role != "copy" else twin
        name = numbered(unnumbered(renamed.name), (each.name for each in present))
        with campaign.step("Rename") as edit:
            edit.put(replace(renamed, name=name, met=False))


def settle_whereabouts(campaign: Campaign, changes: Sequence[Change]) -> None:
    """See to it, as a step ends, that a site has one fight, and each hero stands once on it."""
    with campaign.step("Move to another scene") as edit:
        for token in filter(None, map(arrival_in, changes)):
            if campaign.maybe(Token, token.id):
                _remove_doubles(campaign, [token])
                fight = campaign.fight(token.scene_id)
                if fight and token.character_id in fight.turns.members:
                    edit.put(fight.spread_to([token.scene_id]))
        if any(map(_joins_places, changes)):
            while pair := _two_on_one_site(campaign):
                _merge(campaign, *pair, Cup())
            for fight in campaign.find(Fight):
                found = [campaign.locate(each, fight.scene_ids[0]) for each in fight.turns.members]
                _remove_doubles(campaign, filter(None, found))


def _two_on_one_site(campaign: Campaign) -> tuple[Fight, Fight] | None:
    """Return two fights that have come to be on one site, the later first: that is being played."""
    for earlier, later in combinations(campaign.find(Fight), 2):
        if not set(campaign.site(later.scene_ids[0])).isdisjoint(earlier.scene_ids):
            return later, earlier
    return None


def arrival_in(change: Change) -> Token | None:
    """Return the token that a change has put on a scene where it was not before, if any."""
    was, now = change.before, change.after
    if not isinstance(now, Token) or (isinstance(was, Token) and was.scene_id == now.scene_id):
        return None
    return now


def _joins_places(change: Change) -> bool:
    """Return whether a change can have put two tokens of one fighter on one site."""
    was, now = change.before, change.after
    if isinstance(was, Fight) and isinstance(now, Fight):
        return was.scene_ids != now.scene_ids or was.fought != now.fought
    if isinstance(was, Scene) and isinstance(now, Scene):
        return was.storey != now.storey
    return isinstance(now, Fight)


def _remove_doubles(campaign: Campaign, tokens: Iterable[Token]) -> None:
    """Take off the site of each of these tokens any other of the same character."""
    with campaign.step("Move to another scene") as edit:
        for token in tokens:
            elsewhere = (each for each in campaign.site(token.scene_id) if each != token.scene_id)
            doubles = [campaign.token_of(token.character_id, each) for each in elsewhere]
            edit.delete(*filter(None, doubles))
