"""Characters of the fifth edition, and actions between them, for tests with no campaign."""

from functools import cache

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.report import resolve
from rules.combat.timers import settled
from rules.dice.real_dice import TypedFaces
from rules.loading.games import make_game
from rules.loading.system_files import load_system
from rules.sheets.applied import Applied
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import id_of


@cache
def game(*house_rules):
    return make_game(load_system("fifth"), dict.fromkeys(house_rules, True))


def creature(name, *conditions, hero=None, rules=(), **values):
    """A ready-made character of that name, or else a plain monster with 100 hit points."""
    system = game(*rules).system
    ready = next((each for each in system.ready_made if each.name == name), None)
    if "powers" in values:
        values["powers"] = [{"name": p} if isinstance(p, str) else p for p in values["powers"]]
    values = (ready.values if ready else {"max_hp": 100, "on_paper": False}) | values
    stored = {key: from_presets(system.fields[key], value) for key, value in values.items()}
    is_hero = bool(ready and ready.role == "hero") if hero is None else hero
    who = Identity(id_of(name), name, is_hero, open=is_hero)
    return Sheet(game(*rules), who, stored, tuple(map(Applied, conditions)))


def attempt(actor, action, target=None, feet=5, using=None, others=(), engaged=0, **params):
    if using:
        params["with"] = using
    situation = {"distance": feet // 5, "span": 5, "engaged": engaged, "others": tuple(others)}
    return Attempt(action, actor, target, params, **situation)


class Played:
    """An attempt that has been played with just these faces, all of which it must use."""

    def __init__(self, tried, *faces):
        source = TypedFaces(" ".join(map(str, faces)))
        report = resolve(tried, Cup(source))
        assert not source.left
        before = {each.who.id: each for each in tried.cast.values()}
        self.sheets = {
            sheet.name: settled(sheet, before[who], 0, mid_turn=False)
            for who, sheet in report.sheets.items()
        }
        self.success = report.outcome.success
        self.damage = report.outcome.damage
        self.actor = self.sheets[tried.actor.name]
        self.target = self.sheets[(tried.target or tried.actor).name]
        self.lines = [line.text for line in report.lines]
        self.public = [tried.public_title, *(line.public for line in report.lines if line.public)]


def conditions(sheet):
    return {each.name for each in sheet.conditions}


def values(sheet, keys):
    return [sheet.value(key) for key in keys.split()]
