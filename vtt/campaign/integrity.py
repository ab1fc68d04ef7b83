"""Reads all of a campaign, to say whether it is whole."""

from collections.abc import Iterator
from contextlib import suppress

from rules.errors import Refusal
from rules.loading.trial_run import mistakes_in
from vtt.campaign.campaign import Campaign
from vtt.store.file_uses import FileUse, describe_missing, file_uses
from vtt.store.schema import RECORDS


def problems_of(campaign: Campaign) -> Iterator[str]:
    """Yield a sentence for each fault in a campaign's tables, history, files and game."""
    uses: dict[str, FileUse] = {}
    try:
        yield from campaign.database.faults()
        for kind in RECORDS:
            campaign.find(kind)
        uses = {use.key: use for use in file_uses(campaign.database)}
        campaign.history.read_all()
    except Refusal as refusal:
        yield str(refusal)
    for use in uses.values():
        is_whole = False
        with suppress(Refusal):
            is_whole = campaign.files.is_whole(use.key)
        if not is_whole:
            yield describe_missing([use])
    if text := campaign.settings.system_text:
        for mistake in mistakes_in(text):
            yield f"Its system file, line {mistake.line}: {mistake.cause}"
    elif campaign.rules_trouble:
        yield campaign.rules_trouble
