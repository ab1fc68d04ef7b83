"""Where the GM left off. It is kept in the campaign's file, but is no step to undo."""

from typing import Any

from vtt.store.database import Database


class Bookmarks:
    """What a campaign remembers for the GM's window: cameras, drafts, messages and answers."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def camera(self, scene_id: int) -> list[float] | None:
        """Return the part of a scene that the GM last had in view: left, top, width, height."""
        box: list[float] | None = self._database.recall(f"camera {scene_id}")
        return box

    def keep_camera(self, scene_id: int, box: list[float]) -> None:
        self._database.remember(f"camera {scene_id}", box)

    @property
    def system_draft(self) -> str:
        """What the GM has typed in the system editor, and not yet put to use."""
        return self._database.recall("system draft") or ""

    def keep_system_draft(self, text: str) -> None:
        if text != self.system_draft:
            self._database.remember("system draft", text)

    def doubts_grid(self, scene_id: int | None) -> bool:
        """Return whether a grid was found in the picture, and the GM has yet to confirm it."""
        return bool(self._database.recall(f"grid in doubt {scene_id}"))

    def doubt_grid(self, scene_id: int, doubt: bool) -> None:
        if doubt != self.doubts_grid(scene_id):
            self._database.remember(f"grid in doubt {scene_id}", doubt)

    @property
    def welcome(self) -> str:
        """A greeting that the window shows, a line at a time, until it is dismissed."""
        return self._database.recall("welcome") or ""

    def set_welcome(self, text: str) -> None:
        self._database.remember("welcome", text)

    @property
    def news(self) -> str:
        """What an update of the game has changed, shown until it is dismissed."""
        return self._database.recall("news") or ""

    def set_news(self, text: str) -> None:
        self._database.remember("news", text)

    def roster_reading(self, columns: str) -> Any:
        """Return how the GM last had a roster read, or None. `columns` stands for its headings."""
        return self._database.recall(f"roster {columns}")

    def keep_roster_reading(self, columns: str, reading: Any) -> None:
        if reading != self.roster_reading(columns):
            self._database.remember(f"roster {columns}", reading)
