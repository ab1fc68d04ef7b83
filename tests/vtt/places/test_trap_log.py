"""What the log says of a trap that is sprung."""

import re

from tests.helpers import at
from vtt.exporters.log import whole_log
from vtt.operations import tripwires


def test_the_fifth_edition_s_trap_tells_its_damage_once(make_pits):
    pits = make_pits("fifth")
    hero = pits.place("Fighter", 1, 2)
    tripwires.add_trap(pits.campaign, pits.scene.id, at(3, 2))
    pits.move(hero, 6, 2)
    pits.spring(2, 3, 4)
    for log in (pits.told, whole_log(pits.campaign, secrets=True)):
        assert re.findall(r"\d+ (?:piercing )?damage", log) == ["7 piercing damage"]
