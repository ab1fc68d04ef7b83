"""Nothing that is the GM's alone reaches the players' pixels, or the data behind them."""

from itertools import cycle
from random import Random

import pytest
from PySide6.QtTest import QTest

from rules.actions.cup import Cup
from tests.art import BLUE, GREEN, lay, over_cells
from tests.helpers import at, dice, put, reveal, wall_up
from tests.ui.hands import LEFT, PLAIN, alike, pixels
from tests.ui.hearing import Listener, sound_around
from tests.ui.moving_maps import Reel, filled
from vtt.drawables.serialising import encode_view
from vtt.exporters.log import whole_log
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.pose import TIERS
from vtt.operations import (
    actions,
    characters,
    cutouts,
    drawings,
    fights,
    lights,
    moods,
    moves,
    scenes,
    sheets,
    springing,
    stages,
    tokens,
    tray_rolls,
    treasure,
    tripwires,
    walls,
)
from vtt.operations.passages import add_passage
from vtt.operations.travel import take_passage
from vtt.records.characters import Aura, Lamp, Thing
from vtt.records.log import ActionCall, TrayRoll
from vtt.records.scenes import Drawing, Scene, Wall
from vtt.records.tripwires import CutWay, Halt, Trip
from vtt.records.zones import Zone


def secret_changes(gm, rng):
    """The heroes are in the room (1,1)-(4,5). Anything from column 6 on is out of sight."""
    campaign, scene, unseen = gm.campaign, gm.window.focus.scene, []

    def far():
        return at(rng.randrange(6, 28), rng.randrange(18))

    def lurker():
        with campaign.step("Lurk"):
            unseen.append(token := put(campaign, scene, "Lurker", far(), "monster"))
            tokens.set_hidden(campaign, [token.id], rng.random() < 0.5)

    def sneak():
        token = rng.choice(unseen)
        with campaign.step("Sneak"):
            tokens.set_hidden(campaign, [token.id], True)
            moves.move_tokens(campaign, {token.id: at(rng.randint(1, 3), 4)})

    def who():
        return rng.choice(unseen).character_id

    def wall():
        x, y = rng.randrange(6, 25), rng.randrange(15)
        kind = rng.choice(["wall", "door", "window", "secret_door"])
        wall_up(campaign, scene, (x, y), (x + rng.randint(1, 3), y + rng.randint(0, 3)), kind=kind)

    def secret_door():
        y = rng.randint(1, 4)
        door = wall_up(campaign, scene, (1, y), (1, y + 1), kind="secret_door")
        walls.lock_door(campaign, door.id, rng.random() < 0.5)

    def join():
        if (joining := who()) not in campaign.fight(scene.id).turns.members:
            fights.join_fight(campaign, scene.id, {joining: rng.randint(1, 30)}, Cup())

    def measure():
        gm.press("M")
        gm.drag((rng.randrange(6, 12), 8), (2, 2))

    def draw_under_the_fog():
        for kind in ("pen", "line", "box", "ellipse", "text"):
            points = (at(rng.randrange(9, 28), 3),) if kind == "text" else (far(), far())
            drawing = Drawing(0, scene.id, kind, points, "#ff0000", 30, True, "Treasure")
            drawings.add_drawing(campaign, drawing)

    def zone(shape, **fields):
        does = {name: rng.random() < 0.5 for name in ("blocks_sight", "slows")}
        with campaign.step("Cast") as edit:
            edit.add(Zone(edit.new_id(), scene.id, "Web", "#00ff00", shape, **does, **fields))

    def zone_behind_the_wall():
        zone(AreaTemplate("box", (400, 100), far()))
        x, y = at(rng.randrange(5, 8), rng.randint(1, 4))
        zone(AreaTemplate("circle", (x, y), (x + 600, y), cut=True))

    def aura_of_the_hidden():
        with campaign.step("Lurk"):
            token = put(campaign, scene, "Priest", at(rng.randint(1, 3), 3), "monster")
            tokens.set_hidden(campaign, [token.id], True)
            zone(AreaTemplate("circle", (0, 0), (200, 0)), aura=True, caster=token.character_id)

    def hidden_way():
        """It starts among the heroes. Its far end is on a floor where nothing is under fog."""
        with campaign.step("Dig"):
            floor = scenes.add_blank_scene(campaign)
            reveal(campaign, floor, (0, 0), (3000, 2000))
            start = scene.id, at(rng.randint(1, 3), rng.randint(1, 4))
            kind = rng.choice(["Trapdoor", "Ladder up"])
            ways.append(add_passage(campaign, kind, start, (floor.id, far()), hidden=True))

    def join_from_another_floor():
        floor = campaign.get(Scene, rng.choice(ways).exit.scene_id)
        wight = put(campaign, floor, "Wight", far(), "monster").character_id
        characters.rename_character(campaign, wight, "The wight")
        fights.join_fight(campaign, floor.id, {wight: rng.randint(1, 30)}, Cup())
        actions.resolve_action(campaign, floor.id, ActionCall("attack", wight, who()), dice(1, 20))

    def come_by_a_hidden_way():
        end = rng.choice(ways).exit
        with campaign.step("Creep"):
            token = put(campaign, campaign.get(Scene, end.scene_id), "Imp", end.at, "monster")
            tokens.set_hidden(campaign, [token.id], True)
            take_passage(campaign, end.id, [token.id], dice())

    def trap_under_the_hero():
        """She has just stepped on it, and the GM has yet to answer."""
        hero = gm.token("Mara")
        with campaign.step("Dig") as edit:
            trap = tripwires.add_trap(campaign, scene.id, hero.at)
            tripwires.change_tripwire(campaign, trap.id, slows=True)
            way = CutWay(hero.id, (hero.at,), (at(3, 4),))
            edit.add(Halt(edit.new_id(), scene.id, (Trip(trap.id, (hero.id,)),), (way,)))

    def spring_on_the_hidden():
        with campaign.step("Creep"):
            token = put(campaign, scene, "Imp", at(1, 4), "monster")
            tokens.set_hidden(campaign, [token.id], True)
            moves.move_tokens(campaign, {token.id: at(1, 4)}, lifted=True)  # even onto another
            trap = tripwires.add_trap(campaign, scene.id, at(2, 4))
            tripwires.change_tripwire(campaign, trap.id, whom="monsters", reveals=False, slows=True)
            tripwires.change_harm(campaign, trap.id, action="check", half=True)
            moves.move_tokens(campaign, {token.id: at(2, 4)})
            halt = campaign.find(Halt)[-1]
            assert halt.trips[0].token_ids == (token.id,)
            springing.spring_tripwire(campaign, halt.id, Cup())

    def fill_the_chest():
        treasure.hand_over_typed(campaign, (), [gm.id("Chest")], "2d6 rubies", Cup())
        gm.window.focus.select([gm.token("Chest").id])

    ways = []
    lurker()
    hidden_way()
    return [
        *(hidden_way, join_from_another_floor, come_by_a_hidden_way),
        *(trap_under_the_hero, spring_on_the_hidden, fill_the_chest),
        *(zone_behind_the_wall, aura_of_the_hidden),
        lambda: zone(AreaTemplate("cone", at(1, 1), far()), hidden=True),
        *(lurker, sneak, wall, secret_door, join, measure, draw_under_the_fog),
        lambda: tokens.set_locked(campaign, [gm.token("Mara").id], rng.random() < 0.8),
        lambda: moves.move_tokens(campaign, {rng.choice(unseen).id: far()}),
        lambda: lights.add_light(campaign, scene.id, far(), Lamp(4, 9, "#ff0000")),
        lambda: sheets.type_value(campaign, rng.choice([who(), gm.id("Rat 1")]), "defense", "9"),
        lambda: sheets.add_condition(campaign, [gm.id("Mara"), who()], "cursed", secret=True),
        lambda: tray_rolls.roll_in_tray(campaign, scene.id, TrayRoll("d20", secret=True), dice(7)),
        lambda: actions.resolve_action(
            campaign, scene.id, ActionCall("attack", who(), gm.id("Mara")), dice(1, 20)
        ),
        lambda: characters.rename_character(campaign, who(), f"Thing {rng.random()}"),
        lambda: walls.lock_door(campaign, gm.door, not campaign.get(Wall, gm.door).locked),
        lambda: gm.window.focus.select([rng.choice(unseen).id]),
        lambda: gm.press(rng.choice("+-")),
        lambda: drawings.add_drawing(
            campaign, Drawing(0, scene.id, "line", (at(1, 1), far()), "#ff0000", 9, public=False)
        ),
        lambda: tokens.set_aura(
            campaign, [gm.token("Mara").id], Aura(rng.randint(1, 4), "#00ff00", secret=True)
        ),
        lambda: tokens.set_aura(campaign, [rng.choice(unseen).id], Aura(30, "#00ff00")),
    ]


def hide_a_hero(campaign, scene, place):
    with campaign.step("Creep"):
        tokens.set_hidden(campaign, [put(campaign, scene, "Scout", place).id], True)


@pytest.mark.parametrize("seed", range(6))
def test_whatever_secret_changes_the_picture_stays_the_same(house, seed):
    gm, rng, scene = house, Random(seed), house.window.focus.scene
    rat = put(gm.campaign, scene, "Rat", at(3, 1), "monster")
    tokens.add_token(gm.campaign, scene.id, at(1, 1), "Chest", Thing("treasure-chest"), None)
    lights.set_ambient(gm.campaign, scene.id, ("day", "dusk")[seed % 2])
    fights.join_fight(gm.campaign, scene.id, {gm.id("Mara"): 40, rat.character_id: 9}, dice())
    sound_around(gm.campaign, scene, (3, 3), (5, 2), (0, 2))
    inner_door = wall_up(gm.campaign, scene, (5, 1), (5, 5), kind="door")
    reel, has_video, has_weather = Reel(gm), seed in (1, 2, 5), seed in (0, 1, 5)
    if has_video:
        reel.put_on(scene.id)
    if has_weather:
        moods.change_mood(gm.campaign, scene.id, rain=0.8, snow=0.5, mist=0.3, embers=0.5)
        lights.add_light(gm.campaign, scene.id, at(3, 3), Lamp(1, 2, "#ffa64d"))
    players, listener = gm.open_players(), Listener(gm.window)
    gm.command(("view: fit all", "view: follow", "view: frame the")[seed // 2])
    players.picture.weather_clock.step(1.5)
    assert bool(players.picture.view.mood.weather) == has_weather
    frame = filled((200, 0, 0))

    def play_something_out_of_sight():
        frame[:, 120:] = rng.randrange(256)
        reel.give(frame)

    if has_video:
        gm.settle()
        still = pixels(players)
        reel.give(frame)
        assert not alike(pixels(players), still)
    before, changes = pixels(players), secret_changes(gm, rng)
    if has_video:
        changes += [play_something_out_of_sight, gm.window.commands["play_moving_maps"].trigger]
    changes.append(lambda: walls.swing_door(gm.campaign, inner_door.id))
    changes.append(lambda: hide_a_hero(gm.campaign, scene, at(5, rng.randint(1, 4))))
    voices = listener.voices
    assert before.any()
    assert len(voices) == 3
    sent = encode_view(gm.window.projector.presenter.view_for("table"))
    for change in rng.sample(changes * 2, 2 * len(changes)):
        change()
        assert alike(pixels(players), before), change
        assert encode_view(gm.window.projector.presenter.view_for("table")) == sent, change
        assert (listener.voices, listener.cues) == (voices, []), change
        assert not players.picture.effects.playing, change


@pytest.mark.parametrize("ambient", ["day", "dusk"])
def test_whatever_changes_in_a_remembered_room_or_under_a_roof_the_picture_stays(house, ambient):
    """Mara has been in the room (4,1)-(8,5), and is outside. She sees the roof of (9,6)-(12,9)."""
    gm, campaign, scene, rng = house, house.campaign, house.window.focus.scene, Random(ambient)
    lights.set_ambient(campaign, scene.id, ambient)
    lay(campaign, scene, (9, 6, 12, 9), GREEN, "roof")
    laid = [lay(campaign, scene, (x, 1, x + 1, 3), tier=t) for x, t in ((4, "under"), (6, "over"))]

    def prop(cell):
        return tokens.add_token(campaign, scene.id, at(*cell), "Chest", Thing("gift"), None)

    props = [prop((7, 4)), prop((5, 4))]
    players = gm.open_players()
    for cell in ((6, 3), (6, 7)):
        moves.move_tokens(campaign, {gm.token("Mara").id: at(*cell)})
    gm.command("view: fit all")

    def unseen():
        x, y = rng.choice([(rng.randint(4, 7), rng.randint(1, 4)), (rng.randint(9, 11), 7)])
        return x, y, x + 1, y + 1

    def inside():
        x, y = rng.randint(5, 6), rng.randint(2, 3)
        return x, y, x + 1, y + 1

    def any_of(some):
        return [rng.choice(some).id]

    tier = cycle(["under", "over"])
    changes = [
        lambda: laid.append(lay(campaign, scene, unseen(), BLUE, next(tier))),
        lambda: lay(campaign, scene, inside(), BLUE, "roof"),
        lambda: lay(campaign, scene, (5, 6, 8, 9), BLUE, rng.choice(TIERS), hidden=True),
        lambda: cutouts.pose_cutouts(campaign, {rng.choice(laid).id: over_cells(*unseen())}),
        lambda: cutouts.hide_cutouts(campaign, any_of(laid), rng.random() < 0.5),
        lambda: cutouts.set_tier(campaign, any_of(laid), next(tier)),
        lambda: cutouts.rename_cutouts(campaign, any_of(laid), f"Altar {rng.random()}"),
        lambda: cutouts.delete_cutouts(campaign, [laid.pop(0).id]) if laid[1:] else None,
        lambda: props.append(prop(unseen()[:2])),
        lambda: moves.move_tokens(campaign, {rng.choice(props).id: at(*unseen()[:2])}),
        lambda: tokens.delete_tokens(campaign, [props.pop(0).id]) if props[1:] else None,
        lambda: put(campaign, scene, "Lurker", at(10, 7), "monster"),
    ]
    pixels(players)  # which asks for the pictures
    gm.settle()
    before, view = pixels(players), gm.window.projector.presenter.view_for("table")
    assert (len(view.cutouts), len(view.props)) == (3, 2)
    sent = encode_view(view)
    for change in rng.sample(changes * 2, 2 * len(changes)):
        change()
        assert encode_view(gm.window.projector.presenter.view_for("table")) == sent, change
        assert alike(pixels(players), before), change


@pytest.mark.parametrize("fighting", [False, True])
def test_whatever_secret_changes_a_stage_stays_the_same(gm, fighting):
    campaign, rng, unseen = gm.campaign, Random(fighting), []
    scene = stages.add_stage(campaign)
    gm.window.focus.show_scene(scene.id)
    host = stages.bring_on_stage(campaign, scene.id, gm.id("Ghoul"))
    stages.toggle_speaker(campaign, host.id)
    stages.set_title(campaign, scene.id, "The inn")
    if fighting:
        fights.join_fight(campaign, scene.id, {gm.id("Mara"): 40, host.character_id: 9}, dice())
    players = gm.open_players()

    def lurker():
        with campaign.step("Lurk"):
            unseen.append(stages.bring_on_stage(campaign, scene.id, gm.id("Ghoul")))
            tokens.set_hidden(campaign, [unseen[-1].id], True)

    def who():
        return rng.choice(unseen).character_id

    def join():
        lurker()
        fights.join_fight(campaign, scene.id, {unseen[-1].character_id: rng.randint(1, 30)}, Cup())

    changes = [
        *(lurker, join),
        lambda: stages.set_title(campaign, scene.id, f"The inn %%{rng.random()}%%"),
        lambda: sheets.add_condition(campaign, [host.character_id, who()], "cursed", secret=True),
        lambda: sheets.type_value(campaign, host.character_id, "defense", str(rng.randint(1, 9))),
        lambda: characters.rename_character(campaign, who(), f"Thing {rng.random()}"),
        lambda: gm.window.focus.select([rng.choice(unseen).id]),
        lambda: actions.resolve_action(
            campaign, scene.id, ActionCall("attack", who(), gm.id("Mara")), dice(1, 20)
        ),
    ]
    before = pixels(players)
    sent = encode_view(gm.window.projector.presenter.view_for("table"))
    assert players.picture.view.stage.speaker == host.id
    for change in (lurker, *rng.sample(changes * 2, 2 * len(changes))):
        change()
        assert not players.picture.effects.playing, change
        assert alike(pixels(players), before), change
        assert encode_view(gm.window.projector.presenter.view_for("table")) == sent, change


def test_a_ruler_shows_live_unless_it_starts_on_something_unseen(gm):
    players = gm.open_players()
    gm.click((5, 2))
    gm.press("H", "M")
    before, during = pixels(players), []
    for start in ((2, 2), (5, 2), (12, 2)):
        gm.drag(start, (3, 6), midway=lambda: during.append((pixels(players) != before).any()))
    assert during == [True, False, False]


def test_a_long_press_pings_and_the_pointer_keeps_to_shown_ground(gm, qtbot):
    players, marks = gm.open_players(), gm.window.focus.marks
    before = pixels(players)
    for cell, public in (((12, 7), False), ((7, 7), True)):
        marks.clear()
        handle, point = gm._where(cell)
        QTest.mousePress(handle, LEFT, PLAIN, point)
        qtbot.waitUntil(lambda: "ping" in marks.shown and marks.shown["ping"].age > 0.1)
        assert (pixels(players) != before).any() == public
        QTest.mouseRelease(handle, LEFT, PLAIN, point)
    marks.clear()
    gm.press("A")
    for cell, public in (((6, 7), True), ((12, 7), False)):
        gm.hover(cell)
        assert (pixels(players) != before).any() == public


def test_a_glide_shows_only_its_visible_stretch(gm):
    players, scene, glides = gm.open_players(), gm.window.focus.scene, []
    views, ghoul = gm.window.live.players_views, gm.token("Ghoul 1")
    gm.window.live.changed.connect(
        lambda notice: glides.extend(views.glides(scene.id, notice.changes, {ghoul.id}))
    )
    gm.drag((5, 2), (13, 2))
    assert players.picture.busy
    (glide,) = glides
    assert glide.points[0] == at(5, 2)
    assert 900 < max(x for x, _ in (*glide.points, glide.piece.at)) <= 1000
    gm.settle()
    assert [piece.look.name for piece in players.picture.view.pieces] == ["Mara"]


def test_copies_are_numbered_as_they_are_met_and_a_public_name_reaches_the_log(gm):
    scene, players = gm.window.focus.scene, gm.open_players()
    first = put(gm.campaign, scene, "Vampire", at(12, 1), "monster")
    with gm.campaign.step("More"):
        *_, last = (tokens.duplicate_tokens(gm.campaign, [first.id])[0] for _ in range(3))
    gm.window.focus.select([last.id])
    gm.command("public name")
    gm.type("Stranger", "Return")
    moves.move_tokens(gm.campaign, {last.id: at(3, 2)})
    assert gm.campaign.sheet(last.character_id).name == "Vampire 1"
    gm.click((2, 2))
    gm.act((3, 2), 15, 2)
    assert players.picture.view.roll.title == "Mara attacks Stranger"
    assert "Vampire" not in whole_log(gm.campaign, secrets=False)
    assert "Vampire" not in repr(players.picture.view)


def test_the_camera_follows_who_acts_but_never_one_who_is_hidden(gm):
    gm.command("reveal the whole")
    scene, players = gm.window.focus.scene, gm.open_players()
    far, hidden = (put(gm.campaign, scene, "Orc", at(27, y), "monster") for y in (1, 18))
    tokens.set_hidden(gm.campaign, [hidden.id], True)
    order = {gm.id("Mara"): 9, hidden.character_id: 8, far.character_id: 7}
    fights.join_fight(gm.campaign, scene.id, order, dice())
    gm.command("view: follow")
    centres = []
    for _ in range(3):
        centres.append(players.picture.in_view.center().toTuple())
        gm.press("N")
        gm.settle()
    assert centres == [pytest.approx(each, abs=3) for each in (at(2, 2), at(2, 2), far.at)]
