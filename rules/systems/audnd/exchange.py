"""A melee: everyone rolls, then choices are made, then it all lands."""

from dataclasses import dataclass
from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Choose, Outcome, Roll, Rule, Say
from rules.dice.prepare import prepare
from rules.numbers import show_number
from rules.sheets.sheet import Sheet
from rules.systems.audnd.blows import Blows
from rules.systems.audnd.combat import blows_for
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

_LANDINGS = {"grapple": "Grapple", "syringe": "Inject"}
_ESCAPE = "Escape"
_DISENGAGE = "Disengage"
_KNOCK = "Knock back"
_DRAWN = ("knife", "syringe", "axe", "crowbar", *GUNS)


@dataclass(frozen=True)
class _Swing:
    attacker: Sheet
    target: Sheet
    weapon: str
    hit: bool = False
    unarmed_hit: bool = False


class ExchangeRule(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        sheets = {sheet.who.key: sheet for sheet in attempt.cast.values()}
        rows = attempt.params.get("rows", [])
        self._plans = [
            _Swing(sheets[str(who)], sheets[str(whom)], weapon) for who, whom, weapon in rows
        ]

    def unmet(self) -> list[str]:
        return [why for plan in self._plans for why in cannot_use(plan.attacker, plan.weapon, True)]

    def play(self) -> Action[Outcome]:
        swings = []
        for plan in self._plans:
            swings.append((yield from self._roll(plan)))
        choices = []
        for swing in swings:
            options = _options(swing, swings)
            asked = swing.attacker.who.hero and len(options) > 1
            choices.append(
                (yield Choose(f"against {swing.target.name}", options, swing.attacker.who))
                if asked
                else options[0]
            )
        blows = blows_for(self._attempt)
        for swing, choice in zip(swings, choices, strict=True):
            yield from _land(blows, swing, choice)
        for key, was in {each.who.key: each for each in self._attempt.cast.values()}.items():
            now = blows.sheets[key]
            if (lost := number(was, "hp") - number(now, "hp")) > 0 or now.out > was.out:
                fate = "falls" if now.out else f"takes {show_number(lost)}"
                yield Say(partial("{} {}".format, now.name, fate), summary=True)
        return blows.outcome(any(swing.hit for swing in swings))

    def _roll(self, plan: _Swing) -> Action[_Swing]:
        attacker = plan.attacker
        target = plan.target
        bonus = number(self._attempt.scope, "modifier") * attacker.who.hero
        chance, unarmed = (
            total(hit_parts(attacker, target, w)) + bonus
            for w in (plan.weapon, bare_hands(attacker))
        )
        held_by_another = target.value("grappled") and text(target, "grip_by") != attacker.who.key
        if plan.weapon == "syringe" and held_by_another:
            return _Swing(attacker, target, plan.weapon, True)
        parts = hit_parts(attacker, target, plan.weapon) + [(bonus, "modifier")] * bool(bonus)
        origin = as_notation(parts).replace("[", "").replace("]", "")
        die = yield Roll(
            "to hit",
            prepare(f"d100 [{plan.weapon}, needs {show_number(chance)}: {origin}]"),
            attacker.who,
            own=True,
        )
        return _Swing(attacker, target, plan.weapon, die <= chance, die <= unarmed)


def _options(swing: _Swing, swings: list[_Swing]) -> tuple[str, ...]:
    me = swing.attacker
    hitters = {each.attacker.who.key for each in swings if each.hit and each.target is me}
    options = [_LANDINGS.get(swing.weapon, "Strike") if swing.hit else "Miss"]
    grappled = me.value("grappled")
    if swing.hit and grappled and text(me, "grip_by") not in hitters:
        options.append(_ESCAPE)
    if swing.hit and not grappled and not hitters:
        options.append(_DISENGAGE)
    if swing.unarmed_hit and swing.target.who.key not in hitters:
        options.append(_KNOCK)
    if swing.unarmed_hit and not me.value("zombie"):
        drawable = (
            EASY_TO_DRAW if grappled else [name for name in _DRAWN if name not in EASY_TO_DRAW]
        )
        options += [
            f"Draw {name}" for name in drawable if carried(me, name) and text(me, "in_hand") != name
        ]
    return tuple(option.replace("_", " ") for option in options)


def _land(blows: Blows, swing: _Swing, choice: str) -> Action[None]:
    attacker = swing.attacker
    target = swing.target
    weapon = swing.weapon
    blows.tried(attacker, target, swing.hit)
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
