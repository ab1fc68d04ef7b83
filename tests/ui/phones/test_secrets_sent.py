"""Whatever secret changes, not a byte is sent to a phone or a screen."""

from functools import partial
from random import Random

import pytest

from tests.helpers import at, dice, picture, put, reveal
from tests.ui.players.test_players_secrets import hide_a_hero, secret_changes
from tests.ui.players.test_twin_tables import SEEDS
from vtt.operations import (
    actions,
    characters,
    fights,
    handouts,
    lights,
    log,
    notes,
    scenes,
    sheets,
    tokens,
)
from vtt.operations.deliveries import deliver, deliver_line, take_back
from vtt.operations.settings import set_real_dice
from vtt.operations.tray_rolls import roll_in_tray
from vtt.records.characters import Thing
from vtt.records.log import ActionCall, LogEntry, TrayRoll


def secrets_of_phones(gm, rng, bat, bram):
    """Secrets in what only a phone shows: a sheet, the log and the handouts."""
    campaign, mara = gm.campaign, gm.id("Mara")

    def marked():
        return f"%%{rng.random()}%%"

    def equip():
        gear = [{"name": marked()} for _ in range(rng.randint(0, 2))]
        gear.insert(rng.randint(0, len(gear)), {"name": f"Sword {marked()}"})
        sheets.set_list(campaign, mara, "gear", gear)

    def disguise():
        characters.set_alias(campaign, [bat], "Bat")
        characters.rename_character(campaign, bat, f"Vampire{rng.randrange(99)}x")

    def send_to_a_hero_with_no_phone():
        hero = characters.add_character(campaign, "hero", "Absent")
        deliver(campaign, hero.id, handouts.add_handout(campaign, "Map", picture()))
        deliver_line(campaign, hero.id, "You are the traitor")

    def await_a_secret_die():
        roll = TrayRoll("d20", mara, secret=True, name="Mara")
        gm.window.live.play(partial(roll_in_tray, campaign, gm.window.focus.scene_id, roll))
        assert gm.window.stage.prompt.waiting

    set_real_dice(campaign, "everyone")
    equip()
    disguise()
    return [
        await_a_secret_die,
        *(equip, disguise, send_to_a_hero_with_no_phone),
        lambda: characters.rename_character(campaign, bram, f"Bram {marked()}"),
        lambda: sheets.type_value(campaign, mara, "notes", marked()),
        lambda: sheets.add_condition(campaign, [bram], f"Hex {rng.random()}", secret=True),
        lambda: scenes.rename_scene(campaign, gm.window.focus.scene_id, f"Lair {rng.random()}"),
        lambda: log.write_story(campaign, marked()),
        lambda: notes.add_note(campaign, "Plot", "The duke did it"),
    ]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whatever_secret_changes_nothing_is_sent_and_a_newcomer_gets_the_same(house, tapped, seed):
    gm, campaign, rng, scene = house, house.campaign, Random(seed), house.window.focus.scene
    rat = put(campaign, scene, "Rat", at(3, 1), "monster").character_id
    bat = put(campaign, scene, "Bat", at(3, 2), "monster").character_id
    bram = put(campaign, scene, "Bram", at(1, 2)).character_id
    tokens.add_token(campaign, scene.id, at(1, 1), "Chest", Thing("treasure-chest"), None)
    lights.set_ambient(campaign, scene.id, ("day", "dusk")[seed % 2])
    fights.join_fight(campaign, scene.id, {gm.id("Mara"): 40, bram: 35, rat: 9, bat: 8}, dice())
    of_phones = secrets_of_phones(gm, rng, bat, bram)
    table = tapped(gm)
    table.tap("first phone", "Mara")
    table.tap("second phone", "Bram")
    table.tap("screen")
    gm.open_players()
    table.rest()
    changes = [*secret_changes(gm, rng), *of_phones]
    changes.append(partial(hide_a_hero, campaign, scene, at(5, 3)))

    def replies():
        form = table.ask("first phone", "PrepareRoll", action="attack", params={})
        target = form["value"]["targets"][0]["key"]
        aimed = table.ask("first phone", "PrepareRoll", action="attack", params={}, target=target)
        table.news()
        return form, aimed

    answered = replies()
    before = table.afresh()
    assert {"sheet", "map", "turns", "log"} < before["first phone"].keys()
    assert any(name.startswith("/files/") for name in before["second phone"])
    assert len(before["screen"]) > 3
    for change in rng.sample(changes, len(changes)):
        change()
        assert table.news() == {}, change
        assert replies() == answered, change
        gm.window.stage.prompt.cancel()
    assert table.afresh() == before
    table.tap("newcomer", "Mara")
    joined = {"standing": ["stranger", "asking", "admitted"], "reply": [{}]}
    assert table.news() == {"newcomer": before["first phone"] | joined}


def test_nothing_tells_of_the_maps_extent_of_what_was_taken_back_or_of_a_secret_roll(gm, tapped):
    campaign, mara, projector = gm.campaign, gm.id("Mara"), gm.window.projector
    table = tapped(gm)
    phone = table.tap("phone", "Mara")

    def walk_in_a_room_at(column, row):
        """Gives what is sent of a room that is all that shows of a scene."""
        scene = scenes.add_blank_scene(campaign)
        reveal(campaign, scene, at(column + 1, row + 1), at(column + 5, row + 5))
        tokens.place_character(campaign, scene.id, mara, at(column + 2, row + 2))
        projector.presenter.show_scene(scene.id)
        projector.change()
        table.rest()
        table.ask("phone", "PickUp")
        table.ask("phone", "Lead", to=at(3, 4))
        sent = [table.part("phone", name) for name in ("own_token", "own_way", "marks")]
        assert table.ask("phone", "Drop", at=at(3, 4)) == {"value": None}
        assert campaign.token_of(mara, scene.id).at == at(column + 3, row + 4)
        shown = table.part("phone", "map")
        assert shown["box"] == pytest.approx(
            [*at(1, 1), *at(5, 5)], abs=4
        )  # as the fog's points fall
        return *sent, [tile[:2] for tile in shown["tiles"]]

    assert walk_in_a_room_at(16, 8) == walk_in_a_room_at(0, 0)

    line = deliver_line(campaign, mara, "A slip")
    log.write_story(campaign, "Another slip")
    assert str(table.news()).count("slip") >= 2
    del table.taps["phone"]
    table.sharing.turn_away(table.id_of(phone))
    take_back(campaign, [line.id])
    log.set_entries_public(campaign, [campaign.newest(LogEntry, 1)[0].id], False)
    table.tap("phone", "Mara")
    assert "slip" not in str(table.news())

    projector.presenter.set_blackout(False)
    projector.change()
    set_real_dice(campaign, "everyone")
    campaign.roll_in_secret(True)
    scene_id = projector.settings.scene_id
    gm.window.live.play(
        partial(actions.resolve_action, campaign, scene_id, ActionCall("check", mara))
    )
    assert gm.window.stage.prompt.waiting
    table.ask("phone", "PickUp")
    table.ask("phone", "Lead", to=at(2, 2))
    assert table.ask("phone", "Drop", at=at(2, 2)) == {"value": None}
    assert gm.window.stage.prompt.waiting
