"""An open campaign: its records, seen through its game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from rules.errors import Refusal
from rules.loading.system_files import shipped_ids, system_text
from rules.sheets.sheet import SHARED_ID, Game, Sheet
from vtt.board.board import Board
from vtt.campaign.audience import Audience
from vtt.campaign.boards import BoardCache
from vtt.campaign.bookmarks import Bookmarks
from vtt.campaign.game_versions import settings_of
from vtt.campaign.links import follow_renames
from vtt.campaign.named_characters import forget_deleted
from vtt.campaign.sheets import SheetCache
from vtt.records.characters import Character, Fight, Token
from vtt.records.scenes import MAX_WALLS, Scene, Wall
from vtt.records.settings import Settings
from vtt.records.zones import Zone
from vtt.sight.scene_sight import SceneSight
from vtt.store.database import Database
from vtt.store.editing import Edit, Editor, Notice
from vtt.store.history import Change
from vtt.store.recovery import Recovery
from vtt.store.stored_files import StoredFiles

# Called at the end of each step with its changes. What it writes is part of that step.
Reaction = Callable[["Campaign", Sequence[Change]], None]

_SWEPT_AT_CLOSING = 16  # pieces; the rest of a large file goes while the campaign is next played
_SIGHTS_KEPT = 5  # the GM's scene, the players', and the other floors of a fight


class Campaign(Editor):
    """An open campaign file: its records, and the sheets, boards and sight made from them."""

    def __init__(self, database: Database, reactions: Sequence[Reaction]) -> None:
        super().__init__(database)
        self._reactions = reactions
        self._sheets = SheetCache(self)
        self._boards = BoardCache(self._sheets.presences)
        # A character's sheet, or for `SHARED_ID` the campaign's own. It is the same one until the
        # character or the game changes.
        self.sheet: Callable[[int], Sheet] = self._sheets.sheets.__getitem__
        self._recovery: Recovery | None = None
        self.files = StoredFiles(database)
        self.bookmarks = Bookmarks(database)
        # By scene, its tokens and the same by character.
        self._token_indexes: dict[int, tuple[tuple[Token, ...], dict[int | None, Token]]] = {}
        self._scene_sights: dict[int, SceneSight] = {}
        self.audience = Audience()
        self._written = False
        self._rolls_in_secret: bool | None = None
        self.listeners.append(self._note_written)

    def _note_written(self, notice: Notice) -> None:
        self._written = True

    def close(self) -> None:
        """Sweep away unused files, make the last backup if it is in play, and close the file."""
        if self._written:
            with suppress(Refusal):  # only tidying: all that matters is already saved
                self.files.sweep(_SWEPT_AT_CLOSING)
        recovery = self._recovery
        self._recovery = None
        self._written = False
        with closing(self.database):
            if recovery:
                recovery.close()

    @property
    def path(self) -> Path:
        return self.database.path

    def keep(self) -> Recovery:
        """Put the campaign in play, and return what looks after its file.

        Until it is closed, it is this program's alone, and is backed up.
        """
        self._recovery = self._recovery or Recovery(self.database)
        return self._recovery

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        return settings_of(self)

    @property
    def game(self) -> Game:
        """The game that it plays, with its house rules."""
        return self._sheets.game()

    @property
    def rules_trouble(self) -> str:
        """Why the campaign is open with its rules off, or nothing if they are on."""
        self._sheets.game()
        return self._sheets.trouble

    @property
    def system_text(self) -> str:
        """Its game's file, or nothing if that is a shipped game which this version lacks."""
        settings = self.settings
        if settings.system_text or settings.system not in shipped_ids():
            return settings.system_text or ""
        return system_text(settings.system)

    def has_sheet(self, character_id: int) -> bool:
        """Return whether there is still a sheet of that id."""
        return character_id == SHARED_ID or self.maybe(Character, character_id) is not None

    def sheet_of(self, character: Character) -> Sheet:
        """Make the sheet of any version of a character, such as the one before a change."""
        return self._sheets.sheet_of(character)

    def sight(self, scene_id: int) -> SceneSight:
        """Return the cache of what can be seen from where on a scene, with its present walls."""
        scene = self.get(Scene, scene_id)
        scene_sight = self._scene_sights.pop(scene_id, None)
        if scene_sight is None or (scene_sight.scene is not scene and scene_sight.scene != scene):
            scene_sight = SceneSight(scene)
        self._scene_sights[scene_id] = scene_sight
        if len(self._scene_sights) > _SIGHTS_KEPT:
            least_recent = next(iter(self._scene_sights))
            del self._scene_sights[least_recent]
        scene_sight.follow(self.find(Wall, scene_id=scene_id))
        return scene_sight

    def board(self, scene_id: int) -> Board:
        """Return a snapshot of a scene as it is now, for questions of distance, reach and line."""
        sight = self.sight(scene_id)
        revision = self.revision(Character), self.revision(Settings)
        zones = self.find(Zone, scene_id=scene_id)
        return self._boards.board(sight.scene, sight.walls, self.tokens(scene_id), zones, revision)

    def _complete(self, edit: Edit) -> None:
        """Refuse too many walls, keep links and named characters right, and run the reactions."""
        added = (change.after for change in edit.changes if change.before is None)
        for scene_id in {record.scene_id for record in added if isinstance(record, Wall)}:
            if len(self.find(Wall, scene_id=scene_id)) > MAX_WALLS:
                raise Refusal(f"A scene can have {MAX_WALLS:,} walls at most.")
        follow_renames(self, edit)
        forget_deleted(self, self.game.system, edit)
        for react in self._reactions:
            react(self, edit.changes)

    def tokens(self, scene_id: int) -> tuple[Token, ...]:
        return self.find(Token, scene_id=scene_id)

    def token_of(self, character_id: int | None, scene_id: int) -> Token | None:
        """Return a character's token on a scene, if it has one there."""
        tokens = self.tokens(scene_id)
        indexed, by_character = self._token_indexes.get(scene_id, ((), {}))
        if indexed is not tokens:
            by_character = {token.character_id: token for token in tokens}
            self._token_indexes[scene_id] = tokens, by_character
        return by_character.get(character_id)

    def fight(self, scene_id: int | None) -> Fight | None:
        """Return the fight that is on a scene, or else on another floor of its building."""
        fights = self.find(Fight)
        for fight in fights:
            if scene_id in fight.scene_ids:
                return fight
        floors = {each.id for each in self.floors_with(scene_id)} if fights else set()
        return next((each for each in fights if not floors.isdisjoint(each.scene_ids)), None)

    def floors_with(self, scene_id: int | None) -> list[Scene]:
        """Return the floors of a scene's building, the lowest first, or else that scene alone."""
        scene = self.maybe(Scene, scene_id)
        if scene is None or scene.storey is None:
            return [scene] if scene else []
        building = scene.storey.building
        levels = {
            each: each.storey.level
            for each in self.find(Scene)
            if each.storey and each.storey.building == building
        }
        return sorted(levels, key=levels.__getitem__)

    def site(self, scene_id: int | None) -> list[int]:
        """Return the ids of the scenes that are one place with a scene, those of its fight first.

        They are the floors of its building, and of all to which its fight has spread.
        """
        fight = self.fight(scene_id)
        scene_ids = [*(fight.scene_ids if fight else ()), *filter(None, [scene_id])]
        floors = (floor.id for each in scene_ids for floor in self.floors_with(each))
        return list(dict.fromkeys([*scene_ids, *floors]))

    def locate(self, character_id: int | None, scene_id: int | None) -> Token | None:
        """Return a character's token on a scene, or else elsewhere on its site."""
        if scene_id is None or character_id is None:
            return None
        if token := self.token_of(character_id, scene_id):
            return token
        elsewhere = (self.token_of(character_id, each) for each in self.site(scene_id))
        return next(filter(None, elsewhere), None)

    def floor_of(self, character_id: int | None, scene_id: int | None) -> int | None:
        """Return the scene of a site on which a character stands, or else the one that is given."""
        token = self.locate(character_id, scene_id)
        return token.scene_id if token else scene_id

    def current_scene(self) -> Scene | None:
        """Return the GM's scene: the one last looked at, else the newest."""
        scene = self.maybe(Scene, self.database.recall("current_scene"))
        return scene or next(reversed(self.find(Scene)), None)

    def look_at(self, scene_id: int) -> None:
        """Remember that scene as the GM's."""
        self.database.remember("current_scene", scene_id)

    @property
    def rolls_in_secret(self) -> bool:
        if self._rolls_in_secret is None:
            self._rolls_in_secret = bool(self.database.recall("secret"))
        return self._rolls_in_secret

    def roll_in_secret(self, secret: bool) -> None:
        self.database.remember("secret", secret)
        self._rolls_in_secret = secret
