"""Standing up again, and how much of oneself comes back."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.happenings import SetSide
from rules.actions.requests import Action, Emit, Outcome, Roll, Say
from rules.dice.prepare import prepare
from rules.numbers import Number, plural
from rules.sheets.sheet import Sheet
from rules.systems.audnd.blows import Blows, chance_roll
from rules.systems.audnd.fighter import DAY, skill
from rules.systems.toolkit import number, text

_MINDS = ("feral", "fading", "retrying", "in_control")  # the conditions of a risen mind
# The least memory roll for each result. Below the first, the zombie is feral.
_PATCHY_MEMORY = 10
_FULL_MEMORY = 16
_LASTING_MEMORY = 19


def rise(attempt: Attempt) -> Action[Outcome]:
    """Stand someone dead up at full hit points: alive after a syringe, or else as a zombie.

    A zombie rolls for its memory, unless it belongs with the zombies anyway.
    """
    actor = attempt.actor
    blows = Blows(attempt)
    clock = attempt.clock
    blows.take_off(actor, "dead", "reeling", "infected", "grappled", *_MINDS)
    blows.set(actor, hp=number(actor, "max_hp"), in_hand="punch")
    if actor.value("reviving"):
        yield from _revive(blows, actor, clock)
        return blows.outcome()
    if not actor.value("zombie"):
        human_since = number(actor, "human_since")
        # Living for half as long as one was a zombie wipes that time out.
        if human_since >= 0 and 2 * (clock - human_since) >= number(actor, "served"):
            blows.set(actor, established=0, served=0, human_since=-1)
        blows.set(actor, zombie=1, zombie_since=clock)
    yield Say(lambda: f"{actor.name} stands up as a zombie")
    if text(actor, "group") == "zombies":
        blows.set(actor, established=0)
        return blows.outcome()
    in_control = yield from _roll_memory(attempt, blows)
    second_chance = in_control and skill(actor, "memories_of_life") is not None
    blows.set(actor, second_chance=int(second_chance))
    return blows.outcome(in_control)


def _revive(blows: Blows, actor: Sheet, clock: int) -> Action[None]:
    """Bring a zombie back to life, and add up the time that they were one."""
    time_undead = clock - number(actor, "zombie_since")
    # Under two days as a zombie counts as staying human.
    if time_undead >= 2 * DAY or number(actor, "human_since") < 0:
        blows.set(actor, served=number(actor, "served") + time_undead, human_since=clock)
    blows.set(actor, zombie=0, reviving=0)
    yield Emit(SetSide(actor.who.id, "party" if actor.who.hero else "neutral"))
    yield Say(lambda: f"{actor.name} stands up alive")


def lose_control(attempt: Attempt) -> Action[Outcome]:
    """End a zombie's time in control. Memories of Life allows one more memory roll."""
    actor = attempt.actor
    blows = Blows(attempt)
    if not actor.value("second_chance"):
        yield from _go_feral(blows, actor)
        return blows.outcome(False)
    blows.set(actor, second_chance=0)
    in_control = yield from _roll_memory(attempt, blows)
    return blows.outcome(in_control)


def regain_control(attempt: Attempt) -> Action[Outcome]:
    """Let a feral zombie roll for its memory again. Only a full memory counts."""
    blows = Blows(attempt)
    in_control = yield from _roll_memory(attempt, blows, least=_FULL_MEMORY)
    return blows.outcome(in_control)


def _established(sheet: Sheet) -> bool:
    """Return whether someone has long worked with the humans as a zombie, and still does."""
    return bool(sheet.value("established")) and text(sheet, "group") == "humans"


def _roll_memory(attempt: Attempt, blows: Blows, least: int = _PATCHY_MEMORY) -> Action[bool]:
    """Roll a zombie's memory on a d20, and return whether it is in control of itself.

    The higher the roll, the more it remembers and the longer its control lasts.
    """
    actor = blows.now(attempt.actor)
    for_skill = 0 if skill(actor, "memories_of_life") is None else 2
    for_habit = 2 if _established(actor) else 0
    notation = f"d20 + {for_skill} [Memories of Life] + {for_habit} [established] + @modifier"
    memory: Number = yield Roll("memory", prepare(notation, attempt.scope), actor.who, own=True)
    if memory < least:
        yield from _go_feral(blows, actor)
        return False
    blows.take_off(actor, *_MINDS)
    if actor.who.hero:
        yield Emit(SetSide(actor.who.id, "party"))
    if memory >= _LASTING_MEMORY:
        yield Say(lambda: "Memory and control, for good")
        blows.put_on(actor, "in_control")
        return True
    if memory >= _FULL_MEMORY:
        hours = yield Roll("hours of control", prepare("d20 + 4"), actor.who, own=True)
        yield Say(lambda: f"Full memory, and control for {plural(int(hours), 'hour')}")
        blows.set(actor, control_for=hours * 3600)
    else:
        for person in attempt.others:
            known = yield chance_roll(f"remember {person.name}", 50, actor)
            yield Say(partial("{} {}".format, "Remembers" if known else "Forgets", person.name))
        minutes = yield Roll("minutes of control", prepare("d20 * 15"), actor.who, own=True)
        yield Say(lambda: f"Patchy memory, and control for {plural(int(minutes), 'minute')}")
        blows.set(actor, control_for=minutes * 60)
    blows.put_on(actor, "fading")
    return True


def _go_feral(blows: Blows, actor: Sheet) -> Action[None]:
    """Hand a zombie to the enemy. An established one may try for control again later."""
    yield Say(lambda: f"{actor.name} loses control")
    yield Emit(SetSide(actor.who.id, "enemy"))
    blows.take_off(actor, *_MINDS)
    blows.put_on(actor, "feral")
    if _established(actor):
        blows.put_on(actor, "retrying")
