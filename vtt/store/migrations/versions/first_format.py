"""The first campaign format."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def _table(name: str, owners: dict[str, str], optional: dict[str, Any], **needed: Any) -> None:
    keys = {
        column: ForeignKey(f"{owner}.id", deferrable=True, initially="DEFERRED")
        for column, owner in owners.items()
    }
    op.create_table(
        name,
        Column("id", Integer, primary_key=True),
        *(Column(column, Integer, key, nullable=False, index=True) for column, key in keys.items()),
        *(Column(column, kind) for column, kind in optional.items()),
        *(Column(column.rstrip("_"), kind, nullable=False) for column, kind in needed.items()),
    )


def upgrade() -> None:
    """Make the tables as the first release had them."""
    scene = {"scene_id": "scenes"}
    # fmt: off
    _table("settings", {}, {"system_text": Text},
           name_=Text, system=Text, real_dice=Text, house_rules=JSON,
           favourites=JSON, clock=Integer, enemy_health=Text)
    _table("handouts", {}, {}, name_=Text, picture=Text)
    _table("scenes", {}, {"picture": Text, "watcher": Integer},
           name_=Text, width=Float, height=Float, grid=JSON, fog_step=Integer,
           sight=Boolean, ambient=Text, folder=Text, pinned=Boolean)
    _table("notes", {}, {}, name_=Text, text=Text)
    _table("pins", {**scene, "note_id": "notes"}, {}, x=Float, y=Float)
    _table("roll_tables", {}, {}, name_=Text, text=Text, encounter=Boolean)
    _table("walls", scene, {"door_id": Integer},
           x1=Float, y1=Float, x2=Float, y2=Float, kind=Text, open=Boolean, locked=Boolean)
    _table("lights", scene, {}, x=Float, y=Float, reach=Float, intensity=Float, color=Text,
           bright=Float, cone=Float, direction=Float, on=Boolean)
    _table("fog_tiles", scene, {}, across=Integer, down=Integer, states=LargeBinary)
    _table("characters", {}, {"picture": Text, "lamp": JSON, "thing": JSON, "horde": Integer},
           name_=Text, role=Text, side=Text, inputs=JSON, conditions=JSON, eyes=JSON,
           alias=Text, met=Boolean, size=Float)
    _table("tokens", {**scene, "character_id": "characters"}, {"aura": JSON},
           x=Float, y=Float, size=Float, hidden=Boolean, facing=Float, lean=JSON, way=JSON,
           pointing=Boolean, elevation=Float, locked=Boolean)
    _table("drawings", scene, {},
           kind=Text, points=JSON, color=Text, width=Float, public=Boolean, text=Text)
    _table("fights", scene, {}, turns=JSON, fought=JSON)
    _table("log", {}, {"scene_id": Integer, "replay": JSON},
           time=Float, clock=Integer, title=Text, public_title=Text, lines=JSON,
           public=Boolean, undone=Boolean, corrected=Boolean, tray=Boolean,
           words=Text, night=Integer)
    for column in ("night", "scene_id", "tray"):
        op.create_index(f"ix_log_{column}", "log", [column])
    _table("steps", {}, {},
           label=Text, kind=Text, undone=Boolean, pictures=JSON, changes=LargeBinary)
    # fmt: on
    op.create_table(
        "picture_chunks",
        Column("picture", Text, primary_key=True),
        Column("place", Integer, primary_key=True),
        Column("data", LargeBinary, nullable=False),
    )
    op.create_table("memory", Column("key", Text, primary_key=True), Column("value", Text))
