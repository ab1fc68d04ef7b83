"""The words in a file's name, as they are searched and matched."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f'’]")
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_WORD = re.compile(r"\d+x\d+|\d+|[^\W\d_]+")


def words_of(text: str) -> list[str]:
    """Return a text's words in lower case and without accents.

    "OakTable_2x1-b03" has oak, table, 2x1, b and 03.
    """
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(_HUMPS.sub(" ", plain).casefold().replace("×", "x"))
