"""The lab has no GM to ask, so it lets everyone pass. Ground that is slow already stays so."""

from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.zones.webs import box
from vtt.records.tripwires import Harm


def test_the_lab_plays_a_trapped_map_as_the_table_plays_it_disarmed(pits, monkeypatch):
    hero = pits.place("Fighter", 0, 2)
    foe = pits.place("Brigand", 7, 9)
    pits.lay(box(1, 0, 6, 11), whom="all", slows=True, harm=Harm(damage="99"))
    monkeypatch.setattr("vtt.board.tripping.live_zones", lambda *_: [])
    monkeypatch.setattr("vtt.operations.halts.live_zones", lambda *_: [])
    play_both_ways(pits.campaign, pits.scene.id, 2)
    assert (pits.cell(hero), pits.cell(foe)) != ((0, 2), (7, 9))
