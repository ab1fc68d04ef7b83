"""Standing up again, and how much of oneself comes back."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Outcome, Roll, Say, SetSide
from rules.dice.prepare import prepare
from rules.numbers import Number, plural
from rules.sheets.sheet import Sheet
from rules.systems.audnd.blows import DAY, Blows, chance_roll
from rules.systems.audnd.combat import blows_for
from rules.systems.audnd.fighter import skill
from rules.systems.toolkit import number, text

_MINDS = ("feral", "fading", "retrying", "in_control")


def rise(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    blows = blows_for(attempt)
    clock = attempt.clock
    blows.take_off(actor, "dead", "reeling", "infected", *_MINDS)
    blows.escape(actor)  # a death that the GM typed in has not let go yet
    blows.set(actor, hp=number(actor, "max_hp"), in_hand="punch")
    if actor.value("reviving"):
        spell = clock - number(actor, "zombie_since")
        if (
            spell >= 2 * DAY or number(actor, "human_since") < 0
        ):  # shorter ones count as staying human
            blows.set(actor, served=number(actor, "served") + spell, human_since=clock)
        blows.set(actor, zombie=0, reviving=0)
        yield Emit(SetSide(actor.who.key, "party" if actor.who.hero else "neutral"))
        yield Say(lambda: f"{actor.name} stands up alive")
        return blows.outcome()
    if not actor.value("zombie"):
        since = number(actor, "human_since")
        if since >= 0 and 2 * (clock - since) >= number(actor, "served"):
            blows.set(actor, established=0, served=0, human_since=-1)
        blows.set(actor, zombie=1, zombie_since=clock)
    yield Say(lambda: f"{actor.name} stands up as a zombie")
    if text(actor, "group") == "zombies":
        blows.set(actor, established=0)
        return blows.outcome()
    memory = yield from _remember(attempt, blows)
    blows.set(
        actor, second_chance=int(memory >= 10 and skill(actor, "memories_of_life") is not None)
    )
    return blows.outcome(memory >= 10)


def lose_control(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    blows = blows_for(attempt)
    if not actor.value("second_chance"):
        yield from _go_feral(blows, actor)
        return blows.outcome(False)
    blows.set(actor, second_chance=0)
    return blows.outcome((yield from _remember(attempt, blows)) >= 10)


def regain_control(attempt: Attempt) -> Action[Outcome]:
    blows = blows_for(attempt)
    return blows.outcome((yield from _remember(attempt, blows, least=16)) >= 16)


def _established(sheet: Sheet) -> bool:
    return bool(sheet.value("established")) and text(sheet, "group") == "humans"


def _remember(attempt: Attempt, blows: Blows, least: int = 10) -> Action[Number]:
    actor = blows.now(attempt.actor)
    remembers = 2 * (skill(actor, "memories_of_life") is not None)
    settled = 2 * _established(actor)
    dice = prepare(
        f"d20 + {remembers} [Memories of Life] + {settled} [established] + @modifier", attempt.scope
    )
    memory: Number = yield Roll("memory", dice, actor.who, own=True)
    if memory < least:
        yield from _go_feral(blows, actor)
        return memory
    blows.take_off(actor, *_MINDS)
    if actor.who.hero:
        yield Emit(SetSide(actor.who.key, "party"))
    if memory >= 19:
        yield Say(lambda: "Memory and control, for good")
        blows.put_on(actor, "in_control")
        return memory
    for person in attempt.others if memory < 16 else ():
        known = yield chance_roll(f"remember {person.name}", 50, actor)
        yield Say(partial("{} {}".format, "Remembers" if known else "Forgets", person.name))
    unit, size, text_of_dice = (
        ("hour", 3600, "d20 + 4") if memory >= 16 else ("minute", 60, "d20 * 15")
    )
    span = yield Roll(f"{unit}s of control", prepare(text_of_dice), actor.who, own=True)
    recall = "Full" if memory >= 16 else "Patchy"
    yield Say(lambda: f"{recall} memory, and control for {plural(int(span), unit)}")
    blows.set(actor, control_for=span * size)
    blows.put_on(actor, "fading")
    return memory


def _go_feral(blows: Blows, actor: Sheet) -> Action[None]:
    yield Say(lambda: f"{actor.name} loses control")
    yield Emit(SetSide(actor.who.key, "enemy"))
    blows.take_off(actor, *_MINDS)
    blows.put_on(actor, "feral")
    if _established(actor):
        blows.put_on(actor, "retrying")
