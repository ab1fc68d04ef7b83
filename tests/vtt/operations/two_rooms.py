"""A campaign of any game on a map of two rooms, played by its characters' names."""

from contextlib import contextmanager
from random import Random

from rules.actions.cup import Cup
from tests.helpers import at, dice, reveal, wall_up
from vtt.operations import actions, characters, fights, hordes, sheets, timers, tokens, turns
from vtt.operations.scenes import add_blank_scene
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import call_on_map, objections
from vtt.records.log import ActionCall, LogEntry
from vtt.session.opening import create_campaign

DAY = 24 * 60 * 60
# The row in which each lies, between columns 7 and 8.
WALL = 1
DOOR = 5
WINDOW = 9


@contextmanager
def two_rooms(folder, game, name="Test"):
    with create_campaign(folder / f"{name}.campaign", game) as campaign:
        yield TwoRooms(campaign)


class TwoRooms:
    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = add_blank_scene(campaign)
        self.ids = {}
        added = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        self._library = {each.name: each.id for each in added}
        reveal(campaign, self.scene, (0, 0), (3000, 2000))
        wall_up(campaign, self.scene, (8, 0), (8, 20))
        self.door = wall_up(campaign, self.scene, (8, DOOR), (8, DOOR + 1), kind="door")
        wall_up(campaign, self.scene, (8, WINDOW), (8, WINDOW + 1), kind="window")

    def place(self, **cells):
        for name, cell in cells.items():
            token = tokens.place_character(
                self.campaign, self.scene.id, self._library[name], at(*cell)
            )
            self.ids[name] = token.character_id

    def fight(self, *names):
        """Starts one, in that order."""
        totals = {self.ids[name]: 100 - place for place, name in enumerate(names)}
        fights.join_fight(self.campaign, self.scene.id, totals, dice())

    def next(self, times=1):
        for _ in range(times):
            turns.next_turn(self.campaign, self.scene.id, dice())

    def end(self):
        fights.end_fight(self.campaign, self.scene.id, dice())

    def wait(self, seconds):
        timers.move_clock(self.campaign, self.scene.id, seconds, dice())

    def call(self, actor, action, target=None, **params):
        call = ActionCall(action, self.ids[actor], self.ids.get(target), params)
        return call_on_map(self.campaign, self.scene.id, call)

    def act(self, actor, action, target=None, faces=(), **params):
        call = self.call(actor, action, target, **params)
        return actions.resolve_action(self.campaign, self.scene.id, call, dice(*faces))

    def objections(self, actor, action, target=None, **params):
        return objections(self.campaign, self.scene.id, self.call(actor, action, target, **params))

    def advance(self, name):
        plan = plan_advance(self.campaign, [self.token(name).id])
        hordes.advance_horde(self.campaign, plan, Cup(Random(1).choice))
        return plan[0]

    def type(self, name, **values):
        for key, value in values.items():
            sheets.type_value(self.campaign, self.ids[name], key, str(value))

    def change_item(self, name, key, place, **changes):
        sheets.save_sheet(self.campaign, self.sheet(name).with_item(key, place, **changes))

    def mark(self, name, *conditions, **how):
        for condition in conditions:
            sheets.add_condition(self.campaign, [self.ids[name]], condition, **how)

    def sheet(self, name):
        return self.campaign.sheet(self.ids[name])

    def token(self, name):
        return self.campaign.token_of(self.ids[name], self.scene.id)

    def hp(self, name):
        return self.sheet(name).value("hp")

    def conditions(self, name):
        return [each.name for each in self.sheet(name).conditions]

    @property
    def acting(self):
        (member,) = self.campaign.fight(self.scene.id).turns.current.members
        return next(name for name, each in self.ids.items() if each == member)

    @property
    def newest_entry(self):
        return self.campaign.newest(LogEntry, 1)[0]
