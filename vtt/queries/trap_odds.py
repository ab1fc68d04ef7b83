"""The odds of a trap on one creature, in a line for the GM."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import msgspec

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.actions.typed_damage import TypedDamage, read_damage
from rules.dice.odds import Distribution, distribution
from rules.dice.prepare import prepare
from rules.dice.values import show_value
from rules.numbers import show_chance
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of, call_on_map
from vtt.queries.tripwires import call_of_harm, tripwire_of
from vtt.records.characters import Token
from vtt.records.log import ActionCall
from vtt.records.zones import Zone

_NOTHING_SPECIAL = "none", "normal"  # choices that are not worth a word


class Peril(msgspec.Struct, frozen=True):
    """A trap's harm to one creature. It holds no campaign, so any thread can weigh it."""

    sheet: Sheet
    attempt: Attempt | None
    damage: TypedDamage | None
    half: bool
    suffering: Attempt | None  # of the action that its damage goes through, with no amount yet


def peril_of(campaign: Campaign, zone: Zone, token: Token) -> Peril | None:
    """Return what a zone's trap would do to a token, if it does any harm."""
    harm = tripwire_of(zone).harm
    if not (harm and (harm.action or harm.damage)):
        return None
    call = call_of_harm(campaign, zone, token)
    damage = read_damage(campaign.game.system, harm.damage, False, {}) if harm.damage else None
    suffering = None
    if damage and damage.action and not damage.heals:
        hurt = ActionCall(damage.action, token.character_id, params=damage.params)
        suffering = attempt_of(campaign, call_on_map(campaign, zone.scene_id, hurt))
    sheet = campaign.sheet(token.character_id)
    return Peril(sheet, attempt_of(campaign, call) if call else None, damage, harm.half, suffering)


def harm_in_words(peril: Peril) -> str:
    """Return what a trap calls for, such as "Save: dexterity, DC 13 · 2d6 damage, or half"."""
    parts = []
    if attempt := peril.attempt:
        settings = ", ".join(_settings_of(attempt))
        parts.append(f"{attempt.spec.label}: {settings}" if settings else attempt.spec.label)
    if damage := peril.damage:
        what = "healing" if damage.heals else "damage"
        parts.append(f"{damage.amount} {what}{', or half' if attempt and peril.half else ''}")
    return " · ".join(parts)


def _settings_of(attempt: Attempt) -> Iterator[str]:
    """Yield a word or two for each of a trap's parameters that counts, as its form has them."""
    values = attempt.scope.params
    for key, field in attempt.spec.params.items():
        if field.quiet or field.of or not applies(field.show, values):
            continue
        value = values.value(key)
        if not value or value in _NOTHING_SPECIAL:
            continue
        if field.type == "flag":
            yield field.label.lower()
        elif field.type in ("integer", "number"):
            yield f"{field.label} {show_value(value)}"
        else:
            yield show_value(value).replace("_", " ")


def peril_in_words(peril: Peril, cancelled: Callable[[], bool] = lambda: False) -> str:
    """Return a line such as "Aria: saved 45% · mean damage 8.5 · down 12%"."""
    name = peril.sheet.name
    parts = []
    saved = 0.0
    mean = 0.0
    exact = True
    down = 0.0
    if attempt := peril.attempt:
        odds = action_odds(attempt, cancelled)
        saved, mean, exact, down = odds.success, odds.damage.mean, odds.exact, odds.down
        if attempt.trusted:
            return f"{name} rolls from a sheet on paper"
        if attempt.spec.has_chance:
            parts.append(f"{attempt.spec.success_label.lower()} {odds.success_text}")
    if peril.damage:
        rolled = distribution(prepare(peril.damage.amount), cancelled)
        exact = exact and rolled.exact
        for amount, chance in _amounts_dealt(rolled, saved, peril.half).items():
            taken, is_exact = _mean_taken(peril, amount, cancelled)
            mean += chance * taken
            exact = exact and is_exact
    if mean:
        what = "healing" if peril.damage and peril.damage.heals else "damage"
        parts.append(f"mean {what} {'' if exact else '≈'}{mean:.1f}")
    if down:
        parts.append(f"down {show_chance(down, exact)}")
    return f"{name}: {' · '.join(parts) or 'no harm'}"


def _amounts_dealt(rolled: Distribution, saved: float, half: bool) -> dict[int, float]:
    """Return the chance of each amount that is dealt, given the chance of a save."""
    amounts: dict[int, float] = defaultdict(float)
    for amount, chance in rolled.items():
        amounts[max(0, math.floor(amount))] += chance * (1 - saved)
        if half:
            amounts[max(0, math.floor(amount / 2))] += chance * saved
    return amounts


def _mean_taken(peril: Peril, amount: int, cancelled: Callable[[], bool]) -> tuple[float, bool]:
    """Return what the game's rule for damage leaves of an amount, and whether that is exact."""
    attempt = peril.suffering
    if attempt is None:
        return amount, True
    odds = action_odds(replace(attempt, params={**attempt.params, "amount": amount}), cancelled)
    return odds.damage.mean, odds.exact
