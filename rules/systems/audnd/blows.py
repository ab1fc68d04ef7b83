"""What follows a hit. A lone attack and an exchange both end here."""

import math
from functools import lru_cache

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Roll, Ruling, Say
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.systems.audnd.fighter import GUNS, UNARMED, can, carried, headshot_chance, house_rule
from rules.systems.ledger import Ledger
from rules.systems.toolkit import healed, number, text, use_one


@lru_cache(maxsize=256)
def _percent_dice(chance: Number) -> Node:
    return prepare(f"d100 <= {show_number(chance)}")


def chance_roll(label: str, chance: Number, who: Sheet) -> Roll:
    """Return the d100 roll that succeeds with a chance in percent."""
    return Roll(label, _percent_dice(chance), who.who, own=True)


class Blows(Ledger):
    """A ledger that also knows what AUDnD's blows do: wounds, holds, deaths and experience."""

    def __init__(self, attempt: Attempt, sums_up: bool = False) -> None:
        """`sums_up` is for a rule that says at its end who fell."""
        super().__init__(attempt.cast.values())
        self._clock = attempt.clock
        self._sums_up = sums_up

    def damage(self, attacker: Sheet, target: Sheet, weapon: str, awareness: str) -> Action[Number]:
        """Play a hit with a weapon, and return the damage done. An outright kill does none.

        A flak jacket lessens a gun's damage. A headshot kills. Unarmed, that takes two, and one
        only doubles the damage and costs the target an action.
        """
        amount = house_rule(attacker, f"{weapon}_damage")
        if weapon == "claws" and can(attacker, "rend_flesh"):
            amount += 1
        why = [f"{show_number(amount)} {weapon.replace('_', ' ')}"]
        if weapon in GUNS and target.value("flak_jacket"):
            amount = math.floor(amount * (100 - house_rule(attacker, "flak_percent")) / 100)
            why.append(f"less {house_rule(attacker, 'flak_percent')}% for the flak jacket")
        headshots = yield from self._headshots(attacker, weapon, awareness)
        if headshots == (2 if weapon in UNARMED else 1):
            yield from self.kill(attacker, target, headshot=True)
            return 0
        if headshots:
            amount *= 2
            why.append("doubled by a headshot")
            self.lose_actions(target, 1)
        ruled: Number = yield Ruling(f"{attacker.name}’s damage", amount)
        amount = ruled
        blow = f"{attacker.name} hits {target.name} for {show_number(amount)}"
        explained = f"{blow} ({', '.join(why)})"
        # The reasons hold the attacker's skill and the target's armour.
        both_open = attacker.who.open and target.who.open
        yield Say(lambda: explained, public_text=lambda: explained if both_open else blow)
        yield from self._use_zombie_skills(attacker, target, weapon, amount)
        yield from self.wound(attacker, target, amount)
        return amount

    def knock_back(self, attacker: Sheet, target: Sheet, awareness: str) -> Action[None]:
        """Cost the target an action. One headshot adds another and 2 damage; two kill."""
        headshots = yield from self._headshots(attacker, "punch", awareness)
        if headshots == 2:
            yield from self.kill(attacker, target, headshot=True)
            return
        yield Say(lambda: f"{attacker.name} knocks {target.name} back")
        self.lose_actions(target, 1 + headshots)
        yield from self.wound(attacker, target, 2 * headshots)

    def grapple(self, attacker: Sheet, target: Sheet, hit: bool) -> Action[None]:
        """Lock the two in a grapple. A miss gives the target an opening instead."""
        verb = "grapples" if hit else "fails to grapple"
        yield Say(lambda: f"{attacker.name} {verb} {target.name}")
        if not hit:
            self.put_on_by(attacker, "open", target)
        elif not (self.now(attacker).out or self.now(target).out):
            self.put_on_by(attacker, "grappled", target)
            self.put_on_by(target, "grappled", attacker)

    def escape(self, sheet: Sheet) -> None:
        """Free someone from every grip, and those whom they held in return. They may move off."""
        self.take_off(sheet, "grappled")
        self.release(sheet, "grappled")
        self.put_on(sheet, "disengaged", 1)

    def release(self, holder: Sheet, condition: str) -> None:
        """End one character's part in a condition of anyone here."""
        for other in list(self.sheets.values()):
            self.take_off_by(other, condition, holder)

    def inject(self, user: Sheet, target: Sheet) -> Action[None]:
        """Use up a syringe: the target drops, to stand up alive. Its user loses an action."""
        yield Say(lambda: f"{target.name} drops, and will stand up alive")
        if syringe := carried(user, "syringe"):
            yield use_one(user, syringe)
        self.lose_actions(user, 1)
        self.add(user, "xp", house_rule(user, "xp_revival"))
        self.set(target, reviving=1)
        self.put_on(target, "dead")

    def record_attack(self, attacker: Sheet, target: Sheet, hit: bool) -> None:
        """Record what any attack leaves behind, hit or miss.

        It uses up an opening, a miss loses a grasp, and a zombie with Scent Trail notes whom it
        fought and when, as "id@clock".
        """
        self.take_off_by(target, "open", attacker)
        if not hit:
            self.release(attacker, "grasped")
        for zombie, other in ((attacker, target), (target, attacker)):
            if can(zombie, "scent_trail"):
                entries = text(self.now(zombie), "fought").split()
                kept = [entry for entry in entries if entry.partition("@")[0] != str(other.who.id)]
                self.set(zombie, fought=" ".join([*kept, f"{other.who.id}@{self._clock}"]))

    def lose_actions(self, sheet: Sheet, count: int) -> None:
        """Leave someone reeling for some actions. Losses do not add up: the longest counts."""
        already = (each.rounds or 0 for each in self.now(sheet).applied if each.name == "reeling")
        self.put_on(sheet, "reeling", max(count, *already, 0))

    def wound(self, attacker: Sheet | None, target: Sheet, amount: Number) -> Action[None]:
        """Take hit points off the target. The attacker earns as many XP, and more for a kill."""
        if self.now(target).out or not amount:
            return
        is_lethal = amount >= number(self.now(target), "hp")
        xp = amount + house_rule(target, "xp_kill") if is_lethal else amount
        self._earn_xp(attacker, target, xp)
        self.add(target, "hp", -amount)
        if is_lethal and not self._sums_up:
            yield Say(lambda: f"{target.name} falls")

    def kill(self, attacker: Sheet, target: Sheet, headshot: bool) -> Action[None]:
        """Kill the target outright, whatever their hit points."""
        if not self.now(target).out:
            how = " with a headshot" if headshot else ""
            yield Say(lambda: f"{attacker.name} kills {target.name}{how}")
            self._earn_xp(attacker, target, house_rule(target, "xp_kill"))
            self.put_on(target, "dead")
            self.set(target, shot_in_head=int(headshot))

    def _headshots(self, attacker: Sheet, weapon: str, awareness: str) -> Action[int]:
        """Roll for a headshot, and unarmed for a second after a first. Return how many came."""
        chance = headshot_chance(attacker, weapon, awareness)
        first = yield chance_roll("headshot", chance, attacker)
        if not first:
            return 0
        if weapon not in UNARMED:
            return 1
        second = yield chance_roll("second headshot", chance, attacker)
        return 2 if second else 1

    def _use_zombie_skills(
        self, zombie: Sheet, victim: Sheet, weapon: str, amount: Number
    ) -> Action[None]:
        """Play what a zombie's skills add to a hit: feeding, infection, a grasp and a grip."""
        if weapon == "bite" and can(zombie, "digestion") and not self.now(zombie).out:
            self.set(zombie, hp=healed(self.now(zombie), amount))
        if weapon == "bite" and can(zombie, "infectious_bite") and not victim.value("zombie"):
            self.put_on(victim, "infected")
        if weapon == "claws" and can(zombie, "tangling_grasp"):
            self.release(zombie, "grasped")
            self.put_on_by(victim, "grasped", zombie)
        if not can(zombie, "death_grip"):
            return
        gripped = yield chance_roll("Death Grip", 40, zombie)
        if gripped:
            self.put_on_by(victim, "grappled", zombie)

    def _earn_xp(self, attacker: Sheet | None, target: Sheet, xp: Number) -> None:
        """Give the attacker XP: half of it if both are zombies or both are alive."""
        if attacker is not None:
            own_side = attacker.value("zombie") == target.value("zombie")
            self.add(attacker, "xp", xp // 2 if own_side else xp)
