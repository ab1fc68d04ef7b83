"""Reads all of a campaign, to say whether it is whole."""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.loading.trial_run import mistakes_in
from vtt.campaign.campaign import Campaign
from vtt.records.base import Record, files_of
from vtt.store.schema import RECORDS
from vtt.store.stored_files import describe_missing


def problems_of(campaign: Campaign) -> Iterator[str]:
    """Yield a sentence for each fault in a campaign's tables, history, pictures and game."""
    user_of_file: dict[str, Record] = {}
    try:
        yield from campaign.database.faults()
        for kind in RECORDS:
            for record in campaign.find(kind):
                user_of_file.update(dict.fromkeys(files_of(record), record))
        campaign.history.read_all()
    except Refusal as refusal:
        yield str(refusal)
    for key, record in user_of_file.items():
        try:
            campaign.files.read(key)
        except Refusal:
            yield describe_missing([getattr(record, "name", "")])
    if text := campaign.settings.system_text:
        for mistake in mistakes_in(text):
            yield f"Its system file, line {mistake.line}: {mistake.cause}"
    elif campaign.rules_trouble:
        yield campaign.rules_trouble
