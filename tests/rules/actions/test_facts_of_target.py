"""The names that follow from who the target is, and games that use those words for themselves."""

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.odds import action_odds
from rules.actions.own_checks import own_lacks
from rules.actions.requests import sheets_after
from rules.loading.games import make_game
from rules.loading.system_files import read_system
from rules.sheets.sheet import Identity, Sheet

GAME = """
id = "words"
name = "Words"
sheet = [{ fields = ["hp", "mana"] }]
fields.hp = { label = "Hit points", default = 20 }
fields.max_hp = { label = "Maximum", default = 20 }
fields.mana = { label = "Mana", default = 9 }

[actions.sweep]
label = "Sweep"
target = "required"
area = { radius = "2" }
params.obscured = { label = "Obscured", default = 4 }
let.allies_beside = "3"
steps = [{ do = "each", of = "@targets", as = "target", steps = [
    { do = "result", name = "damage", value = "@allies_beside + @obscured" },
    { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" },
] }]

[actions.zap]
label = "Zap"
target = "required"
params.obscured = { label = "Obscured", default = 2 }
steps = [
    { do = "change", field = "mana", to = "@actor.mana - @obscured" },
    { do = "change", who = "target", field = "hp", to = "@target.hp - @obscured" },
]

[actions.flank]
label = "Flank"
target = "required"
requires = [
    { that = "@allies_beside > 0", message = "No ally is beside {@target}." },
    { that = "@actor.mana > 9", message = "Too little mana." },
]
steps = [{ do = "say", text = "Flanked" }]
"""


def attempt_of(action):
    game = make_game(read_system(GAME))
    actor, target, other = (Sheet(game, Identity(n, f"No. {n}", True), {}) for n in (1, 2, 3))
    return Attempt(action, actor, target, others=(other,), obscured=(3,))


def values_after(attempt, key):
    sheets = sheets_after(attempt.cast.values(), Cup().play(attempt.play()).effects)
    return [each.value(key) for each in sheets.values()]


def test_an_action_keeps_its_own_meaning_of_such_a_name_for_each_target():
    sweep = attempt_of("sweep")
    assert values_after(sweep, "hp") == [20, 13, 13]
    assert action_odds(sweep.on_one(sweep.target)).damage.mean == 7


def test_what_reads_only_its_own_meaning_is_paid_once_for_several_targets():
    zap = attempt_of("zap")
    assert values_after(zap, "mana") == [7, 9, 9]
    assert values_after(zap, "hp") == [20, 18, 18]


def test_what_depends_on_the_targets_surroundings_is_no_lack_of_the_actors():
    assert own_lacks(attempt_of("flank")) == ["Too little mana."]
