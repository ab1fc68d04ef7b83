from pathlib import Path

import pytest

from rules.errors import Refusal
from rules.loading.system_files import load_system, read_system
from rules.sheets.player_fields import player_fields

OWN_GAMES = Path(__file__).parents[2] / "own_games"
SLOTS = " ".join(f"slots_{level}" for level in range(1, 10))
# By game, the keys that a player changes. An item's stand after their list's.
PLAYERS = {
    "abde": "hp energy hero_points gold silver armour armour_off shield weapons weapons.loaded"
    " gear gear.quantity",
    "audnd": "hp in_hand items items.quantity items.loaded",
    "ava": "hp abilities.used gear gear.quantity",
    "biohazard": "hp firearms firearms.loaded ammunition ammunition.rounds gear gear.quantity",
    "outbreak": "hp items items.quantity",
    "fifth": f"hp temp_hp death_successes death_failures exhaustion hit_dice {SLOTS} copper silver"
    " electrum gold platinum legendary_resistances_left gear gear.amount powers.left powers.ready",
    "blades": "stress",
    "five": "hp temporary slots.left powers.ready",
    "savage": "wounds bennies",
}


@pytest.mark.parametrize("game", PLAYERS)
def test_players_change_what_play_spends_and_no_attribute(game):
    own = OWN_GAMES / game / "system.toml"
    system = read_system(own.read_text("utf-8")) if own.exists() else load_system(game)
    fields = player_fields(system)
    found = {key for key in system.fields if fields.on_sheet(key)}
    for key, field in system.fields.items():
        found |= {f"{key}.{each}" for each in field.fields if fields.on_item(key, each)}
    assert found == set(PLAYERS[game].split())


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        ("fields", 'formula = "1"', "has no formula"),
        ("fields", 'type = "notes"', "only a number, flag, choice or list"),
        ("house_rules", "", "Only a character’s field"),
        ('actions.try]\nlabel = "Try"\n[actions.try.params', 'type = "item"\nof = "gear"', "picks"),
    ],
)
def test_the_checker_names_a_field_that_no_player_could_change(table, keys, message):
    text = (OWN_GAMES / "blades" / "system.toml").read_text("utf-8")
    with pytest.raises(Refusal, match=message):
        read_system(f'{text}\n[{table}.odd]\nlabel = "Odd"\nby_player = true\n{keys}\n')
