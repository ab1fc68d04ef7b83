"""Zones on several floors: they act where the stairs come out, and an aura goes with its caster."""

from random import Random

from msgspec.structs import replace

from tests.helpers import at, dice
from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.zones.test_lab import without_ids
from tests.vtt.zones.webs import box
from vtt.operations import hordes, scenes
from vtt.operations.clipboard import send_tokens
from vtt.operations.passages import add_passage
from vtt.records.characters import Character
from vtt.records.log import LogEntry
from vtt.records.zones import Zone


def test_a_fire_at_the_stairs_and_an_aura_that_climbs_them_act_alike_at_table_and_in_lab(webs):
    campaign, hall = webs.campaign, webs.scene.id
    mage = webs.place("Mage", 2, 5, power=20, speed=0)
    webs.type(webs.library["Orc"], max_hp=40)
    cellar = scenes.add_blank_scene(campaign).id
    add_passage(campaign, "Stairs down", (hall, at(5, 5)), (cellar, at(2, 2)))
    priest = webs.place("Orc", 5, 2)
    aura = webs.cast("guard", priest, faces=())
    fire = webs.cast("fire", mage, box(5, 5, 5, 5))
    send_tokens(campaign, [webs.token(priest).id], cellar, at(3, 2), dice())
    hordes.scatter(campaign, cellar, webs.library["Orc"], at(5, 3), "3", False, Random(0))
    with campaign.step("Meet") as edit:  # or the table would number them as they come up
        edit.put(*(replace(each, met=True) for each in campaign.find(Character, role="copy")))
    assert campaign.get(Zone, aura.id).scene_id == cellar

    arena, *_ = play_both_ways(campaign, hall, 2)
    assert without_ids(arena.zones) == without_ids(campaign.find(Zone))
    calls = (each.replay.deed for each in campaign.find(LogEntry, scene_id=hall) if each.replay)
    struck = {(call.zone, call.actor == mage) for call in calls if call and call.zone}
    assert struck == {(aura.id, True), (fire.id, False)}
