"""Stat blocks whose powers push or spare friends, and whose regeneration raises them."""

from tests.vtt.importers.test_stat_blocks_of_fifth import has, power, sheet

BOG_HULK = """Bog Hulk
Large giant, chaotic evil
Armor Class 14
Hit Points 60 (8d10 + 16)
Speed 30 ft.
STR DEX CON INT WIS CHA
18 (+4) 10 (+0) 14 (+2) 6 (-2) 9 (-1) 7 (-2)
Challenge 4 (1,100 XP)
Regeneration. The hulk regains 5 hit points at the start of its turn. If the hulk takes cold
damage, this trait doesn't function at the start of the hulk's next turn. The hulk dies only if it
starts its turn with 0 hit points and doesn't regenerate.
Actions
Slam. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 11 (2d6 + 4) bludgeoning
damage. If the target is a creature, it must succeed on a DC 14 Strength saving throw or be pushed
up to 10 feet away and knocked prone.
Bellow. Each creature of the hulk's choice within 30 feet of it must succeed on a DC 12 Wisdom
saving throw or become frightened for 1 minute.
Reek. Each creature within 10 feet of the hulk must succeed on a DC 12 Constitution saving throw or
be poisoned for 1 minute.
"""


def test_they_come_in_playable():
    hulk = sheet(BOG_HULK)
    has(hulk, regeneration=5, regeneration_stopped_by="cold", rises=1)
    has(power(hulk, "Slam"), push=10, condition="prone")
    has(power(hulk, "Bellow"), spares_allies=1, size=30)
    has(power(hulk, "Reek"), spares_allies=0, size=10)
    has(sheet(BOG_HULK.replace("dies only if it\nstarts", "groans if it\nstarts")), rises=0)
