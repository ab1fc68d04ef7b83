"""Holds imported monsters of the fifth edition against 5e-database's structured values, by play.

The game's readers use none of those values: they read each action's prose.
"""

import re
from collections import Counter
from itertools import product

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.report import resolve
from rules.errors import Refusal
from rules.sheets.sheet import Identity, Sheet

_LIFE = 5000


def sheets_of(roster, game):
    return {
        each.own["name"]: Sheet(game, Identity(1, each.own["name"], hero=False), each.values)
        for each in roster.entries
    }


def bare(name):
    return re.sub(r" ?\(.*", "", name).lower().removesuffix("s")


def power_called(sheet, name):
    return next((each for each in sheet.items("powers") if bare(each.name) == bare(name)), None)


def harm(sheet, action, power, d20, high=True, **target):
    """The damage done with that face on each d20, and all other dice at their highest or at 1."""
    victim = Sheet(sheet.game, Identity(2, "Target", hero=False), {"max_hp": _LIFE, **target})
    attempt = Attempt(action, sheet, victim, {"with": power}, distance=1, span=5)
    cup = Cup(lambda faces: d20 if len(faces) == 20 else faces[-1 if high else 0])
    return _LIFE - resolve(attempt, cup).sheets.get(2, victim).value("hp")


def total(dice, high):
    count, sides, more = re.fullmatch(
        r"(?:(\d+)d(\d+))?([-+]?\d+)?", dice.replace(" ", "")
    ).groups()
    return int(count or 0) * (int(sides or 0) if high else 1) + int(more or 0)


def _only(sheet, kind):
    """A target's values, so that it takes one type of damage alone."""
    types = sheet.specs["powers"].fields["type"].choices
    return {"immunities": ", ".join(each for each in types if each != kind)}


def _parts(action):
    parts = (each["from"]["options"][0] if "from" in each else each for each in action["damage"])
    return [(each["damage_type"]["index"], each["damage_dice"]) for each in parts]


def attacks_of(record):
    return [a for a in record.get("actions", ()) if "attack_bonus" in a and a.get("damage")]


def attack_is_right(sheet, action):
    """Whether it just hits at its bonus, for its first damage and any that it has with "plus"."""
    power = power_called(sheet, action["name"])
    if power is None or power.value("kind") != "attack":
        return False
    parts = _parts(action)[: 2 if re.search(r"damage,? plus|attack, plus", action["desc"]) else 1]
    for (kind, _), high in product(parts, (True, False)):
        target = {"armour_class": action["attack_bonus"] + 15, **_only(sheet, kind)}
        wanted = max(0, sum(total(dice, high) for its, dice in parts if its == kind))
        if harm(sheet, "attack", power.name, 15, high, **target) != wanted:
            return False
    return harm(sheet, "attack", power.name, 14, **target) == 0


def saves_of(record):
    """Its actions that ask for a save against damage, with the options of its breath."""
    actions = [*record.get("actions", ()), *record.get("legendary_actions", ())]
    options = [o for a in actions if "options" in a for o in a["options"]["from"]["options"]]
    return [
        a for a in (*actions, *options) if "dc" in a and a.get("damage") and "attack_bonus" not in a
    ]


def save_is_right(sheet, action):
    power = power_called(sheet, action["name"])
    if power is None or power.value("kind") != "save":
        return False
    kind, dice = _parts(action)[0]
    save = action["dc"]
    key = next(
        each for each in sheet.specs if re.fullmatch(rf"{save['dc_type']['index']}\w+_save", each)
    )
    target = {key: save["dc_value"] - 10, **_only(sheet, kind)}
    full = total(dice, True)
    passed, failed = (harm(sheet, "area", power.name, face, **target) for face in (10, 9))
    # Some records say "none" against their own prose.
    is_halved = save["success_type"] == "half" or "half as much" in action.get("desc", "")
    return (passed, failed) == (full // 2 if is_halved else 0, full)


def multiattack_of(record):
    return next((a for a in record.get("actions", ()) if "multiattack_type" in a), None)


def _way(pairs):
    counts = Counter()
    for name, count in pairs:
        counts[bare(name) if str(count).isdigit() else f"{bare(name)} {count}"] += (
            int(count) if str(count).isdigit() else 1
        )
    return frozenset(counts.items())


def ways_in_record(action):
    options = action.get("action_options", {}).get("from", {}).get("options", [{"items": []}])
    every = ([*action.get("actions", ()), *option.get("items", [option])] for option in options)
    return {_way((each["action_name"], each["count"]) for each in items) for items in every}


def ways_on_sheet(sheet):
    def pairs(text):
        return (re.fullmatch(r"(.*?)(?: (\d\w*))?", each).groups("1") for each in text.split(", "))

    return {_way(pairs(each.value("attacks"))) for each in sheet.items("routines")}


def multiattack_is_whole(sheet, action):
    """Whether it has each of the record's ways, and its first does the harm of all its attacks."""
    if not ways_in_record(action) <= ways_on_sheet(sheet):
        return False
    routine = sheet.items("routines")[0]
    wanted = 0
    for part in routine.value("attacks").split(", "):
        name, count = re.fullmatch(r"(.*?)(?: (\d\w*))?", part).groups("1")
        kind = next(each for each in sheet.items("powers") if each.name == name).value("kind")
        if kind in ("attack", "save"):
            action = "attack" if kind == "attack" else "area"
            wanted += total(count, True) * harm(sheet, action, name, 19, armour_class=5)
    try:
        return harm(sheet, "multiattack", routine.name, 19, armour_class=5) == wanted
    except Refusal:
        return False


def judged(sheets, records):
    """By what is judged: how many there are, and the names of those that are wrong."""
    counts = Counter()
    wrong = {"main attacks": [], "attacks": [], "saves": [], "multiattacks": []}

    def note(what, name, is_right):
        counts[what] += 1
        if not is_right:
            wrong[what].append(name)

    for record in records:
        if (sheet := sheets.get(name := record["name"])) is None:
            continue
        for place, action in enumerate(attacks_of(record)):
            is_right = attack_is_right(sheet, action)
            for what in ("attacks",) if place else ("attacks", "main attacks"):
                note(what, f"{name}: {action['name']}", is_right)
        for action in saves_of(record):
            note("saves", f"{name}: {action['name']}", save_is_right(sheet, action))
        if action := multiattack_of(record):
            note("multiattacks", name, multiattack_is_whole(sheet, action))
    return {what: (counts[what], names) for what, names in wrong.items()}
