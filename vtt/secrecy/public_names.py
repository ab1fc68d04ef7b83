"""What the players call a character, and any text as they may read it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character
from vtt.secrecy.numbering import copy_number
from vtt.text.names import group_name, unnumbered
from vtt.text.note_markup import without_secrets, without_trace_of_secrets
from vtt.text.typed_words import TYPED_MARK

_GAP = r"[\s*_]+"  # between a name's words, with any marks for bold and italics
Words = tuple[str, ...]


def public_name(character: Character) -> str:
    """Return what the players call a character. A copy has no number until they have met it."""
    return _public_name(character, with_number=character.met)


def _public_name(character: Character, with_number: bool) -> str:
    number = copy_number(character)
    own = unnumbered(character.name) if number else character.name
    name = _open_part(character.alias or own)
    return f"{name} {number}" if number and with_number else name


@lru_cache(maxsize=1024)
def _open_part(name: str) -> str:
    """Return a name without its secrets. A horde's members all ask it of the same one."""
    return " ".join(without_secrets(name).split())


def players_wording(campaign: Campaign) -> Callable[[str], str]:
    """Return a function that makes a line of the rules' fit for the players.

    It takes marked secrets out, and puts public names for the full names of those in play. A
    library monster's name is left alone, since here it would be part of another, as in Wolf bane.
    """
    in_play = [each for each in campaign.find(Character) if each.role != "monster"]
    disguised = _name_replacer(campaign, in_play, kinds_too=False, any_case=False)
    return lambda text: disguised(without_trace_of_secrets(text))


def disguiser(campaign: Campaign, any_case: bool) -> Callable[[str], str]:
    """Return a function that puts public names for true ones in the GM's prose.

    With `any_case` it takes "the wolf" for the Wolf too, which may be meant or may give it away.
    """
    return _name_replacer(campaign, campaign.find(Character), kinds_too=True, any_case=any_case)


def _name_replacer(
    campaign: Campaign, characters: Sequence[Character], kinds_too: bool, any_case: bool
) -> Callable[[str], str]:
    """Return a function that puts these characters' public names for their true ones.

    With `kinds_too` it also replaces a name without its number, such as Wolf for Wolf 2.
    """
    # Copies on two scenes can have one name. A text that is told means the one that was met.
    met = {each.name for each in characters if each.met}
    aliased = [each for each in characters if each.alias and (each.met or each.name not in met)]
    if not aliased:
        return str
    everyone = frozenset(each.name for each in campaign.find(Character))
    names: dict[str, str] = {}
    for each in aliased:
        stem = unnumbered(each.name)
        group = group_name([each.name])
        if each.role != "hero" and kinds_too and stem not in everyone:
            names.setdefault(stem, each.alias)
        if each.role != "hero" and group not in everyone:
            names.setdefault(group, group_name([each.alias]))
        names[each.name] = _public_name(each, with_number=True)
    return _replacer(tuple(names.items()), everyone, any_case)


@lru_cache(maxsize=4)
def _replacer(
    public_names: tuple[tuple[str, str], ...], everyone: frozenset[str], any_case: bool
) -> Callable[[str], str]:
    """Return a function that replaces these names, even where bold or a line's end breaks one."""
    names = {_words(name): public for name, public in public_names}
    # Longer names that hold one are matched too, or "Wolf" would be found in "Wolf Tamer".
    for name in filter(_pattern(names, any_case)[0].search, everyone):
        names.setdefault(_words(name), "")
    pattern, order = _pattern(names, any_case)

    def disguise(found: re.Match[str]) -> str:
        public = names[order[(found.lastindex or 1) - 1]]
        stars = found[0].count("*")
        stray = "*" * stars if stars < 4 else ""
        return public + stray if public else found[0]  # half of a bold must still be closed

    return lambda text: pattern.sub(disguise, text)


def _pattern(names: Iterable[Words], any_case: bool) -> tuple[re.Pattern[str], list[Words]]:
    """Return a pattern with a group for each name, the longest first, and the names in order."""
    order = sorted(filter(None, names), key=lambda words: -len(" ".join(words)))
    choices = "|".join(f"({_GAP.join(map(re.escape, words))})" for words in order) or "(?!)"
    flags = re.IGNORECASE if any_case else re.NOFLAG
    return re.compile(rf"(?<![^\W_])(?<!{TYPED_MARK})(?:{choices})(?![^\W_])", flags), order


def _words(name: str) -> Words:
    return tuple(filter(None, re.split(_GAP, name)))
