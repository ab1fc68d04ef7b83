"""Conditions that the GM makes up, which are remembered with their icons."""

from collections.abc import Iterable

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.operations.sheets import add_condition
from vtt.queries.condition_icons import own_condition
from vtt.records.settings import OwnCondition
from vtt.text.names import clean_name


def add_own_condition(
    campaign: Campaign, character_ids: Iterable[int], condition: OwnCondition, rounds: int | None
) -> None:
    """Put one of the GM's own conditions on characters, and remember it as the latest."""
    name = clean_name(condition.name)
    known = own_condition(campaign, name)
    others = [each for each in campaign.settings.own_conditions if each != known]
    with campaign.step(f"Add {name}") as edit:
        remembered = replace(condition, name=name), *others
        edit.put(replace(campaign.settings, own_conditions=remembered))
        add_condition(campaign, character_ids, name, rounds, secret=not condition.public)
