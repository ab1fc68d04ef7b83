"""Meals and hunger. In a fight a meal takes an action; outside one, people eat by themselves."""

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Outcome, Say, SetValue
from rules.numbers import plural
from rules.sheets.sheet import Sheet
from rules.systems.toolkit import number, picked, say_numbers, set_items, use_one

_MEAL_LASTS = 8  # turns
_LOSS_PER_TURN = 10  # from each stat
_STATS = ("strength", "perception", "empathy", "willpower")


def eat(attempt: Attempt) -> Action[Outcome]:
    """Eat a ration, which ends hunger and starts the count of turns again."""
    who = attempt.actor.who.id
    yield use_one(attempt.actor, picked(attempt, "ration"))
    return Outcome(effects=(SetValue(who, "since_meal", 0), SetValue(who, "has_played", 1)))


def mealtime(attempt: Attempt) -> Action[Outcome]:
    """Have someone hungry eat. In a fight that is left to the player, and the meal stays due."""
    if attempt.fighting:
        yield Say(lambda: "In a fight that takes an action: Eat, on the sheet", secret=True)
        return Outcome(False)
    yield from eat_if_hungry(attempt.actor)
    return Outcome()


def eat_if_hungry(eater: Sheet) -> Action[None]:
    """Have someone eat a ration, if a meal is due and they have one."""
    if eater.value("hungry"):
        yield from _eat_rations(eater, 1)
        yield Emit(SetValue(eater.who.id, "since_meal", 0))
        yield Emit(SetValue(eater.who.id, "has_played", 1))


def pass_turns(person: Sheet, turns: int, fighting: bool) -> Action[int]:
    """Let turns pass, and return the turns since a meal then.

    Outside a fight, each meal is eaten as it falls due.
    """
    before = int(number(person, "since_meal"))
    since_meal = before + turns
    first_meal = max(1, _MEAL_LASTS - before)  # in which of the turns
    meals_due = len(range(first_meal, turns + 1, _MEAL_LASTS))
    meals = 0 if fighting or not meals_due else min(meals_due, int(number(person, "rations")))
    if meals:
        yield from _eat_rations(person, meals)
        last_meal = first_meal + (meals - 1) * _MEAL_LASTS
        before = 0
        since_meal = turns - last_meal
    if since_meal > _MEAL_LASTS:
        yield from _tell_of_starving(person, before, since_meal)
    return since_meal


def _eat_rations(eater: Sheet, meals: int) -> Action[None]:
    """Use up that many of someone's rations, from the top of the inventory down."""
    yield Say(lambda: f"{eater.name} eats {plural(meals, 'ration')}")
    kept = []
    wanted = meals
    for item in eater.items("items"):
        held = int(number(item, "meals"))
        eaten = min(wanted, held)
        wanted -= eaten
        if not eaten:
            kept.append(dict(item.stored))
        elif eaten < held:
            kept.append({**item.stored, "quantity": held - eaten})
    yield set_items(eater, "items", kept)


def _tell_of_starving(person: Sheet, before: int, since_meal: int) -> Action[None]:
    """Say what hunger has taken from the stats, unless there was nothing left to take."""
    highest = max(number(person.as_written, stat) for stat in _STATS)
    if _loss(before) >= highest:
        return
    loss = _loss(since_meal)
    result = "at 0" if loss >= highest else f"down by {loss}"
    yield say_numbers(person, lambda: f"{since_meal} turns unfed: every stat is {result}")


def _loss(since_meal: int) -> int:
    return _LOSS_PER_TURN * max(0, since_meal - _MEAL_LASTS)
