"""vtt sheet and vtt act, for sheets that are made of the values given."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.listed_cup import ListedCup
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.combat.timers import settled
from rules.dice.real_dice import TypedFaces
from rules.dice.values import Value, as_number, show_value
from rules.loading.games import make_game
from rules.loading.system_files import load_system
from rules.numbers import json_number, show_chance
from rules.schema.fields import Field
from rules.sheets.sheet import SHARED_ID, Game, Identity, Sheet
from rules.sheets.values import Values
from ui.cli.dice import face_source
from ui.cli.given_values import (
    given_role,
    group_by_prefix,
    read_fields,
    with_given,
    with_shared_given,
)
from ui.cli.odds import chances_json, text_chart
from ui.cli.reply import Reply, warn


def run_sheet(options: Namespace) -> Reply:
    """Work out a sheet from the values given, with its conditions and problems."""
    given = group_by_prefix(options.values, ("rule", "shared"))
    game = _load_game(options.system, given["rule"])
    sheet = _make_sheet(game, "character", given[""])
    shared = with_shared_given(game.shared_sheet({}), given["shared"])
    lines = _value_lines(sheet)
    data = sheet_json(sheet) | shared_json(shared)
    lines += [f"Condition: {game.system.condition(name).label}" for name in data["conditions"]]
    lines += [f"Problem: {each}" for each in data["problems"]]
    lines += [f"{shared.name}, {each}" for each in _value_lines(shared)]
    return Reply("\n".join(lines), data)


def _value_lines(sheet: Sheet) -> list[str]:
    lines = []
    for key, field in sheet.specs.items():
        value = sheet.value(key)
        if value is not None and show_value(value):
            lines.append(f"{field.label}: {_in_words(sheet, field, value)}")
    return lines


def _in_words(sheet: Sheet, field: Field, value: Value) -> str:
    if field.type == "flag":
        return "yes" if value else "no"
    text = show_value(value)
    return sheet.game.system.choice_label(text) if field.type == "choice" else text


def run_act(options: Namespace) -> Reply:
    """Resolve an action between two sheets made of the values given, or give its odds."""
    given = group_by_prefix(options.values, ("actor", "target", "rule", "shared"))
    game = _load_game(options.source, given["rule"])
    actor = _make_sheet(game, "actor", given["actor"])
    target = _make_sheet(game, "target", given["target"])
    shared = with_shared_given(game.shared_sheet({}), given["shared"])
    draft = Attempt(options.action.lower(), actor, shared=shared)
    alone = draft.spec.target in ("optional", "self") and not given["target"]
    params = read_fields(draft.fields, given[""], f"parameter of {draft.action}")
    attempt = Attempt(draft.action, actor, None if alone else target, params, shared=shared)
    for objection in attempt.objections():
        warn(objection)
    if options.odds:
        return odds_reply(attempt)
    with cup_of(options) as cup:
        report = resolve(attempt, cup)
    log = [attempt.title, *(line.text for line in report.lines)]

    def afterwards(before: Sheet) -> dict[str, Any]:
        now = report.sheets.get(before.who.id, before)
        return sheet_json(settled(now, before, attempt.clock, mid_turn=False))

    data = {
        "success": report.outcome.success,
        "damage": json_number(report.outcome.damage),
        "actor": afterwards(actor),
        "target": afterwards(attempt.cast.get("target", target)),
        **shared_json(report.sheets.get(SHARED_ID, shared)),
        "log": log,
    }
    return Reply("\n".join(log), data)


@contextmanager
def cup_of(options: Namespace) -> Iterator[Cup]:
    """Yield a cup with the dice of `--dice` or `--seed`, or else random ones."""
    with face_source(options) as source:
        yield ListedCup(source) if isinstance(source, TypedFaces) else Cup(source)


def odds_reply(attempt: Attempt) -> Reply:
    odds = action_odds(attempt)
    chances = f"Success {odds.success_text}"
    if "target" in attempt.cast or odds.kill:
        chances += f", kill {show_chance(odds.kill, odds.exact)}"
    lines = [attempt.title, chances if odds.exact else f"{chances} (estimate)"]
    lines += [f"{band} {show_chance(chance, odds.exact)}" for band, chance in odds.bands.items()]
    if odds.damage.mean:
        lines += ["Damage:", text_chart(odds.damage)]
    data: dict[str, Any] = {"success": odds.success, "kill": odds.kill, "exact": odds.exact}
    if odds.bands:
        data["bands"] = dict(odds.bands)
    data["damage"] = chances_json(odds.damage)
    return Reply("\n".join(lines), data)


def values_json(values: Values) -> dict[str, Any]:
    """Return every value of a sheet or an item, as JSON can hold it."""
    data: dict[str, Any] = {}
    for key, field in values.specs.items():
        value = values.value(key)
        if field.type == "list":
            data[key] = [values_json(item) for item in values.items(key)]
        elif field.type == "numbers" and isinstance(value, tuple):
            data[key] = [json_number(as_number(each)) for each in value]
        elif field.type == "character" and not value:
            data[key] = None
        elif isinstance(value, int | Fraction):
            data[key] = bool(value) if field.type == "flag" else json_number(value)
        else:
            data[key] = None if value is None else show_value(value)
    return data


def sheet_json(sheet: Sheet) -> dict[str, Any]:
    return {
        "values": values_json(sheet),
        "conditions": [each.name for each in sheet.conditions],
        "problems": [problem.message for problem in sheet.problems()],
    }


def shared_json(shared: Sheet) -> dict[str, Any]:
    """Return the key `shared` with that sheet's values, or no key for a game that has none."""
    return {"shared": values_json(shared)} if shared.specs else {}


def _load_game(name: str, given: Mapping[str, str]) -> Game:
    system = load_system(name)
    return make_game(system, read_fields(system.house_rules, given, "house rule"))


def _make_sheet(game: Game, part: str, given: Mapping[str, str]) -> Sheet:
    """Make the sheet of whoever plays a part, such as "actor". It is a hero's unless told."""
    is_hero = given_role(game.system, given) != "monster"
    who = Identity(2 if part == "target" else 1, part.capitalize(), is_hero)
    game.character_names[str(who.id)] = who.name
    return with_given(Sheet(game, who, {}), given)
