"""A small game that uses all that `[turns]` can say, and a table at which it is played."""

from dataclasses import replace
from random import Random

from rules.actions.cup import Cup
from tests.helpers import at
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import play
from vtt.operations import actions, characters, fights, hordes, scenes, sheets, tokens, turns
from vtt.queries.hordes import plan_advance
from vtt.queries.lineup import scene_match
from vtt.queries.situations import call_on_map, objections
from vtt.records.log import ActionCall
from vtt.session.opening import create_campaign

CARDS = ["Two of cups", "Five of cups", "Nine of swords", "Queen of cups", "Queen of swords"]
ROWS = ", ".join(f"{{ name = '{name}' }}" for name in CARDS)
DECK = f"[tables.cards]\nrows = [{ROWS}, {{ name = 'Fool', bonus = 2 }}]\n"
STRIKE = """
[actions.strike]
label = "Strike"
target = "required"
costs = { attack = 1, action = "@spent.attack = 0" }
requires = [{ that = "@distance <= 1", message = "Too far." }]
steps = [{ do = "run", action = "harm", with = { amount = "1" } }]
"""


def game(turns="", more=STRIKE, top=""):
    """The game's file, with more keys of `[turns]` (or None for no turns) and more tables."""
    allowance = 'allowance = { action = 1, attack = "@attacks", bonus = 1, parry = "@parries" }'
    head = f'[turns]\n{allowance}\nany_time = ["parry"]\n{turns}' if turns is not None else ""
    return f"""
id = "skirmish"
name = "Skirmish"
{top}
{head}
[fields]
hp = {{ label = "Life", start = "@max_hp" }}
max_hp = {{ label = "Most life", default = 20 }}
attacks = {{ label = "Attacks", default = 1 }}
parries = {{ label = "Parries", default = 1 }}
count = {{ label = "Count" }}
holding = {{ label = "Holding", type = "character" }}
[conditions.dead]
label = "Dead"
when = "@hp <= 0"
out = true
[[sheet]]
fields = ["hp", "count"]
[actions.harm]
label = "Harm"
offered = false
target = "required"
params.amount = {{ label = "Amount" }}
steps = [
  {{ do = "result", name = "damage", value = "@amount" }},
  {{ do = "change", who = "target", field = "hp", to = "@target.hp - @damage" }},
]
{more}
"""


def automatic(key, *steps):
    """An action that nobody chooses."""
    return f'[actions.{key}]\nlabel = "{key}"\noffered = false\nsteps = [{", ".join(steps)}]\n'


def counting(key, by="1"):
    return automatic(key, f'{{ do = "change", field = "count", to = "@actor.count + {by}" }}')


class Table:
    """A campaign of such a game, with Ann next to Ogre."""

    def __init__(self, folder, text):
        (folder / "system.toml").write_text(text, encoding="utf-8")
        self.campaign = create_campaign(folder / "skirmish.campaign", str(folder))
        self.scene = scenes.add_blank_scene(self.campaign).id
        self.cup = Cup(Random(0).choice)
        self.ann = self.add("Ann", "hero", (2, 2))
        self.ogre = self.add("Ogre", "monster", (3, 2))

    def add(self, name, role, cell):
        character = characters.add_character(self.campaign, role, name)
        token = tokens.place_character(self.campaign, self.scene, character.id, at(*cell))
        return token.character_id

    def set(self, who, **values):
        for key, value in values.items():
            sheets.type_value(self.campaign, who, key, str(value))

    def value(self, who, key):
        return self.campaign.sheet(who).value(key)

    @property
    def order(self):
        return self.campaign.fight(self.scene).turns

    @property
    def slots(self):
        return [(slot.members, slot.number) for slot in self.order.slots]

    def start(self, totals=None, cup=None):
        totals = totals or {self.ann: 2, self.ogre: 1}
        fights.join_fight(self.campaign, self.scene, totals, cup or self.cup)

    def next(self, times=1, cup=None):
        for _ in range(times):
            turns.next_turn(self.campaign, self.scene, cup or self.cup)

    def back(self):
        """Go back by the marker, as after anything else has been done."""
        self.set(self.ann, max_hp="+1")
        turns.previous_turn(self.campaign, self.scene)

    def call(self, action, actor, target=None):
        return call_on_map(self.campaign, self.scene, ActionCall(action, actor, target))

    def act(self, *call, cup=None):
        actions.resolve_action(self.campaign, self.scene, self.call(*call), cup or self.cup)

    def objections(self, *call):
        return objections(self.campaign, self.scene, self.call(*call))

    def advance(self, who):
        """Play a turn as Shift+A does, and return how many attacks its preview promised."""
        plan = plan_advance(self.campaign, [self.campaign.token_of(who, self.scene).id])
        hordes.advance_horde(self.campaign, plan, self.cup)
        return plan[0].times

    def lab(self, runs=3, **plays):
        match = replace(scene_match(self.campaign, self.scene), **plays)
        return play(PreparedMatch(match), 0, range(runs))
