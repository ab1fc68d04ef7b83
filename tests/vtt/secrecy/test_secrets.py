"""Whatever follows from a secret is secret, and the public part is still told."""

import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from tests.helpers import at, dice, reveal, wall_up
from vtt.board.exchanges import ExchangeRow
from vtt.campaign.audience import Audience
from vtt.exporters.log import whole_log
from vtt.operations import (
    actions,
    characters,
    corrections,
    exchanges,
    fights,
    hordes,
    sheets,
    timers,
    tokens,
    tray_rolls,
    turns,
)
from vtt.operations.audience import set_audience
from vtt.operations.log import set_entries_public, write_story
from vtt.operations.scenes import add_blank_scene
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import call_on_map
from vtt.queries.timers import fallen_due
from vtt.records.characters import Character, Token
from vtt.records.log import ActionCall, LogEntry, TrayRoll
from vtt.secrecy.prompts import PublicWaiting
from vtt.session.opening import create_campaign
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

INFECTS = 3  # on Outbreak's infection test


class Night:
    """A campaign with its game's ready-made characters, on a revealed scene."""

    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = add_blank_scene(campaign)
        reveal(campaign, self.scene, (0, 0), (3000, 2000))
        characters.add_ready_made(campaign, campaign.game.system.ready_made)

    def watch(self, state="watching"):
        set_audience(self.campaign, Audience(state, self.scene.id))

    def id(self, name):
        return next(each.id for each in self.campaign.find(Character) if each.name == name)

    def place(self, name, column, row, hidden=False):
        with self.campaign.step("Place"):
            place = at(column, row)
            token = tokens.place_character(self.campaign, self.scene.id, self.id(name), place)
            tokens.set_hidden(self.campaign, [token.id], hidden)
        return token.character_id

    def token(self, character_id):
        return self.campaign.token_of(character_id, self.scene.id)

    def act(self, action, actor, target, cup, **params):
        call = call_on_map(self.campaign, self.scene.id, ActionCall(action, actor, target, params))
        return actions.resolve_action(self.campaign, self.scene.id, call, cup)

    def conditions(self, character_id):
        return {each.name: each.secret for each in self.campaign.sheet(character_id).applied}

    @property
    def view(self):
        return PlayersViewBuilder(GmViewBuilder(self.campaign)).view(self.scene.id)

    @property
    def badges(self):
        return [badge.label for piece in self.view.pieces for badge in piece.look.badges]

    @property
    def log(self):
        return whole_log(self.campaign, secrets=False)


@pytest.fixture
def night(tmp_path):
    opened = []

    def begin(game):
        opened.append(create_campaign(tmp_path / f"{game}.campaign", game))
        return Night(opened[-1])

    yield begin
    for campaign in opened:
        campaign.close()


def prompts_of(job, *faces):
    """Plays a job with real dice, and gives what the players are asked on the way."""
    cup, left, asked = Cup(real=lambda who: True), list(faces), []
    while True:
        cup.rewind()
        try:
            job(cup)
        except Waiting as waiting:
            asked.append(waiting.words if isinstance(waiting, PublicWaiting) else "")
            cup.tell(waiting, str(left.pop(0)))
        else:
            return asked


def test_a_secret_infection_runs_its_course_untold_while_hunger_is_told(night):
    game = night("outbreak")
    hero = game.place("Firefighter", 2, 2)
    sheets.add_condition(game.campaign, [hero], "Infected", secret=True)
    fights.join_fight(game.campaign, game.scene.id, {hero: 10}, dice())
    for _ in range(7):
        turns.next_turn(game.campaign, game.scene.id, dice())
    assert game.conditions(hero) == {"infected": True, "turning": True, "hungry": False}
    assert game.badges == ["Hungry"]
    assert "Firefighter: Hungry" in game.log
    assert "infect" not in game.log.lower() and "Turning" not in game.log
    assert "Turning, in secret" in whole_log(game.campaign, secrets=True)


def test_an_open_infection_is_told(night):
    game = night("outbreak")
    hero = game.place("Firefighter", 2, 2)
    sheets.add_condition(game.campaign, [hero], "Infected")
    fights.join_fight(game.campaign, game.scene.id, {hero: 10}, dice())
    assert "Firefighter: turns infected 0 → 1" in game.view.roll.lines


@pytest.mark.parametrize("cause", ["secret roll", "hidden attacker"])
def test_what_a_secret_attack_brings_is_secret_until_the_gm_reveals_it(night, cause):
    game = night("outbreak")
    hero = game.place("Firefighter", 2, 2)
    zombie = game.place("Shambler", 3, 2, hidden=cause == "hidden attacker")
    game.campaign.roll_in_secret(cause == "secret roll")
    game.act("melee", zombie, hero, dice(1, INFECTS))
    assert (game.conditions(hero), game.badges, game.log) == ({"infected": True}, [], "")
    sheets.reveal_condition(game.campaign, [hero], "infected")
    assert game.badges == ["Infected"]


def test_automatic_actions_obey_the_switch_for_secret_rolls(night):
    game = night("outbreak")
    hero = game.place("Firefighter", 2, 2)
    sheets.add_condition(game.campaign, [hero], "Infected")
    game.campaign.roll_in_secret(True)
    fights.join_fight(game.campaign, game.scene.id, {hero: 10}, dice())
    assert game.campaign.sheet(hero).value("infected_for") == 1
    assert game.view.roll is None


def test_a_corrected_secret_roll_stays_secret_with_all_that_it_brings(night):
    game = night("outbreak")
    hero, zombie = game.place("Firefighter", 2, 2), game.place("Shambler", 3, 2)
    game.campaign.roll_in_secret(True)
    game.act("melee", zombie, hero, dice(100))
    game.campaign.roll_in_secret(False)
    (entry,) = game.campaign.newest(LogEntry, 1)
    corrections.correct_entry(game.campaign, entry.id, dice(1, INFECTS))
    assert (game.conditions(hero), game.log) == ({"infected": True}, "")


def test_what_a_secret_condition_s_timer_starts_is_secret(night):
    game = night("outbreak")
    hero = game.place("Firefighter", 2, 2)
    sheets.add_condition(game.campaign, [hero], "Found something", secret=True)
    (due,) = fallen_due(game.campaign)
    timers.apply_due(game.campaign, game.scene.id, [due], Cup())
    assert whole_log(game.campaign, secrets=True).count("Firefighter") > 1
    assert game.log == ""


def test_putting_on_a_condition_that_is_held_in_secret_does_not_reveal_it(night):
    game = night("audnd")
    hero, zombie = game.place("Marksman", 2, 2), game.place("Zombie", 3, 2)
    sheets.add_condition(game.campaign, [zombie], "grappled", secret=True)
    game.act("grapple", hero, zombie, dice(1), awareness="alert")
    assert (game.conditions(zombie), game.conditions(hero)) == (
        {"grappled": True},
        {"grappled": False},
    )


@pytest.mark.parametrize("aimed_at_the_hidden", [False, True])
def test_a_blast_is_prompted_and_told_for_those_who_are_seen(night, aimed_at_the_hidden):
    game = night("audnd")
    hero, seen = game.place("Marksman", 2, 2), game.place("Zombie", 6, 2)
    hidden = game.place("Zombie", 7, 2, hidden=True)
    characters.rename_character(game.campaign, hidden, "Patient Zero")
    target = hidden if aimed_at_the_hidden else seen
    asked = prompts_of(lambda cup: game.act("grenade", hero, target, cup), 1, 99, 1, 99)
    assert sorted(asked) == [
        "",
        "",
        "Marksman, kill Zombie 1: d100, 10 or under",
        "Marksman, knock down Zombie 1: d100, 50 or under",
    ]
    assert [(each.name, each.verdict) for each in game.view.roll.fates] == [("Zombie", "falls")]
    assert "Patient" not in game.log + repr(game.view)
    assert "Patient Zero is knocked down" in whole_log(game.campaign, secrets=True)


def test_an_exchange_is_told_without_its_hidden_fighters(night):
    game = night("audnd")
    hero, seen = game.place("Marksman", 2, 2), game.place("Zombie", 3, 2)
    hidden = game.place("Zombie", 1, 2, hidden=True)
    characters.rename_character(game.campaign, hidden, "Patient Zero")
    fights.join_fight(game.campaign, game.scene.id, {hidden: 9, hero: 5, seen: 1}, dice())
    rows = [
        ExchangeRow(hidden, hero, "claws"),
        ExchangeRow(hero, seen, "punch"),
        ExchangeRow(seen, hero, "claws"),
    ]
    exchanges.resolve_exchange(game.campaign, game.scene.id, rows, 0, dice(1, 100, 100, 100))
    assert game.campaign.sheet(hero).health < 1
    assert "Marksman and Zombie miss" in game.log
    assert "Patient" not in game.log


def test_a_tie_with_a_hidden_creature_is_not_prompted(night):
    game = night("ava")
    hero = characters.add_character(game.campaign, "hero", "Mara").id
    characters.add_character(game.campaign, "monster", "Lurker")
    game.place("Mara", 2, 2)
    lurker = game.place("Lurker", 3, 2, hidden=True)
    joining = {hero: None, lurker: None}
    asked = prompts_of(
        lambda cup: fights.join_fight(game.campaign, game.scene.id, joining, cup), 7, 7, 9, 3
    )
    assert asked == ["Mara, initiative: d20", "", "", ""]


def test_a_horde_s_summary_names_and_counts_only_those_who_were_seen_to_attack(night):
    game = night("d20")
    game.place("Fighter", 2, 2)
    characters.add_character(game.campaign, "monster", "Werewolf")
    members = [
        game.place("Werewolf", 16, 2, hidden=True),
        game.place("Brigand", 3, 2),
        game.place("Brigand", 1, 2, hidden=True),
    ]
    plan = plan_advance(game.campaign, [game.token(each).id for each in members])
    (line,) = hordes.advance_horde(game.campaign, plan, Cup(lambda faces: 1))
    assert line == "Fighter: 0 of 2 attacks hit"
    assert (game.view.roll.title, *game.view.roll.lines) == (
        "Attacks by Brigand",
        "Fighter: 0 of 1 attack hit",
    )


def test_copies_hidden_in_preparation_are_numbered_as_they_are_shown(night):
    game = night("d20")
    copies = [game.token(game.place("Brigand", column, 2)).id for column in range(7)]
    tokens.set_hidden(game.campaign, copies[1:], True)
    game.watch()
    tokens.set_hidden(game.campaign, copies[-1:], False)
    assert [piece.look.name for piece in game.view.pieces] == ["Brigand 1", "Brigand 2"]
    last = game.campaign.get(Token, copies[-1])
    assert game.campaign.sheet(last.character_id).name == "Brigand 2"


def test_the_players_log_follows_a_public_name_that_is_given_later(night):
    game = night("d20")
    hero, brigand = game.place("Fighter", 2, 2), game.place("Brigand", 3, 2)
    game.act("attack", brigand, hero, dice(2))
    characters.set_alias(game.campaign, [brigand], "Pilgrim")
    assert game.view.roll.title == "Pilgrim attacks Fighter"
    assert "Pilgrim attacks Fighter" in game.log and "Brigand" not in game.log


@pytest.mark.parametrize("state", ["watching", "blind", "absent"])
def test_a_roll_on_another_scene_stays_out_of_the_players_log_unless_the_gm_says(night, state):
    game = night("d20")
    set_audience(game.campaign, Audience(state, add_blank_scene(game.campaign).id))
    hero, brigand = game.place("Fighter", 2, 2), game.place("Brigand", 3, 2)
    fights.join_fight(game.campaign, game.scene.id, {brigand: 9, hero: 1}, dice())
    game.act("attack", brigand, hero, dice(2))
    assert game.log == ""
    set_entries_public(game.campaign, [game.campaign.newest(LogEntry, 1)[0].id], True)
    assert "attacks Fighter" in game.log


def test_behind_a_freeze_only_those_who_were_in_the_picture_are_told_of(night):
    game = night("d20")
    hero, shown = game.place("Fighter", 2, 2), game.place("Brigand", 3, 2)
    game.watch()
    set_audience(game.campaign, Audience("blind", game.scene.id, frozenset([game.token(shown).id])))
    ambusher = game.place("Brigand", 1, 2)
    for attacker in (shown, ambusher):
        game.act("attack", attacker, hero, dice(2))
    assert game.log.count("attacks Fighter") == 1


def test_a_tray_roll_keeps_the_numbers_of_an_enemy_who_was_made_as_a_hero(night):
    game = night("d20")
    baron = game.place("Fighter", 2, 2)
    characters.set_side(game.campaign, [baron], "enemy")
    tray_rolls.roll_in_tray(game.campaign, game.scene.id, TrayRoll("d20+@hp", baron), dice(10))
    assert (game.view.roll, game.log) == (None, "")


def test_a_tray_roll_shows_the_total_without_what_a_secret_condition_does_to_it(night):
    game = night("d20")
    hero = game.place("Fighter", 2, 2)
    speed = game.campaign.sheet(hero).value("speed")
    sheets.add_condition(game.campaign, [hero], "Slowed", secret=True)
    entry = tray_rolls.roll_in_tray(
        game.campaign, game.scene.id, TrayRoll("d20+@speed", hero), dice(10)
    )
    assert entry.title == f"d20+@speed: {10 + speed // 2}"
    assert game.view.roll.verdict == str(10 + speed)


def test_marked_text_is_left_out_of_abilities_names_and_conditions(night):
    game = night("ava")
    hero = characters.add_character(game.campaign, "hero", "Mara %%the spy%%").id
    game.place("Mara %%the spy%%", 2, 2)
    ring = {"name": "Ring", "effect": "text", "text": "It glows. %%It is cursed.%%"}
    sheets.set_list(game.campaign, hero, "abilities", [ring])
    sheets.add_condition(game.campaign, [hero], "Pale <!-- a vampire -->")
    game.act("use", hero, None, dice(), ability="Ring")
    told = game.log + repr(game.view)
    assert "It glows." in game.view.roll.lines
    assert (game.view.pieces[0].look.name, game.badges) == ("Mara", ["Pale"])
    assert not any(word in told for word in ("cursed", "spy", "vampire", "%"))


def test_a_weapon_thrown_at_a_hidden_creature_does_not_mark_its_place(night):
    game = night("outbreak")
    hero, zombie = game.place("Firefighter", 2, 2), game.place("Shambler", 4, 2, hidden=True)
    game.act("throw", hero, zombie, dice(100))
    assert len(game.campaign.tokens(game.scene.id)) == 3
    assert [piece.look.name for piece in game.view.pieces] == ["Firefighter"]


def test_each_of_several_targets_is_corrected_with_its_own_dice(night):
    game = night("d20")
    hero = game.place("Fighter", 2, 2)
    first, second = (ActionCall("attack", hero, game.place("Brigand", 3, row)) for row in (1, 2))
    actions.resolve_action(game.campaign, game.scene.id, first, dice(2, 3), [second])
    (entry,) = game.campaign.newest(LogEntry, 1)
    cup = Cup(lambda faces: faces[-1], known=entry.replay.answers)
    corrections.correct_entry(game.campaign, entry.id, cup, modifier=1)
    assert game.campaign.newest(LogEntry, 1)[0].replay.answers[0].text == "3"


def test_a_hidden_creature_behind_a_door_does_not_name_the_horde(night):
    game = night("d20")
    game.place("Fighter", 2, 2)
    wall_up(game.campaign, game.scene, (5, 0), (5, 20))
    characters.add_character(game.campaign, "monster", "Vampire")
    members = [game.place("Brigand", 3, 2), game.place("Vampire", 6, 2, hidden=True)]
    plan = plan_advance(game.campaign, [game.token(each).id for each in members])
    hordes.advance_horde(game.campaign, plan, Cup(lambda faces: 1))
    assert game.view.roll.title == "Attacks by Brigand"


def test_a_disguise_outlasts_its_token_and_leaves_other_words_alone(night):
    game = night("d20")
    hero, wolf = game.place("Fighter", 2, 2), game.place("Wolf", 3, 2)
    characters.rename_character(game.campaign, wolf, "Count Orlok")
    game.act("attack", wolf, hero, dice(2))
    write_story(game.campaign, "A wolf howls. The Wolf Inn is shut.")
    characters.set_alias(game.campaign, [wolf, game.id("Wolf")], "Stranger")
    tokens.delete_tokens(game.campaign, [game.token(wolf).id])
    tray_rolls.roll_in_tray(game.campaign, None, TrayRoll("d4", name="Wolf bane"), dice(2))
    assert "Stranger attacks Fighter" in game.log and "Orlok" not in game.log
    assert "A wolf howls. The Wolf Inn is shut." in game.log and "Wolf bane: 2" in game.log


def test_the_gm_is_told_when_an_open_bite_leaves_an_infection_secret(night):
    game = night("outbreak")
    hero, zombie = game.place("Firefighter", 2, 2), game.place("Shambler", 3, 2)
    sheets.add_condition(game.campaign, [hero], "Infected", secret=True)
    game.act("melee", zombie, hero, dice(1, INFECTS))
    assert "Firefighter: Infected stays secret" in whole_log(game.campaign, secrets=True)
