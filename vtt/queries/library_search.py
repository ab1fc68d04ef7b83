"""Finding and ordering the library's characters by their fields, quickly among thousands."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rules.dice.values import show_value
from rules.errors import Refusal
from rules.numbers import Number, listed
from rules.schema.fields import Field
from rules.schema.formulas import holds
from rules.sheets import fields
from rules.sheets.sheet import Game, Sheet
from rules.sheets.values import applies
from vtt.campaign.campaign import Campaign
from vtt.queries.library_terms import Search, Term
from vtt.records.characters import Character

# A number, a flag or a choice's place as a number; all else in small letters; None for no value.
Cell = Number | str | None
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class LibraryIndex:
    """The values that searches have asked for, each kept until its character changes."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._game: Game | None = None
        self._columns: dict[str, dict[int, tuple[Character, Cell]]] = {}

    def found(self, characters: Sequence[Character], search: Search) -> list[Character]:
        """Return those of some characters that a search finds, in its order or else in theirs.

        With no order of its own, a name that is the words comes first, then names that have them.
        """
        left = list(characters)
        for term in search.terms:
            meets = _test_of(term, self._campaign.game.system.fields[term.key])
            pairs = zip(left, self.cells(left, term.key), strict=True)
            left = [each for each, cell in pairs if cell is not None and meets(cell)]
        for word in search.words:
            left = self._with_word(left, word)
        if not search.sort_key:
            return sorted(left, key=partial(_remoteness, search.words)) if search.words else left
        cells = self.cells(left, search.sort_key)
        valued = [pair for pair in zip(cells, left, strict=True) if pair[0] is not None]
        valued.sort(key=operator.itemgetter(0), reverse=search.descending)
        without = (each for cell, each in zip(cells, left, strict=True) if cell is None)
        return [*(each for _, each in valued), *without]

    def counts(self, characters: Sequence[Character], key: str) -> list[tuple[str, int]]:
        """Return a field's values in order, as they are typed, each with how many have it.

        A text counts once for each of its parts between commas, less anything in brackets.
        """
        spec = self._campaign.game.system.fields[key]
        counts = Counter[Any]()
        for cell, count in Counter(self.cells(characters, key)).items():
            if isinstance(cell, str):
                parts = {each.strip() for each in cell.partition("(")[0].split(",")}
                counts.update(dict.fromkeys(parts - {""}, count))
            elif cell is not None:
                counts[cell] = count
        return [(shown(spec, cell), count) for cell, count in sorted(counts.items())]

    def cells(self, characters: Sequence[Character], key: str) -> list[Cell]:
        """Return each character's value of a field."""
        game = self._campaign.game
        if game is not self._game:
            self._game = game
            self._columns.clear()
        column = self._columns.setdefault(key, {})
        spec = game.system.fields[key]
        cells = []
        for each in characters:
            known = column.get(each.id)
            if known is None or known[0] is not each:
                known = column[each.id] = each, self._cell(each, key, spec)
            cells.append(known[1])
        return cells

    def _with_word(self, characters: list[Character], word: str) -> list[Character]:
        """Return those with a word in their names, or at the start of one in a filter's text."""
        system = self._campaign.game.system
        ids = {each.id for each in characters if word in each.name.casefold()}
        for key in system.library.filters:
            spec = system.fields[key]
            if spec.type in (*fields.NUMERIC, "flag"):
                continue
            cells = self.cells(characters, key)
            texts = {cell: f" {shown(spec, cell)}".replace("(", " ") for cell in set(cells)}
            fitting = {cell for cell, text in texts.items() if f" {word}" in text}
            pairs = zip(characters, cells, strict=True)
            ids.update(each.id for each, cell in pairs if cell in fitting)
        return [each for each in characters if each.id in ids]

    def _cell(self, character: Character, key: str, spec: Field) -> Cell:
        stored = character.inputs.get(key)
        if spec.type == "list":
            items = stored if stored and fields.fits(spec, stored) else ()
            return ", ".join(str(each.get("name", "")) for each in items).casefold()
        if stored is not None and spec.type != "character" and fields.fits(spec, stored):
            value = fields.scalar(spec, stored)  # the usual case needs no sheet
        else:
            sheet = self._campaign.sheet_of(character)
            if not applies(spec.show, sheet) or (worked_out := sheet.value(key)) is None:
                return None
            value = worked_out
        if spec.type == "choice":
            return spec.choices.index(str(value)) if value in spec.choices else None
        if spec.type in (*fields.NUMERIC, "flag"):
            return value if isinstance(value, Number) else None
        return show_value(value).casefold()


def _remoteness(words: Sequence[str], character: Character) -> tuple[bool, bool]:
    """Return a key by which "goblin" finds the Goblin, the Hobgoblin, and last a goblinoid."""
    name = character.name.casefold()
    return name != " ".join(words), not all(word in name for word in words)


def shown(spec: Field, cell: Cell) -> str:
    """Return a value as it is read, and typed in a search."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if spec.type == "choice":
        return spec.choices[int(cell)].replace("_", " ")
    if spec.type == "flag":
        return "yes" if cell else "no"
    return str(cell) if -1 < cell < 1 else show_value(cell)  # 1/8, and not 0.125


def summary_of(sheet: Sheet) -> str:
    """Return the line under a character's name in the library. A broken phrase is left out."""
    phrases = []
    for phrase in sheet.game.system.library.summary:
        with suppress(Refusal):
            if holds(phrase.when, sheet):
                phrases.append(phrase.text.fill(sheet))
    return " · ".join(phrases)


def _test_of(term: Term, spec: Field) -> Callable[[Any], bool]:
    """Return the test that a term makes of a value, or refuse one that makes no sense."""
    wanted: Number
    if spec.type in fields.NUMERIC:
        wanted = fields.read_number(term.value, spec.label, whole=False)
    elif spec.type == "flag":
        wanted = int(fields.read_flag(term.value, spec.label))
    elif spec.type == "choice":
        wanted = _place_of_choice(term.value, spec)
    elif term.sign in ("=", "!="):
        return lambda text: (term.value in text) == (term.sign == "=")
    else:
        raise Refusal(f"{spec.label} is text, so it takes = or !=.")
    compare = _COMPARISONS[term.sign]
    return lambda number: compare(number, wanted)


def _place_of_choice(text: str, spec: Field) -> int:
    typed = text.replace(" ", "_")
    starting = [each for each in spec.choices if each.casefold().startswith(typed)]
    if not starting:
        raise Refusal(f"{spec.label} is {listed(spec.choices, 'or')}.")
    return spec.choices.index(min(starting, key=len))
