"""A melee: everyone rolls, then choices are made, then it all lands."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Choose, Outcome, Roll, Rule, Say
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.numbers import Number, listed, show_number
from rules.sheets.sheet import Sheet
from rules.systems.audnd.blows import Blows
from rules.systems.audnd.fighter import (
    EASY_TO_DRAW,
    GUNS,
    UNARMED,
    ZOMBIE_WEAPONS,
    as_notation,
    bare_hands,
    cannot_use,
    carried,
    hit_parts,
    is_held_by_another,
    total,
)
from rules.systems.toolkit import number, text

_HIT_OPTIONS = {"grapple": "Grapple", "syringe": "Inject"}
_MISS = "Miss"
_ESCAPE = "Escape"
_DISENGAGE = "Disengage"
_KNOCK = "Knock back"
_ALL_STRIKE = "All strike"
_ONE_BY_ONE = "Choose for each"
_HARD_TO_DRAW = ("axe", "crowbar", *GUNS)


@dataclass(frozen=True, eq=False)
class _Swing:
    """One fighter's attack in an exchange: first as planned, then with how its die fell."""

    attacker: Sheet
    target: Sheet
    weapon: str
    awareness: str  # of the target
    hit: bool = False
    unarmed_hit: bool = False  # the same die would have hit with bare hands


class ExchangeRule(Rule):
    """The rule of a melee exchange, in which all blows fall at once.

    Everyone rolls, then each chooses what to make of their roll, then it all takes effect. So one
    who is killed still strikes.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        sheets = {sheet.who.id: sheet for sheet in attempt.cast.values()}
        from_behind = attempt.params.get("off_guard", [])
        self._plans = [
            _Swing(sheets[who], sheets[whom], weapon, "unwary" if who in from_behind else "alert")
            for who, whom, weapon in attempt.params.get("rows", [])
        ]

    def unmet(self) -> list[str]:
        return [
            reason
            for plan in self._plans
            for reason in cannot_use(plan.attacker, plan.weapon, engaged=True)
        ]

    def play(self) -> Action[Outcome]:
        """Roll every swing, settle every choice, and only then play what they do."""
        swings = []
        for plan in self._plans:
            swing = yield from self._roll(plan)
            swings.append(swing)
        choices = yield from _choose(swings)
        blows = Blows(self._attempt, sums_up=True)
        # All the old openings and grasps are used up before any new one is made.
        for swing in swings:
            blows.record_attack(swing.attacker, swing.target, swing.hit)
        for swing in sorted(swings, key=lambda each: choices[each] == _ESCAPE, reverse=True):
            yield from _play_choice(blows, swing, choices[swing])
        if missing := [swing.attacker.name for swing in swings if _is_plain_miss(swing, choices)]:
            yield Say(lambda: f"{listed(missing)} {'miss' if missing[1:] else 'misses'}")
        yield from self._sum_up(blows)
        return blows.outcome(any(swing.hit for swing in swings))

    def _sum_up(self, blows: Blows) -> Action[None]:
        """Say who fell, and how much each of the others lost."""
        fighters = {sheet.who.id: sheet for sheet in self._attempt.cast.values()}
        for before in fighters.values():
            now = blows.now(before)
            lost = number(before, "hp") - number(now, "hp")
            if lost > 0 or (now.out and not before.out):
                fate = "falls" if now.out else f"takes {show_number(lost)}"
                yield Say(partial("{} {}".format, now.name, fate), summary=True)

    def _roll(self, plan: _Swing) -> Action[_Swing]:
        """Roll one planned swing. The modifier is for heroes only.

        A syringe needs no roll against the unwary, or a target whom someone else holds.
        """
        attacker = plan.attacker
        target = plan.target
        is_open_to_needle = plan.awareness != "alert" or is_held_by_another(target, attacker)
        if plan.weapon == "syringe" and is_open_to_needle:
            return replace(plan, hit=True)
        bonus = number(self._attempt.scope, "modifier") if attacker.who.hero else 0
        parts = hit_parts(attacker, target, plan.weapon, plan.awareness)
        if bonus:
            parts.append((bonus, "modifier"))
        chance = total(parts)
        unarmed = hit_parts(attacker, target, bare_hands(attacker), plan.awareness)
        unarmed_chance = total(unarmed) + bonus
        dice = _die_to_hit(plan.weapon, tuple(parts))
        die = yield Roll("to hit", dice, attacker.who, own=True)
        return replace(plan, hit=die <= chance, unarmed_hit=die <= unarmed_chance)


@lru_cache(maxsize=256)
def _die_to_hit(weapon: str, parts: tuple[tuple[Number, str], ...]) -> Node:
    """Return the d100, labelled with what it needs and why."""
    origin = as_notation(list(parts)).replace("[", "").replace("]", "")
    return prepare(f"d100 [{weapon}, needs {show_number(total(list(parts)))}: {origin}]")


def _choose(swings: list[_Swing]) -> Action[dict[_Swing, str]]:
    """Ask what each makes of their roll, where there is a choice: the heroes, then the monsters.

    For several monsters the GM is first asked just once, since most often they all simply strike.
    """
    options = {swing: _options(swing, swings) for swing in swings}
    choices = {swing: options[swing][0] for swing in swings}
    undecided = [swing for swing in swings if len(options[swing]) > 1]
    heroes = [swing for swing in undecided if swing.attacker.who.hero]
    monsters = [swing for swing in undecided if swing not in heroes]
    for group in (heroes, monsters):
        if group is monsters and len(monsters) > 1:
            question = f"and {len(monsters) - 1} more"
            how = yield Choose(question, (_ALL_STRIKE, _ONE_BY_ONE), monsters[0].attacker.who)
            if how == _ALL_STRIKE:
                break
        for swing in group:
            question = f"against {swing.target.name}"
            choices[swing] = yield Choose(question, options[swing], swing.attacker.who)
    return choices


def _is_plain_miss(swing: _Swing, choices: dict[_Swing, str]) -> bool:
    return choices[swing] == _MISS and swing.weapon != "grapple"


def _options(swing: _Swing, swings: list[_Swing]) -> tuple[str, ...]:
    """Return what an attacker may make of a rolled swing. The first is the plain hit or miss."""
    attacker = swing.attacker
    hitters = {each.attacker.who.id for each in swings if each.hit and each.target is attacker}
    options = [_HIT_OPTIONS.get(swing.weapon, "Strike") if swing.hit else _MISS]
    grappled = attacker.value("grappled")
    holders = attacker.causes("grappled") or (swing.target.who.id,)
    if swing.hit and grappled and hitters.isdisjoint(holders):
        options.append(_ESCAPE)
    if swing.hit and not grappled and not hitters:
        options.append(_DISENGAGE)
    if swing.unarmed_hit and swing.target.who.id not in hitters:
        options.append(_KNOCK)
    if swing.unarmed_hit:
        drawable: tuple[str, ...] = EASY_TO_DRAW if grappled else _HARD_TO_DRAW
        if attacker.value("zombie"):
            drawable = tuple(name for name in drawable if name in ZOMBIE_WEAPONS)
        options += [
            f"Draw {name}"
            for name in drawable
            if carried(attacker, name) and text(attacker, "in_hand") != name
        ]
    return tuple(option.replace("_", " ") for option in options)


def _play_choice(blows: Blows, swing: _Swing, choice: str) -> Action[None]:
    """Play the option that was chosen for a swing."""
    attacker = swing.attacker
    target = swing.target
    weapon = swing.weapon
    if weapon not in (*UNARMED, "grapple"):
        blows.set(attacker, in_hand=weapon)
    if choice == _KNOCK:
        yield from blows.knock_back(attacker, target, swing.awareness)
    elif choice == _ESCAPE:
        blows.escape(attacker)
    elif choice == _DISENGAGE:
        blows.put_on(attacker, "disengaged", 1)
    elif choice.startswith("Draw "):
        blows.set(attacker, in_hand=choice.removeprefix("Draw ").replace(" ", "_"))
        yield Say(partial("{}: {}".format, attacker.name, choice))
    elif weapon == "grapple":
        yield from blows.grapple(attacker, target, swing.hit)
    elif swing.hit and weapon == "syringe":
        yield from blows.inject(attacker, target)
    elif swing.hit:
        yield from blows.damage(attacker, target, weapon, swing.awareness)
