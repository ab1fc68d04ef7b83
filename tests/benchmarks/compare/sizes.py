"""How much a benchmark's campaign holds."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Size:
    """The usual campaign, by default. All but the scenes, library, notes and log is on one map."""

    game: str = "ava"
    monsters: int = 14  # at the least: there are more if the fight needs them
    spread: int = 2400  # the side of the square that they stand in, in pixels
    fighters: int = 20  # with the six heroes; with none, there is no fight
    horde: int = 6  # of the fighters, those who share a turn
    walls: int = 300
    lights: int = 10
    strokes: int = 20
    scenes: int = 20
    library: int = 200
    notes: int = 50
    log: int = 2000

    def tenfold(self, what):
        return replace(self, **{what: 10 * getattr(self, what)})


USUAL = Size()
CROWDED = Size(
    monsters=494,
    spread=8192,
    fighters=0,
    horde=0,
    walls=3000,
    lights=29,  # and a hero's torch
    strokes=0,
    scenes=2,
    library=0,
    notes=0,
    log=0,
)
BATTLE = replace(CROWDED, fighters=200, horde=20)
EMPTY = replace(CROWDED, scenes=0)
