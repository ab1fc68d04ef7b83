"""What is typed to find characters in the library, such as `cr<=2 undead sort:hp`."""

import re
from dataclasses import dataclass, field

import msgspec

from rules.errors import Refusal, suggest
from rules.schema.fields import Field
from rules.schema.system import System
from rules.words import plain_signs, slug

SORT = "sort"
_TERM = re.compile(
    r'(?P<key>[^\W\d]\w*) ?(?P<sign><=|>=|!=|[<>=:]) ?(?:"(?P<quoted>[^"]*)"?|(?P<value>\S*))|\S+'
)


class Term(msgspec.Struct, frozen=True):
    """One demand on a field. Its sign is <, <=, =, !=, >= or >."""

    key: str
    sign: str
    value: str


@dataclass
class Search:
    """A typed search, taken apart."""

    words: list[str] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    sort_key: str = ""  # of a field; without one, the library's own order holds
    descending: bool = False


def searchable(system: System) -> dict[str, Field]:
    """Return the fields that can be searched: those on the sheet, and the game's filters."""
    keys = {*system.library.filters, *(key for section in system.sheet for key in section.fields)}
    return {key: each for key, each in system.fields.items() if key in keys}


def read_search(text: str, system: System) -> Search:
    """Return what a text asks for, or refuse it. A term with no value yet asks for nothing."""
    search = Search()
    for found in _TERM.finditer(_plain(text)):
        key, sign = found["key"], found["sign"]
        value = found["quoted"] or found["value"]
        if key == SORT and sign in ":=":
            if value and value.strip("-") not in ("", "name"):
                search.sort_key = field_called(value.strip("-"), system)
                search.descending = value.startswith("-")
        elif key is None or (sign == ":" and not _fields_called(key, system)):
            search.words += found[0].split()  # a name may hold a colon
        elif value:
            search.terms.append(Term(field_called(key, system), sign.replace(":", "="), value))
    return search


def with_term(text: str, system: System, key: str, sign: str, value: str) -> str:
    """Return a typed search with one more term, in place of any that it would contradict."""

    def kept(found: re.Match[str]) -> str:
        its_key = (found["key"] or "").casefold()
        if key == SORT:
            return "" if its_key == SORT else found[0]
        is_other_bound = {found["sign"], sign} == {"<=", ">="}
        is_same_field = its_key and _fields_called(its_key, system) == [key]
        return "" if is_same_field and not is_other_bound else found[0]

    written = f'"{value}"' if " " in value else value
    return " ".join([*_TERM.sub(kept, text).split(), f"{key}{sign}{written}"])


def field_called(word: str, system: System) -> str:
    """Return the key of the one field that a word names, or refuse the word."""
    keys = _fields_called(word, system)
    if len(keys) > 1:
        raise Refusal(f"“{word}” can be {keys[0]} or {keys[1]}. Type more of it.")
    if not keys:
        raise Refusal(f"No field is called “{word}”.{suggest(word, searchable(system))}")
    return keys[0]


def _fields_called(word: str, system: System) -> list[str]:
    """Return the fields with that short name or key, else label, else initials, else start."""
    if key := system.library.short_names.get(word):
        return [key]
    labels = {key: slug(each.label) for key, each in searchable(system).items()}
    initials = {
        key: "".join(each[:1] for each in label.split("_")) for key, label in labels.items()
    }
    return (
        [key for key in labels if key == word]
        or [key for key, label in labels.items() if label == word]
        or [key for key in labels if len(word) > 1 and initials[key] == word]
        or [key for key, label in labels.items() if key.startswith(word) or label.startswith(word)]
    )


def _plain(text: str) -> str:
    signs = {"≤": "<=", "≥": ">=", "≠": "!=", "“": '"', "”": '"', "⁄": "/"}  # noqa: RUF001
    return plain_signs(text).casefold().translate(str.maketrans(signs))
