"""A hero's sheet on a phone, with no server: what it is sent, and what it can change."""

from pathlib import Path

import msgspec

from tests.helpers import dice
from vtt.records.log import LogEntry
from vtt.session.phones.sheet_changes import SheetChanges
from vtt.text.typed_words import TYPED_MARK
from vtt.views.gm import GmViewBuilder
from vtt.views.looks import Looks
from vtt.views.phones.sheet import PhoneSheets

OWN_GAMES = Path(__file__).parents[3] / "own_games"


class SheetPhone:
    def __init__(self, campaign, hero_id):
        self.campaign = campaign
        self.hero_id = hero_id
        self._sheets = PhoneSheets(campaign, Looks(GmViewBuilder(campaign)))

    @property
    def view(self):
        return self._sheets.view(self.hero_id)

    @property
    def sent(self):
        return msgspec.json.encode(self.view).decode()

    @property
    def values(self):
        view = self.view
        in_blocks = (value for block in view.blocks for value in block.values)
        found = filter(None, (view.hit_points, *view.resources, *in_blocks))
        return {value.key: value for value in found}

    @property
    def lists(self):
        return {each.key: each for block in self.view.blocks for each in block.lists}

    def item(self, name):
        items = (item for each in self.lists.values() for item in each.items)
        return next(item for item in items if item.name.replace(TYPED_MARK, "") == name)

    @property
    def change(self):
        return SheetChanges(self.campaign, self.hero_id)

    def harm(self, amount, heals=False, faces=(), **given):
        self.change.harm(amount, heals, given)(dice(*faces))

    @property
    def logged(self):
        """The lines of the GM's newest entry."""
        return [line.text for line in self.campaign.newest(LogEntry, 1)[0].lines]
