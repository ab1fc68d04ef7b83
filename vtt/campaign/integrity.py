"""Reads all of a campaign, to say whether it is whole."""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.loading.trial_run import mistakes_in
from vtt.campaign.campaign import Campaign
from vtt.store.pictures import describe_missing
from vtt.store.schema import RECORDS


def problems_of(campaign: Campaign) -> Iterator[str]:
    pictures: dict[str | None, object] = {}
    try:
        yield from campaign.database.faults()
        for kind in RECORDS:
            pictures |= {getattr(each, "picture", None): each for each in campaign.find(kind)}
        campaign.history.read_all()
    except Refusal as refusal:
        yield str(refusal)
    for key, record in pictures.items():
        try:
            if key:
                campaign.pictures.read(key)
        except Refusal:
            yield describe_missing([getattr(record, "name", "")])
    if text := campaign.settings.system_text:
        yield from (
            f"Its system file, line {each.line}: {each.cause}" for each in mistakes_in(text)
        )
    elif campaign.rules_trouble:
        yield campaign.rules_trouble
