"""Spells, falls, fire, poison, disease and rest."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome, Roll, Ruling, Say
from rules.dice.prepare import prepare
from rules.numbers import Number, plural, show_number
from rules.sheets.sheet import Sheet
from rules.systems.abde.downtime import spend_time
from rules.systems.abde.luck import FAILURE, GRADES, SUCCESS, Luck, grade, roll_against
from rules.systems.abde.tables import effect_dice, fall_speed
from rules.systems.ledger import Ledger
from rules.systems.toolkit import healed, number, picked, set_items, text

# The condition that each kind puts on. The kind is also the key of the action that it repeats.
AFFLICTIONS = {"fire": "burning", "poison": "poisoned", "disease": "diseased"}


def party_of(attempt: Attempt) -> list[Sheet]:
    """Return the actor and, if the action is for the whole party, the others who are alive."""
    others = attempt.others if attempt.scope.find("party") else ()
    return [attempt.actor, *(each for each in others if not each.out)]


def _heal(ledger: Ledger, sheet: Sheet, amount: Number) -> None:
    if not sheet.out:
        ledger.set(sheet, hp=healed(ledger.now(sheet), amount))
        ledger.take_off(sheet, "unconscious")  # from shock; at 0 hit points it holds by itself


def _hurt(ledger: Ledger, sheet: Sheet, roll: Roll) -> Action[Number]:
    """Roll damage, take it off someone's hit points, and return it."""
    rolled = yield roll
    damage: Number = yield Ruling("Damage", max(0, rolled))
    yield Say(lambda: f"{show_number(damage)} damage to {sheet.name}", summary=True)
    ledger.add(sheet, "hp", -damage)
    return damage


def cast(attempt: Attempt) -> Action[Outcome]:
    """Cast a spell: test it, and if it works roll a d6 a level for harm, healing or the like.

    The energy is spent either way. The target of a harmful spell may use luck to make it fail.
    """
    actor = attempt.actor
    spell = picked(attempt, "spell")
    luck = Luck()
    target = attempt.cast.get("target")
    ledger = Ledger(attempt.cast.values())
    does = text(spell, "does")
    value = number(spell, "bcs") + number(attempt.scope, "modifier")
    die = yield roll_against(actor, spell.name, value)
    victim = target if does == "damage" else None
    margin = yield from luck.sway(
        "spell", value - die, actor, {SUCCESS: "it works"}, victim, {FAILURE: "it fails"}
    )
    yield Say(lambda: GRADES[grade(margin)])
    ledger.set(actor, energy=max(0, number(actor, "energy") - number(spell, "energy")))
    roll = Roll("effect", effect_dice(int(number(spell, "level"))), actor.who, own=True)
    damage: Number = 0
    if margin >= 0 and does == "damage" and target:
        damage = yield from _hurt(ledger, target, roll)
    elif margin >= 0:
        rolled = yield roll
        effect = yield Ruling("Effect", rolled)
        yield Say(lambda: f"An effect of {show_number(effect)}")
        if does == "healing":
            _heal(ledger, target or actor, effect)
    return Outcome(margin >= 0, damage, ledger.outcome().effects + luck.effects())


def fall(attempt: Attempt) -> Action[Outcome]:
    """Play a fall: a d6 of damage for each 5 metres a second of the speed at landing."""
    faller = attempt.cast["target"]
    speed = fall_speed(number(attempt.scope, "height"))
    yield Say(lambda: f"Lands at {speed} m/s: effect level {speed // 5}")
    dice = prepare(f"{speed // 5}d6 + @modifier", attempt.scope)
    ledger = Ledger([faller])
    damage = yield from _hurt(ledger, faller, Roll("damage", dice, faller.who, own=True))
    return ledger.outcome(True, damage)


def afflict(attempt: Attempt) -> Action[Outcome]:
    """Set the target burning, poisoned or diseased, with a level, an interval and a test."""
    victim = attempt.cast["target"]
    scope = attempt.scope
    kind = text(attempt.scope, "kind")
    ledger = Ledger([victim])
    ledger.set(victim, **{f"{kind}_{key}": number(scope, key) for key in ("level", "seconds")})
    ledger.set(victim, **{f"{kind}_test": text(scope, "test")})
    ledger.put_on(victim, AFFLICTIONS[kind])
    test = victim.label(text(scope, "test"))
    yield Say(
        lambda: f"{scope.find('level')}d6 each time, until a {test} test ends it", secret=True
    )
    return ledger.outcome()


def suffer(attempt: Attempt) -> Action[Outcome]:
    """Play one bout of fire, poison or disease: its damage, then the test that may end it."""
    victim = attempt.actor
    kind = attempt.action
    ledger = Ledger([attempt.actor])
    luck = Luck()
    dice = effect_dice(int(number(victim, f"{kind}_level")))
    damage = yield from _hurt(ledger, victim, Roll(kind, dice, victim.who, own=True))
    test = text(victim, f"{kind}_test")
    ends = ledger.now(victim).out
    if not ends:
        ends = yield from luck.save(victim, test, f"the {kind} ends")
    if ends:
        ledger.take_off(victim, AFFLICTIONS[kind])
    return Outcome(True, damage, ledger.outcome().effects + luck.effects())


def rest(attempt: Attempt) -> Action[Outcome]:
    """Rest for some days: each heals at their own rate, and gets all of their energy back.

    The afflicted gain nothing. Critical wounds go once hit points are full.
    """
    days = max(0, number(attempt.scope, "days"))
    party = party_of(attempt)
    ledger = Ledger(party)
    yield Say(lambda: f"{plural(int(days), 'day')} of rest")
    yield from spend_time(attempt, party, days * 86_400)
    if not days:
        return ledger.outcome()
    for sheet in party:
        suffering = [each for each in AFFLICTIONS.values() if sheet.value(each)]
        if suffering:
            line = partial("{} is {}, and does not heal".format, sheet.name, suffering[0])
            yield Say(line, summary=True)
            continue
        _heal(ledger, sheet, days * number(sheet, "healing_rate"))
        ledger.set(sheet, energy=number(sheet, "max_energy"))
        if sheet.items("wounds") and number(ledger.now(sheet), "hp") >= number(sheet, "max_hp"):
            yield set_items(sheet, "wounds", [])
    return ledger.outcome()
