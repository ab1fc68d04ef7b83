"""One fight on several scenes: who stays in it, and which floor the players are shown."""

from random import Random

import pytest

from rules.actions.cup import Cup
from tests.helpers import at, dice, put, reveal
from vtt.lab.recording import record_fight
from vtt.operations import characters, fights, hordes, lights, moves, scenes, sheets, tokens, turns
from vtt.operations.clipboard import gather_heroes, send_tokens
from vtt.operations.opportunities import take_opportunity
from vtt.operations.passages import add_passage
from vtt.operations.travel import take_passage
from vtt.queries.hordes import plan_advance
from vtt.queries.lineup import scene_match, sides_in_words, walled_off_in_words
from vtt.queries.opportunities import open_opportunities
from vtt.queries.situations import call_on_map, objections
from vtt.records.characters import Character, Fight, Token
from vtt.records.log import ActionCall, LogEntry
from vtt.session.opening import create_campaign
from vtt.session.players_presenter import Presenter
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


@pytest.fixture
def brawl(campaign, inn):
    """The order is Mara, a ghoul in the cellar, Bram, and a rat in the hall."""
    inn.ghoul = put(campaign, inn.cellar, "Ghoul", at(12, 11), "monster")
    inn.rat = put(campaign, inn.hall, "Rat", at(8, 2), "monster")
    inn.order = [each.character_id for each in (inn.mara, inn.ghoul, inn.bram, inn.rat)]
    fights.join_fight(
        campaign, inn.hall.id, dict(zip(inn.order, (20, 15, 10, 5), strict=True)), dice()
    )
    return inn


@pytest.fixture
def presenter(campaign, brawl):
    presenter = Presenter(campaign, PlayersViewBuilder(GmViewBuilder(campaign)))
    campaign.listeners.append(presenter.follow)
    presenter.set_screen("table", "open")
    presenter.show_scene(brawl.hall.id)
    return presenter


def go_down(campaign, brawl, token):
    take_passage(campaign, brawl.stairs.entrance.id, [token.id], dice())


def rows(presenter):
    return [row.look.name for row in presenter.view_for("table").turns.rows]


def test_nobody_drops_out_however_they_change_scene(campaign, brawl):
    street = scenes.add_blank_scene(campaign)
    sheets.add_condition(campaign, [brawl.mara.character_id], "Blessed", 1)
    for change in (
        lambda: go_down(campaign, brawl, brawl.mara),
        lambda: send_tokens(campaign, [brawl.rat.id], street.id, at(1, 1), dice()),
        lambda: gather_heroes(campaign, street.id, at(5, 5)),
        lambda: scenes.delete_scenes(campaign, [brawl.hall.id]),
    ):
        change()
        turns.next_turn(campaign, brawl.cellar.id, dice())
        assert list(campaign.fight(brawl.cellar.id).turns.members) == brawl.order
    assert campaign.fight(street.id).turns.round == 2
    turns.next_turn(campaign, street.id, dice())
    assert campaign.sheet(brawl.mara.character_id).applied == ()


def test_a_fighter_who_comes_to_another_fight_makes_one_of_the_two(campaign, brawl):
    street = scenes.add_blank_scene(campaign)
    thug = put(campaign, street, "Thug", at(3, 3), "monster").character_id
    fights.join_fight(campaign, street.id, {thug: 12}, dice())
    send_tokens(campaign, [brawl.bram.id], street.id, at(1, 1), dice())
    (fight,) = campaign.find(Fight)
    assert list(fight.turns.members) == [*brawl.order[:2], thug, *brawl.order[2:]]


def test_the_screen_follows_those_who_act_but_not_to_a_floor_without_a_hero(
    campaign, brawl, presenter
):
    def shown_in_a_round():
        shown = []
        for _ in brawl.order:
            turns.next_turn(campaign, brawl.hall.id, dice())
            shown.append(presenter.scene.name)
        return shown

    lights.set_sight(campaign, brawl.cellar.id, False)
    reveal(campaign, brawl.cellar, (0, 0), (3000, 2000))
    assert (shown_in_a_round(), rows(presenter)) == (["Hall"] * 4, ["Mara", "Bram", "Rat"])
    go_down(campaign, brawl, brawl.mara)
    assert presenter.scene.name == "Cellar"
    assert presenter.view_for("table").turns.rows[1].look.name == "Ghoul"
    assert len(presenter.view_for("table").party) == 2
    assert shown_in_a_round() == ["Cellar", "Hall", "Hall", "Cellar"]
    tokens.set_hidden(campaign, [brawl.ghoul.id, brawl.bram.id], True)
    assert (shown_in_a_round(), rows(presenter)) == (["Cellar"] * 4, ["Mara"])


def test_a_freeze_and_a_blackout_hold_and_then_catch_up(campaign, brawl, presenter):
    before = presenter.view_for("table")
    presenter.set_frozen(True)
    go_down(campaign, brawl, brawl.mara)
    assert (presenter.view_for("table"), presenter.scene.name) == (before, "Hall")
    presenter.set_frozen(False)
    assert presenter.scene.name == "Cellar"
    presenter.set_blackout(True)
    campaign.undo()
    assert (presenter.view_for("table").ground, presenter.scene.name) == (None, "Hall")


def test_preparing_the_heroes_next_scene_leaves_the_screen_where_it_is(campaign, brawl, presenter):
    street = scenes.add_blank_scene(campaign)
    gather_heroes(campaign, street.id, at(5, 5))
    assert (presenter.scene.name, campaign.fight(street.id)) == ("Hall", None)
    fights.end_fight(campaign, brawl.cellar.id, dice())
    send_tokens(campaign, [brawl.mara.id], street.id, at(1, 1), dice())
    assert presenter.scene.name == "Hall"


def test_nobody_is_struck_or_engaged_through_a_ceiling(campaign, brawl):
    moves.move_tokens(campaign, {brawl.ghoul.id: at(2, 4)})
    blow = ActionCall("attack", brawl.mara.character_id, brawl.ghoul.character_id)
    call = call_on_map(campaign, brawl.cellar.id, blow)
    assert (call.distance, call.engaged, call.barrier) == (2, 0, "floor")
    assert any("ceiling" in each for each in objections(campaign, brawl.hall.id, call))


def test_a_horde_comes_up_two_flights_but_not_by_a_hidden_way(campaign, brawl):
    crypt = scenes.add_blank_scene(campaign)
    hatch = add_passage(campaign, "Ladder up", (crypt.id, at(1, 1)), (brawl.cellar.id, at(12, 10)))
    monster = campaign.find(Character, role="monster")[0]
    horde = hordes.scatter(campaign, crypt.id, monster.id, at(3, 3), "4", False, Random(0))

    def advance():
        plan = plan_advance(campaign, [each.id for each in horde])
        hordes.advance_horde(campaign, plan, Cup(Random(1).choice))
        return {campaign.get(Token, each.id).scene_id for each in horde}

    tokens.set_hidden(campaign, [hatch.entrance.id], True)
    assert advance() == {crypt.id}
    tokens.set_hidden(campaign, [hatch.entrance.id], False)
    assert [advance(), advance()] == [{brawl.cellar.id}, {brawl.hall.id}]
    assert len({each.at for each in campaign.board(brawl.hall.id).blocking()}) == 7
    assert any(each.title.startswith("Attacks by") for each in campaign.newest(LogEntry, 3))


def test_the_lab_sets_the_party_against_the_nearest_floor_and_can_be_watched(campaign, inn):
    put(campaign, inn.cellar, "Ghoul", at(12, 11), "monster")
    match = scene_match(campaign, inn.hall.id)
    assert (sides_in_words(match), walled_off_in_words(match)) == (
        "Mara and Bram against Ghoul 1",
        "",
    )
    moments = record_fight(match, 0, 0)
    assert any(" comes out on " in each.title for each in moments)
    assert "draw" not in moments[-1].lines[0].text.lower()


def test_leaving_by_the_stairs_offers_an_attack_as_any_move_does(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "fifth") as campaign:
        hall, cellar = (scenes.add_blank_scene(campaign).id for _ in "ab")
        stairs = add_passage(campaign, "Stairs down", (hall, at(3, 3)), (cellar, at(9, 9)))
        ready = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        hero = next(each.id for each in ready if each.role == "hero")
        ghoul = next(each.id for each in ready if each.name == "Ghoul")
        runner = tokens.place_character(campaign, hall, hero, at(3, 3))
        biter = tokens.place_character(campaign, hall, ghoul, at(4, 3)).character_id
        fights.join_fight(campaign, hall, {hero: 20, biter: 1}, dice())
        take_passage(campaign, stairs.entrance.id, [runner.id], dice())
        offer, *_ = open_opportunities(campaign, cellar)
        before = campaign.sheet(hero).health
        take_opportunity(campaign, cellar, offer.opportunity, Cup(max))
        assert campaign.sheet(hero).health < before
        assert "overruled" not in " ".join(e.words for e in campaign.find(LogEntry))
        assert campaign.token_of(hero, cellar).at == at(9, 9)


def test_no_turn_is_announced_when_the_heroes_leave_whoever_is_acting_behind(
    campaign, brawl, presenter
):
    def banners(change):
        campaign.listeners.remove(presenter.follow)
        followed = []
        campaign.listeners.append(note := lambda notice: followed.append(presenter.follow(notice)))
        change()
        campaign.listeners[campaign.listeners.index(note)] = presenter.follow
        cues = (cue for each in followed for beat in each.beats for cue in beat)
        return [cue.text for cue in cues if cue.kind == "banner"]

    go_down(campaign, brawl, brawl.mara)
    (ghouls,) = banners(lambda: turns.next_turn(campaign, brawl.hall.id, dice()))
    assert ghouls.startswith("Ghoul")
    up = brawl.stairs.exit.id
    assert banners(lambda: take_passage(campaign, up, [brawl.mara.id], dice())) == []
