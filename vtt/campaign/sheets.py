"""A campaign's game and its sheets, each kept until a record that it was made from is written."""

from __future__ import annotations

from collections.abc import Sequence

from rules.loading.games import make_game
from rules.schema.conditions import Condition
from rules.sheets.sheet import SHARED_ID, Game, Identity, Sheet
from vtt.board.board import Presence
from vtt.campaign.game_versions import rules_of, settings_of
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.records.settings import Settings
from vtt.store.editing import Editor


class SheetCache:
    """The game, and by character id a sheet and a presence. A step asks for them by the thousand.

    So reading checks nothing: it is a write that drops what it puts in doubt.
    """

    def __init__(self, records: Editor) -> None:
        self.current: dict[int, Sheet] = {}  # those that are in no doubt
        self.trouble = ""  # why the game's own rules are off, if they are
        self._records = records
        self._game: Game | None = None
        self._is_game_current = False
        self._game_settings: object = None  # those that the game was made from
        self._made: dict[int, tuple[object, Sheet]] = {}  # each with what it was made from
        self._presences: dict[int, Presence] = {}
        records.watch_writes(self._doubt)

    def game(self) -> Game:
        """Return the game, made anew if the settings that it depends on have changed."""
        if self._game is not None and self._is_game_current:
            return self._game
        settings = settings_of(self._records)
        game_settings = settings.system, settings.system_text, settings.house_rules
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

    def renew(self, character_id: int) -> Sheet:
        """Return a sheet that is not `current`. It is the old one if nothing of it has changed."""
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
            self._presences.pop(character_id, None)
        self.current[character_id] = sheet
        return sheet

    def sheet_of(self, character: Character) -> Sheet:
        """Make the sheet of any version of a character."""
        is_hero = character.role == "hero"
        in_party = is_hero and character.side == "party"
        thing = character.thing
        prop = Condition(label="A thing", icon=thing.icon, blocks=thing.blocks) if thing else None
        who = Identity(character.id, character.name, is_hero, in_party, prop)
        return Sheet(self.game(), who, character.inputs, character.conditions)

    def presence(self, character_id: int) -> Presence:
        sheet = self.current.get(character_id) or self.renew(character_id)
        presence = self._presences.get(character_id)
        if presence is None:
            side = self._records.get(Character, character_id).side
            presence = self._presences[character_id] = Presence.of(sheet, side)
        return presence

    def _doubt(self, kind: type[Record], records: Sequence[Record] | None, gone: bool) -> None:
        """Take note that these records have been written, or with None that any may have been."""
        if kind is Character and records is not None:
            for record in records:
                self.current.pop(record.id, None)
                if gone:
                    self._made.pop(record.id, None)
                    self._presences.pop(record.id, None)
                self._follow_name(record, gone)
        elif kind in (Character, Settings):
            self._is_game_current = False
            self.current.clear()

    def _follow_name(self, character: Record, gone: bool) -> None:
        assert isinstance(character, Character)
        if self._game is None or not self._game.system.character_fields:
            return
        if gone:
            self._game.character_names.pop(str(character.id), None)
        else:
            self._game.character_names[str(character.id)] = character.name
