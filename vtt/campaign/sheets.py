"""A campaign's game and its sheets, each kept until a record that it was made from is written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from rules.loading.games import make_game
from rules.schema.conditions import Condition
from rules.sheets.sheet import SHARED_ID, Game, Identity, Sheet
from vtt.board.board import Presence
from vtt.campaign.game_versions import rules_of, settings_of
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.records.settings import Settings
from vtt.store.editing import Editor

T = TypeVar("T")


class _ByCharacter(dict[int, T]):
    """A value for each character's id, which is made when it is missed."""

    def __init__(self, make: Callable[[int], T]) -> None:
        self._make = make

    def __missing__(self, character_id: int) -> T:
        value = self[character_id] = self._make(character_id)
        return value


class SheetCache:
    """The game, and by character id a sheet and a presence. A step asks for them by the thousand.

    So reading checks nothing: it is a write that drops what it puts in doubt.
    """

    def __init__(self, records: Editor) -> None:
        self.sheets = _ByCharacter(self._sheet)
        self.presences = _ByCharacter(self._presence)
        self.trouble = ""  # why the game's own rules are off, if they are
        self._records = records
        self._game: Game | None = None
        self._is_game_current = False
        self._game_settings: object = None  # those that the game was made from
        self._made: dict[int, tuple[object, Sheet]] = {}  # each with what it was made from
        records.watch_writes(self._doubt)

    def game(self) -> Game:
        """Return the game, made anew if the settings that it depends on have changed."""
        if self._game is not None and self._is_game_current:
            return self._game
        settings = settings_of(self._records)
        game_settings = _game_settings(settings)
        if self._game is None or self._game_settings != game_settings:
            rules = rules_of(self._records)
            self._game = make_game(rules.system, settings.house_rules)
            self.trouble = rules.trouble
            self._game_settings = game_settings
        if self._game.system.character_fields:
            names = {str(each.id): each.name for each in self._records.find(Character)}
            self._game.character_names.clear()
            self._game.character_names.update(names)
        self._is_game_current = True
        return self._game

    def _sheet(self, character_id: int) -> Sheet:
        """Return a sheet that was in doubt. It is the old one if nothing of it has changed."""
        game = self.game()
        shared = settings_of(self._records).shared
        character = (
            None if character_id == SHARED_ID else self._records.get(Character, character_id)
        )
        made_from = game, character or shared
        known, sheet = self._made.get(character_id, (None, None))
        if sheet is None or known != made_from:
            sheet = self.sheet_of(character) if character else game.shared_sheet(shared)
            self._made[character_id] = made_from, sheet
        return sheet

    def sheet_of(self, character: Character) -> Sheet:
        """Make the sheet of any version of a character."""
        is_hero = character.role == "hero"
        in_party = is_hero and character.side == "party"
        thing = character.thing
        prop = Condition(label="A thing", icon=thing.icon, blocks=thing.blocks) if thing else None
        who = Identity(character.id, character.name, is_hero, in_party, prop)
        return Sheet(self.game(), who, character.inputs, character.conditions)

    def _presence(self, character_id: int) -> Presence:
        side = self._records.get(Character, character_id).side
        return Presence.of(self.sheets[character_id], side)

    def _doubt(self, kind: type[Record], records: Sequence[Record] | None, gone: bool) -> None:
        """Take note that these records have been written, or with None that any may have been."""
        if kind not in (Character, Settings):
            return
        if records is None:
            self._doubt_all()
        for record in records or ():
            if isinstance(record, Character):
                self._doubt_character(record, gone)
            elif isinstance(record, Settings) and _game_settings(record) == self._game_settings:
                self.sheets.pop(SHARED_ID, None)
            else:
                self._doubt_all()

    def _doubt_all(self) -> None:
        self._is_game_current = False
        self.sheets.clear()
        self.presences.clear()

    def _doubt_character(self, character: Character, gone: bool) -> None:
        self.sheets.pop(character.id, None)
        self.presences.pop(character.id, None)
        if gone:
            self._made.pop(character.id, None)
        if self._game and self._game.system.character_fields:
            self._game.character_names[str(character.id)] = character.name
            if gone:
                del self._game.character_names[str(character.id)]


def _game_settings(settings: Settings) -> object:
    """Return those of the settings that a game is made from."""
    return settings.system, settings.system_text, settings.house_rules
