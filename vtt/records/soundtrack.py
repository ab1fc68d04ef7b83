"""Where a campaign's sounds are used: on scenes, in fights, on the board and in playlists.

A record of any kind that uses a sound names it in a field called `sound_id`. That is how it is
deleted with the sound, and how its copy in another campaign brings the sound along.
"""

from __future__ import annotations

from typing import Literal

from vtt.records.base import OnScene, Record

SceneUse = Literal["music", "ambience", "fight"]
CampaignUse = Literal["fight", "interval"]

PADS = 9  # on the board, one for each digit key


class Playlist(Record, frozen=True):
    """Tracks that play one after another, and then begin again."""

    name: str
    tracks: tuple[int, ...] = ()  # ids of sounds, each at most once
    shuffle: bool = False


class SceneSound(OnScene, frozen=True):
    """A scene's music, the music of its fights, or one of its ambient loops."""

    affects_sight = False

    use: SceneUse
    sound_id: int  # for music of either use, it can be a playlist's
    volume: float = 1  # where its slider stands, from 0 to 1


class CampaignSound(Record, frozen=True):
    """The music of the interval, or of the fights on scenes that have none of their own."""

    use: CampaignUse
    sound_id: int  # or a playlist's
    volume: float = 1


class Pad(Record, frozen=True):
    """A place on the board of one-shots."""

    number: int  # from 1 to `PADS`; it is also its key
    sound_id: int
    volume: float = 1
