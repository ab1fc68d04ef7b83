"""What the players witness of an action: who struck at whom, how it went, and who was hurt."""

import re
from collections.abc import Sequence

from rules.actions.attempt import Attempt
from rules.actions.fates import fates_in
from rules.actions.log_lines import OUTCOMES, Line
from rules.actions.report import Report
from rules.actions.verdicts import Verdict, is_an_attack, verdict_of
from rules.dice.values import as_number
from rules.numbers import Number, show_number
from rules.sheets.sheet import SHARED_ID, Sheet
from vtt.campaign.campaign import Campaign
from vtt.records.log import ActionCall, HealthChange, Witnessed


def witness(
    campaign: Campaign, seen: ActionCall, apparent: Attempt, report: Report, told: Sequence[Line]
) -> Witnessed:
    """Return what shows of an action.

    `seen`, `apparent` and `report` are as the players believe them, and `told` is what they read.
    """
    area = apparent.spec.area
    struck = seen.others if area is None or area.struck else ()
    targets = (*(() if seen.target is None else (seen.target,)), *struck)
    blows = [blow.targets[0].who.id for blow in apparent.blows if blow.targets]
    alone = () if seen.area else (seen.actor,)
    aims = tuple((seen.actor, each) for each in dict.fromkeys(blows) or targets or alone)
    exchange = campaign.game.system.turns.exchange
    is_exchange = bool(exchange and exchange.action == seen.action)
    if is_exchange:
        aims = tuple((actor, target) for actor, target, _ in seen.params["rows"])
    is_blast = bool(struck or (area and area.struck and area.radius and targets) or seen.area)
    outcome = report.outcome
    fates = fates_in(told)
    # A retelling has no line for a roll that is not shown, such as one that is called from paper.
    rolls = [line for line in report.narrative if line.kind == "roll"]
    verdict = Verdict() if struck or seen.area else verdict_of(apparent, outcome, [*told, *rolls])
    said = [line.public for line in told if line.kind in OUTCOMES]
    damage = outcome.damage if not struck and _is_among(outcome.damage, said) else 0
    victim = seen.actor if seen.target is None else seen.target
    changes = []
    for before in apparent.cast.values():
        who = before.who.id
        if who == SHARED_ID:
            continue
        gain = hit_points(report.sheets[who]) - hit_points(before)
        amount = max(gain, -gain)
        if who in fates and fates[who].damage > 0:
            changes.append(HealthChange(who, False, f"{fates[who].damage:g}"))
        elif who == victim and damage > 0:
            changes.append(HealthChange(who, False, show_number(damage)))
        elif gain and (knows_hit_points(campaign, before) or _is_among(amount, said)):
            changes.append(HealthChange(who, gain > 0, show_number(amount)))
        elif gain < 0 and outcome.damage > 0:
            changes.append(HealthChange(who, False))
    return Witnessed(
        aims=aims,
        attack=is_exchange
        or is_an_attack(apparent, outcome)
        or any(each.damage for each in fates.values()),
        blast=is_blast and not is_exchange,
        area=seen.area,
        verdict=verdict.words,
        success=verdict.success,
        critical=verdict.critical,
        changes=tuple(changes),
    )


def hit_points(sheet: Sheet) -> Number:
    """Return a character's hit points, or 0 in a game that has none."""
    return as_number(sheet.value("hp") or 0) if sheet.game.system.has_hit_points else 0


def knows_hit_points(campaign: Campaign, sheet: Sheet) -> bool:
    """Return whether the players are shown a character's hit points as a number."""
    return sheet.who.open or campaign.settings.enemy_health == "numbers"


def _is_among(number: Number, lines: Sequence[str]) -> bool:
    whole = re.compile(rf"(?<![\d.]){re.escape(show_number(number))}(?!\.?\d)")
    return any(map(whole.search, lines))
