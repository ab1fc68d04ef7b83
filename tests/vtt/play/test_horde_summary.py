"""A horde's summary goes by the game's labels."""

from rules.actions.cup import Cup
from tests.vtt.own_games import own_campaign
from vtt.operations.hordes import advance_horde
from vtt.queries.hordes import plan_advance

BARROW = """
id = "barrow"
name = "Barrow"
turns = { allowance = { action = 1 }, move = "6" }
sheet = [{ fields = ["hp", "max_hp", "str"] }]
fields.hp = { label = "Guard", start = "@max_hp", min = 0 }
fields.max_hp = { label = "Full guard", default = 4 }
fields.str = { label = "STR", default = 13 }

[actions.maul]
label = "Maul"
target = "required"
costs = { action = 1 }
steps = [
    { do = "roll", name = "damage", dice = "d8" },
    { do = "let", name = "past", value = "max(0, @damage - @target.hp)" },
    { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" },
    { do = "change", who = "target", field = "str", to = "@target.str - @past" },
]
"""


def test_every_value_that_changed_is_listed(tmp_path):
    campaign, _, _, guard = own_campaign(tmp_path, BARROW)
    with campaign:
        lines = advance_horde(campaign, plan_advance(campaign, [guard.id]), Cup(max))
    assert lines == ["Ines: 1 of 1 attack hit, for 8. Guard 4 → 0, STR 13 → 9"]
