"""Falls, fire, poison and disease."""

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome, Roll, Ruling, Say
from rules.dice.prepare import prepare
from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.systems.abde.hits import armour_at
from rules.systems.abde.luck import Luck
from rules.systems.abde.tables import AFFLICTIONS, effect_dice, fall_level
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, say_numbers, text


def _hurt(ledger: Ledger, sheet: Sheet, roll: Roll) -> Action[Number]:
    """Roll damage, take it off someone's hit points, and return it."""
    rolled = yield roll
    damage: Number = yield Ruling("Damage", max(0, rolled))
    yield Say(lambda: f"{show_number(damage)} damage to {sheet.name}", summary=True)
    ledger.add(sheet, "hp", -damage)
    return damage


def fall(attempt: Attempt) -> Action[Outcome]:
    """Play a fall: a d6 for each level of its height, one more in plate, one less if well landed.

    The armour on the chest counts. One who cannot act gets no Deftness test to land well.
    """
    faller = attempt.cast["target"]
    level = fall_level(number(attempt.scope, "height"))
    if not level:
        yield Say(lambda: "Too short a drop to do harm", summary=True)
        return Outcome()
    ledger = Ledger([faller])
    luck = Luck()
    working = f"{level} for the height"
    if armour_at(faller, "chest") == "plate":
        level += 1
        working += " + 1 in plate"
    if not faller.stopped_by:
        lands_well = yield from luck.save(faller, "deftness", "lands well")
        if lands_well:
            level -= 1
            working += " − 1 for landing well"
    yield say_numbers(faller, lambda: f"Dice: {working} = {level}d6")
    dice = prepare(f"{level}d6 + @modifier", attempt.scope)
    damage = yield from _hurt(ledger, faller, Roll("damage", dice, faller.who, own=True))
    return Outcome(True, damage, ledger.outcome().effects + luck.effects())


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
