"""A small game whose powers have shapes, and a table to play it on."""

from pathlib import Path

from msgspec.structs import replace

from tests.helpers import at, dice
from tests.vtt.play.two_rooms import TwoRooms
from vtt.board.aiming import lay_shape
from vtt.operations import actions
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.log import ActionCall

FOLDER = Path(__file__).with_name("game")
GAME = (FOLDER / "system.toml").read_text(encoding="utf-8")


class Blasts(TwoRooms):
    """Places are in cells: (3, 3) is the middle of one, and (3.5, 3.5) its bottom right corner."""

    def __init__(self, folder):
        super().__init__(folder / "a.campaign", str(FOLDER))

    def aimed(self, actor, power, column, row, spared=()):
        call = ActionCall("blast", actor, None, {"with": power}, spared=spared)
        shape = attempt_of(self.campaign, call).shape
        board = self.campaign.board(self.scene.id)
        area = lay_shape(board, self.token(actor), shape, at(column, row))
        return call_on_map(self.campaign, self.scene.id, replace(call, area=area))

    def struck(self, call):
        return [each.name for each in attempt_of(self.campaign, call).victims]

    def cast(self, call, *faces):
        return actions.resolve_action(self.campaign, self.scene.id, call, dice(*faces))
