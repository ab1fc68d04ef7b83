"""The tables. A change here needs a migration; a test compares the two."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Boolean, Column, Float, Integer, LargeBinary, Text

from vtt.records.base import Record
from vtt.records.characters import Character, Fight, Token
from vtt.records.cutouts import Cutout, CutoutMemory, PropMemory
from vtt.records.deliveries import DeliveredPicture, Delivery
from vtt.records.experience import Award
from vtt.records.log import LogEntry
from vtt.records.moods import Indoors, Mood
from vtt.records.notes import Handout, Note, Pin, RollTable
from vtt.records.placed_sounds import CueChoice, PlacedSound
from vtt.records.scenes import Drawing, FogTile, Light, Scene, Wall
from vtt.records.settings import Settings
from vtt.records.sounds import Sound
from vtt.records.soundtrack import CampaignSound, Pad, Playlist, SceneSound
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone

REVISION = "2"
APPLICATION_ID = 0x4C6E5462  # "LnTb"
NEW_FILE_PRAGMAS = "auto_vacuum=INCREMENTAL", f"application_id={APPLICATION_ID}"
# EXTRA also flushes the removal of the journal, without which a commit can still roll back.
# fullfsync makes macOS flush the drive's own cache, and does nothing elsewhere.
PLAY_PRAGMAS = "foreign_keys=ON", "synchronous=EXTRA", "fullfsync=ON", "trusted_schema=OFF"

metadata = sa.MetaData()
_JSON = sa.JSON(none_as_null=True)


def _table(name: str, *columns: sa.schema.SchemaItem) -> sa.Table:
    return sa.Table(name, metadata, Column("id", Integer, primary_key=True), *columns)


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _reference(name: str, table: str) -> Column[int]:
    """Return a column that holds the id of a row of another table.

    No cascades: history must see every deletion. An orphan makes the commit fail instead.
    """
    key = sa.ForeignKey(f"{table}.id", deferrable=True, initially="DEFERRED")
    return Column(name, Integer, key, nullable=False, index=True)


def _laid() -> list[Column[Any]]:
    """Return the columns that a cutout has in common with a memory of one."""
    return [
        _reference("scene_id", "scenes"),
        *_required(Text, "name", "picture", "tier"),
        *_required(LargeBinary, "silhouette"),
        *_required(_JSON, "pose"),
        *_required(Float, "order"),
    ]


def _played() -> list[Column[Any]]:
    """Return the columns of a use of a sound. The id has no key, since it can be a playlist's."""
    return [*_required(Integer, "sound_id"), *_required(Float, "volume")]


RECORDS: dict[type[Record], sa.Table] = {
    Settings: _table(
        "settings",
        *_required(Text, "name", "system", "real_dice", "enemy_health"),
        Column("system_text", Text),
        Column("theme", Text),
        *_required(_JSON, "house_rules", "favourites", "shared", "own_conditions"),
        *_required(Integer, "clock", "wait", "turns_from"),
    ),
    Handout: _table("handouts", *_required(Text, "name", "picture")),
    Delivery: _table(
        "deliveries",
        Column("hero_id", Integer),  # no key: undo may bring a deleted hero back
        *_required(Integer, "number"),
        *_required(Text, "name", "caption", "words"),
        Column("picture", Text),
        Column("letters", Integer),
    ),
    DeliveredPicture: _table(
        "delivered_pictures",
        _reference("delivery_id", "deliveries"),
        *_required(Text, "name", "picture"),
    ),
    Sound: _table(
        "sounds", *_required(Text, "name", "file", "kind", "folder"), *_required(Float, "seconds")
    ),
    Note: _table("notes", *_required(Text, "name", "text", "folder")),
    RollTable: _table(
        "roll_tables", *_required(Text, "name", "text"), *_required(Boolean, "encounter")
    ),
    Pin: _table(
        "pins",
        _reference("scene_id", "scenes"),
        _reference("note_id", "notes"),
        *_required(Float, "x", "y"),
    ),
    Scene: _table(
        "scenes",
        *_required(Text, "name", "folder"),
        *_required(Float, "width", "height"),
        *_required(_JSON, "grid"),
        *_required(Integer, "fog_step"),
        *_required(Boolean, "sight", "pinned"),
        *_required(Text, "ambient"),
        Column("watcher", Integer),
        Column("stage", _JSON),
        Column("storey", _JSON),
        Column("video", Text),
        *_required(Integer, "video_turns"),
        Column("picture", Text),
    ),
    Wall: _table(
        "walls",
        _reference("scene_id", "scenes"),
        *_required(Float, "x1", "y1", "x2", "y2"),
        *_required(Text, "kind"),
        *_required(Boolean, "open", "locked", "see_through", "one_way"),
        Column("door_id", Integer),
        *_required(Integer, "barricade"),
    ),
    Light: _table(
        "lights",
        _reference("scene_id", "scenes"),
        *_required(Float, "x", "y", "reach", "intensity", "bright", "cone", "direction"),
        *_required(Boolean, "on"),
        *_required(Text, "color"),
        Column("flicker", Boolean),
    ),
    Mood: _table(
        "moods",
        _reference("scene_id", "scenes"),
        *_required(Float, "rain", "snow", "mist", "embers", "lightning"),
        *_required(Float, "wind", "wind_direction", "tint_strength"),
        *_required(Text, "tint", "tint_color"),
    ),
    Indoors: _table("indoors", _reference("scene_id", "scenes"), *_required(LargeBinary, "ground")),
    FogTile: _table(
        "fog_tiles",
        _reference("scene_id", "scenes"),
        *_required(Integer, "across", "down"),
        *_required(LargeBinary, "states"),
    ),
    Character: _table(
        "characters",
        *_required(Text, "name", "role", "side", "alias", "color"),
        *_required(Boolean, "met"),
        *_required(_JSON, "inputs", "conditions", "eyes"),
        *_required(Float, "size"),
        Column("lamp", _JSON),
        Column("thing", _JSON),
        Column("horde", Integer),
        Column("idle_turn", _JSON),
        Column("original", Text),
        Column("figure", Text),
        Column("crop", _JSON),
        Column("picture", Text),
    ),
    Token: _table(
        "tokens",
        _reference("scene_id", "scenes"),
        _reference("character_id", "characters"),
        *_required(Float, "x", "y", "size", "facing", "elevation"),
        *_required(_JSON, "lean", "way"),
        *_required(Boolean, "hidden", "pointing", "locked"),
        Column("aura", _JSON),
        Column("leads_to", Integer),  # no key: one end of a passage can outlive the other
    ),
    Drawing: _table(
        "drawings",
        _reference("scene_id", "scenes"),
        *_required(Text, "kind", "color", "text"),
        *_required(_JSON, "points"),
        *_required(Float, "width"),
        *_required(Boolean, "public"),
    ),
    Zone: _table(
        "zones",
        _reference("scene_id", "scenes"),
        *_required(Text, "name", "color"),
        *_required(_JSON, "shape"),
        *_required(Boolean, "hidden", "blocks_sight", "slows", "aura"),
        Column("caster", Integer),  # no key: a zone can outlive its caster
        Column("spared", Text),
        Column("until", Integer),
        *(Column(name, _JSON) for name in ("trigger", "tie", "struck", "tripwire")),
    ),
    Halt: _table(
        "halts",
        _reference("scene_id", "scenes"),
        *_required(_JSON, "trips", "ways", "passed"),
        Column("advance", _JSON),
        Column("travel", _JSON),
    ),
    Cutout: _table("cutouts", *_laid(), *_required(Boolean, "hidden", "locked")),
    CutoutMemory: _table("cutout_memories", *_laid(), *_required(LargeBinary, "seen")),
    PropMemory: _table(
        "prop_memories",
        _reference("scene_id", "scenes"),
        *_required(Text, "name", "side", "icon", "color"),
        *_required(Float, "x", "y", "size"),
        Column("facing", Float),
        Column("picture", Text),
        Column("figure", Text),
    ),
    Playlist: _table(
        "playlists",
        *_required(Text, "name"),
        *_required(_JSON, "tracks"),
        *_required(Boolean, "shuffle"),
    ),
    SceneSound: _table(
        "scene_sounds", _reference("scene_id", "scenes"), *_required(Text, "use"), *_played()
    ),
    CampaignSound: _table("campaign_sounds", *_required(Text, "use"), *_played()),
    PlacedSound: _table(
        "placed_sounds",
        _reference("scene_id", "scenes"),
        *_played(),
        *_required(Float, "x", "y", "reach"),
        *_required(Boolean, "on", "muffled"),
    ),
    CueChoice: _table("cue_choices", *_required(Text, "cue"), Column("sound_id", Integer)),
    Pad: _table("pads", *_required(Integer, "number"), *_played()),
    Fight: _table(
        "fights",
        *_required(_JSON, "scene_ids", "turns", "fought", "removed"),
    ),
    Award: _table(
        "awards", *_required(_JSON, "foes", "counted", "heroes"), *_required(Integer, "extra")
    ),
    LogEntry: _table(
        "log",
        *_required(Float, "time"),
        *_required(Integer, "clock"),
        *_required(Text, "title", "public_title", "words"),
        Column("night", Integer, nullable=False, index=True),
        *_required(_JSON, "lines"),
        Column("scene_id", Integer, index=True),  # no key: the log outlives a scene
        Column("replay", _JSON),
        *_required(Boolean, "public", "undone", "corrected"),
        Column("tray", Boolean, nullable=False, index=True),
    ),
}

# The undo history. `pictures` has the keys of the stored files that a step's records use.
steps = _table(
    "steps",
    *_required(Text, "label", "kind"),
    *_required(Boolean, "undone"),
    *_required(_JSON, "pictures"),
    *_required(LargeBinary, "changes"),
)

# Stored files, in pieces. `picture` is the file's key, and `place` counts its pieces.
chunks = sa.Table(
    "picture_chunks",
    metadata,
    Column("picture", Text, primary_key=True),
    Column("place", Integer, primary_key=True),
    *_required(LargeBinary, "data"),
)

# What is remembered but is no undo step: cameras, the scene shown, the next id.
memory = sa.Table("memory", metadata, Column("key", Text, primary_key=True), Column("value", Text))
