"""A hit by a weapon or a spell: its location, the armour there, its damage and any critical."""

from dataclasses import dataclass, field
from functools import lru_cache

from rules.actions.requests import Action, Effect, Lookup, Roll, Ruling, Say, SetCondition, SetValue
from rules.dice.prepare import prepare
from rules.numbers import Number, show_number
from rules.sheets.applied import Applied
from rules.sheets.sheet import Game, Sheet
from rules.systems.abde.luck import Luck
from rules.systems.abde.tables import (
    ARMOURS,
    DICE_AGAINST_ARMOUR,
    LOCATIONS,
    effect_dice,
    location_rows,
)
from rules.systems.toolkit import number, set_items, text

Term = tuple[Number, str]  # of a sum, with its reason
_LOCATION_DIE = prepare("d100 [location]")


def armour_at(sheet: Sheet, location: str) -> str:
    """Return the armour that someone is now wearing at a location."""
    return "none" if sheet.value("armour_off") else text(sheet, location)


def skill_bonus(bcs: Number) -> list[Term]:
    """Return the damage die that a master's skill adds, if it is one."""
    return [(1, "BCS over 16")] if bcs > 16 else []


@dataclass(frozen=True)
class _Location:
    """A hit location, with the damage dice that this hit does there.

    Locations that take as many dice are one branch of the odds.
    """

    dice: int
    name: str = field(compare=False)
    why: list[Term] = field(compare=False)


class Hit:
    """What an attack does if it lands.

    Its dice are `base`, the armour table's row for `kind`, and the `modifiers`. An `armour` stands
    in for whatever the target wears.
    """

    def __init__(
        self,
        actor: Sheet,
        target: Sheet,
        kind: str,
        base: Term,
        modifiers: list[Term],
        armour: str = "",
    ) -> None:
        self._actor = actor
        self._target = target
        worn = tuple(armour or armour_at(target, key) for key in LOCATIONS)
        rows = _rows_of_locations(target.game, worn, kind, base, tuple(modifiers))
        self._locations = Lookup(Roll("location", _LOCATION_DIE, actor.who, own=True), rows)

    def note(self) -> str:
        """Return the range of damage dice, in words."""
        dice = sorted({location.dice for _, location in self._locations.rows})
        if len(dice) == 1:
            return f"Damage {dice[0]}d6"
        return f"Damage {dice[0]}d6 to {dice[-1]}d6"

    def land(self, luck: Luck, effects: list[Effect]) -> Action[Number]:
        """Roll the location and the damage, add to `effects`, and return the damage.

        Half of the target's full hit points or more is critical: it leaves a wound, and the target
        must pass a test of system shock to stay conscious.
        """
        target = self._target
        location: _Location = yield self._locations
        yield Say(lambda: f"Dice: {_show_sum(location.why)} = {location.dice}d6", secret=True)
        rolled = yield Roll("damage", effect_dice(location.dice), self._actor.who, own=True)
        damage: Number = yield Ruling("Damage", rolled)
        where = location.name.lower()
        yield Say(lambda: f"{show_number(damage)} damage to the {where}", summary=True)
        left = number(target, "hp") - damage
        effects.append(SetValue(target.who.id, "hp", left))
        if damage > 0 and 2 * damage >= number(target, "max_hp"):
            yield Say(lambda: f"Critical damage to the {where}", summary=True)
            wounds = [dict(each.stored) for each in target.items("wounds")]
            wounds.append({"name": location.name, "damage": int(damage)})
            yield set_items(target, "wounds", wounds)
            if left > 0 and not target.stopped_by:
                stands = yield from luck.save(target, "system_shock", "stays up")
                if not stands:
                    effects.append(SetCondition(target.who.id, Applied("unconscious")))
        return damage


@lru_cache(maxsize=256)
def _rows_of_locations(
    game: Game, worn: tuple[str, ...], kind: str, base: Term, modifiers: tuple[Term, ...]
) -> tuple[tuple[int, _Location], ...]:
    """Return each location's highest d100 and its damage dice, given the armour `worn` at each."""
    rows = []
    for (highest, key), armour in zip(location_rows(game), worn, strict=True):
        why = [base, _against_armour(kind, armour), *modifiers]
        dice = max(0, int(sum(amount for amount, _ in why)))
        rows.append((highest, _Location(dice, LOCATIONS[key], why)))
    return tuple(rows)


def _against_armour(kind: str, armour: str) -> Term:
    name = "no armour" if armour == "none" else armour.replace("_", " ")
    return DICE_AGAINST_ARMOUR[kind][ARMOURS.index(armour)], f"{kind} against {name}"


def _show_sum(terms: list[Term]) -> str:
    first, first_reason = terms[0]
    shown = f"{first} {first_reason}"
    for amount, reason in terms[1:]:
        shown += f" {'−' if amount < 0 else '+'} {abs(amount)} {reason}"
    return shown
