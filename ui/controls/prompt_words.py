"""The words with which the dice prompt asks for a roll or a choice."""

from rules.actions.requests import Choose, Roll
from rules.dice.nodes import Dice, Literal, walk
from rules.dice.real_dice import is_test
from rules.dice.write import write
from vtt.text.key_names import native_keys


def question_for(request: Roll | Choose) -> str:
    """Return who is asked, and for what."""
    whose = f"{request.who.name}, {request.label}" if request.who else request.label.capitalize()
    if isinstance(request, Choose):
        return whose
    if request.called:
        return f"{whose}: the total"
    dice = write(request.later_bonus().added_to(request.dice))
    if request.who and request.label in dice:
        whose = request.who.name
    return f"{whose}: {dice}"


def placeholder_for(request: Roll) -> str:
    if request.called:
        return "As it is called"
    return "The die" if _is_one_die(request) else "As in 6 1 3"


def _is_one_die(request: Roll) -> bool:
    terms = [node for node in walk(request.dice) if isinstance(node, Dice)]
    return len(terms) == 1 and terms[0].count == Literal(1)


def other_answers(request: Roll) -> str:
    """Say what can be typed instead of the dice."""
    if request.called:
        dice = next(node for node in walk(request.dice) if isinstance(node, Dice))
        is_tested = is_test(request.dice) or not request.aside
        natural = (
            f"n{write(dice.sides)} or n1 is a natural roll. " if dice.sides and is_tested else ""
        )
        return f"{natural}{native_keys('Enter')} alone rolls it here."
    if not request.later_bonus().known:
        return native_keys("The dice alone, with nothing added. Enter alone rolls it.")
    if is_test(request.dice):
        return native_keys("Or = and the total, or hit or miss. Enter alone rolls it.")
    return native_keys("Or = and the total. Enter alone rolls it.")
