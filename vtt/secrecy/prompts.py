"""The roll that the table is waiting for, as the players may read it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from rules.actions.cup import Cup
from rules.actions.log_lines import TRAY_LABEL
from rules.actions.requests import Action, Choose, Roll
from rules.actions.victims_rolls import is_called_out, rolls_alongside
from rules.actions.waiting import Waiting
from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.write import write
from rules.errors import Refusal
from rules.numbers import listed, show_number
from vtt.campaign.campaign import Campaign
from vtt.secrecy.public_names import players_wording
from vtt.secrecy.replaying import answers_since, replay_cup
from vtt.secrecy.sheets import names_secret_item

_WORDS = {"≤": "{} or under", "≥": "{} or over", "<": "under {}", ">": "over {}"}


class PublicQuestion(NamedTuple):
    """What one hero's player is asked, as it would be if there were no secrets."""

    expected: Roll | Choose  # a roll's numbers may be an enemy's: only its dice are public
    words: str
    title: str  # of the action, if it has one
    is_first: bool  # nothing has been rolled or chosen before it


class PublicWaiting(Waiting):
    """A question that the players' screen may show. It shows no other.

    `questions` are by the id of the hero who may answer. Saves against one area are several.
    """

    def __init__(self, waiting: Waiting, words: str, questions: dict[int, PublicQuestion]) -> None:
        super().__init__(waiting.key, waiting.request)
        self.words = words
        self.questions = questions


class UnforeseenWaiting(Waiting):
    """A question to a hero in a public action, which only a secret has brought about."""


@contextmanager
def public_prompts(
    campaign: Campaign,
    cup: Cup,
    apparent: Callable[[], Action[object]] | None,
    title: Callable[[], str] = str,
) -> Iterator[None]:
    """Make public those of the cup's questions that would be asked if there were no secrets.

    `apparent` starts the same action as the players believe it to be. Without one, all is secret.
    """
    start = len(cup.transcript)
    try:
        yield
    except Waiting as waiting:
        asked = waiting.request
        if apparent is None or not (asked.who and asked.who.open):
            raise
        answers = answers_since(cup, start)
        replay = replay_cup(answers, cup.thrown)
        expected = _next_question(apparent(), replay)
        if expected is None or (expected.who, expected.label) != (asked.who, asked.label):
            raise UnforeseenWaiting(waiting.key, asked) from None
        words = _in_words(asked.who.name, expected)
        if isinstance(expected, Choose):
            sheet = campaign.sheet(asked.who.id)
            options = (each for each in expected.options if not names_secret_item(sheet, each))
            expected = replace(expected, options=tuple(options))
        requests = {asked.who: expected}
        if isinstance(expected, Roll) and is_called_out(expected):
            rolls = _rolls_alongside(apparent, replay_cup(answers, cup.thrown), expected)
            requests |= {each.who: each for each in rolls if each.who and cup.asks_for(each)}
            names = [who.name for who in requests]
            words = f"{listed(names)}: {expected.label}" if len(names) > 1 else words
        reword = players_wording(campaign)
        is_first = not replay.transcript
        questions = {
            who.id: PublicQuestion(
                each, reword(_in_words(who.name, each)), reword(title()), is_first
            )
            for who, each in requests.items()
            if isinstance(each, Roll) or (each.options and each.is_players())
        }
        raise PublicWaiting(waiting, reword(words), questions) from None


def _next_question(action: Action[object], cup: Cup) -> Roll | Choose | None:
    """Play an action, and return the first question that the cup has no answer to."""
    try:
        cup.play(action)
    except Waiting as waiting:
        return waiting.request
    except Refusal:
        pass
    return None


def _rolls_alongside(apparent: Callable[[], Action[Any]], cup: Cup, roll: Roll) -> list[Roll]:
    """Return the same roll against an area, of each of the party's heroes who has it to make."""
    with suppress(Waiting):
        cup.play_restartable(apparent)
    return [each for each in rolls_alongside(cup, roll) if each.who and each.who.open]


def _in_words(name: str, expected: Roll | Choose) -> str:
    """Word the expected roll. One that an enemy's numbers go into gives its dice alone.

    Dice that a secret adds are not asked for here. The GM's prompt has them.
    """
    if isinstance(expected, Choose):
        return f"{name} chooses"
    if expected.label not in (TRAY_LABEL, *write(expected.dice).split()):
        name += f", {expected.label}"
    if not expected.own:
        return f"{name}: {listed(_dice_of(expected))}"
    test = n.bare(expected.dice)
    if isinstance(test, n.Compare) and test.op in _WORDS and not n.has_dice(test.right):
        aim = _WORDS[test.op].format(show_number(Evaluator().number(test.right)))
        return f"{name}: {write(test.left)}, {aim}"
    return f"{name}: {write(expected.dice)}"


def _dice_of(roll: Roll) -> list[str]:
    return [write(each) for each in n.walk(n.bare(roll.dice)) if isinstance(each, n.Dice)]
