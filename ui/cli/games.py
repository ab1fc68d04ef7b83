"""vtt sheet and vtt act."""

from argparse import Namespace
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.listed_cup import ListedCup
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.dice.evaluate import as_number, show_value
from rules.dice.real_dice import TypedFaces
from rules.errors import Refusal, suggest
from rules.loading.games import make_game
from rules.loading.system_files import load_system
from rules.numbers import json_number, show_chance
from rules.schema.system import Field
from rules.sheets.fields import read_field
from rules.sheets.sheet import Game, Identity, Sheet
from rules.sheets.values import Values
from ui.cli.dice import chances_json, face_source, text_chart
from ui.cli.reply import Reply, warn


def run_sheet(options: Namespace) -> Reply:
    """Work out a sheet from the values given, with its conditions and problems."""
    given = _group_by_prefix(options.values, ("rule",))
    sheet = _make_sheet(_load_game(options.system, given["rule"]), "character", given[""])
    lines = []
    for key, field in sheet.specs.items():
        value = sheet.value(key)
        if value is not None and show_value(value):
            lines.append(f"{field.label}: {show_value(value)}")
    data = _sheet_json(sheet)
    lines += [f"Condition: {name}" for name in data["conditions"]]
    lines += [f"Problem: {each}" for each in data["problems"]]
    return Reply("\n".join(lines), data)


def run_act(options: Namespace) -> Reply:
    """Resolve an action between two sheets made of the values given, or give its odds."""
    given = _group_by_prefix(options.values, ("actor", "target", "rule"))
    game = _load_game(options.system, given["rule"])
    actor = _make_sheet(game, "actor", given["actor"])
    target = _make_sheet(game, "target", given["target"])
    draft = Attempt(options.action.lower(), actor)
    alone = draft.spec.target in ("optional", "self") and not given["target"]
    params = _read_fields(draft.fields, given[""], f"parameter of {draft.action}")
    attempt = Attempt(draft.action, actor, None if alone else target, params)
    for objection in attempt.objections():
        warn(objection)
    if options.odds:
        return _odds_reply(attempt)
    with face_source(options) as source:
        cup = ListedCup(source) if isinstance(source, TypedFaces) else Cup(source)
        report = resolve(attempt, cup)
    log = [attempt.title, *(line.text for line in report.lines)]
    target_id = attempt.cast.get("target", target).who.id
    data = {
        "success": report.outcome.success,
        "damage": json_number(report.outcome.damage),
        "actor": _sheet_json(report.sheets[attempt.actor.who.id]),
        "target": _sheet_json(report.sheets.get(target_id, target)),
        "log": log,
    }
    return Reply("\n".join(log), data)


def _odds_reply(attempt: Attempt) -> Reply:
    odds = action_odds(attempt)
    lines = [attempt.title, f"Success {show_chance(odds.success)}, kill {show_chance(odds.kill)}"]
    lines += [f"{band} {show_chance(chance)}" for band, chance in odds.bands.items()]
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
        elif isinstance(value, int | Fraction):
            data[key] = bool(value) if field.type == "flag" else json_number(value)
        else:
            data[key] = None if value is None else show_value(value)
    return data


def _sheet_json(sheet: Sheet) -> dict[str, Any]:
    return {
        "values": values_json(sheet),
        "conditions": [each.name for each in sheet.conditions],
        "problems": [problem.message for problem in sheet.problems()],
    }


def _group_by_prefix(pairs: list[str], prefixes: tuple[str, ...]) -> dict[str, dict[str, str]]:
    """Sort `PREFIX.KEY=VALUE` words by prefix, then key. Those with no prefix go under ""."""
    given: dict[str, dict[str, str]] = {prefix: {} for prefix in ("", *prefixes)}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        prefix, _, key = name.strip().lower().rpartition(".")
        if not equals:
            raise Refusal(f"“{pair}” should be KEY=VALUE.")
        if prefix not in given:
            raise Refusal(f"“{name}” cannot start with “{prefix}.”.{suggest(prefix, prefixes)}")
        if given[prefix].setdefault(key, text) != text:
            raise Refusal(f"{name} is given twice.")
    return given


def _read_fields(specs: Mapping[str, Field], given: Mapping[str, str], kind: str) -> dict[str, Any]:
    """Read typed text as the values of fields. `kind` is what a message calls one of them."""
    for key in given.keys() - specs.keys():
        hint = suggest(key, specs) or f" There are: {', '.join(specs) or 'none'}."
        raise Refusal(f"“{key}” is not a {kind}.{hint}")
    return {key: read_field(specs[key], text) for key, text in given.items()}


def _load_game(name: str, given: Mapping[str, str]) -> Game:
    system = load_system(name)
    return make_game(system, _read_fields(system.house_rules, given, "house rule"))


def _make_sheet(game: Game, role: str, given: Mapping[str, str]) -> Sheet:
    stored = _read_fields(game.system.fields, given, "field of the sheet")
    return Sheet(game, Identity(2 if role == "target" else 1, role.capitalize()), stored)
