"""Two small games: one with a shared sheet and no hit points, and one with rules for damage."""

from tests.helpers import at, reveal
from vtt.operations.characters import add_character
from vtt.operations.scenes import add_blank_scene
from vtt.operations.tokens import place_character
from vtt.session.opening import create_campaign

CAPER = """
id = "caper"
name = "Caper"
resources = [{ text = "Tails {@tailing}", when = "@tailing" }]
sheet = [
    { style = "tiles", fields = ["nerve", "strain", "cover"] },
    { fields = ["tailing", "luck", "debts"] },
    { style = "actions" },
]

[fields]
nerve = { label = "Nerve", default = 2 }
strain = { label = "Strain", min = 0, max = 9, style = "boxes" }
cover = { label = "Cover", min = 0, max = 4, style = "clock" }
luck = { label = "Luck", min = 0, max = 3, style = "boxes" }
tailing = { label = "Tailing", type = "character" }

[fields.debts]
label = "Debts"
type = "list"
summary = [{ text = "to {@owed}" }]
fields.name = { label = "Name", type = "text" }
fields.owed = { label = "Owed to", type = "character" }

[shared]
name = "Gang"
fields.loot = { label = "Loot", default = 2 }
fields.alarm = { label = "Alarm", min = 0, max = 6, style = "boxes" }
fields.boss = { label = "Boss", type = "character" }
fields.plans = { label = "Plans", type = "notes" }

[shared.fields.clocks]
label = "Clocks"
type = "list"
fields.name = { label = "Name", type = "text" }
fields.size = { label = "Size", default = 4 }
fields.ticks = { label = "Ticks", min = 0, max = "@size", style = "clock" }

[actions.work]
label = "Work"
params.job = { label = "Clock", type = "item", of = "shared.clocks" }
steps = [
    { do = "roll", name = "effort", dice = "d4" },
    { do = "change", who = "job", field = "ticks", to = "@job.ticks + @effort" },
    { do = "say", text = "It stands at {@job.ticks}" },
]

[actions.fence]
label = "Fence"
steps = [
    { do = "roll", name = "price", dice = "d6" },
    { do = "change", who = "shared", field = "loot", to = "@shared.loot + @price" },
]

[actions.tail]
label = "Tail"
target = "required"
steps = [{ do = "change", field = "tailing", to = "@target" }]
"""

WARDS = """
id = "wards"
name = "Wards"
damage = "suffer"
healing = "mend"
sheet = [{ style = "tiles", fields = ["hp", "max_hp", "ward", "poise"] }, { style = "conditions" }]

[fields]
hp = { label = "Hit points", start = "@max_hp", min = 0, max = "@max_hp" }
max_hp = { label = "Maximum", default = 20 }
ward = { label = "Ward", min = 0 }
poise = { label = "Poise", default = 3 }

[conditions]
dead = { label = "Dead", when = "@hp <= 0", out = true }
chanting = { label = "Chanting" }

[actions.suffer]
label = "Suffer"
offered = false
params.amount = { label = "Amount" }
params.kind = { label = "Kind", type = "choice", choices = ["plain", "fire", "cold_iron"] }
params.piercing = { label = "Piercing", type = "flag" }
steps = [
    { do = "let", name = "damage", value = "if(@kind = 'fire', 2 * @amount, @amount)" },
    { do = "let", name = "warded", value = "if(@piercing, 0, min(@actor.ward, @damage))" },
    { do = "change", field = "ward", to = "@actor.ward - @warded" },
    { do = "change", field = "hp", to = "@actor.hp - (@damage - @warded)" },
    { do = "roll", name = "steady", dice = "d20 + @actor.poise >= 13", when = "@actor.chanting" },
    { do = "condition", name = "chanting", remove = true, when = "not(@steady)" },
]

[actions.mend]
label = "Mend"
offered = false
params.amount = { label = "Amount" }
steps = [
    { do = "change", field = "hp", to = "@actor.hp + @amount" },
    { do = "change", field = "ward", to = "@actor.ward + 1" },
]
"""


def own_campaign(folder, text, name="Own"):
    """A campaign of that game, with the hero Ines and the monster Guard 1 in the open."""
    (folder / "system.toml").write_text(text, encoding="utf-8")
    campaign = create_campaign(folder / f"{name}.campaign", str(folder))
    scene = add_blank_scene(campaign)
    reveal(campaign, scene, (0, 0), (1000, 1000))
    hero = place_character(campaign, scene.id, add_character(campaign, "hero", "Ines").id, at(2, 2))
    monster = add_character(campaign, "monster", "Guard")
    guard = place_character(campaign, scene.id, monster.id, at(4, 2))
    campaign.bookmarks.keep_camera(scene.id, [0, 0, 1500, 1400])
    return campaign, scene, hero, guard
