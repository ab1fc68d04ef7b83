"""A map with a wall down the middle, played through the operations that the window calls."""

from rules.actions.answers import Answer
from rules.actions.cup import Cup
from rules.dice.real_dice import TypedFaces
from tests.helpers import at, dice, first_key, reveal, wall_up
from vtt.board.exchanges import ExchangeRow
from vtt.operations import (
    actions,
    characters,
    exchanges,
    fights,
    hordes,
    moves,
    scenes,
    sheets,
    timers,
    tokens,
    turns,
)
from vtt.queries.allowances import cells_left
from vtt.queries.exchanges import plan_exchange
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import attempt_of, call_on_map, objections
from vtt.records.characters import Character
from vtt.records.log import ActionCall
from vtt.records.scenes import Wall
from vtt.session.opening import create_campaign


class TwoRooms:
    """The wall is between columns 7 and 8. It has a door in row 5, a window in 8, a fence in 10.

    Characters are known by their ids, which `place` gives.
    """

    def __init__(self, path, game):
        self.campaign = campaign = create_campaign(path, game)
        self.scene = scene = scenes.add_blank_scene(campaign)
        reveal(campaign, scene, (0, 0), (scene.width, scene.height))
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        self.library = {each.name: each.id for each in everyone}
        wall_up(campaign, scene, (0, 0), (16, 0), (16, 12), (0, 12), (0, 0))
        wall_up(campaign, scene, (8, 0), (8, 12))
        self._door = wall_up(campaign, scene, (8, 5), (8, 6), kind="door").id
        wall_up(campaign, scene, (8, 8), (8, 9), kind="window")
        wall_up(campaign, scene, (8, 10), (8, 11), kind="fence")

    @property
    def door(self):
        return self.campaign.get(Wall, self._door)

    def place(self, name, column, row, **values):
        token = tokens.place_character(
            self.campaign, self.scene.id, self.library[name], at(column, row)
        )
        self.type(token.character_id, **values)
        return token.character_id

    def make_horde(self, *members):
        hordes.spring(self.campaign, [self.token(each).id for each in members], dice())

    def type(self, who, **values):
        for key, value in values.items():
            sheets.type_value(self.campaign, who, key, str(value))

    def sheet(self, who):
        return self.campaign.sheet(who)

    def token(self, who):
        return self.campaign.token_of(who, self.scene.id)

    def side(self, who):
        return self.campaign.get(Character, who).side

    def conditions(self, who):
        return {each.name for each in self.sheet(who).conditions}

    def items(self, who):
        return {each.name: each.value("quantity") for each in self.sheet(who).items("items")}

    def call(self, action, actor, target=None, **params):
        return call_on_map(self.campaign, self.scene.id, ActionCall(action, actor, target, params))

    def attempt(self, *call, **params):
        return attempt_of(self.campaign, self.call(*call, **params))

    def objections(self, *call, **params):
        return objections(self.campaign, self.scene.id, self.call(*call, **params))

    def act(self, *call, faces=(), **params):
        called = self.call(*call, **params)
        return actions.resolve_action(self.campaign, self.scene.id, called, dice(*faces))

    def move(self, who, column, row):
        return moves.move_tokens(self.campaign, {self.token(who).id: at(column, row)})

    def cells_left(self, who):
        return cells_left(self.campaign, self.token(who))

    def fight(self, *order):
        totals = {who: len(order) - place for place, who in enumerate(order)}
        fights.join_fight(self.campaign, self.scene.id, totals, dice())

    @property
    def order(self):
        return self.campaign.fight(self.scene.id).turns

    def next(self, times=1):
        for _ in range(times):
            turns.next_turn(self.campaign, self.scene.id, dice())

    def wait(self, seconds, *faces):
        timers.move_clock(self.campaign, self.scene.id, seconds, dice(*faces))

    def advance(self, *members, faces=()):
        plan = plan_advance(self.campaign, [self.token(each).id for each in members])
        hordes.advance_horde(self.campaign, plan, dice(*faces))

    def plans(self):
        return {each.actor: each for each in plan_exchange(self.campaign, self.scene.id)}

    def exchange(self, *rows, faces, choices=None):
        """`choices` gives, by fighter, what they make of their roll. The rest simply strike."""
        rows = [ExchangeRow(*row) for row in rows]
        known = [
            Answer(
                first_key(row.actor, f"against {self.sheet(row.target).name}"), "", choice, "chosen"
            )
            for row in rows
            if (choice := (choices or {}).get(row.actor))
        ]
        cup = Cup(TypedFaces(" ".join(map(str, faces))), known=known)
        exchanges.resolve_exchange(self.campaign, self.scene.id, rows, 0, cup)
