"""Rosters on their way into the library: whom they update, what is remembered, and stopping."""

from dataclasses import replace

import pytest

from tests.helpers import at, contents
from tests.vtt.rosters import bestiary_rows, finished, opened, prepared, take
from vtt.importers.rosters.answers import RosterReading
from vtt.importers.rosters.cells import as_csv
from vtt.operations import characters, scenes, sheets, tokens
from vtt.operations.rosters import remember_reading, storing_roster, usual_reading
from vtt.queries.characters import library
from vtt.session.opening import open_campaign

PAIR = "Name,Attack\nWolf,3\nBear,5"


def roles(campaign):
    return [(each.name, each.role, each.side) for each in library(campaign)]


def test_a_bestiary_leaves_a_hero_of_the_same_name_alone(campaign):
    hero = characters.add_character(campaign, "hero", "Wolf")
    take(campaign, PAIR, role="monster")
    assert library(campaign)[0] == hero
    assert [each.role for each in library(campaign)] == ["hero", "monster", "monster"]


def test_a_party_leaves_a_monster_of_the_same_name_alone(campaign):
    take(campaign, PAIR, role="monster")
    monsters = library(campaign)
    take(campaign, "Player,Attack\nWolf,9")
    assert library(campaign)[1:] == monsters


def test_a_sheet_of_changes_that_names_no_roles_updates_both_kinds(campaign):
    take(campaign, "Name,Role\nWolf,monster\nBear,hero")
    before = roles(campaign)
    found, _ = take(campaign, PAIR)
    assert roles(campaign) == before
    assert [each.inputs for each in found] == [{"attack": 3}, {"attack": 5}]


def test_importing_again_corrects_the_role(campaign):
    take(campaign, PAIR)
    _, said = finished(storing_roster(campaign, prepared(campaign, PAIR, role="monster")))
    assert roles(campaign) == [("Bear", "monster", "enemy"), ("Wolf", "monster", "enemy")]
    assert "role changed" in said


def test_heroes_who_are_on_a_map_never_become_monsters(campaign):
    (wolf, _), _ = take(campaign, PAIR)
    tokens.place_character(campaign, scenes.add_blank_scene(campaign).id, wolf.id, at(1, 1))
    take(campaign, PAIR, role="monster")
    assert [each.role for each in library(campaign)] == ["hero", "hero", "monster", "monster"]


def test_the_role_that_is_given_yields_to_a_rows_own(campaign):
    found, _ = take(campaign, "Name,Role\nAnn,hero\nImp,", role="monster")
    assert [each.role for each in found] == ["hero", "monster"]


def test_a_reading_is_remembered_for_the_same_columns_in_any_order(campaign):
    file = opened(campaign, "Name,Punch,Attack\nA,1,2")
    (guess,) = usual_reading(campaign, file).tables
    fills = {0: "own:name", 1: "plain:attack"}
    chosen = replace(guess, fills=fills, role="monster", basis="chosen")
    remember_reading(campaign, file, RosterReading([chosen]))
    campaign.close()
    with open_campaign(campaign.path) as again:
        (same,), _ = take(again, "attack,NAME,Punch\n8,B,9")
        (other,), _ = take(again, "Name,Punch,Attack,Magic\nC,1,2,3")
    assert (same.role, same.inputs) == ("monster", {"attack": 9})
    assert (other.role, other.inputs) == ("hero", {"attack": 2, "magic": 3})


def test_a_reading_that_names_a_field_which_is_gone_is_forgotten(campaign):
    file = opened(campaign, PAIR)
    guessed = usual_reading(campaign, file)
    stale = replace(guessed.tables[0], fills={0: "own:name", 1: "plain:gone"})
    remember_reading(campaign, file, RosterReading([stale]))
    assert usual_reading(campaign, file) == guessed


@pytest.mark.parametrize("pieces_done", [1, 4])
def test_stopping_early_leaves_nothing(campaign, pieces_done):
    before = contents(campaign)
    pieces = storing_roster(campaign, prepared(campaign, as_csv(bestiary_rows(100))))
    shares = [next(pieces) for _ in range(pieces_done)]
    pieces.close()
    assert shares == sorted(set(shares))
    assert contents(campaign) == before


def test_edits_between_the_pieces_are_kept_and_the_import_is_one_step(campaign):
    first, second = (characters.add_character(campaign, "monster", f"Beast {n}") for n in (0, 1))
    pieces = storing_roster(campaign, prepared(campaign, as_csv(bestiary_rows(100))))
    next(pieces)
    next(pieces)
    sheets.type_value(campaign, first.id, "magic", "7")
    characters.delete_character(campaign, second.id)
    before = contents(campaign)
    found, _ = finished(pieces)
    assert (found[0].id, found[0].inputs["magic"], found[0].inputs["max_hp"]) == (first.id, 7, 5)
    assert found[1].id != second.id
    assert len(library(campaign)) == 100
    campaign.undo()
    assert contents(campaign) == before
