"""The parser takes the same texts as the formal grammar does, and stops at the same place."""

import gc
import pickle
import weakref
from pathlib import Path
from random import Random

from lark import Lark, UnexpectedInput, UnexpectedToken

from rules.dice.frozen import replace
from rules.dice.meanings import compiled
from rules.dice.nodes import DiceError, Literal, by_identity
from rules.dice.parse import _Parser
from rules.dice.scanner import Unexpected

PIECES = [
    *("d", "d6", "2d8", "D20", "d%", "dF", "3", "1.5", "@a", "@a.b", "'x'", "[y]", " ", "\u200b"),
    *("+", "-", "−", "*", "/", "<", ">=", "=", "≠", "(", ")", "(2)", "{d4, d6}", "{", "}", ","),
    *(" or ", " and ", "not ", "k", "kh", "d l", "r", "ro", "!", "!!", "!o", "cs", "cs>", "min"),
    *("max(1, 2)", "floor(", "double(d6)", "x", "@"),
]


def test_the_parser_agrees_with_the_grammar():
    grammar = Lark(Path(__file__).with_name("grammar.lark").read_text("utf-8"), parser="lalr")
    rng = Random(1)
    accepted = 0
    for _ in range(4000):
        text = rng.choice(("", "d6", "2d6")) + "".join(rng.choices(PIECES, k=rng.randint(1, 5)))
        try:
            _Parser(text, digit_dice=False).whole()
            stop = None
        except Unexpected as mistake:
            stop = mistake.at
        except DiceError:  # notation that means nothing, which no grammar can tell
            continue
        try:
            grammar.parse(text)
            expected = None
        except UnexpectedInput as mistake:
            has_ended = isinstance(mistake, UnexpectedToken) and mistake.token.type == "$END"
            expected = len(text) if has_ended else mistake.pos_in_stream
        assert stop == expected, text
        accepted += stop is None
    assert accepted > 400


def test_what_is_remembered_of_a_tree_goes_with_that_tree_alone():
    sides_of = by_identity(lambda dice: dice.sides.value)
    d6 = _Parser("d6", digit_dice=False).whole()
    assert sides_of(d6) == 6
    assert sides_of(replace(d6, sides=Literal(8))) == 8
    by_identity(compiled)(d6)  # a closure, which cannot be pickled
    assert pickle.loads(pickle.dumps(d6)) == d6
    gone = weakref.ref(d6)
    del d6
    gc.collect()
    assert gone() is None
