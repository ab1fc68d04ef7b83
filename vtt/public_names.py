"""What the players call a character. Numbers are dealt as copies are met, so none tells of more."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from vtt.names import group_name, unnumbered
from vtt.records import Character
from vtt.seen import tokens_in_view

if TYPE_CHECKING:
    from vtt.campaign import Campaign

_GAP = r"[\s*_]+"  # between a name's words, with any marks for bold and italics
Words = tuple[str, ...]


def public_name(character: Character) -> str:
    if not character.alias:
        return character.name
    number = _number(character)
    return f"{character.alias} {number}" if number else character.alias


def disguiser(campaign: Campaign) -> Callable[[str], str]:
    """Puts public names for real ones in a text, however they are capitalised or broken."""
    everyone = campaign.find(Character)
    if not (
        aliased := tuple((e.name, public_name(e), e.alias, e.role) for e in everyone if e.alias)
    ):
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


def meet_newcomers(campaign: Campaign, scene_id: int) -> None:
    """A copy that is first seen trades numbers with an unseen one, so that GM and players agree."""
    if campaign.unwatched:
        return
    tokens, shown = campaign.tokens(scene_id), tokens_in_view(campaign, scene_id)
    for token in (each for each in tokens if each.id in shown and not each.hidden):
        copy = campaign.get(Character, token.character_id)
        if copy.met or not (number := _number(copy)):
            continue
        others = [
            campaign.get(Character, each.character_id) for each in tokens if each is not token
        ]
        stem = unnumbered(copy.name)
        alike = (each for each in others if each.met and _public_stem(each) == _public_stem(copy))
        wanted = max(map(_number, alike), default=0) + 1
        while any(each.met and each.name == f"{stem} {wanted}" for each in others):
            wanted += 1
        with campaign.step("Meet") as edit:
            holders = (each for each in others if each.name == f"{stem} {wanted}")
            edit.put(*(replace(each, name=f"{stem} {number}") for each in holders))
            edit.put(replace(copy, name=f"{stem} {wanted}", met=True))


def _number(character: Character) -> int:
    digits = character.name[len(unnumbered(character.name)) :]
    return int(digits) if digits and character.role == "copy" and not character.thing else 0


def _public_stem(character: Character) -> str:
    return character.alias or unnumbered(character.name)
