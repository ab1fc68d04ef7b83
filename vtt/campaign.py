"""An open campaign: its records, seen through its game."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Self

from rules.errors import Refusal
from rules.sheet import Game, Identity, Sheet
from rules.spec import Condition
from rules.systems import read_system, shipped_ids, system_text, to_carry
from vtt.aftermath import look_again
from vtt.bookmarks import Bookmarks
from vtt.game_versions import follow_shipped_game, keep_outline, rules_of
from vtt.links import follow_renames
from vtt.names import clean_name
from vtt.records import MAX_WALLS, Character, Fight, Scene, Settings, Token, Wall
from vtt.secrecy.audience import Audience
from vtt.sight.lookout import Lookout
from vtt.store.database import Database
from vtt.store.files import new_file
from vtt.store.formats import back_up_before_upgrade, lay_out, open_database
from vtt.store.journal import Edit, Journal
from vtt.store.keeper import Keeper
from vtt.store.pictures import Pictures


class Campaign(Journal):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._keeper: Keeper | None = None
        self.pictures = Pictures(database)
        self.bookmarks = Bookmarks(database)
        self._game: tuple[Game, str] | None = None
        self._rules: object = None
        self._sheets: dict[int, tuple[Character, Sheet]] = {}
        self._placed: tuple[object, dict[int | None, Token]] = None, {}
        self._lookouts: dict[int, Lookout] = {}
        self.audience = Audience()
        self._written = False
        self._secret: bool | None = None
        self.listeners.append(lambda notice: setattr(self, "_written", True))

    @classmethod
    def create(
        cls, path: Path, system: str, name: str = "", fill: Callable[[Campaign], None] | None = None
    ) -> Campaign:
        """Never overwrites, and leaves no file if it fails."""
        game = read_system(text := system_text(system))
        with new_file(path) as work:
            lay_out(work)
            with closing(open_database(work)) as database:
                campaign = cls(database)
                with campaign.step("New campaign") as edit:
                    title = clean_name(name or path.stem)
                    edit.add(Settings(edit.new_id(), title, game.id, to_carry(text)))
                    keep_outline(campaign)
                    if fill:
                        fill(campaign)
                campaign.history.clear()
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> Campaign:
        database = open_database(path)
        try:
            campaign = cls(database)
            follow_shipped_game(campaign, partial(back_up_before_upgrade, path))
            _ = campaign.game, campaign.find(Scene), campaign.find(Character)
        except BaseException:
            database.close()
            raise
        return campaign

    def close(self) -> None:
        if self._written:
            with suppress(Refusal):  # only tidying: all that matters is already saved
                self.pictures.sweep()
        keeper, self._keeper, self._written = self._keeper, None, False
        with closing(self.database):
            if keeper:
                keeper.close()

    @property
    def path(self) -> Path:
        return self.database.path

    def keep(self) -> Keeper:
        """For play: until it is closed, it is this program's alone, and is looked after."""
        self._keeper = self._keeper or Keeper(self.database)
        return self._keeper

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        if not (found := self.find(Settings)):
            raise self.database.damaged()
        return found[0]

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
            self._game = Game(found.system, settings.house_rules), found.trouble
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
        character, game = self.get(Character, character_id), self.game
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
        hero, thing = character.role == "hero", character.thing
        prop = Condition(label="A thing", icon=thing.icon, blocks=thing.blocks) if thing else None
        who = Identity(
            character.key, character.name, hero, hero and character.side == "party", prop
        )
        return Sheet(self.game, who, character.inputs, character.conditions)

    def lookout(self, scene_id: int) -> Lookout:
        scene, lookout = self.get(Scene, scene_id), self._lookouts.pop(scene_id, None)
        if lookout is None or lookout.scene != scene:
            lookout = Lookout(scene)
        # Two are enough: the GM's scene and the players'.
        self._lookouts = dict([*self._lookouts.items(), (scene_id, lookout)][-2:])
        lookout.follow(self.find(Wall, scene_id=scene_id))
        return lookout

    def _complete(self, edit: Edit) -> None:
        added = (each.after for each in edit.changes if each.before is None)
        for scene_id in {each.scene_id for each in added if isinstance(each, Wall)}:
            if len(self.find(Wall, scene_id=scene_id)) > MAX_WALLS:
                raise Refusal(f"A scene can have {MAX_WALLS:,} walls at most.")
        follow_renames(self, edit)
        look_again(self, edit.changes)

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
