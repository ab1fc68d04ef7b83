"""`TwoRooms` in a small game whose spells stay on the map."""

from pathlib import Path

from tests.helpers import at, dice
from tests.vtt.play.two_rooms import TwoRooms
from vtt.geometry.areas import AreaTemplate
from vtt.operations import actions, moves, turns, zones
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, LogEntry
from vtt.records.zones import Zone

GAME = Path(__file__).parent


def box(left, top, right, bottom):
    """The cells from one to another, both included."""
    corners = (left * 100, top * 100), (right * 100 + 100, bottom * 100 + 100)
    return AreaTemplate("box", *corners, cut=True)


def circle(column, row, cells):
    x, y = at(column, row)
    return AreaTemplate("circle", (x, y), (x + cells * 100, y), cut=True)


def line(start, end, width=100):
    return AreaTemplate("line", at(*start), at(*end), width, cut=True)


def thrown(cup):
    return sum(len(each.text.split()) for each in cup.transcript if not each.is_ruling)


class Webs(TwoRooms):
    def __init__(self, path, game=str(GAME)):
        super().__init__(path, game)

    def cast(self, action, caster, shape=None, faces=(6,), **params):
        """Gives the newest zone."""
        call = ActionCall(action, caster, params=params, area=shape)
        call = call_on_map(self.campaign, self.scene.id, call)
        actions.resolve_action(self.campaign, self.scene.id, call, dice(*faces))
        return self.zones[-1] if self.zones else None

    def draw(self, shape, **changes):
        zone = zones.keep_shape(self.campaign, self.scene.id, shape)
        zones.change_zone(self.campaign, zone.id, **changes)
        return self.campaign.get(Zone, zone.id)

    @property
    def zones(self):
        return self.campaign.find(Zone)

    @property
    def board(self):
        return self.campaign.board(self.scene.id)

    def walk(self, who, column, row, *faces, **more):
        """With exactly these dice."""
        cup = dice(*faces)
        places = {self.token(who).id: at(column, row)}
        objections = moves.move_tokens(self.campaign, places, cup=cup, **more)
        assert thrown(cup) == len(faces)
        return objections

    def next_with(self, *faces):
        turns.next_turn(self.campaign, self.scene.id, cup := dice(*faces))
        assert thrown(cup) == len(faces)

    def hp(self, who):
        return self.sheet(who).value("hp")

    def entry(self, word):
        return next(e for e in self.campaign.newest(LogEntry, 20, undone=False) if word in e.title)
