"""Bringing a campaign up to the installed version of its shipped game."""

from collections.abc import Callable

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.campaign.game_versions import (
    carried,
    keep_outline,
    news_of,
    outdated_records,
    pending_update,
)


def follow_shipped_game(campaign: Campaign, back_up: Callable[[], object]) -> None:
    """Carry the campaign's values over to the installed version of its game, if that is another.

    It is no undo step, and the steps so far are carried over too: undo must not bring back a key
    that the game no longer has.
    """
    renaming = pending_update(campaign)
    if renaming is None:
        return
    changed = outdated_records(campaign, renaming)
    try:
        if changed:
            back_up()
        with campaign.unrecorded() as edit:
            edit.put(*changed)
            campaign.history.rewrite(lambda record: carried(record, renaming))
            keep_outline(campaign)
            if news := news_of(renaming):
                campaign.bookmarks.set_news(f"This campaign’s game has been updated. {news}")
    except Refusal:
        return  # it opens with its rules off, and says why
