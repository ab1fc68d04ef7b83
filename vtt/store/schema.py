"""The tables. A change here needs a migration; a test compares the two."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Boolean, Column, Float, Integer, LargeBinary, Table, Text

from vtt import records

REVISION = "1"
APPLICATION_ID = 0x4C6E5462  # "LnTb"
AT_BIRTH = "auto_vacuum=INCREMENTAL", f"application_id={APPLICATION_ID}"
# EXTRA also flushes the removal of the journal, without which a commit can still roll back.
# fullfsync makes macOS flush the drive's own cache, and does nothing elsewhere.
IN_PLAY = "foreign_keys=ON", "synchronous=EXTRA", "fullfsync=ON", "trusted_schema=OFF"

metadata = sa.MetaData()
_JSON = sa.JSON(none_as_null=True)


def _record(name: str, *columns: sa.schema.SchemaItem) -> Table:
    return Table(name, metadata, Column("id", Integer, primary_key=True), *columns)


def _needed(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _belongs(name: str, table: str) -> Column[int]:
    # No cascades: history must see every deletion. An orphan makes the commit fail instead.
    key = sa.ForeignKey(f"{table}.id", deferrable=True, initially="DEFERRED")
    return Column(name, Integer, key, nullable=False, index=True)


RECORDS: dict[type[records.Record], Table] = {
    records.Settings: _record(
        "settings",
        *_needed(Text, "name", "system", "real_dice", "enemy_health"),
        Column("system_text", Text),
        *_needed(_JSON, "house_rules", "favourites"),
        *_needed(Integer, "clock"),
    ),
    records.Handout: _record("handouts", *_needed(Text, "name", "picture")),
    records.Note: _record("notes", *_needed(Text, "name", "text")),
    records.RollTable: _record(
        "roll_tables", *_needed(Text, "name", "text"), *_needed(Boolean, "encounter")
    ),
    records.Pin: _record(
        "pins",
        _belongs("scene_id", "scenes"),
        _belongs("note_id", "notes"),
        *_needed(Float, "x", "y"),
    ),
    records.Scene: _record(
        "scenes",
        *_needed(Text, "name", "folder"),
        *_needed(Float, "width", "height"),
        *_needed(_JSON, "grid"),
        *_needed(Integer, "fog_step"),
        *_needed(Boolean, "sight", "pinned"),
        *_needed(Text, "ambient"),
        Column("watcher", Integer),
        Column("picture", Text),
    ),
    records.Wall: _record(
        "walls",
        _belongs("scene_id", "scenes"),
        *_needed(Float, "x1", "y1", "x2", "y2"),
        *_needed(Text, "kind"),
        *_needed(Boolean, "open", "locked"),
        Column("door_id", Integer),
    ),
    records.Light: _record(
        "lights",
        _belongs("scene_id", "scenes"),
        *_needed(Float, "x", "y", "reach", "intensity", "bright", "cone", "direction"),
        *_needed(Boolean, "on"),
        *_needed(Text, "color"),
    ),
    records.FogTile: _record(
        "fog_tiles",
        _belongs("scene_id", "scenes"),
        *_needed(Integer, "across", "down"),
        *_needed(LargeBinary, "states"),
    ),
    records.Character: _record(
        "characters",
        *_needed(Text, "name", "role", "side", "alias"),
        *_needed(Boolean, "met"),
        *_needed(_JSON, "inputs", "conditions", "eyes"),
        *_needed(Float, "size"),
        Column("lamp", _JSON),
        Column("thing", _JSON),
        Column("horde", Integer),
        Column("picture", Text),
    ),
    records.Token: _record(
        "tokens",
        _belongs("scene_id", "scenes"),
        _belongs("character_id", "characters"),
        *_needed(Float, "x", "y", "size", "facing", "elevation"),
        *_needed(_JSON, "lean", "way"),
        *_needed(Boolean, "hidden", "pointing", "locked"),
        Column("aura", _JSON),
    ),
    records.Drawing: _record(
        "drawings",
        _belongs("scene_id", "scenes"),
        *_needed(Text, "kind", "color", "text"),
        *_needed(_JSON, "points"),
        *_needed(Float, "width"),
        *_needed(Boolean, "public"),
    ),
    records.Fight: _record(
        "fights",
        _belongs("scene_id", "scenes"),
        *_needed(_JSON, "turns", "fought"),
    ),
    records.LogEntry: _record(
        "log",
        *_needed(Float, "time"),
        *_needed(Integer, "clock"),
        *_needed(Text, "title", "public_title", "words"),
        Column("night", Integer, nullable=False, index=True),
        *_needed(_JSON, "lines"),
        Column("scene_id", Integer, index=True),  # no key: the log outlives a scene
        Column("replay", _JSON),
        *_needed(Boolean, "public", "undone", "corrected"),
        Column("tray", Boolean, nullable=False, index=True),
    ),
}

steps = _record(
    "steps",
    *_needed(Text, "label", "kind"),
    *_needed(Boolean, "undone"),
    *_needed(_JSON, "pictures"),
    *_needed(LargeBinary, "changes"),
)

chunks = Table(
    "picture_chunks",
    metadata,
    Column("picture", Text, primary_key=True),
    Column("place", Integer, primary_key=True),
    *_needed(LargeBinary, "data"),
)

# What is remembered but is no undo step: cameras, the scene shown, the next id.
memory = Table("memory", metadata, Column("key", Text, primary_key=True), Column("value", Text))
