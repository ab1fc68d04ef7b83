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
    given = _by_prefix(options.values, ("rule",))
    sheet = _sheet(_game(options.system, given["rule"]), "character", given[""])
    shown = ((field.label, sheet.value(key)) for key, field in sheet.specs.items())
    lines = [f"{label}: {show_value(v)}" for label, v in shown if v is not None and show_value(v)]
    data = _sheet_json(sheet)
    lines += [f"Condition: {name}" for name in data["conditions"]]
    return Reply("\n".join(lines + [f"Problem: {each}" for each in data["problems"]]), data)


def run_act(options: Namespace) -> Reply:
    given = _by_prefix(options.values, ("actor", "target", "rule"))
    game = _game(options.system, given["rule"])
    actor, target = (_sheet(game, role, given[role]) for role in ("actor", "target"))
    draft = Attempt(options.action.lower(), actor)
    alone = draft.spec.target in ("optional", "self") and not given["target"]
    params = _read(draft.fields, given[""], f"parameter of {draft.action}")
    attempt = Attempt(draft.action, actor, None if alone else target, params)
    for objection in attempt.objections():
        warn(objection)
    if options.odds:
        odds = action_odds(attempt)
        data: dict[str, Any] = {"success": odds.success, "kill": odds.kill, "exact": odds.exact}
        text = (
            f"{attempt.title}\nSuccess {show_chance(odds.success)}, kill {show_chance(odds.kill)}"
        )
        text += "".join(f"\n{band} {show_chance(p)}" for band, p in odds.bands.items())
        data |= {"bands": dict(odds.bands)} if odds.bands else {}
        text += f"\nDamage:\n{text_chart(odds.damage)}" if odds.damage.mean else ""
        return Reply(text, data | {"damage": chances_json(odds.damage)})
    with face_source(options) as source:
        cup = ListedCup(source) if isinstance(source, TypedFaces) else Cup(source)
        report = resolve(attempt, cup)
    log = [attempt.title, *(line.text for line in report.lines)]
    return Reply(
        "\n".join(log),
        {
            "success": report.outcome.success,
            "damage": json_number(report.outcome.damage),
            "actor": _sheet_json(report.sheets["actor"]),
            "target": _sheet_json(
                report.sheets.get(attempt.cast.get("target", target).who.key, target)
            ),
            "log": log,
        },
    )


def values_json(values: Values) -> dict[str, Any]:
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


def _by_prefix(pairs: list[str], prefixes: tuple[str, ...]) -> dict[str, dict[str, str]]:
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


def _read(specs: Mapping[str, Field], given: Mapping[str, str], kind: str) -> dict[str, Any]:
    for key in given.keys() - specs.keys():
        hint = suggest(key, specs) or f" There are: {', '.join(specs) or 'none'}."
        raise Refusal(f"“{key}” is not a {kind}.{hint}")
    return {key: read_field(specs[key], text) for key, text in given.items()}


def _game(name: str, given: Mapping[str, str]) -> Game:
    system = load_system(name)
    return make_game(system, _read(system.house_rules, given, "house rule"))


def _sheet(game: Game, role: str, given: Mapping[str, str]) -> Sheet:
    stored = _read(game.system.fields, given, "field of the sheet")
    return Sheet(game, Identity(role, role.capitalize()), stored)
