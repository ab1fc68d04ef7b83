"""What a character can do on its turn, spelled out weapon by weapon."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.sheets.values import item_summary
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of
from vtt.records.log import ActionCall


@dataclass(frozen=True)
class Deed:
    """An action, with one of the items that it can be done with if it takes any."""

    action: str
    label: str  # the action's
    param: str = ""  # the parameter that picks the item
    item: str = ""
    summary: str = ""  # the item's


def repertoire(campaign: Campaign, character_id: int) -> list[Deed]:
    """Return the actions that a character is offered, those that need a target first."""
    offered = campaign.sheet(character_id).actions()
    deeds = []
    for key in sorted(offered, key=lambda key: offered[key].target != "required"):
        label = offered[key].label
        try:
            with_items = list(
                _with_items(attempt_of(campaign, ActionCall(key, character_id)), label)
            )
        except Refusal:
            with_items = []  # its card says why
        deeds += with_items or [Deed(key, label)]
    return deeds


def _with_items(attempt: Attempt, label: str) -> Iterator[Deed]:
    """Yield a deed for each item that the first parameter which takes one can pick."""
    lists = attempt.actor.game.system.lists
    for key, param in attempt.fields.items():
        if param.type == "item":
            for item in attempt.options(key):
                yield Deed(
                    attempt.action, label, key, item.name, item_summary(lists[param.of], item)
                )
            return
