"""An open campaign: its records, seen through its game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import shipped_ids, system_text
from rules.schema.system import Condition
from rules.sheets.sheet import Game, Identity, Sheet
from vtt.board.board import Board, Presence
from vtt.campaign.audience import Audience
from vtt.campaign.boards import BoardCache
from vtt.campaign.bookmarks import Bookmarks
from vtt.campaign.game_versions import rules_of, settings_of
from vtt.campaign.links import follow_renames
from vtt.records import MAX_WALLS, Character, Fight, Scene, Settings, Token, Wall
from vtt.sight.scene_sight import SceneSight
from vtt.store.database import Database
from vtt.store.editing import Edit, Editor
from vtt.store.history import Change
from vtt.store.pictures import Pictures
from vtt.store.recovery import Recovery

# Called at the end of each step with its changes. What it writes is part of that step.
Reaction = Callable[["Campaign", Sequence[Change]], None]


class Campaign(Editor):
    """An open campaign file: its records, and the sheets, boards and sight made from them."""

    def __init__(self, database: Database, reactions: Sequence[Reaction]) -> None:
        super().__init__(database)
        self._reactions = reactions
        self._boards = BoardCache(self._presence)
        self._keeper: Recovery | None = None
        self.pictures = Pictures(database)
        self.bookmarks = Bookmarks(database)
        self._game: tuple[Game, str] | None = None
        self._rules: object = None
        self._sheets: dict[int, tuple[Character, Sheet]] = {}
        self._placed: tuple[object, dict[int | None, Token]] = None, {}
        self._scene_sights: dict[int, SceneSight] = {}
        self.audience = Audience()
        self._written = False
        self._secret: bool | None = None
        self.listeners.append(lambda notice: setattr(self, "_written", True))

    def close(self) -> None:
        if self._written:
            with suppress(Refusal):  # only tidying: all that matters is already saved
                self.pictures.sweep()
        keeper = self._keeper
        self._keeper = None
        self._written = False
        with closing(self.database):
            if keeper:
                keeper.close()

    @property
    def path(self) -> Path:
        return self.database.path

    def keep(self) -> Recovery:
        """For play: until it is closed, it is this program's alone, and is looked after."""
        self._keeper = self._keeper or Recovery(self.database)
        return self._keeper

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        return settings_of(self)

    @property
    def game(self) -> Game:
        return self._played()[0]

    @property
    def rules_trouble(self) -> str:
        """Why the campaign is open with its rules off, or nothing if they are on."""
        return self._played()[1]

    def _played(self) -> tuple[Game, str]:
        settings = self.settings
        rules = settings.system, settings.system_text, settings.house_rules
        if self._game is None or self._rules != rules:
            found = rules_of(self)
            self._game = make_game(found.system, settings.house_rules), found.trouble
            self._rules = rules
        return self._game

    @property
    def system_text(self) -> str:
        """Its game's file, or nothing if that is a shipped game which this version lacks."""
        settings = self.settings
        if settings.system_text or settings.system not in shipped_ids():
            return settings.system_text or ""
        return system_text(settings.system)

    def sheet(self, character_id: int) -> Sheet:
        character = self.get(Character, character_id)
        game = self.game
        known, sheet = self._sheets.get(character_id, (None, None))
        if (
            sheet is None
            or (known is not character and known != character)
            or sheet.game is not game
        ):
            sheet = self.sheet_of(character)
            self._sheets[character_id] = character, sheet
        return sheet

    def sheet_of(self, character: Character) -> Sheet:
        hero = character.role == "hero"
        thing = character.thing
        prop = Condition(label="A thing", icon=thing.icon, blocks=thing.blocks) if thing else None
        who = Identity(
            character.key, character.name, hero, hero and character.side == "party", prop
        )
        return Sheet(self.game, who, character.inputs, character.conditions)

    def sight(self, scene_id: int) -> SceneSight:
        scene = self.get(Scene, scene_id)
        scene_sight = self._scene_sights.pop(scene_id, None)
        if scene_sight is None or scene_sight.scene != scene:
            scene_sight = SceneSight(scene)
        # Two are enough: the GM's scene and the players'.
        self._scene_sights = dict([*self._scene_sights.items(), (scene_id, scene_sight)][-2:])
        scene_sight.follow(self.find(Wall, scene_id=scene_id))
        return scene_sight

    def board(self, scene_id: int) -> Board:
        """Return a snapshot of a scene as it is now, for questions of distance, reach and line."""
        sight = self.sight(scene_id)
        revision = self.revision(Character), self.revision(Settings)
        return self._boards.board(sight.scene, sight.walls, self.tokens(scene_id), revision)

    def _presence(self, character_id: int) -> Presence:
        return Presence.of(self.sheet(character_id), self.get(Character, character_id).side)

    def _complete(self, edit: Edit) -> None:
        added = (each.after for each in edit.changes if each.before is None)
        for scene_id in {each.scene_id for each in added if isinstance(each, Wall)}:
            if len(self.find(Wall, scene_id=scene_id)) > MAX_WALLS:
                raise Refusal(f"A scene can have {MAX_WALLS:,} walls at most.")
        follow_renames(self, edit)
        for react in self._reactions:
            react(self, edit.changes)

    def tokens(self, scene_id: int) -> tuple[Token, ...]:
        return self.find(Token, scene_id=scene_id)

    def token_of(self, character_id: int | None, scene_id: int) -> Token | None:
        tokens = self.tokens(scene_id)
        if self._placed[0] is not tokens:
            self._placed = tokens, {token.character_id: token for token in tokens}
        return self._placed[1].get(character_id)

    def fight(self, scene_id: int | None) -> Fight | None:
        return next(iter(self.find(Fight, scene_id=scene_id)), None)

    def current_scene(self) -> Scene | None:
        """The GM's: the one last looked at, else the newest."""
        scene = self.maybe(Scene, self.database.recall("current_scene"))
        return scene or next(reversed(self.find(Scene)), None)

    def look_at(self, scene_id: int) -> None:
        self.database.remember("current_scene", scene_id)

    @property
    def rolls_in_secret(self) -> bool:
        if self._secret is None:
            self._secret = bool(self.database.recall("secret"))
        return self._secret

    def roll_in_secret(self, secret: bool) -> None:
        self.database.remember("secret", secret)
        self._secret = secret
