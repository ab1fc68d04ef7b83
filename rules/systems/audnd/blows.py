"""What follows a hit. A lone attack and an exchange both end here."""

import math
from functools import lru_cache

from rules.actions.requests import Action, Roll, Ruling, Say
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.systems.audnd.fighter import GUNS, UNARMED, can, carried, headshot_chance, rule
from rules.systems.ledger import Ledger
from rules.systems.toolkit import healed, number, text, use_one

DAY = 86_400


@lru_cache(maxsize=256)
def _under(chance: Number) -> Node:
    return prepare(f"d100 <= {show_number(chance)}")


def chance_roll(label: str, chance: Number, who: Sheet) -> Roll:
    return Roll(label, _under(chance), who.who, own=True)


class Blows(Ledger):
    clock = 0

    def damage(self, attacker: Sheet, target: Sheet, weapon: str, awareness: str) -> Action[Number]:
        """Gives the damage done; an outright kill does none."""
        amount: Number = rule(attacker, f"{weapon}_damage") + (
            weapon == "claws" and can(attacker, "rend_flesh")
        )
        why = [f"{show_number(amount)} {weapon.replace('_', ' ')}"]
        if weapon in GUNS and target.value("flak_jacket"):
            amount = math.floor(amount * (100 - rule(attacker, "flak_percent")) / 100)
            why.append(f"less {rule(attacker, 'flak_percent')}% for the flak jacket")
        heads = yield from self._headshots(attacker, weapon, awareness)
        if heads == (2 if weapon in UNARMED else 1):
            yield from self.kill(attacker, target, headshot=True)
            return 0
        if heads:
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
        yield from self._maul(attacker, target, weapon, amount)
        yield from self.wound(attacker, target, amount)
        return amount

    def knock_back(self, attacker: Sheet, target: Sheet) -> Action[None]:
        heads = yield from self._headshots(attacker, "punch", "alert")
        if heads == 2:
            yield from self.kill(attacker, target, headshot=True)
            return
        yield Say(lambda: f"{attacker.name} knocks {target.name} back")
        self.lose_actions(target, 1 + heads)
        yield from self.wound(attacker, target, 2 * heads)

    def grapple(self, attacker: Sheet, target: Sheet, hit: bool) -> Action[None]:
        yield Say(
            lambda: f"{attacker.name} {'grapples' if hit else 'fails to grapple'} {target.name}"
        )
        if not hit:
            self.set(attacker, open_to=target.who.key)
        for one, other in ((attacker, target), (target, attacker)) if hit else ():
            self.set(one, grip_by=other.who.key)
            self.put_on(one, "grappled")

    def escape(self, sheet: Sheet) -> None:
        holder = self.sheets.get(text(self.now(sheet), "grip_by"))
        mutual = holder is not None and text(holder, "grip_by") == sheet.who.key
        for each in (sheet, holder) if holder and mutual else (sheet,):
            self.set(each, grip_by="")
            self.take_off(each, "grappled")

    def inject(self, user: Sheet, target: Sheet) -> Action[None]:
        yield Say(lambda: f"{target.name} drops, and will stand up alive")
        if syringe := carried(user, "syringe"):
            yield use_one(user, syringe)
        self.lose_actions(user, 1)
        self.add(user, "xp", rule(user, "xp_revival"))
        self._let_go(target)
        self.set(target, reviving=1, shot_in_head=0, died_twice=0)
        self.put_on(target, "dead")

    def tried(self, attacker: Sheet, target: Sheet, hit: bool) -> None:
        """What any attack leaves behind, hit or miss."""
        if text(target, "open_to") == attacker.who.key:
            self.set(target, open_to="")
        if not hit:
            self.set(attacker, grasp_on="")
        for zombie, other in ((attacker, target), (target, attacker)):
            if can(zombie, "scent_trail"):
                kept = [
                    e
                    for e in text(self.now(zombie), "fought").split()
                    if e.partition("@")[0] != other.who.key
                ]
                self.set(zombie, fought=" ".join([*kept, f"{other.who.key}@{self.clock}"]))

    def lose_actions(self, sheet: Sheet, count: int) -> None:
        already = (each.rounds or 0 for each in self.now(sheet).applied if each.name == "reeling")
        self.put_on(sheet, "reeling", max(count, *already, 0))

    def wound(self, attacker: Sheet | None, target: Sheet, amount: Number) -> Action[None]:
        if self.now(target).out or not amount:
            return
        lethal = amount >= number(self.now(target), "hp")
        self._earn(attacker, target, amount + lethal * rule(target, "xp_kill"))
        self.add(target, "hp", -amount)
        if lethal:
            self._die(target, headshot=False)
            yield Say(lambda: f"{target.name} falls")

    def kill(self, attacker: Sheet, target: Sheet, headshot: bool) -> Action[None]:
        if not self.now(target).out:
            yield Say(lambda: f"{attacker.name} kills {target.name}{' with a headshot' * headshot}")
            self._earn(attacker, target, rule(target, "xp_kill"))
            self.put_on(target, "dead")
            self._die(target, headshot)

    def _headshots(self, attacker: Sheet, weapon: str, awareness: str) -> Action[int]:
        chance = headshot_chance(attacker, weapon, awareness)
        if not (yield chance_roll("headshot", chance, attacker)):
            return 0
        return (
            2
            if weapon in UNARMED and (yield chance_roll("second headshot", chance, attacker))
            else 1
        )

    def _maul(self, zombie: Sheet, victim: Sheet, weapon: str, amount: Number) -> Action[None]:
        if weapon == "bite" and can(zombie, "digestion") and not self.now(zombie).out:
            self.set(zombie, hp=healed(self.now(zombie), amount))
        if weapon == "bite" and can(zombie, "infectious_bite") and not victim.value("zombie"):
            self.put_on(victim, "infected")
        if weapon == "claws" and can(zombie, "tangling_grasp"):
            self.set(zombie, grasp_on=victim.who.key)
            self.set(victim, grasp_by=zombie.who.key)
        if can(zombie, "death_grip") and (yield chance_roll("Death Grip", 40, zombie)):
            self.set(zombie, grip_on=victim.who.key)
            self.set(victim, grip_by=zombie.who.key)
            self.put_on(victim, "grappled")

    def _earn(self, attacker: Sheet | None, target: Sheet, xp: Number) -> None:
        if attacker is not None:
            own_side = attacker.value("zombie") == target.value("zombie")
            self.add(attacker, "xp", xp // 2 if own_side else xp)

    def _let_go(self, fallen: Sheet) -> None:
        for other in list(self.sheets.values()):
            if text(other, "grip_by") == fallen.who.key:
                self.escape(other)
        self.escape(fallen)

    def _die(self, target: Sheet, headshot: bool) -> None:
        last = number(target, "died_at")
        twice = last >= 0 and self.clock - last < DAY
        self.set(
            target,
            shot_in_head=int(headshot),
            died_twice=int(twice),
            died_at=self.clock,
            reviving=0,
        )
        self._let_go(target)
        self.take_off(target, "infected", "reeling", "fading", "retrying")
