"""Words that a player has typed, marked so that they are never taken for a character's name.

True names are replaced in all that the players read. If that were done to their own words too,
typing a guess at the name behind an alias would tell whether it was right. The mark stands in the
text itself, since an item's name goes wherever a game's rules put it.
"""

import re

from vtt.text.note_markup import without_secrets

TYPED_MARK = "\u2060"  # a word joiner, which has no shape and no width

_START_OF_WORD = re.compile(r"(?<![^\W_])(?=[^\W_])")
_WORDS_AMONG_DICE = re.compile(r""" \[[^\[\]]*\] | '[^']*' | "[^"]*" """, re.VERBOSE)


def as_typed(text: str) -> str:
    """Return a player's text with each word marked.

    It loses any %%, which would pair with that of a secret further on, and turn it inside out.
    """
    return _START_OF_WORD.sub(TYPED_MARK, without_secrets(text.replace(TYPED_MARK, "")))


def dice_as_typed(notation: str) -> str:
    """Return a player's dice with the words in brackets and quotes marked."""

    def mark(found: re.Match[str]) -> str:
        return found[0][0] + as_typed(found[0][1:-1]) + found[0][-1]

    return _WORDS_AMONG_DICE.sub(mark, notation)
