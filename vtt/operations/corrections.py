"""Playing a log entry again with something changed: a die, a result, or an offer taken."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.actions.cup import Answer, Cup
from rules.errors import Refusal
from vtt.campaign import Campaign
from vtt.operations.actions import land, snapshots
from vtt.operations.settings import advance_clock
from vtt.operations.tray import roll_in_tray
from vtt.records import Character, LogEntry, Token


def can_correct(campaign: Campaign, entry: LogEntry) -> bool:
    """Until something later changes one of the same characters."""
    if entry.replay is None or not entry.replay.answers or entry.undone or entry.corrected:
        return False
    if entry.replay.deed and entry.replay.deed.action not in campaign.game.system.actions:
        return False
    after = entry.replay.after
    present = all(campaign.maybe(Character, character_id) for character_id in after)
    fight = campaign.fight(entry.scene_id)
    if fight and any(str(token.character_id) in fight.turns.members for token in entry.replay.made):
        return False
    return present and snapshots(campaign, after) == after


def open_offers(campaign: Campaign, entry: LogEntry) -> list[tuple[Answer, ...]]:
    """For each option that can still be taken: the transcript, with that option last."""
    answers = entry.replay.answers if entry.replay else ()
    offers = [
        (*answers, replace(answer, text=option))
        for answer in answers
        for option in answer.options
        if not answer.text
    ]
    return offers if offers and can_correct(campaign, entry) else []


def corrected_answers(entry: LogEntry, changes: Mapping[str, str]) -> list[Answer]:
    """The entry's transcript, with new text for some keys. An emptied answer is asked afresh."""
    assert entry.replay is not None
    answers = []
    for answer in entry.replay.answers:
        text = changes.get(answer.key, answer.text).strip()
        if text == answer.text:
            answers.append(answer)
        elif text:
            answers.append(replace(answer, text=text, by="gm" if answer.is_ruling else "corrected"))
    return answers


def correct_entry(campaign: Campaign, entry_id: int, cup: Cup, modifier: int | None = None) -> None:
    """Plays the entry again from how things stood before it, with the answers in the cup."""
    entry = campaign.get(LogEntry, entry_id)
    if entry.replay is None or not can_correct(campaign, entry):
        raise Refusal("Something has changed these characters since. Change their sheets instead.")
    with campaign.step(f"Correct “{entry.title}”") as edit:
        edit.put(replace(entry, corrected=True))
        for character_id, was in entry.replay.before.items():
            character = campaign.get(Character, character_id)
            edit.put(
                replace(character, inputs=was.inputs, conditions=was.conditions, side=was.side)
            )
        advance_clock(campaign, -entry.replay.waited)
        for token in entry.replay.made:
            edit.delete(campaign.get(Token, token.id), campaign.get(Character, token.character_id))
        if deed := entry.replay.deed:
            params = deed.params if modifier is None else {**deed.params, "modifier": modifier}
            land(
                campaign,
                entry.scene_id,
                replace(deed, params=params),
                cup,
                entry.replay.secret,
                entry.replay.automatic,
                withheld=not entry.public,
            )
        elif entry.replay.roll:
            roll_in_tray(campaign, None, replace(entry.replay.roll, secret=not entry.public), cup)
