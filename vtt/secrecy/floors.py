"""Which floor the players' screen goes to. It is never one on which no hero is."""

from collections.abc import Iterator, Sequence

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Fight, Token
from vtt.records.tripwires import Halt
from vtt.secrecy.visibility import has_hero, is_seen
from vtt.store.history import Change


def floor_to_show(campaign: Campaign, shown: int, changes: Sequence[Change]) -> int:
    """Return the scene to show after some changes: where someone acts, or a hero has just gone.

    One whom the heroes do not see draws the screen nowhere, or that would tell of it.
    """
    for floor in _where_followers_stop(campaign, changes):
        if _are_joined(campaign, shown, floor, changes):
            return floor
    fight = campaign.fight(shown)
    slot = fight.turns.current if fight else None
    acting = slot.members if slot else ()
    leavers = set(_heroes_gone_from(campaign, shown, changes))
    if not (leavers or any(_stirs_the_turn(change, fight, acting) for change in changes)):
        return shown
    tokens = filter(None, (campaign.locate(each, shown) for each in acting))
    floors = [each.scene_id for each in tokens if _is_before_heroes(campaign, each)]
    if floors:
        return shown if shown in floors else floors[0]
    if fight and has_hero(campaign, shown):
        return shown
    for token in (change.after for change in changes if isinstance(change.after, Token)):
        is_leaver = token.character_id in leavers and not token.hidden
        if is_leaver and _are_joined(campaign, shown, token.scene_id, changes):
            return token.scene_id
    with_heroes = (each for each in (shown, *campaign.site(shown)) if has_hero(campaign, each))
    return next(with_heroes, shown)


def _where_followers_stop(campaign: Campaign, changes: Sequence[Change]) -> Iterator[int]:
    """Yield the scene on which a hero has just been halted, on the way to a passage."""
    for halt in (change.after for change in changes if change.before is None):
        if isinstance(halt, Halt) and halt.travel:
            tokens = filter(None, (campaign.maybe(Token, each.token_id) for each in halt.ways))
            if any(campaign.sheet(t.character_id).who.open and not t.hidden for t in tokens):
                yield halt.scene_id


def _heroes_gone_from(campaign: Campaign, shown: int, changes: Sequence[Change]) -> Iterator[int]:
    for token in (change.before for change in changes):
        if isinstance(token, Token) and token.scene_id == shown and not token.hidden:
            who = token.character_id
            is_hero = campaign.maybe(Character, who) and campaign.sheet(who).who.open
            if is_hero and campaign.token_of(who, shown) is None:
                yield who


def _stirs_the_turn(change: Change, fight: Fight | None, acting: Sequence[int]) -> bool:
    """Return whether a change begins a turn of a fight, or moves one whose turn it is."""
    was, now = change.before, change.after
    if fight and isinstance(now, Fight) and now.id == fight.id:
        turn = now.turns.round, now.turns.acting
        return not isinstance(was, Fight) or (was.turns.round, was.turns.acting) != turn
    return isinstance(now, Token) and now.character_id in acting


def _is_before_heroes(campaign: Campaign, token: Token) -> bool:
    if campaign.sheet(token.character_id).who.open:
        return not token.hidden
    return has_hero(campaign, token.scene_id) and is_seen(campaign, token)


def _are_joined(campaign: Campaign, a: int, b: int, changes: Sequence[Change]) -> bool:
    """Return whether going from one scene to another is play, and not the GM's preparation."""
    if b in campaign.site(a):
        return True
    fights = (change.before for change in changes if isinstance(change.before, Fight))
    if any({a, b} <= set(each.scene_ids) for each in fights):
        return True
    return any(
        end.scene_id == there
        for here, there in ((a, b), (b, a))
        for token in campaign.tokens(here)
        if (end := campaign.maybe(Token, token.leads_to))
    )
