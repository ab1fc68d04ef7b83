"""The rows of the tables, with their targets."""

from dataclasses import dataclass, replace

from tests.benchmarks.compare.sizes import BATTLE, CROWDED, EMPTY, USUAL, Size


@dataclass(frozen=True)
class Row:
    key: str  # as it is typed; for a gesture, also its function's name
    title: str
    target: float  # how many times quicker than the release
    samples: int
    size: Size = CROWDED


COMPARED = (
    Row("drop", "dropping a hero", 4, 40),
    Row("door", "opening a door", 4, 40),
    Row("zoom", "a zoom step, ending sharp", 3, 30),
    Row("hundred", "moving 100 tokens", 3, 20),
    Row("pan", "a pan frame", 2, 100),
    Row("drag", "a drag frame", 1.2, 100),
    Row("keystone", "a drag frame with keystone", 1.2, 100),
    Row("reach", "the cells within a move", 1.2, 100),
    Row("next_turn", "next turn", 2, 20, BATTLE),
    Row("undo", "undo", 2, 20, BATTLE),
    Row("attack", "an attack", 2, 20, BATTLE),
    Row("card", "opening a card", 2, 20, BATTLE),
    Row("switch", "switching scenes", 2, 20, BATTLE),
    Row("horde", "a horde's turn", 2, 8, BATTLE),
    Row("start", "start to the first painted map", 2, 5),
    Row("roll", "vtt roll d20", 1, 20, EMPTY),
    Row("help", "vtt --help", 1, 20, EMPTY),
    Row("jpeg", "a 16,000 px JPEG", 2, 1, EMPTY),
)
MOST_BARE_PYTHONS = 4

MOST_GROWTH = 2
GROWTH_SAMPLES = 6
# What is made ten times as many, and the actions that are timed for it.
GROWING = {
    "fighters": ("move", "undo", "join", "next_turn", "attack", "card", "horde", "start"),
    "abde": ("move", "next_turn", "attack", "card"),
    "library": ("rename_character", "add_character", "move", "place", "palette"),
    "notes": ("save_note", "rename_note", "move"),
    "log": ("close", "move", "attack"),
    "scenes": ("switch", "add_scene", "list_scenes", "move"),
    "strokes": ("zoom", "move", "attack", "start"),
    "walls": ("move", "door", "light", "zoom"),
    "lights": ("move", "door", "light"),
}


def usual_and_tenfold(what):
    """Return the two sizes for a key of `GROWING`."""
    if what == "abde":  # fighters again, in a game of phases
        usual = replace(USUAL, game="abde")
        return usual, usual.tenfold("fighters")
    return USUAL, USUAL.tenfold(what)
