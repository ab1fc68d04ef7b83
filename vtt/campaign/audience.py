"""Whether the players are looking, and at which scene."""

from typing import Literal

import msgspec


class Audience(msgspec.Struct, frozen=True):
    """The state of the players' window, as far as it decides what they come to know.

    They are `watching` a live picture, `blind` behind a freeze, a blackout or the interval
    screen, or `absent` when there is no players' window.
    """

    state: Literal["watching", "blind", "absent"] = "absent"
    scene_id: int | None = None  # the one that they are shown, or last were
    last_shown: frozenset[int] = frozenset()  # the tokens in their last live picture

    def watches(self, scene_id: int) -> bool:
        """Return whether a change to that scene reaches their screen at once."""
        return self.state == "watching" and self.scene_id == scene_id

    def follows_play_on(self, scene_id: int) -> bool:
        """Return whether they learn of what the heroes find on that scene.

        With no players' window the GM tells them, so play still counts as shown.
        """
        return self.state == "absent" or self.watches(scene_id)

    def is_at(self, scene_id: int | None) -> bool:
        """Return whether that is the scene being played, and not one being prepared."""
        if scene_id is None:
            return True
        if self.state == "absent" and self.scene_id is None:
            return True  # they have never been shown any, so all that is played is for them
        return self.scene_id == scene_id
