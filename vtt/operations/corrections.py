"""Playing a log entry again with something changed: a die, a result, or an offer taken."""

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import apply_action
from vtt.operations.settings import advance_clock
from vtt.operations.tray_rolls import roll_in_tray
from vtt.queries.corrections import can_correct
from vtt.records import Character, LogEntry, Token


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
            apply_action(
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
