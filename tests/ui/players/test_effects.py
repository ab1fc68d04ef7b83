"""Effects on the players' screen, frame by frame, with their clock held."""

from random import Random

import pytest
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QTransform

from tests.helpers import at, dice, put
from tests.ui.hands import alike, pixels
from tests.ui.players.test_players_secrets import secret_changes
from ui.render.dice_art import DiceGrid
from ui.render.effect_art import PARTS, Placed, Surface
from ui.render.themes import THEMES
from vtt.drawables.cues import Cue
from vtt.drawables.values import Mark
from vtt.operations import actions, fights, hordes, tokens
from vtt.operations.tokens import add_token
from vtt.records.characters import Thing
from vtt.records.log import ActionCall


def held(gm):
    """The players' window, small, and its effects with their clock held."""
    players = gm.open_players()
    players.resize(480, 270)
    gm.settle()
    players.picture.effects.clock.hold()
    return players, players.picture.effects


def one_of_each():
    """A beat for each kind of cue, in Mara's room."""
    places = ((kind, at(3, 2 + number % 2)) for number, kind in enumerate(PARTS))
    outline = at(2, 2), at(3, 2), at(3, 3)
    return [(Cue(kind, place, 50, at(2, 2), outline, "−7", "Round 2"),) for kind, place in places]


def attack(gm, *faces):
    call = ActionCall("attack", gm.id("Mara"), gm.id("Ghoul 1"))
    actions.resolve_action(gm.campaign, gm.window.focus.scene.id, call, dice(*faces))


def test_no_secret_changes_any_frame_of_any_effect(house):
    gm, rng, scene = house, Random(1), house.window.focus.scene
    rat = put(gm.campaign, scene, "Rat", at(3, 1), "monster")
    add_token(gm.campaign, scene.id, at(1, 1), "Chest", Thing("treasure-chest"), None)
    fights.join_fight(gm.campaign, scene.id, {gm.id("Mara"): 40, rat.character_id: 9}, dice())
    players, effects = held(gm)

    def frames(between):
        effects.clock.hold()
        players.picture.play(one_of_each())
        while effects.playing:
            between()
            yield {cue.kind for cue in effects.showing}, pixels(players)
            effects.clock.step(0.1)

    plain = list(frames(lambda: None))
    assert set().union(*(kinds for kinds, _ in plain)) == PARTS.keys()
    changes = secret_changes(gm, rng)
    rng.shuffle(changes)
    with_secrets = frames(lambda: changes and changes.pop()())
    for (kinds, expected), (_, frame) in zip(plain, with_secrets, strict=True):
        assert alike(frame, expected), kinds
    assert not changes


def test_each_effect_draws_keeps_to_its_box_and_leaves_no_trace(gm):
    players, effects = held(gm)
    before = pixels(players)
    for beat in one_of_each():
        players.picture.play([beat])
        drew = False
        while effects.playing:
            effects.clock.step(0.27)
            in_parts = pixels(players)
            players.picture._invalidate(players.rect())
            assert alike(in_parts, pixels(players)), beat
            drew |= not alike(in_parts, before)
        assert drew, beat
        assert alike(pixels(players), before), beat


def test_ten_attacks_play_in_order_within_four_seconds(gm):
    players, effects = held(gm)
    players.picture.play([(Cue("hurt", at(2, 2), 50, text=f"−{each}"),) for each in range(10)])
    begun = {}
    for tenth in range(40):
        effects.clock.step(0.1)
        for cue in effects.showing:
            begun.setdefault(cue.text, tenth)
    assert list(begun) == [f"−{each}" for each in range(10)]
    assert len(set(begun.values())) == 10


@pytest.mark.parametrize("key", ["Ctrl+Z", "B"])
def test_undo_and_blackout_end_an_effect_for_good(gm, key):
    _, effects = held(gm)
    attack(gm, 15, 14)
    effects.clock.step(0.3)
    assert [cue.kind for cue in effects.showing] == ["shot", "hurt"]
    gm.press(key)
    assert not effects.playing
    gm.press("B" if key == "B" else "Ctrl+Shift+Z")
    assert gm.window.projector.picture.view.roll
    assert not effects.playing


def test_with_motion_reduced_an_effect_stands_still_and_that_is_remembered(gm, start):
    players, effects = held(gm)
    gm.command("reduce motion")
    attack(gm, 15, 14)
    effects.clock.step(0.3)
    spoiled, still = [], pixels(players)
    players.picture.spoiled.connect(spoiled.append)
    effects.clock.step(1)
    assert (spoiled, effects.showing[-1].kind) == ([], "hurt")
    effects.clock.step(1)
    assert not alike(pixels(players), still)
    gm.window.close()
    assert start(gm.campaign.path).window.projector.settings.reduced_motion


def test_the_clock_runs_by_itself_and_then_rests(gm, qtbot):
    picture = gm.open_players().picture
    picture.play([(Cue("door shuts", at(3, 2), source=at(2, 2)),)])
    qtbot.waitUntil(lambda: not picture.effects.playing)
    with qtbot.assertNotEmitted(picture.effects.clock.ticked, wait=100):
        pass


def test_an_area_s_wash_lies_under_the_tokens(gm):
    players, _ = held(gm)
    places = [players.picture.to_screen.map(*at(x, 2)) for x in (5, 6.4)]
    before = pixels(players)
    gm.window.projector.presenter.set_marks(
        gm.window.focus.scene.id, [Mark("circle", at(5, 4), at(5, 8), public=True)]
    )
    players.picture.show_marks(gm.window.projector.presenter.marks_for("table"))
    changed = (pixels(players) != before).any(axis=2)
    assert [changed[round(y), round(x)] for x, y in places] == [False, True]


@pytest.mark.parametrize("count", [1, 2, 7, 39, 40, 41, 100])
def test_dice_keep_to_their_room_and_are_left_out_only_at_their_smallest(count):
    grid = DiceGrid.fitted(count, QSizeF(320, 200), largest=190, smallest=40)
    assert grid.width <= 320.001
    assert grid.height <= 200.001
    assert grid.places == min(count, 40)


def test_bars_and_a_death_wait_for_the_blows_that_cause_them(table_of):
    gm = table_of("d20", Fighter=[(2, 2)], Brigand=[(3, 2)])
    players, effects = held(gm)
    call = ActionCall("attack", gm.id("Brigand 1"), gm.id("Fighter"))
    with gm.campaign.step("Three blows"):
        for faces in ((19, 5), (19, 3), (19, 8), (19, 8)):
            actions.resolve_action(gm.campaign, gm.window.focus.scene.id, call, dice(*faces))
    shown = []
    for _ in range(5):
        (hero,) = players.picture.drawn.party
        assert hero.look == players.picture.drawn.pieces[0].look
        shown.append((hero.hit_points, round(22 * hero.look.health), bool(hero.look.badges)))
        effects.clock.step(0.6 if len(shown) > 1 else 0.3)
    assert shown == [*((f"{hp}/22", hp, False) for hp in (22, 16, 12, 3)), ("0/22", 0, True)]
    assert players.picture.drawn == players.picture.view


@pytest.mark.parametrize("radius", [30, 70, 150])
@pytest.mark.parametrize("kind", ["hurt", "miss"])
def test_rising_words_stay_on_their_own_token(qapp, kind, radius):
    surface = Surface(QTransform(), 2 * radius, 22, QRectF(0, 0, 1920, 1080), THEMES["plain"])
    box = PARTS[kind][-1].box(Placed(Cue(kind, (900, 500), radius, text="−7"), surface))
    assert box.center().x() == 900
    assert 500 - radius / 2 < box.center().y() < 500


def test_a_later_number_on_a_token_takes_the_place_of_an_earlier(gm):
    players, effects = held(gm)
    players.picture.play([(Cue("hurt", at(2, 2), 50, text=text),) for text in ("−1", "−2")])
    effects.clock.step(0.9)
    assert [cue.text for cue in effects.showing] == ["−2"]


def test_a_horde_s_turn_has_its_banner_though_the_gm_s_selection_moves_first(table_of):
    gm = table_of("d20", Fighter=[(2, 2)])
    scene = gm.window.focus.scene
    pack = hordes.scatter(gm.campaign, scene.id, gm.id("Wolf"), at(6, 6), "3", False, Random(1))
    order = {gm.id("Fighter"): 20} | {token.character_id: 5 for token in pack}
    fights.join_fight(gm.campaign, scene.id, order, dice())
    _, effects = held(gm)
    gm.press("N")
    assert [cue.text for cue in effects.showing] == ["Wolves’ turn"]


@pytest.mark.parametrize(("typed", "bursts"), [("3", [at(5, 2)]), ("+3", [])])
def test_damage_that_is_typed_for_an_area_bursts_round_those_who_are_seen(gm, typed, bursts):
    lurker = put(gm.campaign, gm.window.focus.scene, "Lurker", at(6, 3), "monster")
    tokens.set_hidden(gm.campaign, [lurker.id], True)
    _, effects = held(gm)
    gm.press("M")
    gm.push("Circle")
    gm.drag((6, 2), (8, 2))
    gm.canvas.tool.area_targets.start_typing(typed)
    gm.press("Return")
    effects.clock.step(0.3)
    assert [cue.at for cue in effects.showing if cue.kind == "burst"] == bursts
