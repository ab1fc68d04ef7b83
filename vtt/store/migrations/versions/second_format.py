"""The second campaign format: a wait that can stop halfway, and conditions that know their cause.

The turn order also names its members by number, as all other records do.
"""

import json
import tomllib
from contextlib import suppress
from importlib.resources import files
from typing import Any

import sqlalchemy as sa
from alembic import op

from vtt.store.rewriting import Fields, rewrite

revision = "2"
down_revision = "1"

# AUDnD kept these in text fields of the sheet: by field, the condition that now holds the id.
_AUDND_CAUSES = {"grip_by": "grappled", "grasp_by": "grasped", "open_to": "open"}
# By game and part of its outline, the keys whose work is now done in another way.
_RETIRED = {
    "audnd": ("fields", (*_AUDND_CAUSES, "grip_on", "grasp_on")),
    "outbreak": ("house_rules", ("longest_wait",)),
}


def upgrade() -> None:
    """Add the new columns, and rewrite what is stored differently."""
    for name in ("wait", "turns_from"):
        op.add_column("settings", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    op.add_column("settings", sa.Column("shared", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("settings", sa.Column("theme", sa.Text))
    op.add_column("scenes", sa.Column("stage", sa.JSON))
    op.add_column("scenes", sa.Column("video", sa.Text))
    op.add_column(
        "scenes", sa.Column("video_turns", sa.Integer, nullable=False, server_default="0")
    )
    op.add_column("characters", sa.Column("idle_turn", sa.JSON))
    op.add_column("characters", sa.Column("original", sa.Text))
    op.add_column("characters", sa.Column("crop", sa.JSON))
    op.add_column("characters", sa.Column("color", sa.Text, nullable=False, server_default=""))
    op.add_column(
        "settings", sa.Column("own_conditions", sa.JSON, nullable=False, server_default="[]")
    )
    op.add_column("walls", sa.Column("barricade", sa.Integer, nullable=False, server_default="0"))
    for name in ("see_through", "one_way"):
        op.add_column("walls", sa.Column(name, sa.Boolean, nullable=False, server_default="0"))
    op.add_column("notes", sa.Column("folder", sa.Text, nullable=False, server_default=""))
    _add_zones()
    _add_cutouts()
    _add_halts()
    _add_moods()
    _add_sounds()
    _add_soundtrack()
    _add_deliveries()
    op.add_column("fights", sa.Column("removed", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "awards",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("foes", "counted", "heroes")),
        sa.Column("extra", sa.Integer, nullable=False),
    )
    rewrite("fights", ("turns",), _number_members)
    _add_floors()
    _use_new_default_camera()
    if _unit_of_own_game() in ("ft", "ft.", "feet", "foot"):
        rewrite("scenes", ("grid",), _make_cells_five_feet)

    shipped = sa.text("SELECT system FROM settings WHERE system_text IS NULL")
    game = op.get_bind().execute(shipped).scalar()
    if game in _RETIRED:
        _retire_keys(game)
    if game == "audnd":
        rewrite("characters", ("inputs", "conditions"), _move_causes)
        rewrite("log", ("replay",), _move_causes_in_snapshots)
    if game == "outbreak":
        rewrite("settings", ("house_rules",), _drop_longest_wait)


def _add_zones() -> None:
    scene = sa.ForeignKey("scenes.id", deferrable=True, initially="DEFERRED")
    flags = "hidden", "blocks_sight", "slows", "aura"
    op.create_table(
        "zones",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("scene_id", sa.Integer, scene, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "color")),
        sa.Column("shape", sa.JSON, nullable=False),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in flags),
        sa.Column("caster", sa.Integer),
        sa.Column("spared", sa.Text),
        sa.Column("until", sa.Integer),
        *(sa.Column(name, sa.JSON) for name in ("trigger", "tie", "struck", "tripwire")),
    )


def _add_deliveries() -> None:
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("hero_id", sa.Integer),
        sa.Column("number", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "caption", "words")),
        sa.Column("picture", sa.Text),
        sa.Column("letters", sa.Integer),
    )
    delivery = sa.ForeignKey("deliveries.id", deferrable=True, initially="DEFERRED")
    op.create_table(
        "delivered_pictures",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("delivery_id", sa.Integer, delivery, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "picture")),
    )


def _add_halts() -> None:
    scene = sa.ForeignKey("scenes.id", deferrable=True, initially="DEFERRED")
    op.create_table(
        "halts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("scene_id", sa.Integer, scene, nullable=False, index=True),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("trips", "ways", "passed")),
        *(sa.Column(name, sa.JSON) for name in ("advance", "travel")),
    )


def _add_soundtrack() -> None:
    """Add playlists, and the uses of sounds on scenes, in the whole campaign and on the board."""

    def add_table(table: str, *others: sa.Column[Any], **required: Any) -> None:
        op.create_table(
            table,
            sa.Column("id", sa.Integer, primary_key=True),
            *others,
            *(sa.Column(column, kind, nullable=False) for column, kind in required.items()),
        )

    def on_scene() -> sa.Column[int]:
        scene = sa.ForeignKey("scenes.id", deferrable=True, initially="DEFERRED")
        return sa.Column("scene_id", sa.Integer, scene, nullable=False, index=True)

    add_table("playlists", name=sa.Text, tracks=sa.JSON, shuffle=sa.Boolean)
    add_table("scene_sounds", on_scene(), use=sa.Text, sound_id=sa.Integer, volume=sa.Float)
    add_table("campaign_sounds", use=sa.Text, sound_id=sa.Integer, volume=sa.Float)
    add_table(
        "placed_sounds",
        on_scene(),
        sound_id=sa.Integer,
        **dict.fromkeys(("volume", "x", "y", "reach"), sa.Float),
        **dict.fromkeys(("on", "muffled"), sa.Boolean),
    )
    add_table("cue_choices", sa.Column("sound_id", sa.Integer), cue=sa.Text)
    add_table("pads", number=sa.Integer, sound_id=sa.Integer, volume=sa.Float)


def _add_sounds() -> None:
    op.create_table(
        "sounds",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "file", "kind", "folder")),
        sa.Column("seconds", sa.Float, nullable=False),
    )


def _add_moods() -> None:
    """Add weather and tints, the ground that is indoors, and lights that flicker."""
    weather = "rain", "snow", "mist", "embers", "lightning", "wind", "wind_direction"
    moods: dict[str, Any] = dict.fromkeys((*weather, "tint_strength"), sa.Float)
    moods |= dict.fromkeys(("tint", "tint_color"), sa.Text)
    for table, columns in (("moods", moods), ("indoors", {"ground": sa.LargeBinary})):
        scene = sa.ForeignKey("scenes.id", deferrable=True, initially="DEFERRED")
        op.create_table(
            table,
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("scene_id", sa.Integer, scene, nullable=False, index=True),
            *(sa.Column(name, kind, nullable=False) for name, kind in columns.items()),
        )
    op.add_column("lights", sa.Column("flicker", sa.Boolean))


def _add_floors() -> None:
    """Add buildings and passages, and give each fight a list of scenes in the place of one."""
    op.add_column("scenes", sa.Column("storey", sa.JSON))
    op.add_column("tokens", sa.Column("leads_to", sa.Integer))
    op.add_column("fights", sa.Column("scene_ids", sa.JSON, nullable=False, server_default="[]"))
    rewrite("fights", ("scene_id", "scene_ids"), _list_scenes)
    with op.batch_alter_table("fights") as fights:
        fights.drop_index("ix_fights_scene_id")
        fights.drop_column("scene_id")


def _list_scenes(fight: Fields) -> None:
    fight["scene_ids"] = [fight.pop("scene_id")]


def _add_cutouts() -> None:
    """Add pictures on maps, the players' memories of those and of props, and top-down tokens."""

    def add_table(name: str, *optional: sa.Column[Any], **required: Any) -> None:
        scene = sa.ForeignKey("scenes.id", deferrable=True, initially="DEFERRED")
        op.create_table(
            name,
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("scene_id", sa.Integer, scene, nullable=False, index=True),
            sa.Column("name", sa.Text, nullable=False),
            *(sa.Column(column, kind, nullable=False) for column, kind in required.items()),
            *optional,
        )

    laid: dict[str, Any] = {"picture": sa.Text, "tier": sa.Text, "silhouette": sa.LargeBinary}
    laid |= {"pose": sa.JSON, "order": sa.Float}
    add_table("cutouts", **laid, hidden=sa.Boolean, locked=sa.Boolean)
    add_table("cutout_memories", **laid, seen=sa.LargeBinary)
    add_table(
        "prop_memories",
        sa.Column("facing", sa.Float),
        sa.Column("picture", sa.Text),
        sa.Column("figure", sa.Text),
        **dict.fromkeys(("side", "icon", "color"), sa.Text),
        **dict.fromkeys(("x", "y", "size"), sa.Float),
    )
    op.add_column("characters", sa.Column("figure", sa.Text))


def _number_members(fight: Fields) -> None:
    for slot in fight["turns"]["slots"]:
        slot["members"] = [int(member) for member in slot["members"]]


def _use_new_default_camera() -> None:
    """Have the players' camera follow the action, if it was left as it came."""
    op.execute(
        "UPDATE memory SET value = json_set(value, '$.camera', 'action') WHERE key = 'showing'"
        " AND json_valid(value) AND json_extract(value, '$.camera') = 'shown'"
    )


def _unit_of_own_game() -> str:
    text = op.get_bind().execute(sa.text("SELECT system_text FROM settings")).scalar()
    with suppress(tomllib.TOMLDecodeError):
        return str(tomllib.loads(text or "").get("unit", "")).casefold()
    return ""


def _make_cells_five_feet(scene: Fields) -> None:
    """Mend a scene whose cells were one foot long only because nobody had given them a length."""
    grid = scene["grid"]
    if grid.get("span", 1) == 1 and not grid.get("unit"):
        grid["span"] = 5.0


def _retire_keys(game: str) -> None:
    """Take keys out of the campaign's outline of its game, or it would report them as lost."""
    connection = op.get_bind()
    key = f"outline of {game}"
    kept = connection.execute(sa.text("SELECT value FROM memory WHERE key = :key"), {"key": key})
    if text := kept.scalar():
        outline = json.loads(text)
    else:
        outline = json.loads((files("resources") / "first_outlines.json").read_bytes())[game]
    part, keys = _RETIRED[game]
    for retired in keys:
        outline[part].pop(retired, None)
    keep = sa.text("INSERT OR REPLACE INTO memory (key, value) VALUES (:key, :value)")
    connection.execute(keep, {"key": key, "value": json.dumps(outline)})


def _move_causes(character: Fields) -> None:
    """Move the ids of holders and the like from an AUDnD sheet into its conditions."""
    inputs = character["inputs"]
    conditions = {held["name"]: held for held in character["conditions"]}
    for field, name in _AUDND_CAUSES.items():
        other = str(inputs.pop(field, ""))
        # A grip that the GM had taken off by hand left its holder's id behind.
        if other.isdecimal() and (name != "grappled" or name in conditions):
            conditions.setdefault(name, {"name": name})["by"] = [int(other)]
    character["conditions"] = list(conditions.values())
    inputs.pop("grip_on", None)
    inputs.pop("grasp_on", None)
    # How someone last died is now forgotten when they stand up.
    if "rising" not in conditions:
        inputs.pop("shot_in_head", None)
        inputs.pop("died_twice", None)


def _move_causes_in_snapshots(entry: Fields) -> None:
    if replay := entry["replay"]:
        for snapshot in (*replay["before"].values(), *replay["after"].values()):
            _move_causes(snapshot)


def _drop_longest_wait(settings: Fields) -> None:
    settings["house_rules"].pop("longest_wait", None)
