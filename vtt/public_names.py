"""What the players call a character, and any text as they may read it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from vtt.names import group_name, unnumbered
from vtt.note_marks import without_secrets
from vtt.records import Character
from vtt.secrecy.numbering import copy_number

if TYPE_CHECKING:
    from vtt.campaign import Campaign

_GAP = r"[\s*_]+"  # between a name's words, with any marks for bold and italics
Words = tuple[str, ...]


def public_name(character: Character) -> str:
    """Return what the players call a character. A copy has no number until they have met it."""
    return _public_name(character, with_number=character.met)


def _public_name(character: Character, with_number: bool) -> str:
    number = copy_number(character)
    own = unnumbered(character.name) if number else character.name
    name = " ".join(without_secrets(character.alias or own).split())
    return f"{name} {number}" if number and with_number else name


def players_wording(campaign: Campaign) -> Callable[[str], str]:
    """Return a function that takes marked secrets out of a text, and puts public names in."""
    disguised = disguiser(campaign)

    def reword(text: str) -> str:
        open_part = without_secrets(text)
        if open_part != text:
            open_part = re.sub(r" +(?=[ ,.:;!?)]|$)", "", open_part).strip()
        return disguised(open_part)

    return reword


def disguiser(campaign: Campaign) -> Callable[[str], str]:
    """Puts public names for real ones in a text, however they are capitalised or broken."""
    everyone = campaign.find(Character)
    # Copies on two scenes can have one name. A text that is told means the one that was met.
    met = {each.name for each in everyone if each.met}
    aliased = tuple(
        (each.name, _public_name(each, with_number=True), each.alias, each.role)
        for each in everyone
        if each.alias and (each.met or each.name not in met)
    )
    if not aliased:
        return str
    return _disguiser(aliased, frozenset(each.name for each in everyone))


@lru_cache(maxsize=2)
def _disguiser(
    aliased: tuple[tuple[str, str, str, str], ...], everyone: frozenset[str]
) -> Callable[[str], str]:
    names: dict[Words, str] = {}
    for name, public, alias, role in aliased:
        if role != "hero" and name != (stem := unnumbered(name)) and stem not in everyone:
            names.setdefault(_words(stem), alias)
        if role != "hero" and (group := group_name([name])) not in everyone:
            names.setdefault(_words(group), group_name([alias]))
        names[_words(name)] = public
    # Longer names that hold one are matched too, or "Wolf" would be found in "Wolf Tamer".
    for name in filter(_pattern(names)[0].search, everyone):
        names.setdefault(_words(name), "")
    pattern, order = _pattern(names)

    def disguise(found: re.Match[str]) -> str:
        public = names[order[(found.lastindex or 1) - 1]]
        stray = "*" * stars if (stars := found[0].count("*")) < 4 else ""
        return public + stray if public else found[0]  # half of a bold must still be closed

    return lambda text: pattern.sub(disguise, text)


def _pattern(names: Iterable[Words]) -> tuple[re.Pattern[str], list[Words]]:
    """A group for each, the longest first."""
    order = sorted(filter(None, names), key=lambda words: -len(" ".join(words)))
    choices = "|".join(f"({_GAP.join(map(re.escape, words))})" for words in order) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])", re.IGNORECASE), order


def _words(name: str) -> Words:
    return tuple(filter(None, re.split(_GAP, name.lower())))
