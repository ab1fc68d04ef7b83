"""The odds of a trap on one creature, in a line for the GM."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.actions.typed_damage import TypedDamage, read_damage
from rules.dice.odds import distribution
from rules.dice.prepare import prepare
from rules.numbers import show_chance
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of
from vtt.queries.tripwires import call_of_harm, tripwire_of
from vtt.records.characters import Token
from vtt.records.zones import Zone


@dataclass(frozen=True)
class Peril:
    """A trap's harm to one creature. It holds no campaign, so any thread can weigh it."""

    name: str
    attempt: Attempt | None
    damage: TypedDamage | None
    half: bool


def peril_of(campaign: Campaign, zone: Zone, token: Token) -> Peril | None:
    """Return what a zone's trap would do to a token, if it does any harm."""
    harm = tripwire_of(zone).harm
    if not (harm and (harm.action or harm.damage)):
        return None
    call = call_of_harm(campaign, zone, token)
    damage = read_damage(campaign.game.system, harm.damage, False, {}) if harm.damage else None
    name = campaign.sheet(token.character_id).name
    return Peril(name, attempt_of(campaign, call) if call else None, damage, harm.half)


def peril_in_words(peril: Peril, cancelled: Callable[[], bool] = lambda: False) -> str:
    """Return a line such as "Aria: saved 45% · mean damage 8.5 · down 12%"."""
    parts = []
    saved = 0.0
    mean = 0.0
    exact = True
    down = 0.0
    if attempt := peril.attempt:
        odds = action_odds(attempt, cancelled)
        saved, mean, exact, down = odds.success, odds.damage.mean, odds.exact, odds.down
        if attempt.trusted:
            return f"{peril.name} rolls from a sheet on paper"
        if attempt.spec.has_chance:
            parts.append(f"{attempt.spec.success_label.lower()} {odds.success_text}")
    if peril.damage:
        amounts = distribution(prepare(peril.damage.amount), cancelled)
        exact = exact and amounts.exact
        for amount, chance in amounts.items():
            if_saved = max(0, math.floor(amount / 2)) if peril.half else 0
            mean += chance * (saved * if_saved + (1 - saved) * max(0, math.floor(amount)))
    if mean:
        what = "healing" if peril.damage and peril.damage.heals else "damage"
        parts.append(f"mean {what} {'' if exact else '≈'}{mean:.1f}")
    if down:
        parts.append(f"down {show_chance(down, exact)}")
    return f"{peril.name}: {' · '.join(parts) or 'no harm'}"
