"""A melee: everyone rolls, then choices are made, then it all lands."""

from dataclasses import dataclass, replace
from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Choose, Outcome, Roll, Rule, Say
from rules.dice.prepare import prepare
from rules.numbers import show_number
from rules.sheets.sheet import Sheet
from rules.systems.audnd.blows import Blows
from rules.systems.audnd.fighter import (
    EASY_TO_DRAW,
    GUNS,
    UNARMED,
    as_notation,
    bare_hands,
    cannot_use,
    carried,
    hit_parts,
    total,
)
from rules.systems.toolkit import number, text

_HIT_OPTIONS = {"grapple": "Grapple", "syringe": "Inject"}
_ESCAPE = "Escape"
_DISENGAGE = "Disengage"
_KNOCK = "Knock back"
_HARD_TO_DRAW = ("axe", "crowbar", *GUNS)


@dataclass(frozen=True)
class _Swing:
    """One fighter's attack in an exchange: first as planned, then with how its die fell."""

    attacker: Sheet
    target: Sheet
    weapon: str
    hit: bool = False
    unarmed_hit: bool = False  # the same die would have hit with bare hands


class ExchangeRule(Rule):
    """The rule of a melee exchange, in which all blows fall at once.

    Everyone rolls, then heroes choose what to make of their rolls, then it all takes effect. So one
    who is killed still strikes.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        sheets = {sheet.who.id: sheet for sheet in attempt.cast.values()}
        rows = attempt.params.get("rows", [])
        self._plans = [_Swing(sheets[who], sheets[whom], weapon) for who, whom, weapon in rows]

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
        choices = []
        for swing in swings:
            options = _options(swing, swings)
            choice = options[0]
            if swing.attacker.who.hero and len(options) > 1:
                choice = yield Choose(f"against {swing.target.name}", options, swing.attacker.who)
            choices.append(choice)
        blows = Blows(self._attempt)
        for swing, choice in zip(swings, choices, strict=True):
            yield from _play_choice(blows, swing, choice)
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

        A syringe needs no roll against a target whom someone else holds.
        """
        attacker = plan.attacker
        target = plan.target
        held_by_another = target.value("grappled") and text(target, "grip_by") != str(
            attacker.who.id
        )
        if plan.weapon == "syringe" and held_by_another:
            return replace(plan, hit=True)
        bonus = number(self._attempt.scope, "modifier") if attacker.who.hero else 0
        parts = hit_parts(attacker, target, plan.weapon)
        if bonus:
            parts.append((bonus, "modifier"))
        chance = total(parts)
        unarmed_chance = total(hit_parts(attacker, target, bare_hands(attacker))) + bonus
        origin = as_notation(parts).replace("[", "").replace("]", "")
        dice = prepare(f"d100 [{plan.weapon}, needs {show_number(chance)}: {origin}]")
        die = yield Roll("to hit", dice, attacker.who, own=True)
        return replace(plan, hit=die <= chance, unarmed_hit=die <= unarmed_chance)


def _options(swing: _Swing, swings: list[_Swing]) -> tuple[str, ...]:
    """Return what an attacker may make of a rolled swing. The first is the plain hit or miss."""
    attacker = swing.attacker
    hitters = {each.attacker.who.id for each in swings if each.hit and each.target is attacker}
    options = [_HIT_OPTIONS.get(swing.weapon, "Strike") if swing.hit else "Miss"]
    grappled = attacker.value("grappled")
    if swing.hit and grappled and int(text(attacker, "grip_by") or 0) not in hitters:
        options.append(_ESCAPE)
    if swing.hit and not grappled and not hitters:
        options.append(_DISENGAGE)
    if swing.unarmed_hit and swing.target.who.id not in hitters:
        options.append(_KNOCK)
    if swing.unarmed_hit and not attacker.value("zombie"):
        drawable = EASY_TO_DRAW if grappled else _HARD_TO_DRAW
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
    blows.record_attack(attacker, target, swing.hit)
    if weapon not in (*UNARMED, "grapple"):
        blows.set(attacker, in_hand=weapon)
    if choice == _KNOCK:
        yield from blows.knock_back(attacker, target)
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
        yield from blows.damage(attacker, target, weapon, "alert")
    else:
        yield Say(partial("{} misses {}".format, attacker.name, target.name))
