"""The tables. A change here needs a migration; a test compares the two."""

from vtt.records.base import Record
from vtt.records.characters import Character, Fight, Token
from vtt.records.cutouts import Cutout, CutoutMemory, PropMemory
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
from vtt.store.tables import Column, ColumnType, Table

REVISION = "2"
APPLICATION_ID = 0x4C6E5462  # "LnTb"
NEW_FILE_PRAGMAS = "auto_vacuum=INCREMENTAL", f"application_id={APPLICATION_ID}"
# EXTRA also flushes the removal of the journal, without which a commit can still roll back.
# fullfsync makes macOS flush the drive's own cache, and does nothing elsewhere.
PLAY_PRAGMAS = "foreign_keys=ON", "synchronous=EXTRA", "fullfsync=ON", "trusted_schema=OFF"


def _table(name: str, *columns: Column) -> Table:
    return Table(name, _key("id", "INTEGER"), *columns)


def _key(name: str, kind: ColumnType) -> Column:
    return Column(name, kind, required=True, is_key=True)


def _required(kind: ColumnType, *names: str) -> list[Column]:
    return [Column(name, kind, required=True) for name in names]


def _reference(name: str, table: str) -> Column:
    """Return a column that holds the id of a row of another table.

    No cascades: history must see every deletion. An orphan makes the commit fail instead.
    """
    return Column(name, "INTEGER", required=True, indexed=True, refers_to=table)


def _laid() -> list[Column]:
    """Return the columns that a cutout has in common with a memory of one."""
    return [
        _reference("scene_id", "scenes"),
        *_required("TEXT", "name", "picture", "tier"),
        *_required("BLOB", "silhouette"),
        *_required("JSON", "pose"),
        *_required("FLOAT", "order"),
    ]


def _played() -> list[Column]:
    """Return the columns of a use of a sound. The id has no key, since it can be a playlist's."""
    return [*_required("INTEGER", "sound_id"), *_required("FLOAT", "volume")]


RECORDS: dict[type[Record], Table] = {
    Settings: _table(
        "settings",
        *_required("TEXT", "name", "system", "real_dice", "enemy_health"),
        Column("system_text", "TEXT"),
        Column("theme", "TEXT"),
        *_required("JSON", "house_rules", "favourites", "shared", "own_conditions"),
        *_required("INTEGER", "clock", "wait", "turns_from"),
    ),
    Handout: _table("handouts", *_required("TEXT", "name", "picture")),
    Sound: _table(
        "sounds",
        *_required("TEXT", "name", "file", "kind", "folder"),
        *_required("FLOAT", "seconds"),
    ),
    Note: _table("notes", *_required("TEXT", "name", "text", "folder")),
    RollTable: _table(
        "roll_tables", *_required("TEXT", "name", "text"), *_required("BOOLEAN", "encounter")
    ),
    Pin: _table(
        "pins",
        _reference("scene_id", "scenes"),
        _reference("note_id", "notes"),
        *_required("FLOAT", "x", "y"),
    ),
    Scene: _table(
        "scenes",
        *_required("TEXT", "name", "folder"),
        *_required("FLOAT", "width", "height"),
        *_required("JSON", "grid"),
        *_required("INTEGER", "fog_step"),
        *_required("BOOLEAN", "sight", "pinned"),
        *_required("TEXT", "ambient"),
        Column("watcher", "INTEGER"),
        Column("stage", "JSON"),
        Column("storey", "JSON"),
        Column("video", "TEXT"),
        *_required("INTEGER", "video_turns"),
        Column("picture", "TEXT"),
    ),
    Wall: _table(
        "walls",
        _reference("scene_id", "scenes"),
        *_required("FLOAT", "x1", "y1", "x2", "y2"),
        *_required("TEXT", "kind"),
        *_required("BOOLEAN", "open", "locked", "see_through", "one_way"),
        Column("door_id", "INTEGER"),
        *_required("INTEGER", "barricade"),
    ),
    Light: _table(
        "lights",
        _reference("scene_id", "scenes"),
        *_required("FLOAT", "x", "y", "reach", "intensity", "bright", "cone", "direction"),
        *_required("BOOLEAN", "on"),
        *_required("TEXT", "color"),
        Column("flicker", "BOOLEAN"),
    ),
    Mood: _table(
        "moods",
        _reference("scene_id", "scenes"),
        *_required("FLOAT", "rain", "snow", "mist", "embers", "lightning"),
        *_required("FLOAT", "wind", "wind_direction", "tint_strength"),
        *_required("TEXT", "tint", "tint_color"),
    ),
    Indoors: _table("indoors", _reference("scene_id", "scenes"), *_required("BLOB", "ground")),
    FogTile: _table(
        "fog_tiles",
        _reference("scene_id", "scenes"),
        *_required("INTEGER", "across", "down"),
        *_required("BLOB", "states"),
    ),
    Character: _table(
        "characters",
        *_required("TEXT", "name", "role", "side", "alias", "color"),
        *_required("BOOLEAN", "met"),
        *_required("JSON", "inputs", "conditions", "eyes"),
        *_required("FLOAT", "size"),
        Column("lamp", "JSON"),
        Column("thing", "JSON"),
        Column("horde", "INTEGER"),
        Column("idle_turn", "JSON"),
        Column("original", "TEXT"),
        Column("figure", "TEXT"),
        Column("crop", "JSON"),
        Column("picture", "TEXT"),
    ),
    Token: _table(
        "tokens",
        _reference("scene_id", "scenes"),
        _reference("character_id", "characters"),
        *_required("FLOAT", "x", "y", "size", "facing", "elevation"),
        *_required("JSON", "lean", "way"),
        *_required("BOOLEAN", "hidden", "pointing", "locked"),
        Column("aura", "JSON"),
        Column("leads_to", "INTEGER"),  # no key: one end of a passage can outlive the other
    ),
    Drawing: _table(
        "drawings",
        _reference("scene_id", "scenes"),
        *_required("TEXT", "kind", "color", "text"),
        *_required("JSON", "points"),
        *_required("FLOAT", "width"),
        *_required("BOOLEAN", "public"),
    ),
    Zone: _table(
        "zones",
        _reference("scene_id", "scenes"),
        *_required("TEXT", "name", "color"),
        *_required("JSON", "shape"),
        *_required("BOOLEAN", "hidden", "blocks_sight", "slows", "aura"),
        Column("caster", "INTEGER"),  # no key: a zone can outlive its caster
        Column("spared", "TEXT"),
        Column("until", "INTEGER"),
        *(Column(name, "JSON") for name in ("trigger", "tie", "struck", "tripwire")),
    ),
    Halt: _table(
        "halts",
        _reference("scene_id", "scenes"),
        *_required("JSON", "trips", "ways", "passed"),
        Column("advance", "JSON"),
        Column("travel", "JSON"),
    ),
    Cutout: _table("cutouts", *_laid(), *_required("BOOLEAN", "hidden", "locked")),
    CutoutMemory: _table("cutout_memories", *_laid(), *_required("BLOB", "seen")),
    PropMemory: _table(
        "prop_memories",
        _reference("scene_id", "scenes"),
        *_required("TEXT", "name", "side", "icon", "color"),
        *_required("FLOAT", "x", "y", "size"),
        Column("facing", "FLOAT"),
        Column("picture", "TEXT"),
        Column("figure", "TEXT"),
    ),
    Playlist: _table(
        "playlists",
        *_required("TEXT", "name"),
        *_required("JSON", "tracks"),
        *_required("BOOLEAN", "shuffle"),
    ),
    SceneSound: _table(
        "scene_sounds", _reference("scene_id", "scenes"), *_required("TEXT", "use"), *_played()
    ),
    CampaignSound: _table("campaign_sounds", *_required("TEXT", "use"), *_played()),
    PlacedSound: _table(
        "placed_sounds",
        _reference("scene_id", "scenes"),
        *_played(),
        *_required("FLOAT", "x", "y", "reach"),
        *_required("BOOLEAN", "on", "muffled"),
    ),
    CueChoice: _table("cue_choices", *_required("TEXT", "cue"), Column("sound_id", "INTEGER")),
    Pad: _table("pads", *_required("INTEGER", "number"), *_played()),
    Fight: _table(
        "fights",
        *_required("JSON", "scene_ids", "turns", "fought", "removed"),
    ),
    Award: _table(
        "awards", *_required("JSON", "foes", "counted", "heroes"), *_required("INTEGER", "extra")
    ),
    LogEntry: _table(
        "log",
        *_required("FLOAT", "time"),
        *_required("INTEGER", "clock"),
        *_required("TEXT", "title", "public_title", "words"),
        Column("night", "INTEGER", required=True, indexed=True),
        *_required("JSON", "lines"),
        Column("scene_id", "INTEGER", indexed=True),  # no key: the log outlives a scene
        Column("replay", "JSON"),
        *_required("BOOLEAN", "public", "undone", "corrected"),
        Column("tray", "BOOLEAN", required=True, indexed=True),
    ),
}

# The undo history. `pictures` has the keys of the stored files that a step's records use.
steps = _table(
    "steps",
    *_required("TEXT", "label", "kind"),
    *_required("BOOLEAN", "undone"),
    *_required("JSON", "pictures"),
    *_required("BLOB", "changes"),
)

# Stored files, in pieces. `picture` is the file's key, and `place` counts its pieces.
chunks = Table(
    "picture_chunks", _key("picture", "TEXT"), _key("place", "INTEGER"), *_required("BLOB", "data")
)

# What is remembered but is no undo step: cameras, the scene shown, the next id.
memory = Table("memory", _key("key", "TEXT"), Column("value", "TEXT"))

TABLES = (*RECORDS.values(), steps, chunks, memory)
