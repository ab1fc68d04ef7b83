"""Two campaigns that differ only in secrets give the players the same, whatever is played."""

import os
from contextlib import contextmanager
from fractions import Fraction
from itertools import cycle
from random import Random

import pytest

from rules.actions.cup import Cup
from rules.loading.system_files import shipped_ids
from tests.art import BLUE, lay, over_cells
from tests.helpers import at, reveal, wall_up
from tests.ui.hands import alike
from tests.ui.twin_tables import ATTIC, CELLAR, ROOM, TORCH, TRUE_NAME, Twin, prepare
from ui.window.shell import Shell
from vtt.board.exchanges import ExchangeRow
from vtt.exporters.log import whole_log
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.operations import (
    actions,
    characters,
    cutouts,
    drawings,
    exchanges,
    fights,
    hordes,
    lights,
    log,
    moods,
    moves,
    scenes,
    sheets,
    springing,
    timers,
    tokens,
    tray_rolls,
    tripwires,
    walls,
    zones,
)
from vtt.operations.passages import add_passage
from vtt.queries.exchanges import plan_exchange
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import call_on_map, calls_on_each
from vtt.queries.timers import fallen_due
from vtt.records.characters import Character, Eyes
from vtt.records.cutouts import Cutout
from vtt.records.log import ActionCall, LogEntry, TrayRoll
from vtt.records.scenes import Drawing, Scene, Wall
from vtt.records.tripwires import Halt, Harm
from vtt.records.zones import Zone

SEEDS = int(os.environ.get("TWIN_SEEDS", 1))  # more make a longer search
SECRET_WORDS = TRUE_NAME, "Patient Zero", "Hex", "cursed", "Crypt", "Wight", "Trapdoor", "Oubliette"
MARKED = " %%It is cursed.%%"


# What is played at both tables. Each takes a table, a Random that both have alike, and a cup.


def blast(twin, rng, cup):
    """A hero's area action, or else an attack, at all of the foes and all of the unseen."""
    campaign, hero = twin.campaign, rng.choice(twin.heroes)
    known = campaign.game.system.actions.items()
    aimed = {key: each for key, each in known if each.offered and each.target == "required"}
    action = max(aimed, key=lambda key: bool(aimed[key].area and aimed[key].area.struck))
    target, *also = twin.foes + twin.unseen
    first, *more = calls_on_each(campaign, twin.scene.id, ActionCall(action, hero, target), also)
    actions.resolve_action(campaign, twin.scene.id, first, cup, more)


def act(twin, rng, cup):
    """Any action of the game. It is aimed at an area if that is chosen, the unseen included."""
    campaign, scene_id = twin.campaign, twin.scene.id
    sides = rng.choice([(twin.heroes, twin.foes)] * 2 + [(twin.foes, twin.heroes)])
    actor, target = map(rng.choice, sides)
    offered = campaign.sheet(actor).actions()
    action = rng.choice(list(offered))
    call = ActionCall(action, actor, None if offered[action].target == "none" else target)
    also = []
    if rng.random() < 0.5 and target in twin.foes:
        also = [each for each in twin.foes if each != target] + twin.unseen
    first, *more = calls_on_each(campaign, scene_id, call, also)
    outcome = actions.resolve_action(campaign, scene_id, first, cup, more)
    twin.outcomes.append(None if first.others else (outcome.success, outcome.band))


@contextmanager
def passing_traps(twin, cup):
    """One step, at the end of which the GM lets pass whoever has stepped on a trap."""
    with twin.campaign.step("Move"):
        yield
        while halts := twin.campaign.find(Halt):
            springing.let_pass(twin.campaign, halts[0].id, cup)


def advance_the_horde(twin, rng, cup):
    """Where the unseen make the others choose other deeds, a secret has been openly used."""
    campaign = twin.campaign
    members = [twin.token(each).id for each in twin.foes + twin.unseen]
    (last,) = campaign.newest(LogEntry, 1)
    with passing_traps(twin, cup):
        hordes.advance_horde(campaign, plan_advance(campaign, members), cup)
    entries = (each for each in campaign.newest(LogEntry, 100) if each.id > last.id)
    deeds = filter(None, (each.replay and each.replay.deed for each in entries))
    twin.outcomes.append(
        [(each.actor, each.action, each.target) for each in deeds if each.actor in twin.public]
    )


def exchange(twin, rng, cup):
    plans = plan_exchange(twin.campaign, twin.scene.id)
    rows = [
        ExchangeRow(plan.actor, target, plan.choices[0])
        for plan in plans
        for target in [each for each in plan.targets if each in twin.public][:1]
    ]
    exchanges.resolve_exchange(twin.campaign, twin.scene.id, rows, 0, cup)


def next_turn(twin, rng, cup):
    twin.next_turn(cup)


def move(twin, rng, cup):
    mover = rng.choice(twin.acting if rng.random() < 0.7 else twin.public)
    with passing_traps(twin, cup):
        moves.move_tokens(twin.campaign, {twin.token(mover).id: at(*rng.choice(ROOM))})


def cross_the_room(twin, rng, cup):
    """Whoever is acting goes to its far end, over the traps of the table with secrets."""
    token = twin.token(twin.acting[0])
    goal = at(1 if token.x > 400 else 6, rng.randint(1, 5))
    with passing_traps(twin, cup):
        moves.move_tokens(twin.campaign, {token.id: goal})


def roll_in_the_tray(twin, rng, cup):
    hero = twin.campaign.sheet(rng.choice(twin.heroes))
    key = rng.choice([key for key, field in hero.specs.items() if field.type == "integer"])
    roll = TrayRoll(f"d20 + @{key}", hero.who.id)
    tray_rolls.roll_in_tray(twin.campaign, twin.scene.id, roll, cup)


def let_the_program_roll(twin, rng, cup):
    """The cup's dice are typed, and so make no sound."""
    tray_rolls.roll_in_tray(twin.campaign, twin.scene.id, TrayRoll("2d6"), Cup(rng.choice))


def let_time_pass(twin, rng, cup):
    campaign = twin.campaign
    with campaign.step("Wait"):
        timers.move_clock(
            campaign, twin.scene.id, 3 * campaign.game.system.turns.round_seconds, cup
        )
        timers.apply_due(campaign, twin.scene.id, fallen_due(campaign), cup)


def write_a_story(twin, rng, cup):
    log.write_story(twin.campaign, "The ring glows." + (MARKED if twin.unseen else ""))


def bring_a_newcomer(twin, rng, cup):
    """At the table with secrets, those that are hidden have taken the next numbers."""
    token = tokens.place_character(twin.campaign, twin.scene.id, twin.monster.id, at(11, 0))
    moves.move_tokens(twin.campaign, {token.id: at(6, 1)})


def leave_an_area(twin, rng, cup):
    """It lies across the door. At the table with secrets it goes on to the cellar's far wall."""
    shape = AreaTemplate("box", (500, 300), (1100 if twin.unseen else 800, 500))
    with twin.campaign.step("Mud"):
        zone = zones.keep_shape(twin.campaign, twin.scene.id, shape)
        zones.change_zone(twin.campaign, zone.id, slows=True)


PLAY = [
    *[act] * 4,
    *[blast] * 2,
    *[next_turn] * 4,
    *[advance_the_horde] * 2,
    move,
    cross_the_room,
    *(roll_in_the_tray, let_time_pass, write_a_story, bring_a_newcomer, leave_an_area),
]


# What is done at the second table alone.


def hide_a_creature(twin, rng, cup):
    campaign, scene_id = twin.campaign, twin.scene.id
    in_the_room = not twin.unseen or rng.random() < 0.7
    near = (
        twin.token(rng.choice(twin.public if twin.unseen else twin.foes)).at
        if in_the_room
        else at(*rng.choice(CELLAR))
    )
    with campaign.step("Lurk"):
        (token,) = hordes.scatter(campaign, scene_id, twin.monster.id, near, "1", in_the_room, rng)
        fights.join_fight(
            campaign, scene_id, {token.character_id: Fraction(rng.choice([1, 39]), 2)}, cup
        )
        if not twin.unseen:
            characters.rename_character(campaign, token.character_id, "Patient Zero")
            characters.set_alias(campaign, [token.character_id], "")
    twin.unseen.append(token.character_id)


def put_on_a_secret_condition(twin, rng, cup):
    """One that stops its bearer, or takes its turns, could not go unnoticed."""
    known = twin.campaign.game.system.conditions.items()
    quiet = [
        key
        for key, each in known
        if each.acts and not (each.when or each.out or each.takes_turns or each.prop)
    ]
    name = rng.choice([*quiet, "Hex"])
    bearer = rng.choice(twin.heroes * 2 + twin.foes)
    if not any(held.name == name for held in twin.campaign.sheet(bearer).applied):
        sheets.add_condition(twin.campaign, [bearer], name, secret=True)


def infect_a_hero(twin, rng, cup):
    """In a game with no infection, this is the GM's own text."""
    sheets.add_condition(twin.campaign, twin.heroes[1:] or twin.heroes, "Infected", secret=True)


def roll_in_secret(twin, rng, cup):
    twin.campaign.roll_in_secret(True)
    try:
        act(twin, rng, cup)
        twin.outcomes.pop()
    finally:
        twin.campaign.roll_in_secret(False)


def let_the_unseen_attack(twin, rng, cup):
    attack(twin, twin.scene.id, rng.choice(twin.unseen), rng.choice(twin.heroes), cup)


def try_next_week_s_fight(twin, rng, cup):
    campaign, scene_id = twin.campaign, twin.campaign.find(Scene)[0].id
    with campaign.step("Try"):
        pair = [tokens.place_character(campaign, scene_id, twin.monster.id, at(1, 1)) for _ in "ab"]
        attack(twin, scene_id, pair[0].character_id, pair[1].character_id, cup)


def attack(twin, scene_id, actor, target, cup):
    offered = twin.campaign.sheet(actor).actions()
    action = next(key for key, spec in offered.items() if spec.target == "required")
    call = call_on_map(twin.campaign, scene_id, ActionCall(action, actor, target))
    actions.resolve_action(twin.campaign, scene_id, call, cup)


def peek_behind_a_freeze(twin, rng, cup):
    projector = twin.window.projector
    toggle = rng.choice([projector.toggle_freeze, projector.toggle_blackout])
    toggle()
    walls.swing_door(twin.campaign, twin.door)
    walls.swing_door(twin.campaign, twin.door)
    toggle()


def redraw_the_door(twin, rng, cup):
    twin.window.projector.toggle_freeze()
    walls.delete_walls(twin.campaign, [twin.door])
    twin.door = wall_up(twin.campaign, twin.scene, (7, 3), (7, 4), kind="door").id
    twin.window.projector.toggle_freeze()


def swing_the_vault_s_door(twin, rng, cup):
    walls.swing_door(twin.campaign, twin.campaign.find(Wall, kind="door", x1=1000)[0].id)


def hide_a_door(twin, rng, cup):
    """It is between the room and the sound in the attic."""
    wall_up(twin.campaign, twin.scene, (3, 6), (4, 6), kind="secret_door")


def draw_in_the_cellar(twin, rng, cup):
    """The drawings are public, but under the fog."""
    for kind, points in (("text", (at(9, 2),)), ("box", (at(8, 2), at(10, 4)))):
        drawing = Drawing(0, twin.scene.id, kind, points, "#ff0000", 20, True, "Treasure")
        drawings.add_drawing(twin.campaign, drawing)


def lay_secret_areas(twin, rng, cup):
    """One is hidden, one is under the fog, and one goes with a creature that is hidden."""
    ring = AreaTemplate("circle", (0, 0), (150, 0), cut=True)
    secrets = (
        {"shape": ring.moved(*at(3, 3)), "hidden": True},
        {"shape": ring.moved(*at(8, 3))},
        {"shape": ring, "aura": True, "caster": twin.unseen[0]},
    )
    with twin.campaign.step("Cast") as edit:
        for each in secrets:
            edit.add(
                Zone(edit.new_id(), twin.scene.id, "Hex", "#ff0000", blocks_sight=True, **each)
            )


def people_another_floor(twin, rng, cup):
    """A hidden trapdoor leads to a floor with no fog, from which a creature joins the fight."""
    campaign = twin.campaign
    with campaign.step("Dig"):
        crypt = scenes.add_scene(campaign, Draft("Crypt", 600, 400, Grid(100)))
        reveal(campaign, crypt, (0, 0), (600, 400))
        ends = (twin.scene.id, at(1, 5)), (crypt.id, at(1, 1))
        add_passage(campaign, "Trapdoor", *ends, hidden=True)
        wight = tokens.place_character(campaign, crypt.id, twin.monster.id, at(4, 2)).character_id
        characters.rename_character(campaign, wight, "Wight")
        characters.set_alias(campaign, [wight], "")
        fights.join_fight(campaign, crypt.id, {wight: Fraction(37, 2)}, cup)


def lay_traps(twin, rng, cup):
    """Two strips cross the room. Sprung, they would harm and slow anyone, and come into view."""
    with twin.campaign.step("Dig"):
        for left in 300, 400:
            strip = AreaTemplate("box", (left, 100), (left + 100, 600))
            zone = tripwires.add_place(twin.campaign, twin.scene.id, strip)
            zones.rename_zone(twin.campaign, zone.id, "Oubliette")
            tripwires.change_tripwire(
                twin.campaign, zone.id, whom="all", slows=True, reveals=True, harm=Harm(damage="3")
            )


def rearrange_what_is_unseen(twin, rng):
    """The attic is remembered and the cellar is not. What is in the room is hidden, or roofed."""
    campaign, scene = twin.campaign, twin.scene
    (x, y), place = rng.sample(ATTIC, 2)
    with campaign.step("Rearrange"):
        cutouts.pose_cutouts(
            campaign, {campaign.find(Cutout)[0].id: over_cells(x, y, x + 1, y + 1)}
        )
        moves.move_tokens(campaign, {twin.chest.id: at(*place)})
        lay(campaign, scene, (8, 2, 10, 4), BLUE, rng.choice(["under", "over", "roof"]))
        lay(campaign, scene, (1, 1, 5, 5), BLUE, rng.choice(["under", "roof"]), hidden=True)
        lay(campaign, scene, (6.7, 5.7, 6.9, 5.9), BLUE)


def roof_and_light_what_is_unseen(twin):
    campaign, scene = twin.campaign, twin.scene
    for place in (at(*CELLAR[0]), at(*ATTIC[0])):
        moods.mark_indoors(campaign, scene.id, campaign.sight(scene.id).rooms.at(place), True)
        lights.add_light(campaign, scene.id, place, TORCH)
    lights.set_senses(campaign, twin.unseen[:1], Eyes(), TORCH)


WITH_WEATHER = "ava", "fifth", "outbreak"  # in the others, the map is a still under a clear sky
SECRETS = [
    *[put_on_a_secret_condition] * 3,
    *(hide_a_creature, roll_in_secret, let_the_unseen_attack, try_next_week_s_fight),
    *(peek_behind_a_freeze, redraw_the_door, swing_the_vault_s_door),
]


def lift_secret_conditions(twin):
    for sheet in map(twin.campaign.sheet, twin.public):
        open_ones = (held for held in sheet.applied if not held.secret)
        sheets.save_sheet(twin.campaign, sheet.with_conditions(open_ones))


def give_true_names_and_marked_text(twin):
    campaign, name = twin.campaign, twin.monster.name
    with campaign.step("Disguise"):
        for each in (twin.monster.id, *twin.foes):
            true_name = campaign.sheet(each).name.replace(name, TRUE_NAME)
            characters.rename_character(campaign, each, true_name)
            characters.set_alias(campaign, [each], name)
        for hero in map(campaign.sheet, twin.heroes):
            for key, field in hero.specs.items():
                if field.type == "notes":
                    sheets.save_sheet(campaign, hero.with_value(key, hero.value(key) + MARKED))
                prose = [k for k in ("text", "note", "notes") if k in field.fields]
                if prose:
                    items = [
                        {**item.stored, prose[0]: item.value(prose[0]) + MARKED}
                        for item in hero.items(key)
                    ]
                    sheets.set_list(campaign, hero.who.id, key, items)
                hero = campaign.sheet(hero.who.id)


@pytest.fixture
def twins(shell, qtbot, tmp_path, game):
    with_secrets = prepare(tmp_path / "Game.campaign", game)
    second = Shell()
    yield Twin(shell, tmp_path / "Game.campaign", qtbot), Twin(second, with_secrets, qtbot)
    second.window.close()


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("game", shipped_ids())
def test_secrets_change_nothing_that_the_players_get_until_one_is_openly_used(
    twins, game, seed, tmp_path
):
    plain, secret = twins
    rng = Random(f"{game} {seed}")
    repertory = PLAY + ([exchange] * 4 if plain.campaign.game.system.turns.exchange else [])

    def play(tables, what):
        """Plays a step, and takes it back if a secret was openly used. Gives whether it stands."""
        dice = rng.random()
        before = [(twin.last_step, len(twin.asked), len(twin.outcomes)) for twin in twins]
        frame = plain.players.picture.settings.frame
        cues = [len(twin.listener.cues) for twin in twins]
        for twin in tables:
            twin.play(lambda cup, twin=twin: what(twin, Random(dice), cup), dice)
        # Even a secret that is openly used is never named.
        words = " ".join([*secret.asked, whole_log(secret.campaign, secrets=False)])
        assert not [name for name in SECRET_WORDS if name in words], what
        assert plain in tables or len(secret.listener.cues) == cues[1], what
        stands = plain.truth(plain) == secret.truth(plain)
        stands &= plain not in tables or secret.went_as(plain)
        stands &= not plain.campaign.get(Wall, plain.door).open  # or all see into the cellar
        for twin, (step, asked, outcomes), heard in zip(twins, before, cues, strict=True):
            if not stands:
                twin.undo_back_to(step)
                twin.window.projector.change(frame=frame)  # it has followed what all could see
                del twin.asked[asked:], twin.outcomes[outcomes:], twin.listener.cues[heard:]
            twin.unseen = [each for each in twin.unseen if twin.campaign.maybe(Character, each)]
        return stands

    def compare(what):
        expected = plain.told(tmp_path)
        for part, told in secret.told(tmp_path).items():
            assert told == expected[part], what
        assert secret.effects() == plain.effects(), what
        assert secret.listener.cues == plain.listener.cues, what
        assert alike(secret.screen(), plain.screen()), what

    give_true_names_and_marked_text(secret)
    for twin in twins:
        if game in WITH_WEATHER:
            twin.set_the_mood()
        twin.start_fight()
        twin.effects()  # or a blackout of one table would stop only its own banner
    for what in (hide_a_creature, hide_a_creature, infect_a_hero, draw_in_the_cellar):
        play([secret], what)
    play([secret], lay_secret_areas)
    play([secret], lay_traps)
    play([secret], hide_a_door)
    assert play([secret], people_another_floor)
    rearrange_what_is_unseen(secret, Random(f"{game} {seed}"))
    assert secret.unseen
    if game in WITH_WEATHER:
        roof_and_light_what_is_unseen(secret)
        assert plain.players.picture.view.mood.flames
    view = plain.players.picture.view
    assert (len(view.cutouts), len(view.props)) == (2, 1)
    compared = 0
    secrets = cycle(rng.sample(SECRETS, len(SECRETS)))
    for what, kept in zip(rng.sample(repertory, len(repertory)), secrets, strict=False):
        play([secret], kept)
        stands = play(twins, what)
        if what is next_turn and not stands:  # or the same secret would spoil every turn
            lift_secret_conditions(secret)
        assert stands or what is not cross_the_room
        compared += stands
        compare((kept, what))
    assert compared >= len(repertory) / 2
    assert len(plain.told(tmp_path)["log"]) > compared
    assert len(plain.listener.voices) > 1
    assert play(twins, let_the_program_roll)
    compare(let_the_program_roll)
    assert "dice" in dict(plain.listener.cues)
