"""Playing an action a second time with the dice of the first, and with no new ones."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.answers import Answer
from rules.actions.cup import Cup


def answers_since(cup: Cup, start: int) -> tuple[Answer, ...]:
    """Return the cup's answers from that place on, keyed as if they were its first.

    One cup serves a whole step, which may be several actions, and each is replayed alone.
    """
    times = Counter[str]()
    answers = []
    for answer in cup.transcript[start:]:
        question = answer.key.rpartition("/")[0]
        times[question] += 1
        answers.append(replace(answer, key=f"{question}/{times[question]}"))
    return tuple(answers)


def replay_cup(answers: Iterable[Answer]) -> Cup:
    """Return a cup that gives these answers, and raises `Waiting` for any other."""
    return Cup(real=lambda who: True, known=answers, asks_choices=True)
