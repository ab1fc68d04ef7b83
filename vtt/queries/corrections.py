"""Which log entries can still be played again, and with what."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from rules.actions.answers import Answer
from rules.sheets.sheet import SHARED_ID
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token
from vtt.records.log import LogEntry, Snapshot
from vtt.records.scenes import Scene
from vtt.records.zones import Zone


def snapshots(campaign: Campaign, character_ids: Iterable[int]) -> dict[int, Snapshot]:
    """Return what a correction would have to put back of each of these characters."""
    return {each: _snapshot(campaign, each) for each in character_ids}


def _snapshot(campaign: Campaign, character_id: int) -> Snapshot:
    if character_id == SHARED_ID:
        return Snapshot(inputs=campaign.settings.shared, conditions=(), side="neutral")
    character = campaign.get(Character, character_id)
    return Snapshot(inputs=character.inputs, conditions=character.conditions, side=character.side)


def changed_zones(
    campaign: Campaign, earlier: Sequence[Zone]
) -> tuple[dict[int, Zone | None], dict[int, Zone | None]]:
    """Return the zones that differ from the earlier ones, by id: as they were, and as they are."""
    was = {each.id: each for each in earlier}
    now = {each.id: each for each in campaign.find(Zone)}
    changed = [key for key in was | now if was.get(key) != now.get(key)]
    return {key: was.get(key) for key in changed}, {key: now.get(key) for key in changed}


def moved_tokens(campaign: Campaign, earlier: Iterable[Token]) -> tuple[tuple[Token, Token], ...]:
    """Return those of some earlier tokens that stand elsewhere: as they first were, and are."""
    first = {each.id: each for each in reversed(list(earlier))}
    pairs = ((was, campaign.maybe(Token, was.id)) for was in first.values())
    return tuple((was, now) for was, now in pairs if now and now.at != was.at)


def can_correct(campaign: Campaign, entry: LogEntry) -> bool:
    """Return whether an entry can be played again: until what it changed changes again."""
    if not (entry.replay and can_correct_but_for_sheets(campaign, entry)):
        return False
    after = entry.replay.after
    return all(map(campaign.has_sheet, after)) and snapshots(campaign, after) == after


def can_correct_but_for_sheets(campaign: Campaign, entry: LogEntry) -> bool:
    """Return whether an entry could be played again, if the sheets were as it left them."""
    if entry.replay is None or not entry.replay.answers or entry.undone or entry.corrected:
        return False
    if entry.replay.deed and entry.replay.deed.action not in campaign.game.system.actions:
        return False
    if any(campaign.maybe(Zone, key) != zone for key, zone in entry.replay.zones_after.items()):
        return False
    for _, left in entry.replay.moved:
        token = campaign.maybe(Token, left.id)
        if token is None or (token.scene_id, token.at) != (left.scene_id, left.at):
            return False
    ended = filter(None, entry.replay.zones_before.values())
    if not all(campaign.maybe(Scene, zone.scene_id) for zone in ended):
        return False
    fight = campaign.fight(entry.scene_id)
    return not (fight and any(fight.turns.acts(token.character_id) for token in entry.replay.made))


def open_offers(campaign: Campaign, entry: LogEntry) -> list[tuple[Answer, ...]]:
    """Return, for each option that can still be taken, the transcript with that option last."""
    answers = entry.replay.answers if entry.replay else ()
    offers = [
        (*answers, replace(answer, text=option))
        for answer in answers
        for option in answer.options
        if not answer.text
    ]
    return offers if offers and can_correct(campaign, entry) else []


def corrected_answers(entry: LogEntry, changes: Mapping[str, str]) -> list[Answer]:
    """Return an entry's transcript with new text for some keys. An emptied one is asked afresh."""
    assert entry.replay is not None
    answers = []
    for answer in entry.replay.answers:
        text = changes.get(answer.key, answer.text).strip()
        if text == answer.text:
            answers.append(answer)
        elif text:
            answers.append(replace(answer, text=text, by="gm" if answer.is_ruling else "corrected"))
    return answers
