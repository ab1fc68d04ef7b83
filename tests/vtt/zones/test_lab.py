"""The lab plays zones, and what is kept up, as the table does."""

from random import Random

from msgspec.structs import replace

from tests.helpers import at
from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.zones.webs import box, line
from vtt.operations import hordes
from vtt.operations.walls import swing_door
from vtt.records.log import LogEntry


def without_ids(zones):
    """The two number their new zones and their slots differently."""
    return [replace(each, id=0, struck=each.struck and each.struck.character_ids) for each in zones]


def test_a_horde_fights_through_a_web_a_fire_and_an_aura_alike_in_both(webs):
    campaign = webs.campaign
    mage, knight = webs.place("Mage", 2, 5, power=20), webs.place("Knight", 3, 6)
    webs.type(webs.library["Orc"], max_hp=40)
    hordes.scatter(campaign, webs.scene.id, webs.library["Orc"], at(11, 5), "4", False, Random(0))
    webs.place("Orc", 7, 7)
    swing_door(campaign, webs.door.id)
    webs.cast("web", mage, box(5, 3, 7, 7))
    webs.cast("fire", mage, line((9, 0), (9, 11)))
    webs.cast("guard", knight, faces=())
    arena, *_ = play_both_ways(campaign, webs.scene.id, 2)
    assert without_ids(arena.board.zones) == without_ids(webs.zones)
    told = " ".join(each.words for each in campaign.find(LogEntry))
    assert [words for words in (": burn", ": stuck", "web ends") if words not in told] == []
