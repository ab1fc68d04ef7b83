"""Stat blocks of monsters that were made up for the tests, in each layout that is read."""

# As it comes out of a PDF: hard line breaks, broken words, ligatures and minus signs.
MIRE_DRAKE = """MIRE DRAKE
Large dragon (marsh), neutral
evil
Armor Class 16 (caked mud)
Hit Points 95 (10d10 + 40)
Speed 30 ft., swim 40 ft.
STR DEX CON INT WIS CHA
19 (+4) 8 (−1) 18 (+4) 7 (−2) 12
(+1) 9 (−1)
Saving Throws Con +7, Cha −1
Skills Perception +4, Sleight of Hand +2
Damage Resistances cold; bludgeoning, piercing,
and slashing from nonmagical attacks
Damage Immunities poison
Condition Immunities poisoned, prone
Senses blindsight 10 ft., darkvision 90 ft., passive
Perception 14
Languages Draconic
Challenge 6 (2,300 XP)
Pack Tactics. It fights best beside its brood.
Legendary Resistance (2/Day). It shrugs off a fail-
ure.
Regeneration. The drake regains 5 hit points at the
start of its turn. If the drake takes ﬁre or radiant dam-
age, this trait rests for a turn.
Marsh Glow. The drake sheds bright light in a 10-
foot radius and dim light for an additional 15 feet.
Reed Walker. Reeds part for it, even in the Sunken
Fen. Nobody knows why.
Actions
Multiattack. The drake makes three attacks: one
with its bite and two with its claws. It can use its
Tail in place of one claw attack.
Bite. Melee Weapon Attack: +7 to hit, reach 10 ft.,
one target. Hit: 15 (2d10
+ 4) piercing damage plus 3 (1d6) acid damage.
Claw. Melee Weapon Attack: +7 to hit, reach 5 ft.,
one target. Hit: 6 (2d6
− 1) slashing damage, and the target must make a DC 15
Constitution saving throw, taking 7 (2d6) poison
damage on a failed save, or half as much damage on
a successful one.
Tail. Melee Weapon Attack: +7 to hit, reach 15 ft.,
one target. Hit: 8 (1d8 + 4) bludgeoning damage. If
the target is Medium or smaller, it is grappled (es-
cape DC 17).
Breath Weapons (Recharge 5–6). The drake uses
one of the following breath weapons.
Tar Breath. It spits tar in a 40-foot line that is 10
feet wide. Each creature in that line must make a DC
14 Dexterity saving throw, taking 21 (6d6) ﬁre dam-
age on a failed save, or half as much damage on a
successful one.
Fog Breath. It sighs fog in a 20-foot cone. Each
creature there must succeed on a DC 13 Wisdom saving
throw or be frightened for 1 minute. A creature can
repeat the saving throw at the end of each of its turns.
Legendary Actions
The drake can take 2 legendary actions, from those
below.
Sink. The drake slips under the water.
Lash (Costs 2 Actions). The drake makes a tail at-
tack.
"""

# The 2024 layout, as Markdown.
LAMP_WITCH = """## Lamp Witch

*Medium or Small Fey, Chaotic Neutral*

**AC** 14 **Initiative** +5 (15)
**HP** 44 (8d8 + 8)
**Speed** 30 ft.

| | | MOD | SAVE | | | MOD | SAVE | | | MOD | SAVE |
|---|---|---|---|---|---|---|---|---|---|---|---|
| **Str** | 8 | −1 | −1 | **Dex** | 16 | +3 | +5 | **Con** | 12 | +1 | +1 |
| **Int** | 13 | +1 | +1 | **Wis** | 11 | +0 | +0 | **Cha** | 18 | +4 | +6 |

**Immunities** Radiant; Blinded, Charmed
**Senses** Darkvision 30 ft.; Passive Perception 10
**Languages** Sylvan
**CR** 1/2 (XP 100; PB +2)

### Actions

***Multiattack.*** The witch makes two attacks, using Wick or Spark in any combination.

***Wick.*** *Melee Attack Roll:* +5, reach 5 ft. *Hit:* 6 (1d6 + 3) Fire damage, and the target
has the Blinded condition until the end of its next turn.

***Spark.*** *Ranged Attack Roll:* +6, range 60 ft. *Hit:* 4 Radiant damage, plus 2 (1d4) Radiant
damage if the witch stands in the dark.

***Flare (2/Day).*** *Constitution Saving Throw:* DC 14, each creature in a 10-foot-radius Sphere
centered on a point within 90 feet. *Failure:* 9 (2d8) Radiant damage. *Success:* Half damage.

***Spellcasting.*** The witch casts these, using Charisma as her ability (spell save DC 15):

- **At Will:** Burning Hands, Count Moths
- **1/Day Each:** Fireball (level 5 version)
"""

DITCH_REEVE = {
    "Name": "Ditch Reeve",
    "Type": "Small humanoid (toad), lawful neutral",
    "HP": {"Value": 27, "Notes": "(6d6+6)"},
    "AC": {"Value": 13, "Notes": ""},
    "InitiativeModifier": 2,
    "Speed": ["25 ft."],
    "Abilities": {"Str": 14, "Dex": 12, "Con": 12, "Int": 10, "Wis": 16, "Cha": 8},
    "Saves": [{"Name": "Wis", "Modifier": 5}],
    "Challenge": "1",
    "Traits": [
        {
            "Name": "Spellcasting",
            "Content": "A 5th-level spellcaster, whose ability is Wisdom (spell save DC 12, +4 to"
            " hit with spell attacks).\n• Cantrips (at will): sacred flame\n"
            "• 1st level (3 slots): cure wounds, find ditch",
        }
    ],
    "Actions": [
        {
            "Name": "Rake",
            "Content": "Melee or Ranged Weapon Attack: +4 to hit, reach 5 ft. or range 20/60 ft.,"
            " one target. Hit: 5 (1d6 + 2) piercing damage, or 6 (1d8 + 2) piercing damage if"
            " used with two hands to make a melee attack.",
        }
    ],
}

CLOUD_OF_MIDGES = {
    "name": "Cloud of Midges",
    "size": "Huge",
    "type": "swarm of Tiny beasts",
    "armor_class": [{"type": "dex", "value": 12}],
    "hit_points": 30,
    "speed": {"walk": "0 ft.", "fly": "35 ft.", "hover": True},
    **dict.fromkeys(("strength", "dexterity", "constitution"), 9),
    **dict.fromkeys(("intelligence", "wisdom", "charisma"), 3),
    "proficiencies": [{"value": -2, "proficiency": {"name": "Skill: Stealth"}}],
    "senses": {"darkvision": "15 ft.", "passive_perception": 6},
    "challenge_rating": 0.25,
    "actions": [
        {
            "name": "Stings",
            "desc": "Melee Weapon Attack: +3 to hit, reach 0 ft., one target. Hit: 14 (4d6) poison"
            " damage, or 7 (2d6) poison damage if the swarm has half of its hit points or fewer.",
            "usage": {"type": "recharge on roll", "dice": "1d6", "min_value": 3},
        }
    ],
}

_TYPES = ("undead", "beast", "dragon", "ooze", "fey")


def bestiary(count):
    """Return a text of that many drakes, each with its own name, type and challenge."""
    return "".join(
        MIRE_DRAKE.replace("MIRE DRAKE", f"Drake {n}")
        .replace("dragon (marsh)", _TYPES[n % 5])
        .replace("Challenge 6", f"Challenge {n % 21}")
        for n in range(count)
    )
